#include "figure/box_grid.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace talus {
namespace {

constexpr double most_cells_a_box = 100;
constexpr std::size_t most_cells_gathered = 128;
constexpr std::size_t sampled_boxes = 127;

// The median on each axis. Half of the boxes or more are within a few of these on at least that axis.
Vec3 usual_size(std::span<const BoxGrid::Entry> boxes, std::span<const std::uint32_t> chosen) {
  Vec3 usual;
  std::vector<float> sides(std::min(chosen.size(), sampled_boxes));
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const FigureBox& box = boxes[chosen[i * chosen.size() / sides.size()]].box;
      sides[i] = box.max[axis] - box.min[axis];
    }
    std::ranges::nth_element(sides, sides.begin() + std::ssize(sides) / 2);
    usual[axis] = sides[sides.size() / 2];
  }
  return usual;
}

}  // namespace

BoxGrid::BoxGrid(const BoxModel& model, float margin) {
  boxes_.reserve(model.box_count());
  for (std::uint32_t part = 0; part < model.parts.size(); ++part) {
    for (const FigureBox& box : model.parts[part].boxes) boxes_.push_back({box, part});
  }
  std::vector<std::uint32_t> waiting(boxes_.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  const Vec3 corner = model.bounds().min;
  for (float stretch = 2; !waiting.empty(); stretch *= 2) {
    const Vec3 cell = glm::max(usual_size(boxes_, waiting), 4 * margin) * stretch;
    // Off the boxes' own lattice, or each would reach into the cells on both sides of it.
    add_level({corner - 0.37F * cell, 1.0F / cell}, waiting, margin);
  }
}

bool BoxGrid::gather(const Bounds<float>& region, std::size_t most, std::vector<const FigureBox*>& found) const {
  const auto take = [&](const FigureBox& box) {
    if (found.size() <= most && meets(box, region.min, region.max) && !std::ranges::contains(found, &box))
      found.push_back(&box);
  };
  if (boxes_.size() <= most_cells_gathered) {
    for (const Entry& entry : boxes_) take(entry.box);
    return found.size() <= most;
  }
  for (const Level& level : levels_) {
    const IBox cells{level.cell_of(region.min), level.cell_of(region.max) + 1};
    if (const DVec3 size = cells.size(); size.x * size.y * size.z > most_cells_gathered) return false;
    for_each_cell(cells, [&](const IVec3& cell) {
      const std::uint32_t bucket = level.bucket_of(cell);
      for (std::uint32_t i = level.starts[bucket]; i < level.starts[bucket + 1] && found.size() <= most; ++i)
        take(boxes_[level.filed[i]].box);
    });
  }
  return found.size() <= most;
}

void BoxGrid::add_level(Level level, std::vector<std::uint32_t>& waiting, float margin) {
  std::vector<std::pair<std::uint32_t, IBox>> taken;
  taken.reserve(waiting.size());
  double entries = 0;
  std::erase_if(waiting, [&](std::uint32_t index) {
    const FigureBox& box = boxes_[index].box;
    const IBox cells{level.cell_of(box.min - margin), level.cell_of(box.max + margin) + 1};
    const DVec3 size = cells.size();
    if (size.x * size.y * size.z > most_cells_a_box) return false;
    entries += size.x * size.y * size.z;
    taken.emplace_back(index, cells);
    return true;
  });
  if (taken.empty()) return;
  level.mask = std::bit_ceil(static_cast<std::uint32_t>(entries / 3 + 1)) - 1;
  level.starts.resize(std::size_t{level.mask} + 2);
  // Listed first, since the loops over a box's few cells are what takes the time.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> listed(static_cast<std::size_t>(entries));
  auto next = listed.begin();
  for (const auto& [index, cells] : taken)
    for_each_cell(cells, [&](const IVec3& cell) { *next++ = {level.bucket_of(cell), index}; });
  for (const auto& [bucket, index] : listed) ++level.starts[bucket];
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  level.filed.resize(listed.size());
  for (const auto& [bucket, index] : listed) level.filed[--level.starts[bucket]] = index;
  levels_.push_back(std::move(level));
}

}  // namespace talus
