#include "physics/destruction/piece_finder.hpp"

#include <algorithm>
#include <queue>

#include "talus/physics/states.hpp"

namespace talus {
namespace {

constexpr int last = chunk_edge - 1;

// Faces are numbered 2 · axis, plus 1 on the positive side.
IVec3 across(int face) {
  IVec3 offset(0);
  offset[face / 2] = face % 2 == 1 ? 1 : -1;
  return offset;
}

Mask neighbours_within(const Mask& mask) {
  Mask result;
  for (int row = 0; row < chunk_rows; ++row) {
    const std::uint32_t bits = mask.rows[row];
    if (bits == 0) continue;
    result.rows[row] |= bits << 1 | bits >> 1;
    if (row % chunk_edge > 0) result.rows[row - 1] |= bits;
    if (row % chunk_edge < last) result.rows[row + 1] |= bits;
    if (row / chunk_edge > 0) result.rows[row - chunk_edge] |= bits;
    if (row / chunk_edge < last) result.rows[row + chunk_edge] |= bits;
  }
  return result;
}

// The voxels of the next chunk that touch `mask` through `face`.
Mask neighbours_beyond(const Mask& mask, int face) {
  const int here = face % 2 == 1 ? last : 0;
  const int there = last - here;
  Mask result;
  if (face / 2 == 0) {
    for (int row = 0; row < chunk_rows; ++row) result.rows[row] = ((mask.rows[row] >> here) & 1U) << there;
    return result;
  }
  for (int i = 0; i < chunk_edge; ++i) {
    if (face / 2 == 1) {
      result.rows[row_index(there, i)] = mask.rows[row_index(here, i)];
    } else {
      result.rows[row_index(i, there)] = mask.rows[row_index(i, here)];
    }
  }
  return result;
}

}  // namespace

void PieceFinder::search_around(const IVec3& position, const Mask& removed) {
  const auto search_in = [&](const IVec3& where, const Mask& probe) {
    Cell& cell = cell_at(where);
    for (const Label label : cell.chunk->components().labels_in(probe)) search_from({&cell, label});
  };
  const bool whole = removed == Mask::all();
  if (!whole) search_in(position, neighbours_within(removed));
  const IBox bounds = whole ? voxels_of(IVec3(0)) : removed.bounds();
  for (int face = 0; face < 6; ++face) {
    const bool reaches = face % 2 == 1 ? bounds.max[face / 2] == chunk_edge : bounds.min[face / 2] == 0;
    if (!reaches || cell_at(position + across(face)).search_of.empty()) continue;
    search_in(position + across(face), neighbours_beyond(removed, face));
  }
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

  // Returns false on reaching an anchor.
  const auto enter = [&](const Node& node) {
    Cell& cell = *node.cell;
    // A loose piece is explored to its end, so another search that got here stopped at an anchor.
    if (cell.search_of[node.label] != unvisited) return cell.search_of[node.label] == search;
    cell.search_of[node.label] = search;
    found.nodes.push_back(node);
    found.voxels += cell.chunk->components().size(node.label);
    for (int face = 0; face < 6; ++face) exits.push({cell.position.y + across(face).y, age++, node, face});
    return terrain_ == nullptr ||
           (found.voxels <= max_body_voxels && cell.proof != World::Proof::solid_all_the_way_down &&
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
