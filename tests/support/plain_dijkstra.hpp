#pragma once

#include <bit>
#include <queue>

#include "nav/search.hpp"
#include "talus/core/hash.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {

/// The costs of a search, by the textbook's way: the same links and steps, with a binary heap.
inline void plain_dijkstra(const FlowField::Search& search, std::vector<std::uint16_t>& costs) {
  using Search = FlowField::Search;
  using Entry = std::pair<int, Floors::Node>;
  costs.assign(Floors::nodes, Search::impassable);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto offer = [&](Floors::Node node, int cost) {
    if (cost >= costs[node]) return;
    costs[node] = cost;
    open.emplace(cost, node);
  };
  for (const Search::Start& start : search.starts) offer(start.node, start.cost);
  while (!open.empty()) {
    const auto [cost, node] = open.top();
    open.pop();
    if (cost > costs[node]) continue;
    const std::uint32_t climbs = search.climbs_to(node);
    for (std::uint32_t links = search.graph->walks[node] | climbs; links != 0; links &= links - 1) {
      const int link = std::countr_zero(links);
      offer(Floors::linked(node, link), cost + search.step_cost(node, link, (climbs >> link & 1) != 0));
    }
  }
}

/// Walls of several materials, heights and lengths on a flat world of 1 m voxels, some of them in the air.
inline void strew_walls(Simulation& simulation, Random& random, int count) {
  for (int i = 0; i < count; ++i) {
    const DVec3 corner{random.below(190) - 95, random.below(8) == 0 ? 3 : 0, random.below(190) - 95};
    DVec3 size{1, 1 + random.below(4), 1};
    const int along = 2 * random.below(2);
    size[along] = 4 + random.below(20);
    const char* material = std::array{"planks", "brick", "metal", "stone"}[random.below(4)];
    TALUS_ASSERT(simulation.fill(DBox{corner, corner + size}, simulation.world().palette().plain(material).value()));
  }
}

}  // namespace talus::test
