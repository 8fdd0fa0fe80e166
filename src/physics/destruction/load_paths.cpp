#include "physics/destruction/load_paths.hpp"

#include <algorithm>

#include "physics/destruction/neighbours.hpp"

namespace talus {
namespace {

constexpr int last_voxel = chunk_edge - 1;
enum Face { west, east, below, above, north, south };

using Layer = std::array<std::uint32_t, chunk_edge>;

const std::uint32_t* layer_of(const Mask& mask, int y) { return &mask.rows[row_index(y, 0)]; }

// Moves the voxels of one layer that are in `touched` from `open` to `front`.
template <class Layers>
void reach(const Layer& touched, int y, Layers& open, Layers& front) {
  std::uint32_t gained = 0;
  std::uint32_t left = 0;
  Layer rows;
  for (int z = 0; z < chunk_edge; ++z) {
    const std::uint32_t row = open.mask.rows[row_index(y, z)];
    rows[z] = row & touched[z];
    gained |= rows[z];
    left |= row ^ rows[z];
  }
  if (gained == 0) return;
  for (int z = 0; z < chunk_edge; ++z) open.mask.rows[row_index(y, z)] ^= rows[z];
  for (int z = 0; z < chunk_edge; ++z) front.mask.rows[row_index(y, z)] |= rows[z];
  front.used |= 1U << y;
  if (left == 0) open.used &= ~(1U << y);
}

}  // namespace

LoadPaths::Layers LoadPaths::with_layers(const Mask& mask) {
  Layers layers{mask};
  for (int y = 0; y < chunk_edge; ++y) {
    std::uint32_t bits = 0;
    for (int z = 0; z < chunk_edge; ++z) bits |= mask.rows[row_index(y, z)];
    if (bits != 0) layers.used |= 1U << y;
  }
  return layers;
}

const Mask& LoadPaths::add(const IVec3& position, const Mask& anchors, const Mask& open) {
  Cell& cell = cells_.emplace_back();
  cell.open = with_layers(open);
  cell.fronts[0] = with_layers(anchors);
  cell.position = position;
  for (const Face face : {west, below, north}) {
    const auto earlier = std::ranges::lower_bound(cells_, position + across(face), CellOrder(), &Cell::position);
    if (earlier->position != position + across(face)) continue;
    cell.neighbours[face] = &*earlier;
    earlier->neighbours[face + 1] = &cell;
  }
  return cell.open.mask;
}

void LoadPaths::advance_to(int cost) {
  while (cost_ < cost && !ended_) {
    ++cost_;
    ended_ = true;
    // Lower cells come first, so one pass carries a load path all the way up.
    for (Cell& cell : cells_) {
      if (cost_ > 0) step(cell);
      rise(cell);
      ended_ = ended_ && front_of(&cell, cost_).used == 0;
    }
  }
}

// Makes the new front of what is beside or below the last one.
void LoadPaths::step(Cell& cell) const {
  Layers& front = cell.fronts[cost_ % 2];
  for (; front.used != 0; front.used &= front.used - 1) {
    std::fill_n(&front.mask.rows[row_index(std::countr_zero(front.used), 0)], chunk_edge, 0U);
  }
  const Layers& here = front_of(&cell, cost_ - 1);
  const auto next = [&](Face face) -> const Layers& { return front_of(cell.neighbours[face], cost_ - 1); };
  const std::uint32_t near = here.used | here.used >> 1 | next(above).used << last_voxel | next(west).used |
                             next(east).used | next(north).used | next(south).used;
  for (std::uint32_t layers = near & cell.open.used; layers != 0; layers &= layers - 1) {
    const int y = std::countr_zero(layers);
    const std::uint32_t* own = layer_of(here.mask, y);
    const std::uint32_t* over = y < last_voxel ? layer_of(here.mask, y + 1) : layer_of(next(above).mask, 0);
    const std::uint32_t* to_west = layer_of(next(west).mask, y);
    const std::uint32_t* to_east = layer_of(next(east).mask, y);
    std::array<std::uint32_t, chunk_edge + 2> padded;
    padded.front() = layer_of(next(north).mask, y)[last_voxel];
    std::copy_n(own, chunk_edge, padded.begin() + 1);
    padded.back() = layer_of(next(south).mask, y)[0];
    Layer touched;
    for (int z = 0; z < chunk_edge; ++z) {
      touched[z] = own[z] << 1 | own[z] >> 1 | to_west[z] >> last_voxel | to_east[z] << last_voxel | padded[z] |
                   padded[z + 2] | over[z];
    }
    reach(touched, y, cell.open, front);
  }
}

// Adds to the new front what stands on it.
void LoadPaths::rise(Cell& cell) const {
  Layers& front = cell.fronts[cost_ % 2];
  const Layers& lower = front_of(cell.neighbours[below], cost_);
  for (std::uint32_t rest = cell.open.used;;) {
    const std::uint32_t layers = rest & (front.used << 1 | lower.used >> last_voxel);
    if (layers == 0) return;
    const int y = std::countr_zero(layers);
    rest &= ~row_bits(0, y + 1);
    Layer touched;
    std::copy_n(y > 0 ? layer_of(front.mask, y - 1) : layer_of(lower.mask, last_voxel), chunk_edge, touched.begin());
    reach(touched, y, cell.open, front);
  }
}

}  // namespace talus
