#include "physics/dynamics/partition.hpp"

#include <algorithm>
#include <limits>

#include "physics/dynamics/body.hpp"

namespace talus {
namespace {

constexpr std::size_t most_in_leaf = 160;  // Fewer would leave many of the solver's lanes empty.
constexpr int most_in_run = 16;
constexpr int bins = 64;

}  // namespace

IVec3 Partition::home_at(const DVec3& position) { return IVec3(glm::clamp(position, -1e7, 1e7) * 16.0); }

void Partition::build(std::vector<Body*>& awake) {
  entries_.clear();
  nodes_.clear();
  runs_.clear();
  if (awake.empty()) return;
  for (Body* body : awake) entries_.push_back({body->home, body->id, body});
  add_node(entries_, 1);
  for (std::size_t i = 0; i < awake.size(); ++i) {
    awake[i] = entries_[i].body;
    awake[i]->slot = static_cast<int>(i) + 1;
  }
}

int Partition::leaf_of(int slot) const {
  auto node = static_cast<int>(nodes_.size()) - 1;
  while (!is_leaf(node)) node = children(node)[slot < nodes_[node - 1].first_slot ? 0 : 1];
  return node;
}

// Cuts across the longest side, near the middle, and through a gap between piles if there is one.
std::size_t Partition::split(std::span<Entry> entries) {
  IBox bounds;
  for (const Entry& entry : entries) bounds = bounds.merged({entry.home, entry.home + 1});
  const IVec3 size = bounds.size();
  const int axis = size.x == max_component(size) ? 0 : size.z == max_component(size) ? 2 : 1;
  const int bin_width = (size[axis] + bins - 1) / bins;
  std::array<int, bins> counts{};
  for (const Entry& entry : entries) ++counts[(entry.home[axis] - bounds.min[axis]) / bin_width];

  const auto total = static_cast<int>(entries.size());
  int best_cost = std::numeric_limits<int>::max();
  int cut = 0;
  int below = 0;
  for (int bin = 1; bin < bins && (below += counts[bin - 1]) < total; ++bin) {
    constexpr int gap_width = 24;  // Homes this far apart are seldom those of bodies that touch.
    const bool in_gap = counts[bin] == 0 && bin + 1 < bins && counts[bin + 1] == 0 && 2 * bin_width >= gap_width;
    const int cost = std::abs(2 * below - total) + (in_gap ? 0 : total / 2);
    if (cost >= best_cost) continue;
    best_cost = cost;
    cut = bin;
  }
  const auto is_below = [&](const Entry& entry) { return entry.home[axis] - bounds.min[axis] < cut * bin_width; };
  return std::partition(entries.begin(), entries.end(), is_below) - entries.begin();
}

int Partition::add_node(std::span<Entry> entries, int first_slot) {
  Node node{.first_slot = first_slot,
            .end_slot = first_slot + static_cast<int>(entries.size()),
            .first_node = static_cast<int>(nodes_.size()),
            .first_run = static_cast<int>(runs_.size())};
  if (const std::size_t half = entries.size() > most_in_leaf ? split(entries) : 0; half > 0) {
    const int first = add_node(entries.first(half), first_slot);
    const int second = add_node(entries.subspan(half), first_slot + static_cast<int>(half));
    nodes_[first].parent = nodes_[second].parent = second + 1;
  } else {
    std::ranges::sort(entries, {}, &Entry::id);
    for (int slot = first_slot; slot < node.end_slot; slot += most_in_run)
      runs_.push_back({slot, std::min(slot + most_in_run, node.end_slot)});
  }
  node.end_run = static_cast<int>(runs_.size());
  nodes_.push_back(node);
  return static_cast<int>(nodes_.size()) - 1;
}

}  // namespace talus
