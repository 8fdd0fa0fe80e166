#pragma once

#include <span>

#include "talus/figure/box_model.hpp"

namespace talus {

/// Whether a box overlaps or touches the one from `min` to `max`. It has no branches, since none could be predicted.
inline bool meets(const FigureBox& box, const Vec3& min, const Vec3& max) {
  return (int{max.x >= box.min.x} & int{max.y >= box.min.y} & int{max.z >= box.min.z} & int{min.x <= box.max.x} &
          int{min.y <= box.max.y} & int{min.z <= box.max.z}) != 0;
}

/// Finds the boxes of a model that hold a point. Cells are the size of its usual box, and what would fill many of them
/// goes in a coarser grid, so no mix of sizes or of distances makes it slow or large.
class BoxGrid {
 public:
  struct Entry {
    FigureBox box;
    std::uint32_t part = 0;
  };

  /// Each box counts as `margin` larger.
  BoxGrid(const BoxModel& model, float margin);

  /// Through all the parts.
  std::span<const Entry> boxes() const { return boxes_; }

  /// Whether `accepts` is true of one of the boxes that may hold the point.
  template <class Test>
  bool any_at(const Vec3& point, const Test& accepts) const {
    for (const Level& level : levels_) {
      const std::uint32_t bucket = level.bucket_of(level.cell_of(point));
      for (std::uint32_t i = level.starts[bucket]; i < level.starts[bucket + 1]; ++i) {
        if (accepts(boxes_[level.filed[i]])) return true;
      }
    }
    return false;
  }

  /// Adds the boxes that meet a region. It gives up, with false, at more than `most`, or if the region is too large.
  bool gather(const Bounds<float>& region, std::size_t most, std::vector<const FigureBox*>& found) const;

 private:
  struct Level {
    Vec3 origin{0};
    Vec3 per_cell{1};
    std::uint32_t mask = 0;
    std::vector<std::uint32_t> starts;  // By bucket, and one more.
    std::vector<std::uint32_t> filed;

    IVec3 cell_of(const Vec3& point) const { return IVec3(glm::clamp((point - origin) * per_cell, 0.0F, 1e8F)); }
    // Cells that follow along x have buckets that follow, and so share the cache.
    std::uint32_t bucket_of(const IVec3& cell) const {
      const std::uint32_t row =
          static_cast<std::uint32_t>(cell.y) * 0x9e3779b1U + static_cast<std::uint32_t>(cell.z) * 0x85ebca77U;
      return ((row ^ row >> 15) + static_cast<std::uint32_t>(cell.x)) & mask;
    }
  };

  /// Files those of `waiting` that suit its cells, and leaves the rest there.
  void add_level(Level level, std::vector<std::uint32_t>& waiting, float margin);

  std::vector<Entry> boxes_;
  std::vector<Level> levels_;
};

}  // namespace talus
