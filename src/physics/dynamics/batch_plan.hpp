#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/partition.hpp"
#include "physics/dynamics/touch.hpp"

namespace talus {

/// Colours a node's manifolds, with at most eight to a colour: each colour is a batch, whose lanes share no body.
class BatchPlan {
 public:
  struct Batch {
    std::array<Touch*, batch_lanes> lanes{};
    int size = 0;
  };

  void build(std::span<const TouchLink> links, const Partition::Node& node);
  std::span<const Batch> batches() const { return batches_; }

 private:
  void order(std::span<const TouchLink> links);

  std::vector<const TouchLink*> waiting_;
  std::vector<std::uint64_t> taken_;  // For each body of the node, a bit for each batch of this round.
  std::vector<Batch> batches_;
};

}  // namespace talus
