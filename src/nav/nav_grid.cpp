#include "talus/nav/nav_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "nav/floors.hpp"
#include "talus/world/fluids.hpp"
#include "talus/world/world.hpp"

namespace talus {
namespace {

using Floor = Floors::Floor;

constexpr int tiles_a_side = NavGrid::side / chunk_edge;
constexpr int deepest_drop = 8;
constexpr int open_sky = 255;

// One column of chunks, as rows of bits.
class TileScan {
 public:
  TileScan(const World& world, const IVec3& lowest_chunk) : palette_(world.palette()) {
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      const Chunk& chunk = *(chunks_[i] = world.chunk(terrain_id, lowest_chunk + IVec3(0, i, 0)));
      solid_[i] = anchors_[i] = chunk.solid();
      if (chunk.may_hold_passable()) fluid_[i] = fluid_voxels(chunk, palette_);
      for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
        if (palette_.material(chunk.entries()[entry]).span > 0) anchors_[i].remove(chunk.mask_of_entry(entry));
      }
    }
  }

  // Calls `visit(x, floor)` from the lowest up.
  template <class Visit>
  void for_each_floor(int z, const Visit& visit) const {
    for (int y = 1; y + 1 < NavGrid::height; ++y) {
      // A swimmer stands, as it were, on all of a fluid but its top voxel.
      const std::uint32_t afloat = row(fluid_, y - 1, z) & row(fluid_, y, z);
      const std::uint32_t sunk = row(fluid_, y, z) & row(fluid_, y + 1, z);
      const std::uint32_t filled = row(solid_, y, z) | row(solid_, y + 1, z);
      const std::uint32_t open = (row(solid_, y - 1, z) | afloat) & ~filled;
      const std::uint32_t diggable = row(anchors_, y - 1, z) & ~(row(anchors_, y, z) | row(anchors_, y + 1, z));
      for (std::uint32_t left = (open | diggable) & ~sunk; left != 0; left &= left - 1) {
        const int x = std::countr_zero(left);
        Floor floor{static_cast<std::uint8_t>(y), 2};
        if ((filled >> x & 1) != 0) {
          floor.obstacle = std::clamp(std::ceil(std::max(strength({x, y, z}), strength({x, y + 1, z}))), 1.0F, 254.0F);
        } else {
          floor.headroom = headroom({x, y, z});
          floor.obstacle = (afloat >> x & 1) != 0 ? Floors::wet : 0;
        }
        visit(x, floor);
      }
    }
  }

 private:
  using Masks = std::array<Mask, NavGrid::height / chunk_edge>;

  static std::uint32_t row(const Masks& masks, int y, int z) {
    return masks[y >> chunk_shift].rows[row_index(y & (chunk_edge - 1), z)];
  }

  float strength(const IVec3& cell) const {
    const Voxel voxel = chunks_[cell.y >> chunk_shift]->at(within_chunk(cell));
    return is_solid(voxel) ? palette_.material(voxel).strength : 0;
  }

  int headroom(const IVec3& cell) const {
    for (int y = cell.y + 2; y < NavGrid::height; ++y) {
      if (chunks_[y >> chunk_shift]->empty()) y |= chunk_edge - 1;
      if ((row(solid_, y, cell.z) >> cell.x & 1) != 0) return y - cell.y;
    }
    return open_sky;
  }

  const Palette& palette_;
  std::array<ChunkRef, NavGrid::height / chunk_edge> chunks_;
  Masks solid_;
  Masks anchors_;
  Masks fluid_;
};

void read_tile(const World& world, const IVec2& tile, Floors& graph) {
  const TileScan scan(world, chunk_of(graph.origin) + IVec3(tile.x, 0, tile.y));
  for (int z = 0; z < chunk_edge; ++z) {
    const Floors::Node first = Floors::column(tile.x * chunk_edge, tile.y * chunk_edge + z);
    for (Floors::Node layer = 0; layer < Floors::layers; ++layer)
      std::fill_n(&graph.floors[first + layer * Floors::layer_step], chunk_edge, Floor());
    std::array<Floors::Node, chunk_edge> found{};
    scan.for_each_floor(z, [&](int x, const Floor& floor) {
      // Of too many, the highest stays, since that is the one under the sky.
      const Floors::Node layer = std::min<Floors::Node>(found[x]++, Floors::layers - 1);
      graph.floors[first + x + layer * Floors::layer_step] = floor;
    });
  }
}

bool can_walk(const Floor& from, const Floor& to) {
  const int rise = to.y - from.y;
  if (from.is_blocked() || to.is_blocked()) return std::abs(rise) <= 1;
  if (rise > 0) return rise <= (from.obstacle == Floors::wet ? 2 : 1) && from.headroom >= 2 + rise;
  return -rise <= deepest_drop && to.headroom >= 2 - rise;
}

bool can_climb(const Floor& from, const Floor& to) {
  return !from.is_blocked() && !to.is_blocked() && to.y > from.y && from.headroom >= 2 + to.y - from.y;
}

// Whether a diagonal step at height `y` can brush past a column.
bool is_clear(const Floors& graph, Floors::Node column, int y) {
  for (Floors::Node node = column; node < Floors::nodes; node += Floors::layer_step) {
    const Floor& floor = graph.floors[node];
    if (floor.headroom == 0) break;
    if (!floor.is_blocked() && floor.y <= y && floor.y >= y - 1 && floor.y + floor.headroom >= y + 2) return true;
  }
  return false;
}

void link_column(Floors& graph, int x, int z) {
  for (Floors::Node node = Floors::column(x, z); node < Floors::nodes; node += Floors::layer_step) {
    const Floor& to = graph.floors[node];
    if (to.headroom == 0) break;
    std::uint32_t walks = 0;
    std::uint32_t climbs = 0;
    for (int direction = 0; direction < 8; ++direction) {
      const auto [dx, dz] = Floors::directions[direction];
      if (std::min(x + dx, z + dz) < 0 || std::max(x + dx, z + dz) >= NavGrid::side) continue;
      for (int link = direction; link < 8 * Floors::layers; link += 8) {
        const Floor& from = graph.floors[Floors::linked(node, link)];
        if (from.headroom == 0) break;
        if (!Floors::is_diagonal(link)) {
          (can_walk(from, to) ? walks : climbs) |= std::uint32_t{can_walk(from, to) || can_climb(from, to)} << link;
        } else if (const int y = std::max(from.y, to.y);
                   !from.is_blocked() && !to.is_blocked() && std::abs(to.y - from.y) <= 1 && can_walk(from, to) &&
                   is_clear(graph, Floors::column(x + dx, z), y) && is_clear(graph, Floors::column(x, z + dz), y)) {
          walks |= 1U << link;
        }
      }
    }
    graph.walks[node] = walks;
    graph.climbs[node] = climbs;
    const bool is_open = node < Floors::layer_step && z > 1 && walks <= 0xff && climbs == 0 && to.obstacle == 0;
    graph.open_ways[node] = is_open ? walks : 0;
  }
}

template <class Visit>
void for_each_tile(std::uint64_t tiles, const Visit& visit) {
  for (int tile = 0; tile < tiles_a_side * tiles_a_side; ++tile) {
    if ((tiles >> tile & 1) != 0) visit(IVec2(tile % tiles_a_side, tile / tiles_a_side));
  }
}

}  // namespace

std::optional<Floors::Node> Floors::under(const DVec3& feet) const {
  const IVec3 cell = voxel_at(feet + DVec3(0, 0.6 * voxel_size, 0), voxel_size) - origin;
  if (std::min(cell.x, cell.z) < 0 || std::max(cell.x, cell.z) >= NavGrid::side) return std::nullopt;
  std::optional<Node> found;
  for (Node node = column(cell.x, cell.z); node < nodes && floors[node].headroom != 0; node += layer_step) {
    if (floors[node].y <= cell.y + (floors[node].obstacle == wet ? 2 : 0)) found = node;
  }
  return found;
}

DVec3 Floors::place_of(Node node) const {
  return (DVec3(origin) + DVec3((node & 255) + 0.5, floors[node].y, (node >> 8 & 255) + 0.5)) * voxel_size;
}

NavGrid::NavGrid() : floors_(std::make_unique<Floors>()) {}
NavGrid::~NavGrid() = default;

void NavGrid::notice(std::span<const Change> changes) {
  const IBox window = chunks_of({IVec3(0), {side, height, side}});
  for (const Change& change : changes) {
    const IVec3 chunk = change.chunk - chunk_of(floors_->origin);
    if (change.volume == terrain_id && window.contains(chunk))
      stale_tiles_ |= std::uint64_t{1} << (chunk.z * tiles_a_side + chunk.x);
  }
}

void NavGrid::forget() { stale_tiles_ = ~std::uint64_t{0}; }

void NavGrid::follow(const World& world, const DVec3& centre) {
  Floors& graph = *floors_;
  graph.voxel_size = world.voxel_size();
  const IVec3 corner = voxel_at(centre, graph.voxel_size) - IVec3(side, height, side) / 2;
  const IVec3 origin = chunk_origin(chunk_of(corner + chunk_edge / 2));
  if (std::exchange(graph.origin, origin) != origin) forget();
  const std::uint64_t stale = std::exchange(stale_tiles_, 0);
  if (stale == 0) return;
  ++graph.revision;
  for_each_tile(stale, [&](const IVec2& tile) { read_tile(world, tile, graph); });
  for_each_tile(stale, [&](const IVec2& tile) {
    const IVec2 low = glm::max(tile * chunk_edge - 1, 0);
    const IVec2 high = glm::min((tile + 1) * chunk_edge + 1, side);
    for_each_cell({{low.x, 0, low.y}, {high.x, 1, high.y}}, [&](const IVec3& at) { link_column(graph, at.x, at.z); });
  });
}

}  // namespace talus
