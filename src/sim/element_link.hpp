#pragma once

#include "talus/elements/elements.hpp"
#include "talus/physics/detail/breaker.hpp"
#include "talus/physics/player.hpp"

namespace talus {

/// Joins the elements to the physics, neither of which knows the other.
class ElementLink final : public Mechanics {
 public:
  ElementLink(Physics& physics, Breaker& breaker) : physics_(physics), breaker_(breaker) {}

  double gravity() const override { return physics_.settings().gravity; }
  std::vector<VolumeId> awake_bodies() const override { return physics_.awake_bodies(); }
  std::vector<VolumeId> bodies_near(const DBox& bounds) const override { return physics_.bodies_near(bounds); }
  Motion motion(VolumeId body) const override;
  void bear(VolumeId body, const Vec3& force, const Vec3& torque) override {
    std::ignore = physics_.bear(body, force, torque);
  }
  void wake(VolumeId body) override { std::ignore = physics_.wake(body); }
  void settle(Agent agent, std::span<const Change> changes) override;
  void prime(VolumeId volume, const IVec3& chunk, const Mask& explosives) override {
    breaker_.prime(volume, chunk, explosives);
  }

 private:
  Physics& physics_;
  Breaker& breaker_;
};

}  // namespace talus
