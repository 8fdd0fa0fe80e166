#include "talus/physics/detail/breaker.hpp"

#include <algorithm>

#include "physics/destruction/blast.hpp"
#include "physics/destruction/fracture.hpp"
#include "physics/destruction/rubble.hpp"
#include "physics/destruction/wear.hpp"

namespace talus {

Breaker::Breaker(Physics& physics)
    : dynamics_(*physics.dynamics_), explosives_(std::make_unique<Explosives>(dynamics_)) {}

Breaker::~Breaker() = default;

void Breaker::step() {
  if (dynamics_.settings.fracture) apply_strikes(dynamics_, *explosives_);
  explosives_->step();
  heal(dynamics_);
  if (dynamics_.settings.rubble) settle_rubble(dynamics_);
}

void Breaker::notice(std::span<const Change> changes) { explosives_->notice(changes); }

void Breaker::visit(StateVisitor& visitor) { explosives_->visit(visitor); }

Destruction Breaker::carve(const Shape& shape) {
  Demolition demolition(dynamics_, Cause::carve);
  demolition.remove(shape);
  return demolition.finish();
}

Destruction Breaker::remove_voxel(VolumeId volume, const IVec3& cell) {
  const Body* body = dynamics_.bodies.find(volume);
  if (volume != terrain_id && (body == nullptr || body->traits.unbreakable)) return {};
  Demolition demolition(dynamics_, Cause::carve);
  demolition.remove(volume, chunk_of(cell), Mask::of_box({within_chunk(cell), within_chunk(cell) + 1}));
  return demolition.finish();
}

Destruction Breaker::blast(const Blast& blast) {
  return detonate(dynamics_, *explosives_, {Cause::blast, blast.at, blast.radius, blast.power});
}

Destruction Breaker::damage(const Shape& shape, double amount) {
  if (amount <= 0) return {};
  Demolition demolition(dynamics_, Cause::damage);
  demolition.remove(shape, [&](VolumeId volume, const IVec3& position, const Chunk&, Mask& voxels) {
    explosives_->prime(volume, position, voxels, Explosives::slow_fuse);
    wear_down(demolition, volume, position, voxels,
              [&](const Material& material) { return amount / std::max(material.strength, 1e-6F); });
  });
  return demolition.finish();
}

Destruction Breaker::settle(Cause cause, std::span<const Change> changes) {
  Demolition demolition(dynamics_, cause);
  for (const Change& change : changes) demolition.add_cut(change.volume, {change.chunk, change.before, change.after});
  return demolition.finish();
}

void Breaker::prime(VolumeId volume, const IVec3& chunk, Mask voxels) {
  explosives_->prime(volume, chunk, voxels, Explosives::slow_fuse);
}

}  // namespace talus
