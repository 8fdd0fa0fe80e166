#include "physics/shape/box_tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace talus {

BoxTree::BoxTree(std::span<const IBox> boxes) {
  if (boxes.empty()) return;
  std::vector<int> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  nodes_.reserve(2 * boxes.size() - 1);
  build(boxes, items);
}

void BoxTree::build(std::span<const IBox> boxes, std::span<int> items) {
  const auto doubled_centre = [&](int item) { return boxes[item].min + boxes[item].max; };
  IBox bounds;
  IBox centres;
  for (const int item : items) {
    bounds = bounds.merged(boxes[item]);
    centres = centres.merged({doubled_centre(item), doubled_centre(item) + 1});
  }
  const std::size_t index = nodes_.size();
  nodes_.push_back({{Vec3(bounds.min + bounds.max) * 0.5F, Vec3(bounds.size()) * 0.5F}, 0, items[0]});
  if (items.size() == 1) return;

  const IVec3 spread = centres.size();
  const int axis = spread.x == max_component(spread) ? 0 : spread.z == max_component(spread) ? 2 : 1;
  const std::size_t half = items.size() / 2;
  // The item breaks ties, so each half holds the same boxes with every standard library.
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(), [&](int a, int b) {
    return std::pair(doubled_centre(a)[axis], a) < std::pair(doubled_centre(b)[axis], b);
  });
  build(boxes, items.first(half));
  nodes_[index].second_child = static_cast<int>(nodes_.size());
  build(boxes, items.subspan(half));
}

}  // namespace talus
