#include "physics/destruction/spans.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "physics/destruction/load_paths.hpp"
#include "physics/destruction/neighbours.hpp"
#include "talus/world/detail/components.hpp"

namespace talus {
namespace {

bool has_span(const World& world, Voxel voxel) { return is_solid(voxel) && world.palette().material(voxel).span > 0; }

// In voxels. A span is a float, in which 0.7 is a little under 7 tenths.
int span_of(const World& world, Voxel voxel) {
  return static_cast<int>(world.palette().material(voxel).span / world.voxel_size() * (1 + 1e-6));
}

// The voxels of a terrain chunk that need support.
struct Hanging {
  Hanging(const Mask& voxels, const Chunk& chunk) : mask(voxels) {
    pieces = mask == chunk.solid() ? &chunk.components() : &own_pieces.emplace(mask);
    joined.resize(pieces->count());
  }

  Mask mask;
  std::optional<ChunkComponents> own_pieces;
  const ChunkComponents* pieces;
  std::vector<bool> joined;  // By piece: whether it is connected to the change.
};

// The voxels with spans that are connected to a change, and the chunks that they touch.
class Structure {
 public:
  struct Cell {
    IVec3 position;
    ChunkRef chunk;
    std::unique_ptr<Hanging> hanging;  // Null if there are only anchors.
    bool queued = false;
    bool explored = false;  // Everything that touches its joined pieces is known.
    bool touched = false;   // By the joined pieces of an explored cell.

    Mask joined() const { return hanging ? hanging->pieces->mask_of(hanging->joined) : Mask::none(); }
  };

  Structure(const World& world, std::span<const IBox> changes) : world_(world) {
    for (const IBox& change : changes) {
      if (!change.empty()) start_in(change.grown(1).intersection(world.occupied_bounds()));
    }
    // A larger span, once met, brings chunks into reach that were put off.
    for (int reach = -1; reach < largest_span_;) {
      reach = largest_span_;
      std::deque<Cell*> put_off;
      for (; !queue_.empty(); queue_.pop_front()) {
        Cell& cell = *queue_.front();
        if (cell.explored || (explored_ < max_span_chunks && in_reach(cell.position))) {
          explore(cell);
        } else {
          put_off.push_back(&cell);
        }
      }
      queue_ = std::move(put_off);
    }
  }

  const std::map<IVec3, Cell, CellOrder>& cells() const { return cells_; }

 private:
  void start_in(const IBox& voxels) {
    for_each_cell(chunks_of(voxels), [&](const IVec3& position) {
      Cell& cell = cell_at(position);
      if (!cell.hanging) return;
      changed_columns_.emplace(position.x, position.z);
      join(cell, Mask::of_box(voxels.moved(-chunk_origin(position))));
    });
  }

  Cell& cell_at(const IVec3& position) {
    const auto [place, is_new] = cells_.try_emplace(position);
    Cell& cell = place->second;
    if (!is_new) return cell;
    cell.position = position;
    // Whatever it is made of, an endless solid column carries each of its voxels at no cost.
    if (world_.prove(position) == World::Proof::solid_all_the_way_down) {
      cell.chunk = Chunk::uniform(Voxel{1});
      return cell;
    }
    cell.chunk = world_.chunk(terrain_id, position);
    Mask hanging;
    for (std::size_t entry = 0; entry < cell.chunk->entries().size(); ++entry) {
      if (has_span(world_, cell.chunk->entries()[entry])) hanging |= cell.chunk->mask_of_entry(entry);
    }
    if (world_.bounded() && chunk_of(world_.limits().min).y == position.y) {
      const int floor = within_chunk(world_.limits().min).y;
      std::fill_n(&hanging.rows[row_index(floor, 0)], chunk_edge, 0U);
    }
    if (hanging.any()) cell.hanging = std::make_unique<Hanging>(hanging, *cell.chunk);
    return cell;
  }

  void join(Cell& cell, const Mask& probe) {
    for (const ChunkComponents::Label piece : cell.hanging->pieces->labels_in(probe)) {
      if (cell.hanging->joined[piece]) continue;
      cell.hanging->joined[piece] = true;
      if (!std::exchange(cell.queued, true)) queue_.push_back(&cell);
    }
  }

  bool in_reach(const IVec3& position) const {
    return std::ranges::any_of(changed_columns_, [&](const std::pair<int, int>& column) {
      const int chunks = std::max(std::abs(position.x - column.first), std::abs(position.z - column.second));
      return (chunks - 1) * chunk_edge < 2 * largest_span_;
    });
  }

  void explore(Cell& cell) {
    cell.queued = false;
    cell.touched = true;
    if (!std::exchange(cell.explored, true)) ++explored_;
    const Mask joined = cell.joined();
    for (std::size_t entry = 0; entry < cell.chunk->entries().size(); ++entry) {
      const int span = span_of(world_, cell.chunk->entries()[entry]);
      if (span <= largest_span_) continue;
      const Mask voxels = cell.chunk->mask_of_entry(entry) &= joined;
      if (voxels.any()) largest_span_ = span;
    }
    const IBox bounds = joined.bounds();
    for (int face = 0; face < 6; ++face) {
      if (!reaches(bounds, face)) continue;
      Cell& neighbour = cell_at(cell.position + across(face));
      neighbour.touched = true;
      if (neighbour.hanging) join(neighbour, neighbours_beyond(joined, face));
    }
  }

  const World& world_;
  std::map<IVec3, Cell, CellOrder> cells_;
  std::set<std::pair<int, int>> changed_columns_;  // Chunk x and z.
  std::deque<Cell*> queue_;
  int largest_span_ = 0;  // Voxels.
  int explored_ = 0;
};

}  // namespace

ChunkMap find_overspan(const World& world, std::span<const IBox> changed_voxels) {
  struct Suspect {
    const Structure::Cell* cell;
    const Mask* unreached;
    std::size_t entry;
  };
  const Structure structure(world, changed_voxels);
  LoadPaths paths;
  std::map<int, std::vector<Suspect>> suspects_by_span;
  for (const auto& [position, cell] : structure.cells()) {
    if (!cell.touched || cell.chunk->empty()) continue;
    if (!cell.explored) {
      paths.add(position, cell.chunk->solid(), Mask::none());
      continue;
    }
    const Mask& unreached = paths.add(position, Mask(cell.chunk->solid()).remove(cell.hanging->mask), cell.joined());
    for (std::size_t entry = 0; entry < cell.chunk->entries().size(); ++entry) {
      const Voxel voxel = cell.chunk->entries()[entry];
      if (has_span(world, voxel)) suspects_by_span[span_of(world, voxel)].push_back({&cell, &unreached, entry});
    }
  }

  std::map<IVec3, Mask, CellOrder> failed;
  for (const auto& [span, suspects] : suspects_by_span) {
    paths.advance_to(span);
    for (const auto& [cell, unreached, entry] : suspects) {
      if (!unreached->any()) continue;
      const Mask voxels = cell->chunk->mask_of_entry(entry) &= *unreached;
      if (voxels.any()) failed[cell->position] |= voxels;
    }
  }
  ChunkMap result;
  for (const auto& [position, voxels] : failed)
    result.set(position, structure.cells().at(position).chunk->cropped(voxels));
  return result;
}

}  // namespace talus
