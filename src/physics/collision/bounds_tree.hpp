#pragma once

#include <array>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

struct Body;

/// The broad phase's hierarchy of boxes, which changes as bodies move. Its shape depends on its history, so callers
/// order what they find.
class BoundsTree {
 public:
  using Leaf = int;

  /// Boxes are kept in 1/256 m, which is exact everywhere in the world and half the size of doubles.
  static IBox quantise(const DBox& metres);

  Leaf insert(const IBox& bounds, Body* body);
  void remove(Leaf leaf);
  const IBox& bounds(Leaf leaf) const { return nodes_[leaf].bounds; }

  /// Calls `visit(Body&)` for every box that overlaps `bounds`.
  template <class Visit>
  void search(const IBox& bounds, const Visit& visit) const {
    if (root_ != none) search_below(root_, bounds, visit);
  }

 private:
  static constexpr int none = -1;

  struct Node {
    IBox bounds;
    int parent = none;
    std::array<int, 2> children{none, none};
    Body* body = nullptr;  // Null in a branch.
  };

  template <class Visit>
  void search_below(int index, const IBox& bounds, const Visit& visit) const {
    for (; nodes_[index].bounds.overlaps(bounds); index = nodes_[index].children[1]) {
      if (nodes_[index].body != nullptr) return visit(*nodes_[index].body);
      search_below(nodes_[index].children[0], bounds, visit);
    }
  }

  int allocate(const Node& node);
  int best_sibling(const IBox& bounds) const;
  void replace_child(int parent, int child, int replacement);
  IBox bounds_of_children(int index) const;
  void rotate(int index);

  std::vector<Node> nodes_;
  std::vector<int> free_;
  int root_ = none;
};

}  // namespace talus
