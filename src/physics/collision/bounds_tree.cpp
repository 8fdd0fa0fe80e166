#include "physics/collision/bounds_tree.hpp"

namespace talus {
namespace {

IBox around(const IBox& a, const IBox& b) { return {glm::min(a.min, b.min), glm::max(a.max, b.max)}; }

// The sum of the edges. Unlike area, it still tells boxes apart when all the debris lies in one flat layer or row.
int girth(const IBox& box) { return box.size().x + box.size().y + box.size().z; }

}  // namespace

IBox BoundsTree::quantise(const DBox& metres) {
  constexpr double units_per_metre = 256;
  constexpr double limit = 1.1e6 * units_per_metre;
  return {IVec3(glm::clamp(metres.min * units_per_metre, -limit, limit)) - 1,
          IVec3(glm::clamp(metres.max * units_per_metre, -limit, limit)) + 1};
}

BoundsTree::Leaf BoundsTree::insert(const IBox& bounds, Body* body) {
  const int leaf = allocate({.bounds = bounds, .body = body});
  if (root_ == none) return root_ = leaf;
  const int sibling = best_sibling(bounds);
  const int branch = allocate({.bounds = around(bounds, nodes_[sibling].bounds), .children = {sibling, leaf}});
  replace_child(nodes_[sibling].parent, sibling, branch);
  nodes_[sibling].parent = nodes_[leaf].parent = branch;
  for (int index = nodes_[branch].parent; index != none; index = nodes_[index].parent) {
    nodes_[index].bounds = around(nodes_[index].bounds, bounds);
    rotate(index);
  }
  return leaf;
}

void BoundsTree::remove(Leaf leaf) {
  free_.push_back(leaf);
  const int branch = nodes_[leaf].parent;
  if (branch == none) {
    root_ = none;
    return;
  }
  free_.push_back(branch);
  replace_child(nodes_[branch].parent, branch, nodes_[branch].children[nodes_[branch].children[0] == leaf ? 1 : 0]);
  for (int index = nodes_[branch].parent; index != none; index = nodes_[index].parent) {
    const IBox bounds = bounds_of_children(index);
    if (bounds == nodes_[index].bounds) break;
    nodes_[index].bounds = bounds;
  }
}

int BoundsTree::allocate(const Node& node) {
  if (free_.empty()) {
    nodes_.push_back(node);
    return static_cast<int>(nodes_.size()) - 1;
  }
  const int index = free_.back();
  free_.pop_back();
  nodes_[index] = node;
  return index;
}

int BoundsTree::best_sibling(const IBox& bounds) const {
  const auto distance = [&](int index) {
    const IBox& other = nodes_[index].bounds;
    const glm::vec<3, std::int64_t> apart(glm::abs(other.min + other.max - bounds.min - bounds.max));
    return apart.x + apart.y + apart.z;
  };
  int index = root_;
  // A large box stops high up, so that it does not inflate a whole path of small ones.
  while (nodes_[index].body == nullptr && girth(nodes_[index].bounds) > girth(bounds)) {
    const auto [first, second] = nodes_[index].children;
    const int growth_first = girth(around(nodes_[first].bounds, bounds)) - girth(nodes_[first].bounds);
    const int growth_second = girth(around(nodes_[second].bounds, bounds)) - girth(nodes_[second].bounds);
    const bool take_first =
        growth_first != growth_second ? growth_first < growth_second : distance(first) < distance(second);
    index = take_first ? first : second;
  }
  return index;
}

void BoundsTree::replace_child(int parent, int child, int replacement) {
  nodes_[replacement].parent = parent;
  if (parent == none) {
    root_ = replacement;
  } else {
    nodes_[parent].children[nodes_[parent].children[0] == child ? 0 : 1] = replacement;
  }
}

IBox BoundsTree::bounds_of_children(int index) const {
  return around(nodes_[nodes_[index].children[0]].bounds, nodes_[nodes_[index].children[1]].bounds);
}

// Swaps a child with a grandchild on the other side, where that makes the branch between them smaller.
void BoundsTree::rotate(int index) {
  int best_gain = 0;
  int lowered = none;
  int raised = none;
  for (int side = 0; side < 2; ++side) {
    const int child = nodes_[index].children[side];
    const Node& branch = nodes_[nodes_[index].children[1 - side]];
    if (branch.body != nullptr) continue;
    for (int i = 0; i < 2; ++i) {
      const int gain =
          girth(branch.bounds) - girth(around(nodes_[child].bounds, nodes_[branch.children[1 - i]].bounds));
      if (gain <= best_gain) continue;
      best_gain = gain;
      lowered = child;
      raised = branch.children[i];
    }
  }
  if (lowered == none) return;
  const int branch = nodes_[raised].parent;
  replace_child(index, lowered, raised);
  replace_child(branch, raised, lowered);
  nodes_[branch].bounds = bounds_of_children(branch);
}

}  // namespace talus
