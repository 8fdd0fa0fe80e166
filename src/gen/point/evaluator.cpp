#include "gen/point/evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gen/point/intervals.hpp"
#include "talus/gen/features.hpp"

namespace talus::gen {

Evaluator::Evaluator(const Tape& tape, std::size_t lanes, const DVec3& origin, float voxel_size)
    : tape_(tape), lanes_(lanes), origin_(origin), values_(tape.steps.size()) {
  set(Input::voxel_size, {Range::of(voxel_size)});
  set(Input::ground_low, {Range::of(GroundLimits().low)});
  set(Input::ground_high, {Range::of(GroundLimits().high)});
  set(Input::paint, {Range::of(-1)});
  set(Input::up, {Range{0, 1}});
  set(Input::drop, {Range{-1e6F, 1e6F}});
  if (lanes > 0) array_of_.assign(tape.steps.size(), -1);
}

std::array<Operand, 3> Evaluator::operands_of(const Step& step) const {
  const auto operand = [&](int place) { return step.operands[place] < 0 ? Operand() : values_[step.operands[place]]; };
  return {operand(0), operand(1), operand(2)};
}

PlacedNoise Evaluator::place(const Step& step) const {
  return {tape_.noises[step.index], step.code == Code::noise_2d ? 2 : 3, tape_.seed, origin_};
}

Range Evaluator::range_of(const Step& step) const {
  if (step.code == Code::constant) return Range::of(step.value);
  if (step.code == Code::anchor) return Range::of(tape_.anchors[step.index].at(origin_));
  if (step.code == Code::input) return inputs_[step.index].range;
  if (is_skipped(step)) return {};
  const auto [a, b, c] = operands_of(step);
  if (step.code <= Code::hash) return apply(step, a.range, b.range, c.range);
  if (step.code != Code::lines) return place(step).over({a.range, b.range, c.range});
  const Lines& lines = tape_.lines[step.index];
  const bool near = std::ranges::any_of(
      lines.segments, [&](const glm::vec4& segment) { return may_reach(segment, a.range, b.range, lines.reach); });
  return {near ? 0 : lines.reach, lines.reach};
}

void Evaluator::bound(std::span<const int> steps) {
  for (const int index : steps) {
    Range range = range_of(tape_.steps[index]);
    if (!outer_.empty()) {
      const auto [low, high] = outer_[index];
      range = {std::min(std::max(range.low, low), high), std::max(std::min(range.high, high), low)};
    }
    values_[index].range = range;
  }
}

void Evaluator::narrow_only() {
  outer_.resize(values_.size());
  std::ranges::transform(values_, outer_.begin(), &Operand::range);
}

void Evaluator::find_needed(std::span<const int> steps, int output, std::vector<int>& needed) {
  needed.clear();
  marks_.resize(values_.size());
  const auto mark = [&](int index) {
    if (index >= 0 && tape_.steps[index].stage == Stage::point && !values_[index].range.is_point()) marks_[index] = 1;
  };
  mark(output);
  for (auto index = steps.rbegin(); index != steps.rend(); ++index) {
    if (std::exchange(marks_[*index], 0) == 0) continue;
    needed.push_back(*index);
    const Step& step = tape_.steps[*index];
    const auto [a, b, c] = operands_of(step);
    if (const int choice = sure_choice(step.code, a.range, b.range); choice >= 0) {
      mark(step.operands[choice]);
    } else {
      std::ranges::for_each(step.operands, mark);
    }
  }
  std::ranges::reverse(needed);
}

int Evaluator::take_array() {
  const auto array = static_cast<int>(std::ranges::find(holders_, 0) - holders_.begin());
  if (array == std::ssize(holders_)) {
    arrays_.emplace_back(lanes_);
    holders_.push_back(0);
  }
  holders_[array] = 1;
  return array;
}

void Evaluator::release_operands(int index) {
  for (const int operand : tape_.steps[index].operands) {
    if (operand >= 0 && tape_.last_use[operand] == index && array_of_[operand] >= 0) {
      --holders_[std::exchange(array_of_[operand], -1)];
    }
  }
}

// For the steps whose kernels take nothing but arrays.
void Evaluator::fill_from_arrays(const Step& step, std::span<float> out) {
  const std::array<Operand, 3> operands = operands_of(step);
  if (step.code == Code::noise_3d && on_grid_) {
    const float voxel_size = inputs_[static_cast<int>(Input::voxel_size)].range.low;
    return fbm_3d_layer(place(step), operands[1].range.low, voxel_size, out.first<chunk_rows>());
  }
  std::array<const float*, 3> lanes{};
  std::array<int, 3> borrowed{-1, -1, -1};
  for (int place = 0; place < 3 && step.operands[place] >= 0; ++place) {
    lanes[place] = operands[place].lanes;
    if (!operands[place].range.is_point()) continue;
    borrowed[place] = take_array();
    std::ranges::fill(arrays_[borrowed[place]].all(), operands[place].range.low);
    lanes[place] = arrays_[borrowed[place]].data();
  }
  if (step.code == Code::hash) hash_cells(step.index, lanes[0], lanes[1], lanes[2], out);
  if (step.code == Code::noise_2d) fbm_2d(place(step), lanes[0], lanes[1], out);
  if (step.code == Code::noise_3d) fbm_3d(place(step), lanes[0], lanes[1], lanes[2], out);
  if (step.code == Code::lines) {
    const Lines& lines = tape_.lines[step.index];
    std::ranges::fill(out, 4 * lines.reach * lines.reach);
    for (const glm::vec4& segment : lines.segments) {
      if (may_reach(segment, operands[0].range, operands[1].range, lines.reach))
        kernels_.near_segment(out, lanes[0], lanes[1], segment);
    }
    const Operand so_far{{0, 1}, out.data()};
    kernels_.apply(Code::sqrt, {so_far}, out);
    kernels_.apply(Code::min, {so_far, {Range::of(lines.reach)}}, out);
  }
  for (const int array : borrowed) {
    if (array >= 0) holders_[array] = 0;
  }
}

void Evaluator::fill_step(int index) {
  const Step& step = tape_.steps[index];
  const std::array<Operand, 3> operands = operands_of(step);
  array_of_[index] = -1;
  if (step.code == Code::input) {
    values_[index].lanes = inputs_[step.index].lanes;
  } else if (const int choice = sure_choice(step.code, operands[0].range, operands[1].range); choice >= 0) {
    values_[index] = operands[choice];
    array_of_[index] = operands[choice].range.is_point() ? -1 : array_of_[step.operands[choice]];
    if (array_of_[index] >= 0) ++holders_[array_of_[index]];
  } else {
    array_of_[index] = take_array();
    const std::span<float> out = arrays_[array_of_[index]].all();
    step.code <= Code::select ? kernels_.apply(step.code, operands, out) : fill_from_arrays(step, out);
    values_[index].lanes = out.data();
  }
}

void Evaluator::run(std::span<const int> steps) {
  for (const int index : steps) {
    const Step& step = tape_.steps[index];
    const bool is_noise = (step.code == Code::noise_2d || step.code == Code::noise_3d) && !is_skipped(step);
    Operand& value = values_[index] = {is_noise ? Range{-1, 1} : range_of(step)};
    if (!value.range.is_point()) {
      fill_step(index);
      // True ranges are worth a pass after costly steps, and where they may let later steps be skipped.
      if (step.code >= Code::hash || step.code == Code::less) value.range = kernels_.range({value.lanes, lanes_});
    }
    release_operands(index);
  }
}

void Evaluator::fill(std::span<const int> needed) {
  for (const int index : needed) {
    fill_step(index);
    release_operands(index);
  }
  for (const int index : needed) array_of_[index] = -1;
  std::ranges::fill(holders_, 0);
}

}  // namespace talus::gen
