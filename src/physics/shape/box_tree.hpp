#pragma once

#include <span>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

struct Box {
  Vec3 centre{0};
  Vec3 half{0};

  Box moved(const Vec3& offset) const { return {centre + offset, half}; }
};

/// A fixed hierarchy over boxes of voxels, built by halving.
class BoxTree {
 public:
  struct Node {
    Box box;
    int second_child = 0;  ///< The first child is the next node. Zero in a leaf.
    int item = 0;          ///< In a leaf, the index of its box.

    bool is_leaf() const { return second_child == 0; }
  };

  BoxTree() = default;
  explicit BoxTree(std::span<const IBox> boxes);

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
  void build(std::span<const IBox> boxes, std::span<int> items);

  std::vector<Node> nodes_;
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
