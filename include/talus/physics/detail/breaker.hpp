#pragma once

#include <memory>

#include "talus/physics/physics.hpp"

namespace talus {

class Explosives;

/// Everything that breaks voxels: tools, blasts, impacts, wear, explosives and overhangs. It steps after Physics.
/// It trusts its arguments; Simulation has the same calls with checks.
class Breaker final : public System {
 public:
  /// `physics` must outlive it.
  explicit Breaker(Physics& physics);
  ~Breaker() override;

  std::string_view name() const override { return "breaker"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override;
  void visit(StateVisitor& visitor) override;

  Destruction carve(const Shape& shape);
  Destruction remove_voxel(VolumeId volume, const IVec3& cell);
  Destruction blast(const Blast& blast);
  Destruction damage(const Shape& shape, double amount);
  /// Follows up writes that another system made: what they cut loose becomes bodies, and bodies are weighed again.
  Destruction settle(Cause cause, std::span<const Change> changes);
  /// Primes the explosives among `voxels`, and all that are connected to them.
  void prime(VolumeId volume, const IVec3& chunk, Mask voxels);

 private:
  Dynamics& dynamics_;
  std::unique_ptr<Explosives> explosives_;
};

}  // namespace talus
