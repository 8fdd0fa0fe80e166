#include "elements/hull.hpp"

#include <cmath>

namespace talus {
namespace {

// With fewer slices along an axis, a floater would feel too little of the torque that rights it.
constexpr int most_slices = 4;
constexpr int least_slices = 3;

struct Moments {
  double count = 0;
  DVec3 sum{0};
  DVec3 squares{0};

  // A run of voxels along x.
  void add(const IVec3& first, int length) {
    const DVec3 extent(length, 1, 1);
    const DVec3 centre = DVec3(first) + extent / 2.0;
    count += length;
    sum += centre * extent.x;
    squares += (centre * centre + extent * extent / 12.0) * extent.x;
  }
};

}  // namespace

Hull::Hull(const World& world, const Volume& volume) : voxels(volume.chunks) {
  IBox bounds;
  voxels->for_each([&](const IVec3& position, const ChunkRef& chunk) {
    bounds = bounds.merged(chunk->filled().bounds().moved(chunk_origin(position)));
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
      const float time = world.palette().material(chunk->entries()[entry]).rules.waterlog_time;
      if (time > waterlog_time && chunk->mask_of_entry(entry).any()) waterlog_time = time;
    }
  });
  const IVec3 extent = bounds.size();
  const IVec3 slices = glm::min(extent, most_slices);
  std::vector<Moments> regions(static_cast<std::size_t>(slices.x * slices.y * slices.z));
  voxels->for_each([&](const IVec3& position, const ChunkRef& chunk) {
    for (int row = 0; row < chunk_rows; ++row) {
      for (std::uint32_t bits = chunk->filled().rows[row]; bits != 0;) {
        const int x = std::countr_zero(bits);
        const IVec3 first = chunk_origin(position) + IVec3(x, row >> chunk_shift, row & (chunk_edge - 1)) - bounds.min;
        const IVec3 slice = first * slices / extent;
        const int slice_end = ((slice.x + 1) * extent.x + slices.x - 1) / slices.x;
        const int length = std::min(std::countr_one(bits >> x), slice_end - first.x);
        regions[(slice.y * slices.z + slice.z) * slices.x + slice.x].add(first, length);
        bits &= ~row_bits(x, x + length);
      }
    }
  });

  const double edge = world.voxel_size();
  size = Vec3(DVec3(extent) * edge);
  // A body of one or two voxels across is cut finer than they are.
  const IVec3 cuts = (least_slices + slices - 1) / glm::max(slices, 1);
  for (const auto& [count, sum, squares] : regions) {
    if (count == 0) continue;
    const DVec3 mean = sum / count;
    const DVec3 half = glm::sqrt(3.0 * glm::max(squares / count - mean * mean, 1.0 / 12));
    const double volume_of_all = count * edge * edge * edge;
    displacement += static_cast<float>(volume_of_all);
    for_each_cell({IVec3(0), cuts}, [&](const IVec3& cut) {
      const DVec3 centre = DVec3(bounds.min) + mean + half * (DVec3(2 * cut + 1) / DVec3(cuts) - 1.0);
      parts.push_back(
          {centre * edge, half / DVec3(cuts) * edge, static_cast<float>(volume_of_all / (cuts.x * cuts.y * cuts.z))});
    });
  }
}

}  // namespace talus
