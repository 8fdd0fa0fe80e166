#pragma once

#include <algorithm>

#include "nav/floors.hpp"
#include "talus/nav/flow_field.hpp"

namespace talus {

/// Dijkstra's search back from a goal. Costs are small integers, so the queue is a ring of buckets, one for each cost.
struct FlowField::Search {
  using Node = Floors::Node;
  static constexpr int straight = 5;  ///< The cost of a step.
  static constexpr int diagonal = 7;
  static constexpr int dearest = 1000;  ///< Of an obstacle or a climb.
  static constexpr int impassable = 0xffff;
  static constexpr int farthest = 60'000;
  static constexpr int wrong_floor = 400;  ///< For ending above or below the goal.

  struct Start {
    Node node = 0;
    int cost = 0;
    bool operator==(const Start&) const = default;
  };

  /// It has spare room at its end, so that adding to it needs no branch.
  struct Bucket {
    std::vector<Node> nodes;
    std::size_t size = 0;

    /// Returns its end.
    Node* room_for(std::size_t more) {
      if (size + more > nodes.size()) nodes.resize(2 * (size + more));
      return nodes.data() + size;
    }
    void end_at(const Node* end) { size = end - nodes.data(); }
  };

  /// Of coming to `node` along one of its links.
  int step_cost(Node node, int link, bool climbing) const {
    const Floors::Floor& floor = graph->floors[node];
    const int rise = climbing ? floor.y - graph->floors[Floors::linked(node, link)].y : 0;
    return (Floors::is_diagonal(link) ? diagonal : straight) + tolls[floor.obstacle] +
           std::min(rise * climb_cost, dearest);
  }
  std::uint32_t climbs_to(Node node) const { return climb_cost > 0 ? graph->climbs[node] : 0; }

  /// Fills `costs` from `starts`.
  void run();
  void spread_from(Node node);
  /// The same for nodes of one cost on open ground.
  void spread_over_open_ground(std::span<const Node> nodes, int cost);
  void offer_links(int cost, Node node, std::uint32_t links);
  Bucket& bucket_of(int cost) {
    dearest_queued = std::max(dearest_queued, cost);
    return buckets[cost % buckets.size()];
  }

  Gait gait;
  const Floors* graph = nullptr;
  std::uint64_t revision = 0;
  std::vector<Start> starts;
  std::array<int, 256> tolls{};  ///< By obstacle.
  int climb_cost = 0;            ///< For each voxel.
  std::vector<std::uint16_t> costs = std::vector<std::uint16_t>(Floors::nodes);
  std::array<Bucket, 2048> buckets;  ///< More than the dearest step.
  Bucket open_ground;
  int dearest_queued = 0;
};

}  // namespace talus
