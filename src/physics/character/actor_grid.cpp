#include "physics/character/actor_grid.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace talus {

IBox ActorGrid::cells_of(const DBox& box) const {
  return {IVec3(glm::floor(box.min * per_cell_)), IVec3(glm::floor(box.max * per_cell_)) + 1};
}

void ActorGrid::build(std::vector<DBox> boxes) {
  boxes_ = std::move(boxes);
  // Cells suit the usual box, but stay large enough that a giant is in no more than some hundreds.
  double sum = 0;
  double largest = 0;
  for (const DBox& box : boxes_) {
    sum += max_component(box.size());
    largest = std::max(largest, max_component(box.size()));
  }
  per_cell_ = boxes_.empty() ? 1 : 1 / std::max(1.25 * sum / static_cast<double>(boxes_.size()), largest / 8);
  ends_.assign(std::bit_ceil(4 * boxes_.size() + 1) + 1, 0);
  for (const DBox& box : boxes_) for_each_cell(cells_of(box), [&](const IVec3& cell) { ++ends_[bucket_of(cell)]; });
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  filed_.resize(ends_.back());
  for (std::uint32_t i = 0; i < boxes_.size(); ++i)
    for_each_cell(cells_of(boxes_[i]), [&](const IVec3& cell) { filed_[--ends_[bucket_of(cell)]] = i; });
}

void ActorGrid::find(const DBox& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  const DVec3 cells = box.size() * per_cell_ + 1.0;
  if (cells.x * cells.y * cells.z > static_cast<double>(boxes_.size())) {
    for (std::uint32_t i = 0; i < boxes_.size(); ++i) {
      if (boxes_[i].overlaps(box)) found.push_back(i);
    }
    return;
  }
  for_each_cell(cells_of(box), [&](const IVec3& cell) {
    const std::size_t bucket = bucket_of(cell);
    for (std::uint32_t entry = ends_[bucket]; entry < ends_[bucket + 1]; ++entry) {
      if (boxes_[filed_[entry]].overlaps(box)) found.push_back(filed_[entry]);
    }
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
}

}  // namespace talus
