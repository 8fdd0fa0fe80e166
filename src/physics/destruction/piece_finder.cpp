#include "physics/destruction/piece_finder.hpp"

#include <algorithm>
#include <list>
#include <queue>
#include <set>
#include <utility>

#include "physics/destruction/neighbours.hpp"
#include "talus/physics/states.hpp"

namespace talus {

// Searches that grow in turn, the one with the fewest voxels first, and merge where they meet. So when one ends, every
// other already has at least as many voxels, and the last one left is in the largest piece.
class PieceFinder::Race {
 public:
  explicit Race(PieceFinder& finder) : finder_(finder) {}

  void start_at(const Node& seed) {
    if (seed.cell->search_of[seed.label] != unvisited) return;
    const int search = static_cast<int>(searches_.size());
    searches_.push_back({.merged_into = search});
    claim(search, seed);
    turns_.emplace(searches_[search].found.voxels, search);
  }

  void run(const std::function<bool(std::int64_t)>& may_remain) {
    while (!turns_.empty()) {
      const auto [voxels, search] = *turns_.begin();
      if (turns_.size() == 1 && may_remain(voxels)) return;
      turns_.erase(turns_.begin());
      if (searches_[search].unexplored.empty()) {
        finder_.pieces_.push_back(std::move(searches_[search].found));
      } else {
        const int grown = grow(search);
        turns_.emplace(searches_[grown].found.voxels, grown);
      }
    }
  }

 private:
  struct Search {
    int merged_into;
    Found found;
    std::list<Node> unexplored;  // Oldest first, so that searches meet close to the cut.
  };

  void claim(int search, const Node& node) {
    node.cell->search_of[node.label] = search;
    searches_[search].found.nodes.push_back(node);
    searches_[search].found.voxels += node.cell->chunk->components().size(node.label);
    searches_[search].unexplored.push_back(node);
  }

  // Explores one node. Returns the search that this one has become.
  int grow(int search) {
    const Node node = searches_[search].unexplored.front();
    searches_[search].unexplored.pop_front();
    for (int face = 0; face < 6; ++face) {
      Cell& neighbour = finder_.cell_at(node.cell->position + across(face));
      for (const auto& link : links_of(node, face, neighbour)) {
        const int owner = neighbour.search_of[link.second];
        if (owner == unvisited) {
          claim(search, {&neighbour, link.second});
        } else if (const int other = root_of(owner); other != search) {
          turns_.erase({searches_[other].found.voxels, other});
          search = merge(search, other);
        }
      }
    }
    return search;
  }

  int root_of(int search) const {
    while (searches_[search].merged_into != search) search = searches_[search].merged_into;
    return search;
  }

  int merge(int kept, int absorbed) {
    if (searches_[kept].found.nodes.size() < searches_[absorbed].found.nodes.size()) std::swap(kept, absorbed);
    Search& to = searches_[kept];
    Search from = std::exchange(searches_[absorbed], {.merged_into = kept});
    to.found.voxels += from.found.voxels;
    to.found.nodes.insert(to.found.nodes.end(), from.found.nodes.begin(), from.found.nodes.end());
    to.unexplored.splice(to.unexplored.end(), from.unexplored);
    return kept;
  }

  PieceFinder& finder_;
  std::vector<Search> searches_;
  std::set<std::pair<std::int64_t, int>> turns_;  // The voxels and number of each search that goes on.
};

void PieceFinder::search_around(const IVec3& position, const Mask& removed) {
  for (const Node& seed : nodes_around(position, removed)) search_from(seed);
}

void PieceFinder::add_cut(const IVec3& position, const Mask& removed) {
  const std::vector<Node> nodes = nodes_around(position, removed);
  beside_cuts_.insert(beside_cuts_.end(), nodes.begin(), nodes.end());
}

void PieceFinder::search_all_but_largest(const std::function<bool(std::int64_t voxels)>& may_remain) {
  TALUS_ASSERT(body_ != nullptr && searches_ == 0);
  Race race(*this);
  for (const Node& seed : beside_cuts_) race.start_at(seed);
  race.run(may_remain);
}

std::vector<PieceFinder::Node> PieceFinder::nodes_around(const IVec3& position, const Mask& removed) {
  std::vector<Node> nodes;
  const auto add_from = [&](const IVec3& where, const Mask& probe) {
    Cell& cell = cell_at(where);
    for (const Label label : cell.chunk->components().labels_in(probe)) nodes.push_back({&cell, label});
  };
  const bool whole = removed == Mask::all();
  if (!whole) add_from(position, neighbours_within(removed) |= removed);
  const IBox bounds = whole ? voxels_of(IVec3(0)) : removed.bounds();
  for (int face = 0; face < 6; ++face) {
    if (!reaches(bounds, face) || cell_at(position + across(face)).search_of.empty()) continue;
    add_from(position + across(face), neighbours_beyond(removed, face));
  }
  return nodes;
}

void PieceFinder::search_chunk(const IVec3& position) {
  Cell& cell = cell_at(position);
  for (std::size_t label = 0; label < cell.search_of.size(); ++label) search_from({&cell, static_cast<Label>(label)});
}

ChunkRef PieceFinder::chunk_at(const IVec3& position) const {
  if (terrain_ != nullptr) return terrain_->chunk(terrain_id, position);
  const ChunkRef* chunk = body_->find(position);
  return chunk != nullptr ? *chunk : Chunk::uniform(air);
}

PieceFinder::Cell& PieceFinder::cell_at(const IVec3& position) {
  const auto [entry, is_new] = cells_.try_emplace(position);
  Cell& cell = entry->second;
  if (!is_new) return cell;
  cell.position = position;
  if (terrain_ != nullptr) cell.proof = terrain_->prove(position);
  cell.chunk = cell.proof == World::Proof::unknown ? chunk_at(position) : Chunk::uniform(Voxel{1});
  cell.search_of.assign(cell.chunk->components().count(), unvisited);
  if (terrain_ != nullptr && terrain_->bounded() && chunk_of(terrain_->limits().min).y == position.y) {
    const int floor = within_chunk(terrain_->limits().min).y;
    cell.on_floor =
        cell.chunk->components().labels_in(Mask::of_box({{0, floor, 0}, {chunk_edge, floor + 1, chunk_edge}}));
  }
  return cell;
}

std::span<const std::pair<PieceFinder::Label, PieceFinder::Label>> PieceFinder::links_of(const Node& node, int face,
                                                                                         const Cell& neighbour) {
  auto& links = node.cell->links[face];
  if (!links) {
    const ChunkComponents& here = node.cell->chunk->components();
    const ChunkComponents& there = neighbour.chunk->components();
    links = face % 2 == 1 ? here.links_to(there, face / 2) : there.links_to(here, face / 2);
    if (face % 2 == 0) {
      for (auto& [first, second] : *links) std::swap(first, second);
      std::ranges::sort(*links);
    }
  }
  return std::ranges::equal_range(*links, node.label, {}, &std::pair<Label, Label>::first);
}

void PieceFinder::search_from(const Node& seed) {
  if (seed.cell->search_of[seed.label] != unvisited) return;
  Found found;
  if (flood(seed, searches_++, found)) pieces_.push_back(std::move(found));
}

// Returns whether the piece is loose. The lowest exit is always taken first, since support is usually straight down.
bool PieceFinder::flood(const Node& seed, int search, Found& found) {
  struct Exit {
    int height;
    int age;
    Node from;
    int face;

    bool operator<(const Exit& other) const { return std::pair(-height, age) < std::pair(-other.height, other.age); }
  };
  std::priority_queue<Exit> exits;
  int age = 0;
  IVec2 heights(seed.cell->position.y);  // Of its lowest and highest chunks.

  // Returns false on reaching an anchor.
  const auto enter = [&](const Node& node) {
    Cell& cell = *node.cell;
    // A loose piece is explored to its end, so another search that got here stopped at an anchor.
    if (cell.search_of[node.label] != unvisited) return cell.search_of[node.label] == search;
    cell.search_of[node.label] = search;
    found.nodes.push_back(node);
    found.voxels += cell.chunk->components().size(node.label);
    for (int face = 0; face < 6; ++face) exits.push({cell.position.y + across(face).y, age++, node, face});
    heights = {std::min(heights.x, cell.position.y), std::max(heights.y, cell.position.y)};
    return terrain_ == nullptr || (found.voxels <= max_body_voxels && heights.y - heights.x <= max_loose_height &&
                                   cell.proof != World::Proof::solid_all_the_way_down &&
                                   !std::ranges::binary_search(cell.on_floor, node.label));
  };

  if (!enter(seed)) return false;
  while (!exits.empty()) {
    const Exit exit = exits.top();
    exits.pop();
    Cell& neighbour = cell_at(exit.from.cell->position + across(exit.face));
    for (const auto& link : links_of(exit.from, exit.face, neighbour)) {
      if (!enter({&neighbour, link.second})) return false;
    }
  }
  return true;
}

Piece PieceFinder::extract(std::size_t piece) const {
  std::vector<Node> nodes = pieces_[piece].nodes;
  std::ranges::stable_sort(nodes, CellOrder(), [](const Node& node) { return node.cell->position; });
  Piece result{.voxels = pieces_[piece].voxels};
  for (auto node = nodes.begin(); node != nodes.end();) {
    const Cell* cell = node->cell;
    std::vector<bool> chosen(cell->search_of.size());
    for (; node != nodes.end() && node->cell == cell; ++node) chosen[node->label] = true;
    const ChunkRef chunk = chunk_at(cell->position);
    const Mask mask = chunk->components().mask_of(chosen);
    result.chunks.set(cell->position, mask == chunk->filled() ? chunk : chunk->cropped(mask));
  }
  return result;
}

}  // namespace talus
