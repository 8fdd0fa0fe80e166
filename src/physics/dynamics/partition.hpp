#pragma once

#include <array>
#include <span>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

struct Body;

/// Halves the awake bodies by place, again and again, so that neighbours are worked on by one thread and stay in its
/// cache. It depends only on the bodies' ids and homes, never on the number of threads.
class Partition {
 public:
  /// Nodes come after their descendants, so a subtree is the nodes from `first_node` to its own.
  struct Node {
    int first_slot;
    int end_slot;
    int first_node;
    int first_run;
    int end_run;
    int parent = -1;

    int size() const { return end_slot - first_slot; }
  };

  /// A few bodies of one leaf: the unit of work where bodies do not depend on each other.
  struct Run {
    int first_slot;
    int end_slot;
  };

  /// Where a body counts as being, in 1/16 m.
  static IVec3 home_at(const DVec3& position);

  /// Puts `awake` in the order of the tree's leaves, and numbers the slots from 1.
  void build(std::vector<Body*>& awake);

  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Run> runs() const { return runs_; }
  bool is_leaf(int node) const { return nodes_[node].first_node == node; }
  std::array<int, 2> children(int node) const { return {nodes_[node - 1].first_node - 1, node - 1}; }
  int leaf_of(int slot) const;
  /// The lowest of `node` and its ancestors that holds `slot`. Every node holds the terrain's.
  int holding(int node, int slot) const {
    while (slot != 0 && (slot < nodes_[node].first_slot || slot >= nodes_[node].end_slot)) node = nodes_[node].parent;
    return node;
  }

 private:
  struct Entry {
    IVec3 home;
    std::uint64_t id;
    Body* body;
  };

  static std::size_t split(std::span<Entry> entries);
  int add_node(std::span<Entry> entries, int first_slot);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
  std::vector<Run> runs_;
};

}  // namespace talus
