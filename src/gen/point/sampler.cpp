#include <algorithm>
#include <numeric>

#include "gen/point/evaluator.hpp"

namespace talus::gen {
namespace {

// Metres. A point is measured from the corner of its block, so its values do not depend on its company.
constexpr double block_edge = 1024;
constexpr std::size_t max_batch = 1024;

IVec3 block_of(const DVec3& point) { return IVec3(glm::floor(point / block_edge)); }

// Points of one block.
class Batch {
 public:
  Batch(std::span<const DVec3> points, std::span<const std::uint32_t> chosen, float voxel_size)
      : lanes_((chosen.size() + lane_block - 1) / lane_block * lane_block),
        origin_(DVec3(block_of(points[chosen[0]])) * block_edge),
        voxel_size_(voxel_size),
        offsets_{Lanes(lanes_), Lanes(lanes_), Lanes(lanes_)} {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      const Vec3 offset(points[chosen[std::min(lane, chosen.size() - 1)]] - origin_);
      for (int axis = 0; axis < 3; ++axis) offsets_[axis].data()[lane] = offset[axis];
    }
  }

  Evaluator evaluate(const Tape& tape) {
    Evaluator evaluator = columns(tape, DVec3(0));
    if (tape.ground >= 0) measure_slopes(tape, evaluator);
    evaluator.run(tape.stage(Stage::slope));
    evaluator.run(tape.stage(Stage::point));
    return evaluator;
  }

 private:
  Evaluator columns(const Tape& tape, const DVec3& shift) const {
    Evaluator evaluator(tape, lanes_, origin_ + shift, voxel_size_);
    for (int axis = 0; axis < 3; ++axis) evaluator.set(static_cast<Input>(axis), offsets_[axis].all());
    evaluator.run(tape.stage(Stage::column));
    return evaluator;
  }

  void measure_slopes(const Tape& tape, Evaluator& here) {
    constexpr std::array<DVec3, 5> sides{{{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};
    std::array<const float*, sides.size()> heights{};
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const Evaluator there = columns(tape, sides[side] * double{voxel_size_});
      float* kept = slopes_.emplace_back(lanes_).data();
      for (std::size_t lane = 0; lane < lanes_; ++lane) kept[lane] = there[tape.ground].at(lane);
      heights[side] = kept;
    }
    const std::span<float> up = slopes_.emplace_back(lanes_).all();
    const std::span<float> drop = slopes_.emplace_back(lanes_).all();
    kernels().measure_slopes(heights, voxel_size_, up, drop.data());
    here.set(Input::up, up);
    here.set(Input::drop, drop);
  }

  std::size_t lanes_;
  DVec3 origin_;
  float voxel_size_;
  std::array<Lanes, 3> offsets_;
  std::vector<Lanes> slopes_;
};

}  // namespace

std::vector<float> Sampler::operator()(std::span<const DVec3> points, double voxel_size) const {
  std::vector<IVec3> blocks(points.size());
  std::ranges::transform(points, blocks.begin(), block_of);
  // Without y, points that differ only in height can go together.
  if (tape_->stage(Stage::point).empty()) {
    for (IVec3& block : blocks) block.y = 0;
  }
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(blocks, CellOrder())) {
    std::ranges::stable_sort(order, CellOrder(), [&](std::uint32_t point) { return blocks[point]; });
  }

  std::vector<float> values(points.size() * tape_->outputs.size());
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && end - begin < max_batch && blocks[order[end]] == blocks[order[begin]]) ++end;
    const std::span<const std::uint32_t> chosen = std::span(order).subspan(begin, end - begin);
    Batch batch(points, chosen, static_cast<float>(voxel_size));
    const Evaluator results = batch.evaluate(*tape_);
    for (std::size_t output = 0; output < tape_->outputs.size(); ++output) {
      const Operand& value = results[tape_->outputs[output]];
      for (std::size_t lane = 0; lane < chosen.size(); ++lane)
        values[output * points.size() + chosen[lane]] = value.at(lane);
    }
  }
  return values;
}

}  // namespace talus::gen
