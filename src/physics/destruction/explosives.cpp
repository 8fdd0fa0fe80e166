#include "physics/destruction/explosives.hpp"

#include <algorithm>

#include "physics/destruction/blast.hpp"
#include "physics/vectors.hpp"
#include "talus/world/detail/components.hpp"

namespace talus {
namespace {

constexpr double charge_power = 40;
constexpr double least_radius = 1.5;  // Metres.
constexpr double max_radius = 16;
constexpr double radius_per_edge = 2.5;  // Of a cube of the charge's volume.

// A fuse holds a tick modulo this, plus one. Fuses are under half of it, so the other half means overdue.
constexpr std::uint64_t fuse_cycle = 128;
static_assert(Explosives::slow_fuse < fuse_cycle / 2);

bool is_due(const Condition& condition, std::uint64_t tick) {
  return condition.fuse != 0 && (tick + fuse_cycle - (condition.fuse - 1U)) % fuse_cycle < fuse_cycle / 2;
}

}  // namespace

template <class Test>
Mask Explosives::voxels_where(VolumeId volume, const IVec3& position, const Test& test) const {
  const World& world = dynamics_.world;
  Mask found;
  if (volume != terrain_id && !world.volumes().contains(volume)) return found;
  const ChunkRef chunk = world.chunk(volume, position);
  for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
    const Voxel voxel = chunk->entries()[entry];
    if (world.palette().material(voxel).explosive && test(world.palette()[voxel].condition))
      found |= chunk->mask_of_entry(entry);
  }
  return found;
}

Explosives::Charge Explosives::connected_charge(VolumeId volume, const IVec3& position, const Mask& seeds) const {
  // Enough for the largest blast many times over, and a bound on a level that is made of explosive.
  constexpr std::size_t max_chunks = 512;
  Charge charge;
  for (Charge open{{position, seeds}}; !open.empty() && charge.size() < max_chunks;) {
    const auto next = open.extract(open.begin());
    Mask fresh = voxels_where(volume, next.key(), [](const Condition&) { return true; });
    if (const auto known = charge.find(next.key()); known != charge.end()) fresh.remove(known->second);
    const ChunkComponents pieces(fresh);
    std::vector<bool> chosen(pieces.count());
    for (const auto label : pieces.labels_in(next.mapped())) chosen[label] = true;
    Mask reached = pieces.mask_of(chosen);
    if (!reached.any()) continue;
    charge[next.key()] |= reached;
    reached.remove(Mask::of_box(voxels_of(IVec3(0)).grown(-1))).for_each([&](const IVec3& local) {
      for (int axis = 0; axis < 3; ++axis) {
        IVec3 beyond = local;
        beyond[axis] += local[axis] == 0 ? -1 : 1;
        if (chunk_of(beyond) != IVec3(0)) open[next.key() + chunk_of(beyond)].set(within_chunk(beyond));
      }
    });
  }
  return charge;
}

void Explosives::prime(VolumeId volume, const IVec3& position, Mask& voxels, int fuse) {
  World& world = dynamics_.world;
  Mask seeds = voxels_where(volume, position, [](const Condition& condition) { return condition.fuse == 0; });
  seeds &= voxels;
  voxels.remove(voxels_where(volume, position, [](const Condition&) { return true; }));
  if (!seeds.any()) return;
  const Condition primed{.fuse = static_cast<std::uint8_t>((dynamics_.tick + fuse) % fuse_cycle + 1)};
  for (const auto& [where, mask] : connected_charge(volume, position, seeds)) {
    const ChunkRef chunk = world.chunk(volume, where);
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
      const Voxel voxel = chunk->entries()[entry];
      if (!world.palette().material(voxel).explosive || world.palette()[voxel].condition.fuse != 0) continue;
      world.write(volume, where, chunk->mask_of_entry(entry) &= mask, world.in_condition(voxel, primed));
    }
  }
}

void Explosives::notice(std::span<const Change> changes) {
  const Palette& palette = dynamics_.world.palette();
  for (const Change& change : changes) {
    const auto is_here = [&](const Place& place) {
      return place.volume == change.volume && place.chunk == change.chunk;
    };
    if (std::ranges::any_of(change.after->entries(), [&](Voxel voxel) { return palette[voxel].condition.fuse != 0; }) &&
        std::ranges::none_of(lit_, is_here)) {
      lit_.push_back({change.volume, change.chunk});
    }
  }
}

void Explosives::step() {
  std::erase_if(lit_, [&](const Place& place) {
    for (;;) {
      const Mask due = voxels_where(place.volume, place.chunk,
                                    [&](const Condition& condition) { return is_due(condition, dynamics_.tick); });
      if (!due.any()) break;
      // One charge at a time: a chunk may hold several that are apart.
      std::optional<IVec3> first;
      due.for_each([&](const IVec3& local) { first = first.value_or(local); });
      explode(place.volume, connected_charge(place.volume, place.chunk, Mask::of_box({*first, *first + 1})));
    }
    return !voxels_where(place.volume, place.chunk, [](const Condition& condition) {
              return condition.fuse != 0;
            }).any();
  });
}

void Explosives::explode(VolumeId volume, const Charge& charge) {
  const World& world = dynamics_.world;
  const double size = world.voxel_size();
  DVec3 sum(0);
  double count = 0;
  IVec3 any_cell(0);
  for (const auto& [position, mask] : charge) {
    mask.for_each([&](const IVec3& local) {
      any_cell = chunk_origin(position) + local;
      sum += DVec3(any_cell) + 0.5;
      ++count;
    });
  }
  const double charge_size = count * size * size * size;
  const Explosion explosion{.cause = Cause::explosive,
                            .at = world.pose_of(volume).to_world(sum / count * size),
                            .radius = std::min(least_radius + radius_per_edge * cube_root(charge_size), max_radius),
                            .power = charge_power,
                            .material = world.palette()[world.voxel(volume, any_cell)].material,
                            .size = charge_size};
  Demolition spent(dynamics_, Cause::explosive);
  for (const auto& [position, mask] : charge) spent.remove(volume, position, mask);
  spent.finish();
  detonate(dynamics_, *this, explosion);
}

void Explosives::visit(StateVisitor& visitor) {
  visitor.length(lit_);
  for (Place& place : lit_) visitor(place.volume, place.chunk);
}

}  // namespace talus
