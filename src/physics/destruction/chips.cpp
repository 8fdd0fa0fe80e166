#include "physics/destruction/chips.hpp"

#include <algorithm>

#include "physics/vectors.hpp"
#include "talus/world/detail/components.hpp"

namespace talus {
namespace {

// One set bit of a mask that has some.
IVec3 pick_voxel(const Mask& mask, Random& random) {
  std::vector<int> rows;
  for (int row = 0; row < chunk_rows; ++row) {
    if (mask.rows[row] != 0) rows.push_back(row);
  }
  const int row = rows[random.below(static_cast<int>(rows.size()))];
  std::uint32_t bits = mask.rows[row];
  for (int skipped = random.below(std::popcount(bits)); skipped > 0; --skipped) bits &= bits - 1;
  return {std::countr_zero(bits), row / chunk_edge, row % chunk_edge};
}

// Takes a connected lump about `edge` voxels across out of `removed`. A large one has its corners knocked off.
Mask take_chip(Mask& removed, double edge, Random& random) {
  const auto side = [&] { return std::max(1, static_cast<int>(edge * random.between(0.8F, 1.4F))); };
  const IVec3 seed = pick_voxel(removed, random);
  const IVec3 size{side(), side(), side()};
  const IBox box = IBox{IVec3(0), size}.moved(seed - size / 2);
  Mask lump = Mask::of_box(box);
  lump &= removed;
  for (int facet = 0; facet < 7 && min_component(size) > 3; ++facet) {
    const Vec3 normal = direction_or_up(scatter(random)) / Vec3(size);
    Mask beyond;
    lump.for_each([&](const IVec3& local) {
      if (glm::dot(Vec3(local - seed), normal) > 0.36F) beyond.set(local);
    });
    lump.remove(beyond);
  }
  const ChunkComponents components(lump);
  std::vector<bool> chosen(components.count());
  chosen[components.label_at(row_index(seed.y, seed.z), seed.x)] = true;
  const Mask chip = components.mask_of(chosen);
  removed.remove(chip);
  return chip;
}

}  // namespace

std::vector<Body*> make_chips(Demolition& demolition, const ChipRecipe& recipe) {
  const double voxel_size = demolition.dynamics().world.voxel_size();
  const auto size_of = [](const Demolition::Cut& cut) { return cut.before->count() - cut.after->count(); };
  double total = 0;
  for (const auto& [volume, cuts] : demolition.removals()) {
    for (const Demolition::Cut& cut : cuts) total += size_of(cut);
  }
  const double edge = std::max(1.0, recipe.edge / voxel_size);
  const double spacing = std::max(edge * edge * edge / recipe.share, total / recipe.most);  // Removed voxels a chip.

  std::vector<Body*> chips;
  double owed = 0.5;
  for (const auto& [volume, cuts] : demolition.removals()) {
    for (const Demolition::Cut& cut : cuts) {
      owed += size_of(cut) / spacing;
      if (owed < 1) continue;
      Mask removed = cut.removed_solids();
      while (owed >= 1 && removed.any()) {
        owed -= 1;
        const double across = chips.size() % 4 == 3 ? std::max(edge, recipe.large_edge / voxel_size) : edge;
        ChunkRef chip = cut.before->cropped(take_chip(removed, across, demolition.random()));
        if (is_dust(chip->count(), voxel_size)) continue;
        ChunkMap chunks;
        chunks.set(cut.position, std::move(chip));
        chips.push_back(&demolition.add_chip(volume, chunks));
      }
    }
  }
  return chips;
}

}  // namespace talus
