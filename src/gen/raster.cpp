#include "gen/raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gen/stamp.hpp"

namespace talus::gen {
namespace {

// A voxel centre that is on a face, up to rounding, belongs to the side of greater coordinates.
constexpr double tie_margin = 1e-5;
constexpr double furthest_voxel = 1e9;

// The baseline instruction set has no rounding instruction, and a call for each row would be most of the work.
int floor_to_int(double value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < truncated);
}

inline IVec3 voxel_holding(const DVec3& point) {
  return {floor_to_int(point.x + tie_margin), floor_to_int(point.y + tie_margin), floor_to_int(point.z + tie_margin)};
}

// Voxels [begin, end) along one axis.
struct Run {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin >= end; }
  Run within(Run other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  Run holding(int voxel) const { return empty() ? Run{voxel, voxel + 1} : *this; }
  Run times(int factor) const { return {begin * factor, end * factor}; }
};

// The voxels whose centres are within `half` of `centre`.
Run run_around(double centre, double half) {
  return {floor_to_int(centre - half + (0.5 - tie_margin)), floor_to_int(centre + half + (0.5 - tie_margin))};
}

Run axis_of(const IBox& box, int axis) { return {box.min[axis], box.max[axis]}; }

// Writes one op's voxels into a chunk.
class Brush {
 public:
  Brush(const Op& op, const IBox& clip, const IVec3& origin, Indices& indices)
      : clip_(clip),
        origin_(origin),
        indices_(indices),
        index_(op.mode == OpMode::cut ? 0 : op.material + 1),
        mode_(op.mode) {}

  const IBox& clip() const { return clip_; }
  bool adds() const { return mode_ == OpMode::add; }

  void fill(Run x, Run y, Run z) const {
    x = x.within(axis_of(clip_, 0));
    y = y.within(axis_of(clip_, 1));
    z = z.within(axis_of(clip_, 2));
    if (x.empty()) return;
    for (int j = y.begin; j < y.end; ++j) {
      for (int k = z.begin; k < z.end; ++k)
        fill_row(&indices_[voxel_index(IVec3(x.begin, j, k) - origin_)], x.end - x.begin);
    }
  }

  void set(const IVec3& voxel) const {
    if (clip_.contains(voxel)) fill_row(&indices_[voxel_index(voxel - origin_)], 1);
  }

 private:
  void fill_row(std::uint8_t* row, int count) const {
    if (mode_ == OpMode::paint) {
      for (int i = 0; i < count; ++i) row[i] = row[i] == 0 ? 0 : index_;
    } else {
      std::memset(row, index_, count);
    }
  }

  IBox clip_;
  IVec3 origin_;
  Indices& indices_;
  std::uint8_t index_;
  OpMode mode_;
};

// The least width at which a strip at this angle is 6-connected.
double connected_width(const Yaw& yaw) { return std::abs(yaw.cos) + std::abs(yaw.sin); }

// Row z of a rectangle with the op's centre and yaw.
Run rectangle_row(const Op& op, const DVec2& half, int z) {
  const auto [cos, sin] = op.yaw;
  if (half.x <= 0 || half.y <= 0) return {};
  if (cos == 0 || sin == 0) {
    const Run rows = run_around(op.center.z, sin == 0 ? half.y : half.x);
    return z >= rows.begin && z < rows.end ? run_around(op.center.x, sin == 0 ? half.x : half.y) : Run{};
  }
  const double dz = z + 0.5 - op.center.z;
  const auto between_sides = [&](double shift, double half_width, double rate) {
    const auto edge = [&](double side) {
      return std::clamp(op.center.x + (side - shift) / rate, -furthest_voxel, furthest_voxel);
    };
    const double a = edge(-half_width);
    const double b = edge(half_width);
    return run_around((a + b) / 2, std::abs(a - b) / 2);
  };
  return between_sides(dz * sin, half.x, cos).within(between_sides(dz * cos, half.y, -sin));
}

// Layers of one rectangle less another.
void draw_frame(const Brush& brush, const Op& op, const DVec2& outer, const DVec2& inner, Run layers) {
  for (int z = brush.clip().min.z; z < brush.clip().max.z; ++z) {
    const Run row = rectangle_row(op, outer, z);
    const Run hole = rectangle_row(op, inner, z).within(row);
    brush.fill({row.begin, hole.empty() ? row.end : hole.begin}, layers, {z, z + 1});
    if (!hole.empty()) brush.fill({hole.end, row.end}, layers, {z, z + 1});
  }
}

void draw_box(const Brush& brush, const Op& op) {
  const DVec2 half(op.half.x, op.half.z);
  const DVec2 inner = op.thickness > 0 ? half - std::max(op.thickness, connected_width(op.yaw)) : DVec2(0);
  draw_frame(brush, op, half, inner, run_around(op.center.y, op.half.y));
}

void draw_gable(const Brush& brush, const Op& op) {
  const double spread = op.half.z / (2 * op.half.y);  // How much wider each layer is, on each side.
  const double least = connected_width(op.yaw);
  // Each layer of a slope must overlap the next.
  const double slope_width = std::max(op.thickness * spread, spread + least);
  const Run layers = run_around(op.center.y, op.half.y).within(axis_of(brush.clip(), 1));
  for (int y = layers.begin; y < layers.end; ++y) {
    double width = (op.center.y + op.half.y - (y + 0.5)) * spread;
    if (brush.adds()) width = std::max(width, least / 2);
    const DVec2 inner = op.thickness > 0 ? DVec2(op.half.x + 1, width - slope_width) : DVec2(0);
    draw_frame(brush, op, {op.half.x, width}, inner, {y, y + 1});
  }
}

// A solid of revolution about the vertical through `centre`, made of cubes of `grain` voxels. `radius_squared` takes
// the height above the centre. Every layer that is added holds the axis, which is what connects the layers.
template <class Profile>
void draw_turned(const Brush& brush, const DVec3& centre, double half_height, int grain, Profile radius_squared) {
  const double per_cube = 1.0 / grain;
  const DVec3 middle = centre * per_cube;
  const IVec3 axis = voxel_holding(middle);
  const IBox cubes = grain == 1 ? brush.clip()
                                : IBox{voxel_holding(DVec3(brush.clip().min) * per_cube),
                                       voxel_holding(DVec3(brush.clip().max - 1) * per_cube) + 1};
  Run layers = run_around(middle.y, half_height * per_cube);
  if (brush.adds()) layers = layers.holding(axis.y);
  layers = layers.within(axis_of(cubes, 1));
  for (int y = layers.begin; y < layers.end; ++y) {
    const double disc = std::max(0.0, radius_squared((y + 0.5 - middle.y) * grain)) * per_cube * per_cube;
    const Run layer = Run{y, y + 1}.times(grain);
    const Run rows = run_around(middle.z, std::sqrt(disc)).within(axis_of(cubes, 2));
    for (int z = rows.begin; z < rows.end; ++z) {
      const double dz = z + 0.5 - middle.z;
      brush.fill(run_around(middle.x, std::sqrt(std::max(0.0, disc - dz * dz))).times(grain), layer,
                 Run{z, z + 1}.times(grain));
    }
    if (brush.adds()) brush.fill(Run{axis.x, axis.x + 1}.times(grain), layer, Run{axis.z, axis.z + 1}.times(grain));
  }
}

void draw_sphere(const Brush& brush, const DVec3& centre, double radius, double half_height, int grain) {
  const double per_height = half_height > 0 ? 1 / half_height : 0;
  draw_turned(brush, centre, half_height, grain,
              [&](double y) { return radius * radius * (1 - y * per_height * y * per_height); });
}

void draw_cylinder(const Brush& brush, const Op& op) {
  draw_turned(brush, op.center, op.half.y, static_cast<int>(op.grain), [&](double y) {
    const double share = op.half.y > 0 ? std::clamp(0.5 + y / (2 * op.half.y), 0.0, 1.0) : 0;
    const double radius = op.radius + (op.end_radius - op.radius) * share;
    return radius * radius;
  });
}

// Which of `steps` + 1 evenly spaced points from a capsule's start to its end may lie in `box`.
Run steps_within(const Op& op, int steps, const DBox& box) {
  double first = 0;
  double last = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = op.end[axis] - op.center[axis];
    if (std::abs(length) < 1) continue;
    const double a = (box.min[axis] - op.center[axis]) / length;
    const double b = (box.max[axis] - op.center[axis]) / length;
    first = std::max(first, std::min(a, b));
    last = std::min(last, std::max(a, b));
  }
  return first > last ? Run{} : Run{floor_to_int(first * steps), std::min(steps, floor_to_int(last * steps) + 1) + 1};
}

// A chain of spheres, threaded on a line of voxels that share faces.
void draw_capsule(const Brush& brush, const Op& op) {
  const int steps = floor_to_int(glm::length(op.end - op.center)) + 1;
  const auto point = [&](int step) {
    return step == steps ? op.end : op.center + (op.end - op.center) * (static_cast<double>(step) / steps);
  };
  const DBox clip{DVec3(brush.clip().min), DVec3(brush.clip().max)};
  const Run line = brush.adds() ? steps_within(op, steps, clip.grown(2)) : Run{};
  for (int step = line.begin; step + 1 < line.end; ++step) {
    IVec3 voxel = voxel_holding(point(step));
    const IVec3 next = voxel_holding(point(step + 1));
    brush.set(voxel);
    for (const int axis : {1, 0, 2}) {
      if (std::exchange(voxel[axis], next[axis]) != next[axis]) brush.set(voxel);
    }
  }

  const auto [thinnest, thickest] = std::minmax(op.radius, op.end_radius);
  if (brush.adds() && thickest <= 0.5) return;
  const int stride = std::max(1, floor_to_int(std::max(thinnest / 2, thickest / 16)));
  const Run chain = steps_within(op, steps, clip.grown(thickest + 1));
  for (int step = chain.begin / stride * stride; step < chain.end + stride - 1; step += stride) {
    const int at = std::min(step, steps);
    const double radius = op.radius + (op.end_radius - op.radius) * at / steps;
    draw_sphere(brush, point(at), radius, radius, 1);
  }
}

}  // namespace

VoxelOp::VoxelOp(const Op& op, double voxel_size) : op_(op.transformed({.scale = 1 / voxel_size})) {
  const bool turned = op.shape == OpShape::sphere || op.shape == OpShape::cylinder;
  const int grain = turned ? std::max(1, floor_to_int(op.grain / voxel_size + tie_margin)) : 1;
  op_.grain = grain;
  if (op.mode == OpMode::add && (op.shape == OpShape::box || op.shape == OpShape::gable)) {
    const double least = connected_width(op.yaw) / 2;
    op_.half = glm::max(op_.half, DVec3(least, 0.5, least));
  }
  const DBox exact = op_.bounds();
  const double per_cube = 1.0 / grain;
  bounds_ = {voxel_holding(exact.min * per_cube) * grain, (voxel_holding(exact.max * per_cube) + 1) * grain};
  if (op.shape == OpShape::box || op.shape == OpShape::gable) {
    for (int axis = 0; axis < 3; ++axis) {
      const Run run = run_around(op_.center[axis], exact.size()[axis] / 2);
      bounds_.min[axis] = run.begin;
      bounds_.max[axis] = run.end;
    }
  }
}

void VoxelOp::draw(const IVec3& chunk, Indices& indices) const {
  const IBox clip = bounds_.intersection(voxels_of(chunk));
  if (clip.empty()) return;
  const Brush brush(op_, clip, chunk_origin(chunk), indices);
  switch (op_.shape) {
    case OpShape::box:
      return draw_box(brush, op_);
    case OpShape::cylinder:
      return draw_cylinder(brush, op_);
    case OpShape::sphere:
      return draw_sphere(brush, op_.center, op_.radius, op_.half.y, static_cast<int>(op_.grain));
    case OpShape::capsule:
      return draw_capsule(brush, op_);
    case OpShape::gable:
      return draw_gable(brush, op_);
  }
}

ChunkMap voxelise(const Model& model, double cell, std::span<const Voxel> entries) {
  std::vector<VoxelOp> ops;
  IBox bounds;
  for (const Op& op : model.ops) {
    if (!op.sizes.contains(cell)) continue;
    const VoxelOp placed(op, cell);
    if (op.mode == OpMode::add) bounds = bounds.merged(placed.bounds());
    if (op.stamp == nullptr) ops.push_back(placed);
  }
  ChunkMap chunks;
  if (bounds.empty()) return chunks;
  for_each_cell({chunk_of(bounds.min), chunk_of(bounds.max - 1) + 1}, [&](const IVec3& position) {
    Indices indices{};
    for (const VoxelOp& op : ops) op.draw(position, indices);
    ChunkRef chunk = Chunk::from_indices(indices, entries);
    for (const Op& op : model.ops) {
      if (op.stamp != nullptr && op.sizes.contains(cell)) chunk = op.stamp->draw(op, chunk, position, cell);
    }
    if (!chunk->empty()) chunks.set(position, std::move(chunk));
  });
  return chunks;
}

}  // namespace talus::gen
