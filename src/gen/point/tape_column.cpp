#include "gen/point/tape_column.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr int first_inner = grid_edge + 1;
// From the first inner column to past the last, border columns between them included.
constexpr int inner_run = grid_edge * chunk_edge;
static_assert(inner_run % lane_block == 0 && first_inner + inner_run + grid_edge <= grid_lanes);

constexpr double beyond_world = 4 * world_limit;

// The least y in (low, high] at which `holds`, which is false at `low`, true at `high` and changes once.
int first_holding(int low, int high, int guess, const std::function<bool(int)>& holds) {
  for (std::int64_t stride = 1; high - low > 1; stride *= 4) {
    const int y = guess > low && guess < high ? guess : low + (high - low) / 2;
    const bool held = holds(y);
    (held ? high : low) = y;
    guess = static_cast<int>(std::clamp<std::int64_t>(held ? y - stride : y + stride, low, high));
    stride = std::min<std::int64_t>(stride, HeightBounds::endless);
  }
  return high;
}

// `evaluator` has its origin at y = 0, and has been through the earlier stages.
HeightBounds search_bounds(Evaluator& evaluator, const Tape& tape, int output, double voxel_size, Range likely) {
  const auto distance_over = [&](int bottom, int top) {
    // Chunks measure from their own origins, and so round differently.
    const auto height = [&](int y, double side) {
      return static_cast<float>((y + 0.5) * voxel_size + side * 1e-6 * (std::abs(y) + chunk_edge) * voxel_size);
    };
    evaluator.set(Input::y, {Range{height(bottom, -1), height(top, 1)}});
    evaluator.bound(tape.stage(Stage::point));
    return evaluator[tape.outputs[output]].range;
  };
  const auto voxel_above = [&](float height) {
    return static_cast<int>(std::ceil(std::clamp<double>(height, -world_limit, world_limit) / voxel_size - 0.5));
  };
  const int far = static_cast<int>(beyond_world / voxel_size);
  const auto is_air_from = [&](int y) { return distance_over(y, far).low >= 0; };
  const auto may_be_air_up_to = [&](int y) { return !(distance_over(-far, y).high < 0); };
  HeightBounds bounds;
  if (is_air_from(far / 2)) {
    bounds.air_from = first_holding(-far / 2, far / 2, voxel_above(likely.high), is_air_from);
    if (bounds.air_from == -far / 2 + 1) bounds.air_from = -HeightBounds::endless;
  }
  if (!may_be_air_up_to(-far / 2)) {
    bounds.solid_below = first_holding(-far / 2, far / 2, voxel_above(likely.low), may_be_air_up_to);
    if (bounds.solid_below == far / 2) bounds.solid_below = HeightBounds::endless;
  }
  return bounds;
}

Evaluator bound_columns(const Tape& tape, const DVec3& origin, const DVec3& size, double voxel_size) {
  Evaluator evaluator(tape, 0, origin, static_cast<float>(voxel_size));
  for (int axis = 0; axis < 3; ++axis) {
    const auto slack = static_cast<float>(1e-3 + 1e-6 * size[axis]);
    evaluator.set(static_cast<Input>(axis), {Range{-slack, static_cast<float>(size[axis]) + slack}});
  }
  evaluator.bound(tape.stage(Stage::column));
  evaluator.bound(tape.stage(Stage::slope));
  return evaluator;
}

}  // namespace

TapeColumn::TapeColumn(const Tape& tape, const IVec2& chunk_xz, double voxel_size, const GridInputs& inputs)
    : tape_(tape), origin_((DVec2(chunk_xz) * double{chunk_edge} + 0.5) * voxel_size), voxel_size_(voxel_size) {
  const auto step = static_cast<float>(voxel_size);
  const Lanes x(grid_lanes);
  const Lanes z(grid_lanes);
  for (int i = 0; i < grid_edge; ++i) x.data()[i] = static_cast<float>(i - 1) * step;
  for (int row = 0; row * grid_edge < grid_lanes; ++row) {
    const int count = std::min(grid_edge, grid_lanes - row * grid_edge);
    if (row > 0) std::copy_n(x.data(), count, x.data() + row * grid_edge);
    std::fill_n(z.data() + row * grid_edge, count, x.data()[std::min(row, grid_edge - 1)]);
  }
  Evaluator evaluator(tape, grid_lanes, {origin_.x, 0, origin_.y}, step);
  evaluator.set(Input::x, {{-step, x.data()[grid_edge - 1]}, x.data()});
  evaluator.set(Input::z, {{-step, x.data()[grid_edge - 1]}, z.data()});
  if (!inputs.ground_low.empty()) evaluator.set(Input::ground_low, inputs.ground_low);
  if (!inputs.ground_high.empty()) evaluator.set(Input::ground_high, inputs.ground_high);
  if (!inputs.paint.empty()) evaluator.set(Input::paint, inputs.paint);
  evaluator.run(tape.stage(Stage::column));

  const Lanes up(grid_lanes);
  const Lanes drop(grid_lanes);
  if (tape.ground < 0 || evaluator[tape.ground].range.is_point()) {
    evaluator.set(Input::up, {Range::of(1)});
    evaluator.set(Input::drop, {Range::of(0)});
  } else {
    const float* here = evaluator[tape.ground].lanes + first_inner;
    kernels().measure_slopes({here, here - 1, here + 1, here - grid_edge, here + grid_edge}, step,
                             up.all().subspan(first_inner, inner_run), drop.data() + first_inner);
    // The border's slopes are never used. Their neighbours' stand in for them, so that they widen no range.
    for (float* slopes : {up.data(), drop.data()}) {
      std::fill_n(slopes, first_inner, slopes[first_inner]);
      for (int row = 0; row < chunk_edge; ++row)
        std::fill_n(slopes + first_inner + row * grid_edge + chunk_edge, 2, slopes[first_inner]);
      std::fill(slopes + first_inner + inner_run, slopes + grid_lanes, slopes[first_inner]);
    }
    evaluator.set(Input::up, up.all());
    evaluator.set(Input::drop, drop.all());
  }
  evaluator.run(tape.stage(Stage::slope));

  values_.reserve(tape.handed_on.size());
  for (const int index : tape.handed_on) {
    Operand& value = values_.emplace_back(evaluator[index]);
    if (value.range.is_point()) continue;
    const auto twin = std::ranges::find_if(tape.handed_on, [&](int other) {
      return other >= index || (!evaluator[other].range.is_point() && evaluator[other].lanes == value.lanes);
    });
    if (*twin != index) {
      value = values_[twin - tape.handed_on.begin()];
      continue;
    }
    const Lanes& inner = arrays_.emplace_back(chunk_rows);
    for (int row = 0; row < chunk_edge; ++row)
      std::copy_n(value.lanes + first_inner + row * grid_edge, chunk_edge, inner.data() + row * chunk_edge);
    value = {kernels().range(inner.all()), inner.data()};
    if (value.range.is_point()) arrays_.pop_back();
  }
}

const Operand& TapeColumn::flat(int output) const {
  return values_[std::ranges::lower_bound(tape_.handed_on, tape_.outputs[output]) - tape_.handed_on.begin()];
}

Evaluator TapeColumn::resume(std::size_t lanes, double y) const {
  Evaluator evaluator(tape_, lanes, {origin_.x, y, origin_.y}, static_cast<float>(voxel_size_));
  for (std::size_t i = 0; i < values_.size(); ++i) evaluator.adopt(tape_.handed_on[i], values_[i]);
  return evaluator;
}

void TapeColumn::for_each_layer(int output, int chunk_y, const std::function<void(int, const Operand&)>& layer) const {
  const int wanted = tape_.outputs[output];
  const auto offset = [&](int y) { return static_cast<float>(y) * static_cast<float>(voxel_size_); };
  Evaluator evaluator = resume(chunk_rows, (static_cast<double>(chunk_y) * chunk_edge + 0.5) * voxel_size_);
  evaluator.use_chunk_grid();
  evaluator.set(Input::y, {Range{0, offset(chunk_edge - 1)}});
  evaluator.bound(tape_.stage(Stage::point));
  std::vector<int> in_chunk;
  std::vector<int> in_layer;
  evaluator.find_needed(tape_.stage(Stage::point), wanted, in_chunk);
  evaluator.narrow_only();
  for (int y = 0; y < chunk_edge; ++y) {
    evaluator.set(Input::y, {Range::of(offset(y))});
    evaluator.bound(in_chunk);
    evaluator.find_needed(in_chunk, wanted, in_layer);
    evaluator.fill(in_layer);
    layer(y, evaluator[wanted]);
  }
}

HeightBounds TapeColumn::bounds(int output, Range likely) const {
  Evaluator evaluator = resume(0, 0);
  return search_bounds(evaluator, tape_, output, voxel_size_, likely);
}

Range range_in(const Tape& tape, int output, const DBox& box, double voxel_size) {
  Evaluator evaluator = bound_columns(tape, box.min, box.size(), voxel_size);
  evaluator.bound(tape.stage(Stage::point));
  return evaluator[tape.outputs[output]].range;
}

HeightBounds bounds_everywhere(const Tape& tape, int output, double voxel_size) {
  Evaluator evaluator = bound_columns(tape, {-beyond_world, 0, -beyond_world}, DVec3(2 * beyond_world), voxel_size);
  return search_bounds(evaluator, tape, output, voxel_size, {});
}

}  // namespace talus::gen
