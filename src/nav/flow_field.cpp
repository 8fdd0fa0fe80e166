#include "talus/nav/flow_field.hpp"

#include <bit>

#include "nav/search.hpp"
#include "talus/core/error.hpp"

namespace talus {
namespace {

constexpr int bucket_shift = 2;
constexpr int swimming_toll = 6;

}  // namespace

void FlowField::Search::run() {
  std::ranges::fill(costs, impassable);
  std::uint16_t* const best = costs.data();
  const Floors::Floor* const floors = graph->floors.data();
  const std::uint32_t* const walks = graph->walks.data();
  int last = 0;  // No later bucket holds anything.
  // Offers one cost to the nodes of some links. Only about one offer in six is taken, at random, so it has no branch.
  const auto offer = [&](int cost, const auto& for_each_node) {
    Bucket& bucket = buckets[(cost >> bucket_shift) % std::ssize(buckets)];
    if (bucket.size + 16 > bucket.nodes.size()) bucket.nodes.resize(2 * bucket.size + 16);
    Node* end = bucket.nodes.data() + bucket.size;
    for_each_node([&](Node node) {
      const int known = best[node];
      *end = node;
      end += cost < known ? 1 : 0;
      best[node] = std::min(cost, known);
    });
    bucket.size = end - bucket.nodes.data();
    last = std::max(last, cost >> bucket_shift);
  };
  const auto offer_links = [&](int cost, Node node, std::uint32_t links) {
    offer(cost, [&](const auto& take) {
      for (; links != 0; links &= links - 1) take(Floors::linked(node, std::countr_zero(links)));
    });
  };
  for (const Start& start : starts) offer(start.cost, [&](const auto& take) { take(start.node); });

  for (int turn = 0; turn <= last; ++turn) {
    Bucket& bucket = buckets[turn % std::ssize(buckets)];
    for (const Node node : std::span(bucket.nodes).first(std::exchange(bucket.size, 0))) {
      const int cost = best[node] + tolls[floors[node].obstacle];
      if (best[node] >> bucket_shift != turn || cost > farthest) continue;
      if (walks[node] == 0xff && node < Floors::layer_step) {
        // Open ground, which is most of any window.
        offer(cost + straight,
              [&](const auto& take) { take(node - 1), take(node + 1), take(node - 256), take(node + 256); });
        offer(cost + diagonal,
              [&](const auto& take) { take(node - 257), take(node - 255), take(node + 255), take(node + 257); });
      } else {
        offer_links(cost + straight, node, walks[node] & 0x0f0f0f0fU);
        offer_links(cost + diagonal, node, walks[node] & 0xf0f0f0f0U);
      }
      for (std::uint32_t links = climbs_to(node); links != 0; links &= links - 1) {
        const int link = std::countr_zero(links);
        offer_links(best[node] + step_cost(node, link, true), node, 1U << link);
      }
    }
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
