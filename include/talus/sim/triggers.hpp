#pragma once

#include <vector>

#include "talus/physics/physics.hpp"

namespace talus {

/// Shapes that report the bodies that enter and leave them. A body is inside when the shape holds one of its voxels.
class Triggers final : public System {
 public:
  /// All three must outlive it.
  Triggers(const World& world, const Physics& physics, Events& events)
      : world_(world), physics_(physics), events_(events) {}

  std::string_view name() const override { return "triggers"; }
  int version() const override { return 1; }
  void step() override;
  void visit(StateVisitor& visitor) override;

  /// It notices the bodies that are on one of `layers`.
  Result<TriggerId> add(const Shape& shape, std::uint32_t layers = ~0U);
  Result<> remove(TriggerId id);

 private:
  struct Trigger {
    TriggerId id = 0;
    Shape shape;
    std::uint32_t layers = 0;
    std::vector<VolumeId> inside;  // Ascending.
  };

  const World& world_;
  const Physics& physics_;
  Events& events_;
  std::vector<Trigger> triggers_;
  TriggerId last_id_ = 0;
};

}  // namespace talus
