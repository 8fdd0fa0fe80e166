#include "physics_scenes.hpp"

#include <algorithm>

#include "physics/shape/collider.hpp"
#include "talus/world/detail/components.hpp"

namespace talus::bench {
namespace {

Quat random_rotation(Random& random) {
  for (;;) {
    const Quat q{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    if (glm::length(q) > 0.1F && glm::length(q) <= 1) return glm::normalize(q);
  }
}

// Puts each shape, turned at random about the middle of its bounds, in the next place of a grid.
template <class MakeShape>
Scene on_grid(int count, int side, double pitch, Random& random, MakeShape make_shape) {
  constexpr float jitter = 0.05F;
  Scene scene(count);
  for (int i = 0; i < count; ++i) {
    const Mask shape = make_shape(i);
    for (const IBox& box : merge_into_boxes(shape)) scene[i].boxes.push_back(in_metres(box, scene_voxel_size));
    const IVec3 place(i % side - side / 2, i / (side * side) + 1, i / side % side - side / 2);
    const DVec3 offset{random.between(-jitter, jitter), random.between(-jitter, jitter),
                       random.between(-jitter, jitter)};
    Pose& pose = scene[i].pose;
    pose.rotation = random_rotation(random);
    pose.position = DVec3(place) * pitch + offset - pose.basis() * in_metres(shape.bounds(), scene_voxel_size).centre();
  }
  return scene;
}

Mask l_or_t_piece(Random& random) {
  for (;;) {
    const int width = 2 + random.below(2);
    const int depth = 2 + random.below(3);
    const int bar = 4 + random.below(5);
    const int stem = 2 + random.below(5);
    const int stem_at = random.below(2) == 0 ? 0 : (bar - width + 1) / 2;
    Mask piece = Mask::of_box({{0, 0, 0}, {bar, width, depth}});
    piece |= Mask::of_box({{stem_at, width, 0}, {stem_at + width, width + stem, depth}});
    if (piece.count() >= 24 && piece.count() <= 192) return piece;
  }
}

// The part of a site's Voronoi cell that is connected to it, with the site in the middle of the mask.
Mask voronoi_cell(const IBox& wall, const std::vector<IVec3>& sites, const IVec3& site) {
  const auto distance_squared = [](const IVec3& v) { return v.x * v.x + v.y * v.y + v.z * v.z; };
  const IVec3 corner = site - chunk_edge / 2;
  std::vector<IVec3> rivals = sites;
  std::erase_if(
      rivals, [&](const IVec3& other) { return other == site || max_component(glm::abs(other - site)) > chunk_edge; });
  Mask cell;
  for_each_cell(IBox{site, site + 1}.grown(10).intersection(wall), [&](const IVec3& voxel) {
    const auto nearer = [&](const IVec3& rival) {
      return distance_squared(voxel - rival) < distance_squared(voxel - site);
    };
    if (std::ranges::none_of(rivals, nearer)) cell.set(voxel - corner);
  });
  const ChunkComponents pieces(cell);
  std::vector<bool> chosen(pieces.count());
  chosen[pieces.label_at(row_index(chunk_edge / 2, chunk_edge / 2), chunk_edge / 2)] = true;
  return pieces.mask_of(chosen);
}

}  // namespace

Scene heap_scene(std::uint64_t seed) {
  Random random(seed);
  return on_grid(1000, 10, 0.8, random, [](int) { return Mask::of_box({IVec3(0), IVec3(4)}); });
}

Scene debris_scene(std::uint64_t seed) {
  Random random(seed);
  return on_grid(300, 6, 1.4, random, [&](int) { return l_or_t_piece(random); });
}

Scene ragged_scene(std::uint64_t seed) {
  Random random(seed);
  const IBox wall{IVec3(0), {320, 120, 6}};
  std::vector<IVec3> sites(360);
  for (IVec3& site : sites) site = {random.below(wall.max.x), random.below(wall.max.y), random.below(wall.max.z)};
  std::size_t next = 0;
  return on_grid(300, 5, 2.4, random, [&](int) {
    for (;;) {
      const Mask cell = voronoi_cell(wall, sites, sites[next++ % sites.size()]);
      if (cell.count() >= 100 && cell.count() <= 2000) return cell;
    }
  });
}

}  // namespace talus::bench
