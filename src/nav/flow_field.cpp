#include "talus/nav/flow_field.hpp"

#include <bit>

#include "nav/search.hpp"
#include "talus/core/error.hpp"

namespace talus {
namespace {

constexpr int swimming_toll = 6;

// Gives `cost` to a node that has a dearer one, and then adds it at `end`. Only about one offer in six is taken,
// at random, so it has no branch.
void offer(std::uint16_t* costs, Floors::Node node, int cost, Floors::Node*& end) {
  const int known = costs[node];
  *end = node;
  end += cost < known ? 1 : 0;
  costs[node] = std::min(cost, known);
}

}  // namespace

void FlowField::Search::offer_links(int cost, Node node, std::uint32_t links) {
  Bucket& bucket = bucket_of(cost);
  Node* end = bucket.room_for(16);
  for (; links != 0; links &= links - 1) offer(costs.data(), Floors::linked(node, std::countr_zero(links)), cost, end);
  bucket.end_at(end);
}

void FlowField::Search::spread_from(Node node) {
  const int cost = costs[node] + tolls[graph->floors[node].obstacle];
  if (cost > farthest) return;
  offer_links(cost + straight, node, graph->walks[node] & 0x0f0f0f0fU);
  offer_links(cost + diagonal, node, graph->walks[node] & 0xf0f0f0f0U);
  for (std::uint32_t links = climbs_to(node); links != 0; links &= links - 1) {
    const int link = std::countr_zero(links);
    offer_links(costs[node] + step_cost(node, link, true), node, 1U << link);
  }
}

void FlowField::Search::spread_over_open_ground(std::span<const Node> nodes, int cost) {
  if (nodes.empty() || cost > farthest) return;
  std::uint16_t* const best = costs.data();
  const std::uint8_t* const ways = graph->open_ways.data();
  Bucket& straight_on = bucket_of(cost + straight);
  Bucket& aslant = bucket_of(cost + diagonal);
  Node* straight_end = straight_on.room_for(4 * nodes.size());
  Node* aslant_end = aslant.room_for(4 * nodes.size());
  for (const Node node : nodes) {
    const int closed = ~ways[node];
#pragma GCC unroll 8
    for (int link = 0; link < 8; ++link) {
      const auto [x, z] = Floors::directions[link];
      const bool is_diagonal = Floors::is_diagonal(link);
      // Where there is no way, it offers more than any node has.
      offer(best, node + z * 256 + x, cost + (is_diagonal ? diagonal : straight) + ((closed & 1 << link) << 16),
            is_diagonal ? aslant_end : straight_end);
    }
  }
  straight_on.end_at(straight_end);
  aslant.end_at(aslant_end);
}

void FlowField::Search::run() {
  std::ranges::fill(costs, impassable);
  dearest_queued = 0;
  for (const Start& start : starts) {
    Bucket& bucket = bucket_of(start.cost);
    Node* end = bucket.room_for(1);
    offer(costs.data(), start.node, start.cost, end);
    bucket.end_at(end);
  }
  for (int cost = 0; cost <= dearest_queued; ++cost) {
    Bucket& bucket = bucket_of(cost);
    const std::span<Node> queued(bucket.nodes.data(), std::exchange(bucket.size, 0));
    // Drops those that have since got cheaper, and sorts out open ground, which is most of any window.
    Node* const first_open = open_ground.room_for(queued.size());
    Node* open = first_open;
    Node* other = queued.data();
    for (const Node node : queued) {
      const int is_current = int{costs[node] == cost};
      const int is_open = int{graph->open_ways[node] != 0};
      *open = *other = node;
      open += is_current & is_open;
      other += is_current & (is_open ^ 1);
    }
    spread_over_open_ground({first_open, open}, cost);
    for (const Node node : std::span(queued.data(), other)) spread_from(node);
  }
}

FlowField::FlowField(const Gait& gait) : search_(std::make_unique<Search>(gait)) {
  TALUS_ASSERT(gait.speed > 0 && gait.digging >= 0 && gait.climb_speed >= 0);
}

FlowField::~FlowField() = default;

void FlowField::lead_to(const NavGrid& grid, const DVec3& goal) {
  Search& search = *search_;
  const Floors& graph = grid.floors();
  std::vector<Search::Start> starts;
  if (const std::optional<Floors::Node> own = graph.under(goal)) {
    for (Floors::Node node = *own % Floors::layer_step; node < Floors::nodes; node += Floors::layer_step) {
      if (graph.floors[node].headroom != 0) starts.push_back({node, node == *own ? 0 : Search::wrong_floor});
    }
  }
  if (search.graph == &graph && search.revision == graph.revision && search.starts == starts) return;
  search.graph = &graph;
  search.revision = graph.revision;
  search.starts = std::move(starts);

  const Gait& gait = search.gait;
  const auto cost_of = [&](double seconds) {
    return static_cast<int>(
        std::min<double>(seconds * gait.speed / graph.voxel_size * Search::straight + 1, Search::dearest));
  };
  for (int strength = 1; strength < Floors::wet; ++strength)
    search.tolls[strength] = gait.digging > 0 ? cost_of(strength / gait.digging) : Search::impassable;
  search.tolls[Floors::wet] = swimming_toll;
  search.climb_cost = gait.climb_speed > 0 ? cost_of(graph.voxel_size / gait.climb_speed) : 0;
  search.run();
}

std::size_t FlowField::steps_from(const DVec3& feet, std::span<DVec3> steps) const {
  const Search& search = *search_;
  TALUS_ASSERT(search.graph != nullptr && search.revision == search.graph->revision);
  const Floors& graph = *search.graph;
  // The neighbour that gave a node its cost.
  const auto next_of = [&](Floors::Node node) -> std::optional<Floors::Node> {
    for (int link = 0; link < 8 * Floors::layers; ++link) {
      const Floors::Node next = Floors::linked(node, link);
      if (next >= Floors::nodes || search.costs[next] >= search.costs[node]) continue;
      const int back = static_cast<int>(node / Floors::layer_step) * 8 + ((link & 7) ^ 1);
      const bool climbing = (search.climbs_to(next) >> back & 1) != 0;
      if ((climbing || (graph.walks[next] >> back & 1) != 0) &&
          search.costs[next] + search.step_cost(next, back, climbing) == search.costs[node])
        return next;
    }
    return std::nullopt;
  };
  std::optional<Floors::Node> node = graph.under(feet);
  if (!node || search.costs[*node] == Search::impassable) return 0;
  std::size_t count = 0;
  while (count < steps.size() && (node = next_of(*node))) steps[count++] = graph.place_of(*node);
  return count;
}

std::optional<double> FlowField::seconds_from(const DVec3& feet) const {
  const Search& search = *search_;
  TALUS_ASSERT(search.graph != nullptr && search.revision == search.graph->revision);
  const std::optional<Floors::Node> node = search.graph->under(feet);
  if (!node || search.costs[*node] == Search::impassable) return std::nullopt;
  return search.costs[*node] * search.graph->voxel_size / (Search::straight * search.gait.speed);
}

}  // namespace talus
