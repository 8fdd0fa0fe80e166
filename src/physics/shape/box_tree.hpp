#pragma once

#include <span>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

struct Box {
  Vec3 centre{0};
  Vec3 half{0};

  static Box around(const IBox& voxels) { return {Vec3(voxels.min + voxels.max) * 0.5F, Vec3(voxels.size()) * 0.5F}; }
  Box moved(const Vec3& offset) const { return {centre + offset, half}; }
};

/// A hierarchy over things in the cells of a grid. Its shape depends only on the cells.
class BoxTree {
 public:
  struct Node {
    Box box;
    int second_child = 0;  ///< The first child is the next node. Zero in a leaf.
    int item = 0;          ///< In a leaf, the index of its cell.

    bool is_leaf() const { return second_child == 0; }
  };

  BoxTree() = default;
  explicit BoxTree(std::span<const IVec3> cells);

  /// Sets every node's box, from `bounds_of(item)`.
  template <class BoundsOf>
  IBox fit(const BoundsOf& bounds_of, int index = 0) {
    Node& node = nodes_[index];
    const IBox bounds =
        node.is_leaf() ? bounds_of(node.item) : fit(bounds_of, index + 1).merged(fit(bounds_of, node.second_child));
    node.box = Box::around(bounds);
    return bounds;
  }

  /// After the bounds of one item changed.
  void refit(int item, const IBox& bounds, int index = 0);

  bool empty() const { return nodes_.empty(); }
  const Node& root() const { return nodes_.front(); }
  const Node& operator[](int index) const { return nodes_[index]; }

  /// Calls `visit(leaf)` for the leaves that pass `near(box)`, as all their ancestors do.
  template <class Near, class Visit>
  void search(const Near& near, const Visit& visit, int index = 0) const {
    for (; !empty() && near(nodes_[index].box); index = nodes_[index].second_child) {
      if (nodes_[index].is_leaf()) return visit(nodes_[index]);
      search(near, visit, index + 1);
    }
  }

 private:
  void build(std::span<const IVec3> cells, std::span<int> items);

  std::vector<Node> nodes_;
  std::vector<int> leaves_;  // By item.
};

/// Calls `visit(leaf_a, leaf_b)` for the pairs of leaves that pass `near(box_a, box_b)`, as all their ancestors do.
template <class Near, class Visit>
void search_pairs(const BoxTree& a, const BoxTree& b, const Near& near, const Visit& visit, int in_a = 0,
                  int in_b = 0) {
  const auto girth = [](const BoxTree::Node& node) { return node.box.half.x + node.box.half.y + node.box.half.z; };
  while (near(a[in_a].box, b[in_b].box)) {
    if (a[in_a].is_leaf() && b[in_b].is_leaf()) return visit(a[in_a], b[in_b]);
    if (b[in_b].is_leaf() || (!a[in_a].is_leaf() && girth(a[in_a]) > girth(b[in_b]))) {
      search_pairs(a, b, near, visit, in_a + 1, in_b);
      in_a = a[in_a].second_child;
    } else {
      search_pairs(a, b, near, visit, in_a, in_b + 1);
      in_b = b[in_b].second_child;
    }
  }
}

}  // namespace talus
