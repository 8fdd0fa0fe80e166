// A surface net: each face between fluid and air is a quad, and each corner of the voxel grid moves to the mean of the
// points at which the surface passes between the eight voxels around it.
#include "talus/mesh/fluid_mesher.hpp"

#include <algorithm>

#include "mesh/fluid_cells.hpp"

namespace talus {
namespace {

constexpr int top_face = 3;
constexpr std::uint64_t inner_bits = std::uint64_t{0xffffffff} << 1;

std::uint32_t packed_corner(const Vec3& shift, const Vec3& normal) {
  const auto field = [](float value, float steps, float zero) {
    return static_cast<std::uint32_t>(std::min(value * steps + zero + 0.5F, 2 * zero - 1));
  };
  return field(shift.x, 32, 16) | field(shift.z, 32, 16) << 5 | field(shift.y, 64, 64) << 10 |
         field(normal.x, 63, 64) << 17 | field(normal.z, 63, 64) << 24 | (normal.y < 0 ? 1U << 31 : 0);
}

// Gathers how the surface passes between the eight voxels around one corner. Lengths are voxels, from that corner.
class Corner {
 public:
  Corner(const FluidCells& cells, const IVec3& at) {
    for (int i = 0; i < 8; ++i)
      heights_[i] = cells.height(at.x - 1 + (i & 1), at.y - 1 + (i >> 2), at.z - 1 + (i >> 1 & 1));
    for (int i = 0; i < 4; ++i) cross_upwards(i);
    for (const int i : {0, 2, 4, 6}) cross_sideways(i, i + 1, 0);
    for (const int i : {0, 1, 4, 5}) cross_sideways(i, i + 2, 2);
  }

  std::uint32_t packed() const {
    Vec3 shift = sum_ / static_cast<float>(std::max(crossings_, 1));
    // The fluid stays against walls, and its edges on the ground.
    if (std::ranges::contains(heights_, FluidCells::solid)) shift.x = shift.z = 0;
    if (on_ground_) shift.y = 0;
    return packed_corner(shift, outwards_ == Vec3(0) ? Vec3(0, 1, 0) : glm::normalize(outwards_));
  }

 private:
  static constexpr float per_level = 1.0F / FluidCells::full;

  static Vec3 floor_centre(int cell) { return Vec3(cell & 1, (cell >> 2), cell >> 1 & 1) - Vec3(0.5F, 1, 0.5F); }

  void cross(const Vec3& point) {
    sum_ += point;
    ++crossings_;
  }

  void cross_upwards(int lower) {
    const int below = heights_[lower];
    const int above = heights_[lower + 4];
    if (below > 0 && (above == 0 || below < FluidCells::full)) {
      cross(floor_centre(lower) + Vec3(0, static_cast<float>(below) * per_level, 0));
      outwards_.y += 1;
    } else if (below == 0 && above > 0) {
      cross(floor_centre(lower + 4));
      outwards_.y -= 1;
    }
  }

  void cross_sideways(int first, int second, int axis) {
    const int before = heights_[first];
    const int after = heights_[second];
    if (before == after || before == FluidCells::solid || after == FluidCells::solid) return;
    // Fluid at rest can differ by a level, which would show as lines in its reflections.
    if (std::abs(before - after) > 1) outwards_[axis] += 2 * per_level * static_cast<float>(before - after);
    if (before > 0 && after > 0) return;
    const int wet = before > 0 ? first : second;
    Vec3 point = floor_centre(wet) + Vec3(0, static_cast<float>(heights_[wet]) * per_level / 2, 0);
    point[axis] = 0;
    cross(point);
    on_ground_ |= wet >= 4 && heights_[wet - 4] == FluidCells::solid;
  }

  std::array<int, 8> heights_{};  // x fastest, then z, then y.
  Vec3 sum_{0};
  Vec3 outwards_{0};
  int crossings_ = 0;
  bool on_ground_ = false;
};

// Meshes one layer at a time, from the bottom.
class FluidMesher {
 public:
  FluidMesher(const Neighbourhood& around, const Palette& palette, int bottom, int top)
      : chunk_(*around[{0, 0, 0}]), palette_(palette), cells_(around, palette, bottom, top) {}

  void mesh_layer(int y, std::vector<FluidQuad>& quads) {
    corners_[(y + 1) & 1].fill(0);
    bool any_level = false;
    for (int z = 0; z < chunk_edge; ++z) {
      const std::uint64_t fluid = cells_.fluid_row(y, z) & inner_bits;
      if (fluid == 0) continue;
      const std::array<std::uint64_t, face_count> open{cells_.air_row(y, z) << 1, cells_.air_row(y, z) >> 1,
                                                       cells_.air_row(y - 1, z),  ~cells_.fluid_row(y + 1, z),
                                                       cells_.air_row(y, z - 1),  cells_.air_row(y, z + 1)};
      for (int face = 0; face < face_count; ++face) {
        for (std::uint64_t bits = fluid & open[face]; bits != 0; bits &= bits - 1) {
          const IVec3 cell(std::countr_zero(bits) - 1, y, z);
          if (face == top_face && is_flush_with_a_ceiling(cell)) continue;
          const FluidQuad quad = quad_at(cell, face);
          if (face == top_face && std::ranges::count(quad.corners, quad.corners[0]) == 4) {
            level_[z][cell.x] = std::uint64_t{quad.voxel} << 32 | quad.corners[0];
            any_level = true;
          } else {
            quads.push_back(quad);
          }
        }
      }
    }
    if (any_level) merge_level_faces(y, quads);
  }

 private:
  static std::uint32_t shape_of(const IVec3& cell, int face, int width = 1, int height = 1) {
    return cell.x | cell.y << Quad::y_shift | cell.z << Quad::z_shift | (width - 1) << Quad::width_shift |
           (height - 1) << Quad::height_shift | face << Quad::face_shift;
  }

  bool is_flush_with_a_ceiling(const IVec3& cell) const {
    return ((cells_.solid_row(cell.y + 1, cell.z) >> (cell.x + 1)) & 1) != 0 &&
           cells_.height(cell.x, cell.y, cell.z) == FluidCells::full;
  }

  FluidQuad quad_at(const IVec3& cell, int face) {
    FluidQuad quad{shape_of(cell, face), palette_.sound(chunk_.at(cell)), {}};
    for (int index = 0; index < 4; ++index) {
      IVec3 at = cell;
      at[normal_axis(face)] += face & 1;
      at[u_axis(face)] += index & 1;
      at[v_axis(face)] += index >> 1;
      std::uint32_t& known = corners_[at.y & 1][at.z * (chunk_edge + 1) + at.x];
      if (known == 0) known = Corner(cells_, at).packed();
      quad.corners[index] = known;
    }
    return quad;
  }

  void merge_level_faces(int y, std::vector<FluidQuad>& quads) {
    for (int z = 0; z < chunk_edge; ++z) {
      for (int x = 0; x < chunk_edge; ++x) {
        const std::uint64_t face = level_[z][x];
        if (face == 0) continue;
        int width = 1;
        while (x + width < chunk_edge && level_[z][x + width] == face) ++width;
        int end = z;
        for (; end < chunk_edge; ++end) {
          const std::span run = std::span(level_[end]).subspan(x, width);
          if (std::ranges::count(run, face) < width) break;
          std::ranges::fill(run, 0);
        }
        const auto corner = static_cast<std::uint32_t>(face);
        quads.push_back({shape_of({x, y, z}, top_face, width, end - z),
                         static_cast<std::uint32_t>(face >> 32),
                         {corner, corner, corner, corner}});
      }
    }
  }

  const Chunk& chunk_;
  const Palette& palette_;
  FluidCells cells_;
  // Of the planes below and above the layer; 0 until it is needed.
  std::array<std::array<std::uint32_t, std::size_t{chunk_edge + 1} * (chunk_edge + 1)>, 2> corners_{};
  // The voxel and the corner of each level face that is still to be merged.
  std::array<std::array<std::uint64_t, chunk_edge>, chunk_edge> level_{};
};

// In the deep there is no air to meet.
bool is_deep(const Neighbourhood& around, const Palette& palette) {
  const auto is_brimful = [&](const IVec3& offset) {
    const Chunk* chunk = around[offset];
    return chunk != nullptr && chunk->count() == chunk_volume &&
           std::ranges::all_of(chunk->entries(), [&](Voxel voxel) {
             return is_solid(voxel) || (palette.material(voxel).fluid && palette[voxel].condition.lack == 0);
           });
  };
  return std::ranges::all_of(
      std::array<IVec3, 7>{{{0, 0, 0}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}},
      is_brimful);
}

}  // namespace

Vec3 FluidQuad::corner(int index) const {
  const Quad quad = face();
  Vec3 at = quad.position();
  at[normal_axis(quad.face())] += static_cast<float>(quad.face() & 1);
  at[u_axis(quad.face())] += static_cast<float>((index & 1) * quad.width());
  at[v_axis(quad.face())] += static_cast<float>((index >> 1) * quad.height());
  const std::uint32_t bits = corners[index];
  return at + Vec3(bits & 31, bits >> 10 & 127, bits >> 5 & 31) / Vec3(32, 64, 32) - Vec3(0.5F, 1, 0.5F);
}

std::vector<FluidQuad> mesh_fluids(const Neighbourhood& around, const Palette& palette) {
  std::vector<FluidQuad> quads;
  const Chunk* chunk = around[{0, 0, 0}];
  if (chunk == nullptr || !chunk->may_hold_passable() || is_deep(around, palette)) return quads;
  const IBox bounds = fluid_voxels(*chunk, palette).bounds();
  if (bounds.empty()) return quads;
  const auto mesher = std::make_unique<FluidMesher>(around, palette, bounds.min.y, bounds.max.y);
  for (int y = bounds.min.y; y < bounds.max.y; ++y) mesher->mesh_layer(y, quads);
  return quads;
}

}  // namespace talus
