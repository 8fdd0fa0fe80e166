#include "client/view/chunk_quads.hpp"

#include <algorithm>

namespace talus {
namespace {

// One side of a chunk: bit u of element v.
using Slice = std::array<std::uint32_t, chunk_edge>;

// Caps show only in the steps between detail levels, which are creases.
constexpr std::uint32_t cap_light = 0b10101010;

int layer_of(int face) { return normal_sign(face) > 0 ? chunk_edge - 1 : 0; }

Slice side_of(const Mask& mask, int face) {
  const int layer = layer_of(face);
  Slice slice{};
  for (int v = 0; v < chunk_edge; ++v) {
    if (normal_axis(face) == 0) {
      for (int u = 0; u < chunk_edge; ++u) slice[v] |= ((mask.rows[row_index(u, v)] >> layer) & 1U) << u;
    } else {
      slice[v] = mask.rows[normal_axis(face) == 1 ? row_index(layer, v) : row_index(v, layer)];
    }
  }
  return slice;
}

void add_rectangles(Slice slice, int face, Voxel voxel, std::vector<Quad>& quads) {
  for (int v = 0; v < chunk_edge; ++v) {
    while (slice[v] != 0) {
      const std::uint32_t run = lowest_run(slice[v]);
      int end = v;
      while (end < chunk_edge && (slice[end] & run) == run) slice[end++] &= ~run;
      IVec3 at(layer_of(face));
      at[u_axis(face)] = std::countr_zero(run);
      at[v_axis(face)] = v;
      const std::uint32_t shape = at.x | at.y << Quad::y_shift | at.z << Quad::z_shift |
                                  (std::popcount(run) - 1) << Quad::width_shift | (end - v - 1) << Quad::height_shift |
                                  face << Quad::face_shift;
      quads.push_back({shape, voxel | cap_light << Quad::light_shift});
    }
  }
}

void add_caps(const Chunk& chunk, const Chunk& neighbour, int face, std::vector<Quad>& quads) {
  const Slice filled = side_of(chunk.filled(), face);
  const Slice hides_solid = side_of(neighbour.solid(), face ^ 1);
  const Slice hides_others = side_of(neighbour.filled(), face ^ 1);
  std::vector<Slice> planes;
  for (const Mask& plane : chunk.planes()) planes.push_back(side_of(plane, face));

  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    const Voxel voxel = chunk.entries()[entry];
    Slice hidden = is_solid(voxel) ? hides_solid : hides_others;
    for (int v = 0; v < chunk_edge; ++v) {
      hidden[v] &= filled[v];
      for (std::size_t p = 0; p < planes.size(); ++p) hidden[v] &= (entry >> p & 1) != 0 ? planes[p][v] : ~planes[p][v];
    }
    add_rectangles(hidden, face, voxel, quads);
  }
}

bool is_glass(Voxel voxel, const Palette& palette) {
  const Look& look = palette[voxel].look;
  return is_solid(voxel) && std::min(look.opacity, palette.material(voxel).look.opacity) < 1 &&
         look.emission == Vec3(0);
}

Mask glass_in(const Chunk& chunk, const Palette& palette) {
  Mask glass;
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    if (is_glass(chunk.entries()[entry], palette)) glass |= chunk.mask_of_entry(entry);
  }
  return glass;
}

bool may_hold_glass(const Chunk* chunk, const Palette& palette) {
  return chunk != nullptr &&
         std::ranges::any_of(chunk->entries(), [&](Voxel voxel) { return is_glass(voxel, palette); });
}

ChunkRef without(const Chunk& chunk, const Mask& voxels) { return chunk.cropped(Mask(Mask::all()).remove(voxels)); }

// `whole` is the mesh in which glass is like any other solid.
void add_glass(const ChunkMesh& whole, const Palette& palette, ChunkMesh& mesh) {
  ChunkMesh both;
  for (int face = 0; face < face_count; ++face) {
    both.quads.insert(both.quads.end(), mesh.facing(face).begin(), mesh.facing(face).end());
    for (const Quad& quad : whole.facing(face)) {
      if (is_glass(quad.voxel(), palette)) both.quads.push_back({quad.shape | 1U << Quad::clear_shift, quad.look});
    }
    both.face_begin[face + 1] = both.quads.size();
  }
  mesh = std::move(both);
}

}  // namespace

Neighbourhood neighbourhood_of(const IVec3& position, const ChunkLookup& lookup) {
  Neighbourhood around;
  if (const Chunk* chunk = lookup(position); chunk == nullptr || chunk->empty()) return around;
  for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& offset) { around[offset] = lookup(position + offset); });
  return around;
}

ChunkQuads opaque_quads(Neighbourhood around, const Palette& palette, Caps caps, const Mask& left_out) {
  ChunkQuads quads;
  const Chunk*& chunk = around[IVec3(0)];
  if (chunk == nullptr) return quads;
  const ChunkRef rest = left_out.any() ? without(*chunk, left_out) : nullptr;
  if (rest) chunk = rest.get();
  ChunkMesh glazed;
  if (may_hold_glass(chunk, palette)) mesh_chunk(around, glazed);
  // Glass hides nothing.
  std::vector<ChunkRef> unglazed;
  for (const Chunk*& near : around.chunks) {
    if (may_hold_glass(near, palette)) near = unglazed.emplace_back(without(*near, glass_in(*near, palette))).get();
  }
  mesh_chunk(around, quads.surface);
  if (!glazed.quads.empty()) add_glass(glazed, palette, quads.surface);
  if (caps == Caps::without) return quads;
  for (int face = 0; face < face_count; ++face) {
    if (const Chunk* neighbour = around[face_step(face)]) add_caps(*chunk, *neighbour, face, quads.caps.quads);
    quads.caps.face_begin[face + 1] = quads.caps.quads.size();
  }
  return quads;
}

Mask placed_voxels(const Chunk& before, const Chunk& after) {
  Mask placed;
  for (std::size_t entry = 0; entry < after.entries().size(); ++entry) {
    if (!is_solid(after.entries()[entry])) continue;
    placed |= after.mask_of_entry(entry).remove(before.mask_of(after.entries()[entry]));
  }
  return placed;
}

IBox chunks_affected(const IVec3& position, const Chunk& before, const Chunk& after, const Palette& palette) {
  // Neighbours see only which voxels are filled, solid and glass, and only those that touch them.
  Mask changed = glass_in(before, palette);
  const Mask glass = glass_in(after, palette);
  for (int row = 0; row < chunk_rows; ++row) {
    changed.rows[row] = (changed.rows[row] ^ glass.rows[row]) | (before.filled().rows[row] ^ after.filled().rows[row]) |
                        (before.solid().rows[row] ^ after.solid().rows[row]);
  }
  const IBox itself{position, position + 1};
  return changed.any() ? chunks_of(changed.bounds().grown(1)).moved(position).merged(itself) : itself;
}

bool keeps_meanings(const Palette& earlier, const Palette& later) {
  const auto is_alike = [](const PaletteEntry& a, const PaletteEntry& b) {
    return a.material == b.material && a.condition == b.condition && a.look.opacity == b.look.opacity;
  };
  return &earlier == &later ||
         std::ranges::mismatch(earlier.entries(), later.entries(), is_alike).in1 == earlier.entries().end();
}

IBox fluid_chunks_affected(const IVec3& position, const Chunk& before, const Chunk& after) {
  // A voxel is as it was if its index is, and that index names the same entry.
  Mask changed;
  const auto add_difference = [&](const Mask& a, const Mask& b) {
    for (int row = 0; row < chunk_rows; ++row) changed.rows[row] |= a.rows[row] ^ b.rows[row];
  };
  const auto plane_of = [](const Chunk& chunk, std::size_t plane) -> const Mask& {
    return plane < chunk.planes().size() ? chunk.planes()[plane] : Mask::none();
  };
  add_difference(before.filled(), after.filled());
  for (std::size_t plane = 0; plane < std::max(before.planes().size(), after.planes().size()); ++plane) {
    add_difference(plane_of(before, plane), plane_of(after, plane));
  }
  for (std::size_t entry = 0; entry < std::min(before.entries().size(), after.entries().size()); ++entry) {
    if (before.entries()[entry] != after.entries()[entry]) changed |= after.mask_of_entry(entry);
  }
  return changed.any() ? chunks_of(changed.bounds().grown(2)).moved(position) : IBox();
}

bool differ_only_in_fluid(const Chunk& before, const Chunk& after, const Palette& palette) {
  if (before.solid() != after.solid()) return false;
  const auto is_decor = [&](Voxel voxel) { return !is_solid(voxel) && !palette.material(voxel).fluid; };
  if (std::ranges::any_of(before.entries(), is_decor) || std::ranges::any_of(after.entries(), is_decor)) return false;
  return !placed_voxels(before, after).any();
}

}  // namespace talus
