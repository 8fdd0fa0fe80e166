#include "physics/shape/box_tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace talus {

BoxTree::BoxTree(std::span<const IVec3> cells) {
  if (cells.empty()) return;
  std::vector<int> items(cells.size());
  std::iota(items.begin(), items.end(), 0);
  leaves_.resize(cells.size());
  nodes_.reserve(2 * cells.size() - 1);
  build(cells, items);
}

void BoxTree::build(std::span<const IVec3> cells, std::span<int> items) {
  IBox range;
  for (const int item : items) range = range.merged({cells[item], cells[item] + 1});
  const std::size_t index = nodes_.size();
  nodes_.push_back({.item = items[0]});
  leaves_[items[0]] = static_cast<int>(index);
  if (items.size() == 1) return;

  const IVec3 spread = range.size();
  const int axis = spread.x == max_component(spread) ? 0 : spread.z == max_component(spread) ? 2 : 1;
  const std::size_t half = items.size() / 2;
  // The item breaks ties, so each half holds the same boxes with every standard library.
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                   [&](int a, int b) { return std::pair(cells[a][axis], a) < std::pair(cells[b][axis], b); });
  build(cells, items.first(half));
  nodes_[index].second_child = static_cast<int>(nodes_.size());
  build(cells, items.subspan(half));
}

// Halves of whole voxels are exact in floats, so this gives the boxes that `fit` would.
void BoxTree::refit(int item, const IBox& bounds, int index) {
  Node& node = nodes_[index];
  if (node.is_leaf()) {
    node.box = Box::around(bounds);
    return;
  }
  refit(item, bounds, leaves_[item] < node.second_child ? index + 1 : node.second_child);
  const auto voxels = [](const Box& box) { return IBox{IVec3(box.centre - box.half), IVec3(box.centre + box.half)}; };
  node.box = Box::around(voxels(nodes_[index + 1].box).merged(voxels(nodes_[node.second_child].box)));
}

}  // namespace talus
