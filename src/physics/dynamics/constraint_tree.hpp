#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/partition.hpp"
#include "physics/dynamics/touch.hpp"
#include "talus/core/jobs.hpp"

namespace talus {

struct Joint;

/// A tick's contacts and joints, each in the lowest node of the partition that holds all its bodies.
///
/// Nodes are solved after their descendants, and any others share no body. So every order that keeps to that gives the
/// same bits, and the number of threads only chooses among them.
class ConstraintTree {
 public:
  struct alignas(64) Node {
    std::vector<TouchLink> links;  ///< Those of a pair stay together.
    std::vector<Joint*> joints;    ///< By id. Those that connect the same bodies, however indirectly, share a node.
  };

  /// Subtrees that nothing connects to the rest, which can be taken through a whole tick by themselves.
  class Group {
   public:
    /// Calls `work(run)`, `work(node)` or `work(node)` in turn with children first, on as many threads as are free.
    template <class Work>
    void for_each_run(const Work& work) const {
      spread(runs_, work);
    }
    template <class Work>
    void for_each_node(const Work& work) const {
      spread(nodes_, work);
    }
    template <class Work>
    void sweep(const Work& work) const {
      for (const std::vector<Nodes>& stage : stages_) {
        spread(stage, [&](const Nodes& nodes) {
          for (int node = nodes.first; node <= nodes.last; ++node) work(node);
        });
      }
    }

    /// None of its nodes is before this one.
    int first_node() const { return jobs_ != nullptr ? 0 : nodes_.front(); }

   private:
    friend ConstraintTree;
    struct Nodes {
      int first;
      int last;
    };

    template <class Item, class Work>
    void spread(const std::vector<Item>& items, const Work& work) const {
      const auto work_on = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) work(items[i]);
      };
      jobs_ != nullptr ? jobs_->parallel_for(items.size(), 1, work_on) : work_on(0, items.size());
    }

    JobSystem* jobs_ = nullptr;  // Null if it is left to one thread.
    std::vector<int> runs_;
    std::vector<int> nodes_;
    std::vector<std::vector<Nodes>> stages_;
  };

  ConstraintTree(const Partition& partition, JobSystem& jobs) : partition_(partition), jobs_(jobs) {}

  /// `touches` is by run.
  void build(std::span<RunTouches> touches, std::span<Joint* const> joints);

  const Partition& partition() const { return partition_; }
  const Node& operator[](int node) const { return nodes_[node]; }

  /// Calls `work(group, seat)` for groups that together hold every body. Seats are below `seat_count`, and groups that
  /// are worked on at once have different ones.
  template <class Work>
  void for_each_group(const Work& work) const {
    jobs_.parallel_for_seats(small_groups_.size(), 1, [&](std::size_t begin, std::size_t end, int seat) {
      for (std::size_t i = begin; i < end; ++i) work(small_groups_[i], seat);
    });
    work(shared_group_, jobs_.threads());
  }
  int seat_count() const { return jobs_.threads() + 1; }

 private:
  struct Crossing {
    int node;
    TouchLink link;
  };

  void place_touches(std::span<RunTouches> touches);
  void place_joints(std::span<Joint* const> joints);
  bool is_empty(int node) const { return nodes_[node].links.empty() && nodes_[node].joints.empty(); }
  void find_separate_subtrees(int node, std::vector<int>& roots) const;
  void add_subtree(Group& group, int root, int most_bodies) const;
  std::size_t add_stages(Group& group, int node, int most_bodies) const;

  const Partition& partition_;
  JobSystem& jobs_;
  std::vector<Node> nodes_;                       // Only grows.
  std::vector<std::vector<Crossing>> crossings_;  // By leaf: the touches that belong higher up.
  std::vector<Group> small_groups_;
  Group shared_group_;
};

}  // namespace talus
