#include "talus/gen/expression.hpp"

#include "gen/point/graph.hpp"
#include "talus/core/error.hpp"

namespace talus::gen {

Real operator+(Real a, Real b) { return Graph::compute(Code::add, {a, b}); }
Real operator-(Real a, Real b) { return Graph::compute(Code::subtract, {a, b}); }
Real operator-(Real a) { return 0 - a; }
Real operator*(Real a, Real b) { return Graph::compute(Code::multiply, {a, b}); }
Real operator/(Real a, Real b) { return Graph::compute(Code::divide, {a, b}); }
Real min(Real a, Real b) { return Graph::compute(Code::min, {a, b}); }
Real max(Real a, Real b) { return Graph::compute(Code::max, {a, b}); }
Real abs(Real a) { return Graph::compute(Code::abs, {a}); }
Real floor(Real a) { return Graph::compute(Code::floor, {a}); }
Real sqrt(Real a) { return Graph::compute(Code::sqrt, {a}); }
Real less(Real a, Real b) { return Graph::compute(Code::less, {a, b}); }
Real select(Real condition, Real if_true, Real if_false) {
  return Graph::compute(Code::select, {condition, if_true, if_false});
}

Real smooth_step(float from, float to, Real value) {
  if (from == to) return opposite(less(value, from));
  const Real t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

Real window(Real value, float low, float high, float feather) {
  return smooth_step(low - feather, low + feather, value) * (1 - smooth_step(high - feather, high + feather, value));
}

// x and z go together, so that their share is worked out once a column.
Real box_distance(Real x, Real y, Real z, const Vec3& half) {
  const Real beyond_x = abs(x) - half.x;
  const Real beyond_y = abs(y) - half.y;
  const Real beyond_z = abs(z) - half.z;
  const auto square = [](Real beyond) { return max(beyond, 0) * max(beyond, 0); };
  return sqrt(square(beyond_x) + square(beyond_z) + square(beyond_y)) + min(max(max(beyond_x, beyond_z), beyond_y), 0);
}

Point::Point(Graph& graph) : graph_(&graph) { storey_offset = coordinate(1); }

Real Point::coordinate(int axis, double place) const {
  return graph_->anchor({Anchor::Kind::from_place, axis, place}) + graph_->input(static_cast<Input>(axis));
}

Point::Cell Point::cell(int axis, float size, float bias) const {
  TALUS_ASSERT(size >= 0.1F);
  const Real along = graph_->anchor({Anchor::Kind::cell_offset, axis, size}) + graph_->input(static_cast<Input>(axis));
  const Real further = floor(along / size + bias);
  // The clamp changes nothing but rounding, and tells the proofs that the offset stays within a cell.
  return {graph_->anchor({Anchor::Kind::cell_index, axis, size}) + further,
          clamp(along - further * size, -bias * size, (1 - bias) * size)};
}

Real Point::noise_2d(const Noise& noise, Real shift_x, Real shift_z) const {
  return graph_->noise(Code::noise_2d, noise, {graph_->input(Input::x) + shift_x, graph_->input(Input::z) + shift_z});
}

Real Point::noise_3d(const Noise& noise) const {
  TALUS_ASSERT(noise.mode == NoiseMode::fbm);
  return graph_->noise(Code::noise_3d, noise,
                       {graph_->input(Input::x), graph_->input(Input::y), graph_->input(Input::z)});
}

Real Point::hash(Real i, Real j, Real k, const IVec3& salt) const { return graph_->hash(i, j, k, salt); }

Real Point::distance_to_lines(std::span<const DVec2> ends, float reach, Real shift_x, Real shift_z) const {
  if (ends.empty()) return reach;
  const DVec2 place = ends.front();
  Lines lines{.reach = reach};
  for (std::size_t end = 0; end + 1 < ends.size(); end += 2) {
    lines.segments.emplace_back(Vec2(ends[end] - place), Vec2(ends[end + 1] - place));
  }
  return graph_->lines(std::move(lines), coordinate(0, place.x) + shift_x, coordinate(2, place.y) + shift_z);
}

Real Point::voxel_size() const { return graph_->input(Input::voxel_size); }

Real Point::surface() const {
  return clamp(height, graph_->input(Input::ground_low), graph_->input(Input::ground_high));
}

Real Point::up() const { return graph_->input(Input::up); }

Real Point::skin(float depth) const {
  return max(max(floor(depth / voxel_size() + 0.5F), 1) * voxel_size(), graph_->input(Input::drop));
}

Real Point::when(Real condition, const std::function<Real()>& value, Real otherwise) const {
  Real inside;
  graph_->guarded(condition, [&] { inside = value(); });
  return select(condition, inside, otherwise);
}

void Point::add(Real to, int material_id) {
  material = select(less(to, distance), static_cast<float>(material_id), material);
  distance = min(distance, to);
}

Sampler Point::sampler(std::span<const Real> values) const {
  return Sampler(std::make_shared<const Tape>(graph_->extract(values)));
}

}  // namespace talus::gen
