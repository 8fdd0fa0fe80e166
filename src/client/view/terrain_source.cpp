#include "client/view/terrain_source.hpp"

#include <algorithm>

#include "client/view/chunk_quads.hpp"
#include "client/view/net_sources.hpp"

namespace talus {
namespace {

// Voxels. The ground of a neighbouring detail level can be a little lower, and uncover a cap.
constexpr int burial_depth = 4;
constexpr double farthest_props = 3400;  // Metres.

// The chunks of one level in and around a few that are being meshed, each fetched at most once.
class Region {
 public:
  Region(const TerrainSource& source, const IBox& box, int lod)
      : source_(source),
        box_(box),
        lod_(lod),
        cells_(static_cast<std::size_t>(box.size().x) * box.size().y * box.size().z) {
    for_each_cell(floor_of(box),
                  [&](const IVec3& at) { columns_.push_back(source.generated->column({at.x, at.z}, lod)); });
    for (EditedChunks::Entry& edit : source.edits_in({chunk_origin(box.min), chunk_origin(box.max)}, lod))
      cell(edit.position >> lod).edits.push_back(std::move(edit));
  }

  bool is_buried(const IVec3& position) {
    bool buried = true;
    for_each_cell({position - 1, position + 2}, [&](const IVec3& at) {
      buried = buried && cell(at).edits.empty() && top_of(position) + burial_depth <= column(at).solid_below;
    });
    return buried;
  }

  const Chunk* exact(const IVec3& position) {
    Cell& found = cell(position);
    if (found.chunk) return found.chunk.get();
    if (found.edits.empty()) {
      if (position.y * chunk_edge >= column(position).air_from) return nullptr;
      found.chunk = source_.generated->chunk(position, lod_);
    } else {
      found.chunk = lod_ == 0
                        ? found.edits[0].chunk->chunk()
                        : source_.coarse->apply(*source_.generated, *source_.palette, position, lod_, found.edits);
    }
    return found.chunk.get();
  }

  // Right about which voxels are solid, though not about what they are.
  const Chunk* shape(const IVec3& position) {
    const bool proved_solid = cell(position).edits.empty() && top_of(position) <= column(position).solid_below;
    return proved_solid ? any_solid_.get() : exact(position);
  }

 private:
  struct Cell {
    std::vector<EditedChunks::Entry> edits;
    ChunkRef chunk;
  };

  static IBox floor_of(const IBox& box) { return {box.min, {box.max.x, box.min.y + 1, box.max.z}}; }
  static int top_of(const IVec3& position) { return (position.y + 1) * chunk_edge; }

  int column_index(const IVec3& at) const { return (at.z - box_.min.z) * box_.size().x + at.x - box_.min.x; }
  const HeightBounds& column(const IVec3& at) const { return columns_[column_index(at)]; }
  Cell& cell(const IVec3& at) { return cells_[(at.y - box_.min.y) * columns_.size() + column_index(at)]; }

  const TerrainSource& source_;
  IBox box_;
  int lod_;
  std::vector<Cell> cells_;
  std::vector<HeightBounds> columns_;
  ChunkRef any_solid_ = Chunk::uniform(1);
};

std::vector<MeshedChunk> mesh_cubes(const TerrainSource& source, std::span<const MeshOrder> orders, int lod) {
  const Palette* palette = source.palette.get();
  IBox box;
  for (const MeshOrder& order : orders) box = box.merged({order.chunk - 1, order.chunk + 2});
  Region region(source, box, lod);

  std::vector<MeshedChunk> meshes;
  for (const auto& [position, fluid_only] : orders) {
    if (region.is_buried(position)) continue;
    const auto lookup = [&](const IVec3& at) { return at == position ? region.exact(at) : region.shape(at); };
    const Neighbourhood around = neighbourhood_of(position, lookup);
    const Chunk* chunk = around[IVec3(0)];
    if (chunk == nullptr) continue;
    ChunkQuads quads;
    if (!fluid_only) {
      quads = chunk->may_hold_passable() ? opaque_quads(around, *palette, Caps::with, fluid_voxels(*chunk, *palette))
                                         : opaque_quads(around, *palette, Caps::with);
    }
    quads.fluid = mesh_fluids(around, *palette);
    if (!quads.empty()) meshes.push_back({position, std::move(quads)});
  }
  return meshes;
}

}  // namespace

std::vector<MeshedChunk> TerrainSource::mesh(std::span<const MeshOrder> orders, int lod) const {
  std::vector<MeshedChunk> meshes;
  if (style.has_cubes(lod)) meshes = mesh_cubes(*this, orders, lod);
  if (style.has_nets(lod)) plan_nets(*this, orders, lod, meshes);
  return meshes;
}

std::vector<EditedChunks::Entry> TerrainSource::edits_in(const IBox& cells, int lod) const {
  const IBox chunks = chunks_of({cells.min * (1 << lod), cells.max * (1 << lod)}).intersection(edited_bounds);
  std::vector<EditedChunks::Entry> edits;
  if (chunks.empty()) return edits;
  // A search costs about as much as passing over 16.
  if (const DVec3 size(chunks.size()); 16 * size.x * size.y * size.z < static_cast<double>(edited->size())) {
    for_each_cell(chunks, [&](const IVec3& at) {
      if (const EditedChunkRef* chunk = edited->find(at)) edits.push_back({at, *chunk});
    });
  } else {
    edited->for_each([&](const IVec3& at, const EditedChunkRef& chunk) {
      if (chunks.contains(at)) edits.push_back({at, chunk});
    });
  }
  return edits;
}

double TerrainSource::prop_reach(const gen::PropClass& props) const {
  return std::min({props.radius, props.height * style.prop_heights, farthest_props});
}

}  // namespace talus
