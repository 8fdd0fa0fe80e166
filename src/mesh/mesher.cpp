// Meshing works on whole vectors of 32-voxel rows, one face direction at a time, and never visits a single voxel:
//   1. find the rows that have visible faces;
//   2. link each face to the one before it along u where the two may merge, which makes runs;
//   3. link each run to the one before it along v where both have the same ends and may merge;
//   4. emit a quad at the last face of every last run, one from each lane at a time.
// Neighbouring faces share the light at their common corners, so merging along an axis leaves the interpolated light
// as it was exactly when the light of both faces is constant along that axis.
#include "talus/mesh/mesher.hpp"

#include <memory>

#include "mesh/row_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/mesher.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "mesh/bit_rows-inl.hpp"
#include "mesh/quad_writer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace {

using MaskOfChunk = const Mask& (Chunk::*)() const;

void gather_border(const Neighbourhood& around, MaskOfChunk mask_of, const Layers& layers, BorderedMask& out) {
  std::array<const std::uint32_t*, 27> masks{};
  for (std::size_t i = 0; i < masks.size(); ++i) {
    masks[i] = (around.chunks[i] != nullptr ? (around.chunks[i]->*mask_of)() : Mask::none()).rows.data();
  }
  auto& [before, middle, after] = out.shifted;
  for (int y = layers.begin - 1; y <= layers.end; ++y) {
    const auto* level = &masks[Neighbourhood::index({0, y >> chunk_shift, 0})];
    const int local_y = y & (chunk_edge - 1);
    for (int z = 0; z < chunk_edge; z += lanes) {
      const int from = row_index(local_y, z);
      const int to = RowGrid::index(y, z);
      const Rows rows = load(level[0] + from);
      store((rows << 1) | (load(level[-1] + from) >> 31), &before.rows[to]);
      store(rows, &middle.rows[to]);
      store((rows >> 1) | (load(level[1] + from) << 31), &after.rows[to]);
    }
    for (const int z : {-1, chunk_edge}) {
      const auto* beside = z < 0 ? level - 3 : level + 3;
      const int from = row_index(local_y, z & (chunk_edge - 1));
      const int to = RowGrid::index(y, z);
      before.rows[to] = beside[0][from] << 1 | beside[-1][from] >> 31;
      middle.rows[to] = beside[0][from];
      after.rows[to] = beside[0][from] >> 1 | beside[1][from] << 31;
    }
  }
}

Layers occupied_layers(const Mask& mask) {
  const auto is_empty = [&](int y) HWY_ATTR {
    Rows rows = hn::Zero(row_tag);
    for (int z = 0; z < chunk_edge; z += lanes) rows = rows | load(&mask.rows[row_index(y, z)]);
    return none(rows);
  };
  Layers layers{0, chunk_edge};
  while (layers.begin < layers.end && is_empty(layers.begin)) ++layers.begin;
  while (layers.begin < layers.end && is_empty(layers.end - 1)) --layers.end;
  return layers;
}

// How much of the ambient light is blocked at one corner of each face, 0 to 3, as two bit planes.
struct Occlusion {
  Rows low;
  Rows high;
};

HWY_INLINE Occlusion occlusion(Rows side, Rows other_side, Rows corner) {
  const Rows hidden_corner = hn::OrAnd(corner, side, other_side);
  return {hn::Xor3(side, other_side, hidden_corner), hn::BitwiseIfThenElse(side ^ other_side, corner, side)};
}

HWY_INLINE Rows differs(const Occlusion& a, const Occlusion& b) { return (a.low ^ b.low) | (a.high ^ b.high); }

// A vector of rows that has visible faces.
struct Strip {
  int y;
  int z;

  int offset() const { return y * RowGrid::y_step + z; }
};

// What the six directions share. The grids are zero between directions.
struct Workspace {
  BorderedMask solid;
  RowGrid even_u;    // Faces whose light is constant along u.
  RowGrid even_v;    // Faces whose light is constant along v.
  RowGrid linked_u;  // Faces that merge with the one before along u.
  RowGrid linked_v;  // The last faces of runs that merge with the run before along v.
  std::array<Strip, chunk_rows / lanes + 1> strips;
};

// Meshes the faces across one axis. On x faces each bit of a row is a slice of its own and runs go from layer to
// layer; on the others, runs go along the bits of a row.
template <int Axis>
class FaceMesher {
 public:
  // `filled` is null when every voxel of the chunk is solid.
  FaceMesher(const Chunk& chunk, const BorderedMask* filled, int sign, Workspace& work)
      : planes_(chunk.planes()), filled_(filled), sign_(sign), work_(work) {}

  void mesh(const Layers& layers, QuadWriter& writer) {
    const std::span<const Strip> strips = find_strips(layers);
    for (const Strip& strip : strips) link_faces(strip);
    for (const Strip& strip : strips) link_runs(strip);
    for (const Strip& strip : strips) emit(strip, writer);
    for (const Strip& strip : strips) {
      for (RowGrid* grid : {&work_.even_u, &work_.even_v, &work_.linked_u, &work_.linked_v}) {
        store(hn::Zero(row_tag), at(*grid, strip));
      }
    }
  }

 private:
  static constexpr int u = u_axis(2 * Axis);
  static constexpr int v = v_axis(2 * Axis);
  static constexpr int v_step = v == 1 ? RowGrid::y_step : RowGrid::z_step;

  static HWY_INLINE std::uint32_t* at(RowGrid& grid, const Strip& strip) {
    return &grid.rows[RowGrid::index(0, 0) + strip.offset()];
  }

  // The voxels `dn` along the normal, `du` along u and `dv` along v from those of the strip.
  static HWY_INLINE Rows beside(const BorderedMask& mask, const Strip& strip, int dn, int du, int dv) {
    if constexpr (Axis == 0) return load(mask.rows_at(dn, du, dv) + strip.offset());
    if constexpr (Axis == 1) return load(mask.rows_at(du, dn, dv) + strip.offset());
    return load(mask.rows_at(du, dv, dn) + strip.offset());
  }

  // The bits of a grid, taken from the face before or after each along u.
  static HWY_INLINE Rows before_u(const std::uint32_t* rows) {
    return u == 0 ? load(rows) << 1 : load(rows - RowGrid::y_step);
  }
  static HWY_INLINE Rows after_u(const std::uint32_t* rows) {
    return u == 0 ? load(rows) >> 1 : load(rows + RowGrid::y_step);
  }

  HWY_INLINE Rows faces(const Strip& strip) const {
    const auto exposed = [&](const BorderedMask& mask) HWY_ATTR {
      return hn::AndNot(beside(mask, strip, sign_, 0, 0), beside(mask, strip, 0, 0, 0));
    };
    return filled_ == nullptr ? exposed(work_.solid) : exposed(work_.solid) | exposed(*filled_);
  }

  HWY_INLINE std::array<Occlusion, 4> corners(const Strip& strip) const {
    const auto front = [&](int du, int dv) HWY_ATTR { return beside(work_.solid, strip, sign_, du, dv); };
    return {occlusion(front(-1, 0), front(0, -1), front(-1, -1)), occlusion(front(1, 0), front(0, -1), front(1, -1)),
            occlusion(front(-1, 0), front(0, 1), front(-1, 1)), occlusion(front(1, 0), front(0, 1), front(1, 1))};
  }

  // The voxels whose entry is not that of the voxel before them along an axis. Meaningless for the chunk's first.
  template <int Along>
  HWY_INLINE Rows entry_changes(const Strip& strip) const {
    const int row = row_index(strip.y, strip.z);
    Rows changes = hn::Zero(row_tag);
    for (const Mask& plane : planes_) {
      const Rows rows = load(&plane.rows[row]);
      if constexpr (Along == 0) {
        changes = changes | (rows ^ (rows << 1));
      } else if constexpr (Along == 1) {
        changes = changes | (rows ^ load(&plane.rows[(row - chunk_edge) & (chunk_rows - 1)]));
      } else {
        changes = changes | (rows ^ (row == 0 ? hn::Slide1Up(row_tag, rows) : load(&plane.rows[row - 1])));
      }
    }
    return changes;
  }

  std::span<const Strip> find_strips(const Layers& layers) {
    std::size_t count = 0;
    for (int y = layers.begin; y < layers.end; ++y) {
      for (int z = 0; z < chunk_edge; z += lanes) {
        work_.strips[count] = {y, z};
        count += none(faces({y, z})) ? 0 : 1;
      }
    }
    return {work_.strips.data(), count};
  }

  HWY_INLINE void link_faces(Strip strip) {
    const Rows visible = faces(strip);
    const auto corner = corners(strip);
    const Rows even_u = hn::AndNot(differs(corner[0], corner[1]) | differs(corner[2], corner[3]), visible);
    const Rows even_v = hn::AndNot(differs(corner[0], corner[2]) | differs(corner[1], corner[3]), visible);
    store(even_u, at(work_.even_u, strip));
    store(even_v, at(work_.even_v, strip));
    store(hn::AndNot(entry_changes<u>(strip), even_u & before_u(at(work_.even_u, strip))), at(work_.linked_u, strip));
  }

  HWY_INLINE void link_runs(Strip strip) {
    const std::uint32_t* even = at(work_.even_v, strip);
    const std::uint32_t* links = at(work_.linked_u, strip);
    const Rows linked = load(links);
    const Rows alike = hn::AndNot(entry_changes<v>(strip) | (linked ^ load(links - v_step)),  //
                                  load(even) & load(even - v_step));
    // `matched` faces are alike all the way from the start of their run.
    Rows matched = hn::AndNot(linked, alike);
    if constexpr (u == 0) {
      const Rows onward = alike & linked;
      matched = matched | hn::AndNot(onward + (matched << 1), onward);  // The carry runs along each run.
    } else {
      std::uint32_t* matched_so_far = at(work_.even_u, strip);  // That grid has served its purpose.
      matched = hn::OrAnd(matched, alike, before_u(matched_so_far));
      store(matched, matched_so_far);
    }
    store(hn::AndNot(after_u(links) | after_u(links - v_step), matched), at(work_.linked_v, strip));
  }

  HWY_INLINE void emit(Strip strip, QuadWriter& writer) {
    const std::uint32_t* linked_u = at(work_.linked_u, strip);
    const std::uint32_t* linked_v = at(work_.linked_v, strip);
    Rows remaining = hn::AndNot(after_u(linked_u) | load(linked_v + v_step), faces(strip));
    if (none(remaining)) return;
    const BitCounter heights = count_links(remaining, linked_v, -v_step);
    const BitCounter widths = u == 0 ? BitCounter() : count_links(remaining, linked_u, -RowGrid::y_step);
    const Rows run_starts = hn::Not(load(linked_u));
    // Wide vectors gain less from leaving sizes out than the branches cost.
    const bool is_tall = lanes > 4 || !none(remaining & load(linked_v));
    const bool is_wide = lanes > 4 || !none(remaining & load(linked_u));
    const auto [a, b, c, d] = corners(strip);
    const std::array shade{a.low, a.high, b.low, b.high, c.low, c.high, d.low, d.high};
    const int row = row_index(strip.y, strip.z);
    const Rows place = (hn::Iota(row_tag, strip.z) << Quad::z_shift) | splat(strip.y << Quad::y_shift);
    const std::span<const Mask> planes = planes_;
    const auto entry_plane = [&](int p) HWY_ATTR { return load(&planes[p].rows[row]); };
    QuadWriter::Cursor cursor = writer.open();
    do {
      const Rows others = remaining & (remaining - splat(1));
      const Rows bit = remaining ^ others;
      const Rows x = index_of(bit);
      Rows shape = place | x;
      if (is_tall) shape = shape | pick_bits(heights.planes, bit, Quad::height_shift);
      if (is_wide && u == 0)
        shape = shape | ((x - hn::HighestSetBitIndex(run_starts & (bit + bit - splat(1)))) << Quad::width_shift);
      if (is_wide && u != 0) shape = shape | pick_bits(widths.planes, bit, Quad::width_shift);
      const Rows look = pick_bits(shade, bit, Quad::light_shift) | pick_bits(planes.size(), entry_plane, bit, 0);
      cursor.add(shape, look, hn::Ne(bit, hn::Zero(row_tag)));
      remaining = others;
    } while (!none(remaining));
    writer.close(cursor);
  }

  std::span<const Mask> planes_;
  const BorderedMask* filled_;
  int sign_;
  Workspace& work_;
};

}  // namespace

void mesh_chunk(const Neighbourhood& around, ChunkMesh& mesh) {
  const Chunk& chunk = *around[{0, 0, 0}];
  const Layers layers = occupied_layers(chunk.filled());
  Workspace work;
  gather_border(around, &Chunk::solid, layers, work.solid);
  for (RowGrid* grid : {&work.even_u, &work.even_v, &work.linked_u, &work.linked_v}) grid->clear(layers);
  std::unique_ptr<BorderedMask> filled;
  if (!std::ranges::all_of(chunk.entries(), is_solid)) {
    filled = std::make_unique_for_overwrite<BorderedMask>();
    gather_border(around, &Chunk::filled, layers, *filled);
  }
  QuadWriter writer(chunk.entries(), mesh);
  for (int face = 0; face < face_count; ++face) {
    const int sign = normal_sign(face);
    if (normal_axis(face) == 0) FaceMesher<0>(chunk, filled.get(), sign, work).mesh(layers, writer);
    if (normal_axis(face) == 1) FaceMesher<1>(chunk, filled.get(), sign, work).mesh(layers, writer);
    if (normal_axis(face) == 2) FaceMesher<2>(chunk, filled.get(), sign, work).mesh(layers, writer);
    writer.finish_face();
  }
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {
namespace {

bool is_all_solid(const Chunk* chunk) {
  return chunk != nullptr && chunk->count() == chunk_volume && std::ranges::all_of(chunk->entries(), is_solid);
}

bool is_buried(const Neighbourhood& around) {
  for (int face = 0; face < face_count; ++face) {
    IVec3 offset(0);
    offset[normal_axis(face)] = normal_sign(face);
    if (!is_all_solid(around[offset])) return false;
  }
  return is_all_solid(around[{0, 0, 0}]);
}

}  // namespace

HWY_EXPORT(mesh_chunk);

void mesh_chunk(const Neighbourhood& around, ChunkMesh& mesh) {
  mesh.quads.clear();
  mesh.face_begin.fill(0);
  const Chunk* chunk = around[{0, 0, 0}];
  if (chunk == nullptr || chunk->empty() || is_buried(around)) return;
  HWY_DYNAMIC_DISPATCH(mesh_chunk)(around, mesh);
}

}  // namespace talus
#endif
