#include "world/bounded_generator.hpp"

#include <algorithm>
#include <optional>

namespace talus {
namespace {

class BoundedGenerator final : public Generator {
 public:
  BoundedGenerator(std::shared_ptr<const Generator> level, const IBox& limits, double voxel_size)
      : level_(std::move(level)), limits_(limits), voxel_size_(voxel_size) {}

  ChunkRef generate(const IVec3& chunk, int lod) const override {
    const IBox limits = limits_at(lod);
    if (!limits.overlaps(voxels_of(chunk))) return Chunk::uniform(air);
    const ChunkRef whole = level_->generate(chunk, lod);
    return limits.contains(voxels_of(chunk)) ? whole : whole->cropped(Mask::of_box(limits.moved(-chunk_origin(chunk))));
  }

  // Nothing is solid all the way down any more: there is air under the floor.
  HeightBounds column(const IVec2& chunk_xz, int lod) const override {
    const IBox limits = limits_at(lod);
    const IBox chunks = chunks_of(limits);
    if (!chunks.contains(IVec3(chunk_xz.x, chunks.min.y, chunk_xz.y))) return {.air_from = -HeightBounds::endless};
    return {.air_from = std::min(level_->column(chunk_xz, lod).air_from, limits.max.y)};
  }

  HeightBounds everywhere() const override {
    return {.air_from = std::min(level_->everywhere().air_from, limits_.max.y)};
  }

  bool has_fluid() const override { return level_->has_fluid(); }
  std::optional<int> sea_level() const override { return level_->sea_level(); }

  Viewpoint start() const override {
    Viewpoint start = level_->start();
    const DBox room = in_metres(limits_, voxel_size_);
    const DVec3 margin = glm::min(room.size() / 2.0, DVec3(0.5));
    start.position = glm::clamp(start.position, room.min + margin, room.max - margin);
    return start;
  }

  std::uint64_t digest() const override { return level_->digest(); }

 private:
  IBox limits_at(int lod) const {
    const int half = (1 << lod) / 2;
    return {(limits_.min + half) >> lod, (limits_.max + half) >> lod};
  }

  std::shared_ptr<const Generator> level_;
  IBox limits_;
  double voxel_size_;
};

// The top of the first solid voxel under the start, if there is one within a few chunks.
std::optional<int> ground_at_start(const Generator& level, double voxel_size) {
  constexpr int chunks_searched = 64;
  const IVec3 eye = voxel_at(level.start().position, voxel_size);
  for (int below = 0; below < chunks_searched; ++below) {
    const IVec3 position = chunk_of(eye) - IVec3(0, below, 0);
    const ChunkRef chunk = level.generate(position, 0);
    for (IVec3 local = within_chunk({eye.x, below == 0 ? eye.y : -1, eye.z}); local.y >= 0; --local.y) {
      if (chunk->solid().test(local)) return chunk_origin(position).y + local.y + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

IBox bounded_limits(const Generator& level, const DVec3& extent, double voxel_size) {
  const IVec3 size = glm::max(IVec3(glm::round(extent / voxel_size)), 1);
  const std::optional<int> ground = ground_at_start(level, voxel_size);
  const IVec3 min(-size.x / 2, ground ? *ground - std::max(1, size.y / 4) : 0, -size.z / 2);
  return {min, min + size};
}

std::shared_ptr<const Generator> bounded_generator(std::shared_ptr<const Generator> level, const IBox& limits,
                                                   double voxel_size) {
  return std::make_shared<const BoundedGenerator>(std::move(level), limits, voxel_size);
}

}  // namespace talus
