#include "physics/dynamics/constraint_tree.hpp"

#include <algorithm>

#include "physics/dynamics/slot_sets.hpp"
#include "physics/joints/joint.hpp"

namespace talus {

void ConstraintTree::build(std::span<RunTouches> touches, std::span<Joint* const> joints) {
  const std::span nodes = partition_.nodes();
  small_groups_.clear();
  shared_group_ = {};
  shared_group_.jobs_ = &jobs_;
  if (nodes.empty()) return;
  nodes_.resize(std::max(nodes_.size(), nodes.size()));
  crossings_.resize(nodes_.size());
  place_touches(touches);
  place_joints(joints);

  std::vector<int> roots;
  find_separate_subtrees(static_cast<int>(nodes.size()) - 1, roots);
  // One that would keep a thread busy for much of the tick is shared between them all.
  const int threads = jobs_.threads();
  const auto is_large = [&](int root) { return threads > 1 && 2 * threads * nodes[root].size() > nodes.back().size(); };
  int shared = 0;
  for (const int root : roots) shared += is_large(root) ? nodes[root].size() : 0;
  for (const int root : roots) {
    is_large(root) ? add_subtree(shared_group_, root, shared / threads * 5 / 4)
                   : add_subtree(small_groups_.emplace_back(), root, nodes[root].size());
  }
}

void ConstraintTree::place_touches(std::span<RunTouches> touches) {
  const std::span nodes = partition_.nodes();
  jobs_.parallel_for(nodes.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<int>(begin); node < static_cast<int>(end); ++node) {
      nodes_[node].links.clear();
      nodes_[node].joints.clear();
      crossings_[node].clear();
      for (int run = nodes[node].first_run; partition_.is_leaf(node) && run < nodes[node].end_run; ++run) {
        for (const TouchLink& link : touches[run].links) {
          const int holder = partition_.holding(partition_.holding(node, link.slots[0]), link.slots[1]);
          holder == node ? nodes_[node].links.push_back(link) : crossings_[node].push_back({holder, link});
        }
      }
    }
  });
  for (const std::vector<Crossing>& of_leaf : std::span(crossings_).first(nodes.size())) {
    for (const auto& [node, link] : of_leaf) nodes_[node].links.push_back(link);
  }
}

void ConstraintTree::place_joints(std::span<Joint* const> joints) {
  if (joints.empty()) return;
  SlotSets sets(partition_.nodes().back().end_slot);
  for (const Joint* joint : joints) sets.join(joint->ends[0].slot(), joint->ends[1].slot());
  const auto set_of = [&](const Joint* joint) {
    return sets.root(std::max(joint->ends[0].slot(), joint->ends[1].slot()));
  };
  std::vector<int> holders(partition_.nodes().back().end_slot, -1);
  for (const Joint* joint : joints) {
    int& holder = holders[set_of(joint)];
    if (holder < 0) holder = partition_.leaf_of(set_of(joint));
    for (const Joint::End& end : joint->ends) holder = partition_.holding(holder, end.slot());
  }
  for (Joint* joint : joints) nodes_[holders[set_of(joint)]].joints.push_back(joint);
}

void ConstraintTree::find_separate_subtrees(int node, std::vector<int>& roots) const {
  if (partition_.is_leaf(node) || !is_empty(node)) return roots.push_back(node);
  for (const int child : partition_.children(node)) find_separate_subtrees(child, roots);
}

void ConstraintTree::add_subtree(Group& group, int root, int most_bodies) const {
  const Partition::Node& subtree = partition_.nodes()[root];
  for (int run = subtree.first_run; run < subtree.end_run; ++run) group.runs_.push_back(run);
  for (int node = subtree.first_node; node <= root; ++node) group.nodes_.push_back(node);
  add_stages(group, root, most_bodies);
}

// A subtree of up to `most_bodies` is one task, and each node above it a task of a later stage, which is returned.
std::size_t ConstraintTree::add_stages(Group& group, int node, int most_bodies) const {
  const Partition::Node& subtree = partition_.nodes()[node];
  const bool whole = partition_.is_leaf(node) || subtree.size() <= most_bodies;
  std::size_t stage = 0;
  if (!whole) {
    for (const int child : partition_.children(node))
      stage = std::max(stage, add_stages(group, child, most_bodies) + 1);
  }
  group.stages_.resize(std::max(group.stages_.size(), stage + 1));
  group.stages_[stage].push_back({whole ? subtree.first_node : node, node});
  return stage;
}

}  // namespace talus
