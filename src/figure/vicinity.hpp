#pragma once

#include <algorithm>
#include <array>

#include "figure/box_grid.hpp"

namespace talus {

/// Tells whether points of a small region are inside any box. It lists the boxes there, unless they are too many, and
/// then asks the grid each time.
class Vicinity {
 public:
  /// `grid` must outlive it.
  explicit Vicinity(const BoxGrid& grid) : grid_(grid) {}

  void move_to(const Bounds<float>& region) {
    boxes_.clear();
    listed_ = grid_.gather(region, most_listed, boxes_);
  }

  /// `region` is within that of `wider`.
  void narrow(const Vicinity& wider, const Bounds<float>& region) {
    boxes_.clear();
    listed_ = wider.listed_;
    for (const FigureBox* box : std::span(wider.boxes_).first(listed_ ? wider.boxes_.size() : 0)) {
      if (meets(*box, region.min, region.max)) boxes_.push_back(box);
    }
  }

  bool is_clear() const { return listed_ && boxes_.empty(); }
  bool is_inside(const Vec3& point) const {
    if (!listed_)
      return grid_.any_at(point, [&](const BoxGrid::Entry& entry) { return meets(entry.box, point, point); });
    bool inside = false;
    for (const FigureBox* box : boxes_) inside |= meets(*box, point, point);
    return inside;
  }

  int count_inside(const std::array<Vec3, 4>& points) const {
    if (!listed_)
      return static_cast<int>(std::ranges::count_if(points, [&](const Vec3& point) { return is_inside(point); }));
    // The four are the lanes of a vector.
    std::array<std::array<float, 4>, 3> lanes{};
    for (int i = 0; i < 12; ++i) lanes[i / 4][i % 4] = points[i % 4][i / 4];
    std::array<int, 4> inside{};
    for (const FigureBox* box : boxes_) {
#pragma GCC unroll 1
      for (int i = 0; i < 4; ++i) {
        const Vec3 point(lanes[0][i], lanes[1][i], lanes[2][i]);
        inside[i] |= int{meets(*box, point, point)};
      }
    }
    return inside[0] + inside[1] + inside[2] + inside[3];
  }

 private:
  static constexpr std::size_t most_listed = 40;

  const BoxGrid& grid_;
  std::vector<const FigureBox*> boxes_;
  bool listed_ = false;
};

}  // namespace talus
