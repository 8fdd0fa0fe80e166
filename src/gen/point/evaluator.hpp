#pragma once

#include <memory>

#include "gen/point/kernels.hpp"

namespace talus::gen {

/// An array for kernels, aligned so that no vector straddles two cache lines.
class Lanes {
 public:
  /// `count` is a multiple of `lane_block`. The values are not set.
  explicit Lanes(std::size_t count)
      : blocks_(std::make_unique_for_overwrite<Block[]>(count / lane_block)), count_(count) {}

  float* data() const { return blocks_[0].values; }
  std::span<float> all() const { return {data(), count_}; }

 private:
  struct alignas(sizeof(float) * lane_block) Block {
    float values[lane_block];
  };

  std::unique_ptr<Block[]> blocks_;
  std::size_t count_;
};

/// Runs steps of a tape on a batch of points. It keeps a range for every value, and does no work for one that the
/// ranges prove constant, unused or equal to another.
class Evaluator {
 public:
  /// `tape` must outlive it. With `lanes` 0 it can only `bound`.
  Evaluator(const Tape& tape, std::size_t lanes, const DVec3& origin, float voxel_size);

  /// Arrays must outlive their use. Limits on the ground and paint start as none.
  void set(Input input, const Operand& operand) { inputs_[static_cast<int>(input)] = operand; }
  /// Sets an input to an array, and finds its range.
  void set(Input input, std::span<const float> values) { set(input, {kernels().range(values), values.data()}); }
  /// Takes a value that another evaluator worked out.
  void adopt(int step, const Operand& operand) { values_[step] = operand; }
  /// Says that x and z are a chunk's 32 × 32 columns, from the origin.
  void use_chunk_grid() { on_grid_ = true; }
  const Operand& operator[](int step) const { return values_[step]; }

  /// Works out every step, in order.
  void run(std::span<const int> steps);

  /// Works out only ranges.
  void bound(std::span<const int> steps);
  /// After `bound`: those of `steps` that need arrays for `output` to have one.
  void find_needed(std::span<const int> steps, int output, std::vector<int>& needed);
  /// Promises that inputs will stay within their present ranges, so that what is not needed now never will be.
  void narrow_only();
  /// Works out the steps that `find_needed` gave, and forgets the arrays of an earlier call.
  void fill(std::span<const int> needed);

 private:
  std::array<Operand, 3> operands_of(const Step& step) const;
  bool is_skipped(const Step& step) const { return step.guard >= 0 && values_[step.guard].range.high <= 0; }
  Range range_of(const Step& step) const;
  PlacedNoise place(const Step& step) const;
  void fill_step(int index);
  void fill_from_arrays(const Step& step, std::span<float> out);
  int take_array();
  void release_operands(int index);

  const Tape& tape_;
  std::size_t lanes_;
  DVec3 origin_;
  bool on_grid_ = false;
  const Kernels& kernels_ = kernels();
  std::array<Operand, input_count> inputs_{};
  std::vector<Operand> values_;
  std::vector<Range> outer_;         // Set by `narrow_only`.
  std::vector<std::uint8_t> marks_;  // All 0 between calls.

  std::vector<Lanes> arrays_;
  std::vector<int> holders_;   // How many values use each array.
  std::vector<int> array_of_;  // By step; -1 for none of this evaluator's.
};

}  // namespace talus::gen
