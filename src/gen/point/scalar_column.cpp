#include "gen/point/scalar_column.hpp"

#include <algorithm>
#include <cmath>

#include "gen/point/tape_column.hpp"
#include "talus/gen/features.hpp"

namespace talus::gen {
namespace {

float distance_to(const Lines& lines, const Vec2& point) {
  float square = 4 * lines.reach * lines.reach;
  for (const glm::vec4& segment : lines.segments) {
    const Vec2 along(segment.z - segment.x, segment.w - segment.y);
    const Vec2 offset(point.x - segment.x, point.y - segment.y);
    const float length = glm::dot(along, along);
    const Vec2 away =
        offset - std::clamp(glm::dot(offset, along) * (length > 1e-12F ? 1 / length : 0), 0.0F, 1.0F) * along;
    square = std::min(square, glm::dot(away, away));
  }
  return std::min(std::sqrt(square), lines.reach);
}

}  // namespace

ScalarColumn::ScalarColumn(const Tape& tape, const IVec2& chunk_xz, double voxel_size)
    : tape_(tape),
      origin_(DVec3(chunk_xz.x * chunk_edge + 0.5, 0, chunk_xz.y * chunk_edge + 0.5) * voxel_size),
      voxel_size_(voxel_size),
      values_(tape.steps.size() * grid_edge * grid_edge) {
  const auto step = static_cast<float>(voxel_size);
  const auto set = [&](Input input, float value) { inputs_[static_cast<int>(input)] = value; };
  set(Input::voxel_size, step);
  set(Input::ground_low, GroundLimits().low);
  set(Input::ground_high, GroundLimits().high);
  set(Input::paint, -1);
  place(origin_);
  for_each_cell({{-1, 0, -1}, {chunk_edge + 1, 1, chunk_edge + 1}}, [&](const IVec3& column) {
    set(Input::x, static_cast<float>(column.x) * step);
    set(Input::z, static_cast<float>(column.z) * step);
    run(Stage::column, values_at(column.x, column.z));
  });
  if (tape.ground < 0) return;
  for_each_cell({IVec3(0), {chunk_edge, 1, chunk_edge}}, [&](const IVec3& column) {
    const auto ground = [&](int east, int south) { return values_at(column.x + east, column.z + south)[tape.ground]; };
    const Vec2 rise(ground(1, 0) - ground(-1, 0), ground(0, 1) - ground(0, -1));
    set(Input::up, 2 * step / std::sqrt(glm::dot(rise, rise) + 4 * step * step));
    set(Input::drop, ground(0, 0) - std::min({ground(1, 0), ground(-1, 0), ground(0, 1), ground(0, -1)}));
    run(Stage::slope, values_at(column.x, column.z));
  });
}

float* ScalarColumn::values_at(int x, int z) { return &values_[((z + 1) * grid_edge + x + 1) * tape_.steps.size()]; }

void ScalarColumn::place(const DVec3& origin) {
  anchors_.clear();
  noises_.clear();
  for (const Anchor& anchor : tape_.anchors) anchors_.push_back(anchor.at(origin));
  for (const Step& step : tape_.steps) {
    if (step.code == Code::noise_2d || step.code == Code::noise_3d)
      noises_.emplace_back(tape_.noises[step.index], step.code == Code::noise_2d ? 2 : 3, tape_.seed, origin);
  }
}

float ScalarColumn::value_of(const Step& step, const float* values) const {
  if (step.code == Code::constant) return step.value;
  if (step.code == Code::anchor) return anchors_[step.index];
  if (step.code == Code::input) return inputs_[step.index];
  if (step.guard >= 0 && values[step.guard] <= 0) return 0;
  const auto operand = [&](int place) { return step.operands[place] < 0 ? 0 : values[step.operands[place]]; };
  if (step.code <= Code::hash) return apply(step, operand(0), operand(1), operand(2));
  if (step.code == Code::lines) return distance_to(tape_.lines[step.index], {operand(0), operand(1)});
  return noises_[step.index].at({operand(0), operand(1), operand(2)});
}

void ScalarColumn::run(Stage stage, float* values) const {
  for (const int index : tape_.stage(stage)) values[index] = value_of(tape_.steps[index], values);
}

void ScalarColumn::fill(int output, int chunk_y, std::span<float, chunk_volume> out) {
  place({origin_.x, (static_cast<double>(chunk_y) * chunk_edge + 0.5) * voxel_size_, origin_.z});
  for_each_cell({IVec3(0), {chunk_edge, 1, chunk_edge}}, [&](const IVec3& column) {
    float* values = values_at(column.x, column.z);
    for (int y = 0; y < chunk_edge; ++y) {
      inputs_[static_cast<int>(Input::y)] = static_cast<float>(y) * static_cast<float>(voxel_size_);
      run(Stage::point, values);
      out[voxel_index({column.x, y, column.z})] = values[tape_.outputs[output]];
    }
  });
}

}  // namespace talus::gen
