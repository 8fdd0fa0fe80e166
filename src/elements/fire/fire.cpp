#include "elements/fire/fire.hpp"

#include "elements/fire/blaze.hpp"
#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

constexpr double flame_area = 0.5;  // m² that one reported flame stands for, in a chunk that has few.
constexpr int max_flames_per_chunk = 48;

bool is_alight(const Palette& palette, Voxel voxel) {
  const Material& material = palette.material(voxel);
  return palette[voxel].condition.burn != 0 || (material.rules.alight && is_fuel(material));
}

Mask burning_voxels(const Chunk& chunk, const Palette& palette) {
  return voxels_passing(chunk, [&](Voxel voxel) { return is_alight(palette, voxel); });
}

Mask burning_at(const World& world, const Site& site) {
  if (site.volume != terrain_id && !world.volumes().contains(site.volume)) return {};
  return burning_voxels(*world.chunk(site.volume, site.chunk), world.palette());
}

// Those with air above or beside them, or at the top of their chunk.
Mask open_to_air(const Mask& voxels, const Mask& filled) {
  Mask open;
  for (int row = 0; row < chunk_rows; ++row) {
    const std::uint32_t here = filled.rows[row];
    const std::uint32_t above = row + chunk_edge < chunk_rows ? filled.rows[row + chunk_edge] : 0;
    const std::uint32_t sides = filled.rows[std::max(row - 1, 0)] & filled.rows[std::min(row + 1, chunk_rows - 1)];
    open.rows[row] = voxels.rows[row] & ~(above & sides & (here << 1 | 1) & (here >> 1 | 1U << 31));
  }
  return open;
}

}  // namespace

void Fire::take_turn() {
  if (sites_.empty()) return;
  Blaze blaze(context_);
  for (auto next = sites_.begin(); next != sites_.end();) {
    const auto site = next++;
    if ((context_.turn() + hash_cell(site->volume, site->chunk)) % turns_per_flicker != 0) continue;
    if (site->volume == terrain_id && context_.area.cover(voxels_of(site->chunk)) == ActiveArea::Cover::none) continue;
    if (const Mask burning = burning_at(context_.world, *site); burning.any()) {
      blaze.burn(*site, burning);
    } else {
      sites_.erase(site);
    }
  }
  blaze.finish();
}

void Fire::notice(const Change& change) {
  const Palette& palette = context_.world.palette();
  if (std::ranges::none_of(change.after->entries(), [&](Voxel voxel) { return is_alight(palette, voxel); })) return;
  const Site site{change.volume, change.chunk};
  if (!sites_.contains(site) && burning_voxels(*change.after, palette).any()) sites_.insert(site);
}

void Fire::visit(StateVisitor& visitor) {
  std::vector<Site> sites(sites_.begin(), sites_.end());
  visitor.length(sites);
  for (Site& site : sites) visitor(site.volume, site.chunk);
  if (visitor.loading()) sites_ = {sites.begin(), sites.end()};
}

std::int64_t Fire::ignite(const Shape& shape) {
  std::int64_t lit = ignite(terrain_id, shape);
  for (const VolumeId id : context_.mechanics.bodies_near(bounds_of(shape))) {
    if (!context_.mechanics.motion(id).unbreakable) lit += ignite(id, shape);
  }
  return lit;
}

std::int64_t Fire::ignite(VolumeId volume, const Shape& shape) {
  World& world = context_.world;
  const IBox bounds = volume == terrain_id ? world.occupied_bounds() : world.volume(volume).bounds;
  std::int64_t lit = 0;
  VoxelSet explosives;
  Region(shape, world.voxel_size(), world.pose_of(volume))
      .for_each_chunk(bounds, [&](const IVec3& position, const Mask& held) {
        const ChunkRef chunk = world.chunk(volume, position);
        for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
          const Voxel voxel = chunk->entries()[entry];
          const Material& material = world.palette().material(voxel);
          Condition condition = world.palette()[voxel].condition;
          if (condition.burn != 0 || condition.fuse != 0 || !(is_fuel(material) || material.explosive)) continue;
          Mask voxels = chunk->mask_of_entry(entry);
          voxels &= held;
          if (!voxels.any()) continue;
          condition.burn = 1;
          if (material.explosive) {
            explosives[position] |= voxels;
          } else {
            lit += world.write(volume, position, voxels, world.in_condition(voxel, condition));
          }
        }
      });
  for (const auto& [position, voxels] : explosives) {
    context_.mechanics.prime(volume, position, voxels);
    lit += voxels.count();
  }
  return lit;
}

void Fire::report(Activity& activity) const {
  const World& world = context_.world;
  const double size = world.voxel_size();
  for (const Site& site : sites_) {
    const Mask burning = burning_at(world, site);
    const int count = burning.count();
    activity.burning += count;
    if (count == 0) continue;
    const Mask open = open_to_air(burning, world.chunk(site.volume, site.chunk)->filled());
    const int exposed = open.count();
    if (exposed == 0) continue;
    const int stride =
        std::max({1, std::min(static_cast<int>(flame_area / (size * size)), exposed), exposed / max_flames_per_chunk});
    const Pose pose = world.pose_of(site.volume);
    int until_next = context_.random_at(site.chunk, site.volume).below(stride);
    open.for_each([&](const IVec3& local) {
      if (until_next-- > 0) return;
      until_next = stride - 1;
      activity.flames.push_back({pose.to_world(context_.centre_of(chunk_origin(site.chunk) + local)),
                                 static_cast<float>(stride * size * size), site.volume});
    });
  }
}

}  // namespace talus
