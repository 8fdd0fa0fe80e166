#pragma once

#include <span>

#include "gen/point/noise.hpp"

// The arithmetic of steps, on whole arrays. Each span holds a multiple of `lane_block` values, and each pointer leads
// to as many as the span beside it.
namespace talus::gen {

/// What is known of a value over some points.
struct Operand {
  Range range;
  const float* lanes = nullptr;  ///< Its value at each point. Unused if the range is a single number.

  float at(std::size_t lane) const { return range.is_point() ? range.low : lanes[lane]; }
};

struct Kernels {
  /// One of the codes from `add` to `select`.
  void (*apply)(Code code, const std::array<Operand, 3>& operands, std::span<float> out);
  Range (*range)(std::span<const float> values);
  /// Lowers `squares` to the squared distance from (x, z) to a segment.
  void (*near_segment)(std::span<float> squares, const float* x, const float* z, const glm::vec4& segment);
  /// `Input::up` and `Input::drop`, from the heights here and `step` metres to the west, east, north and south.
  void (*measure_slopes)(const std::array<const float*, 5>& heights, float step, std::span<float> up, float* drop);
  /// Whole numbers from 0 to 255.
  void (*to_bytes)(std::span<const float> values, std::uint8_t* out);
};

/// Those of the SIMD target in use.
const Kernels& kernels();

}  // namespace talus::gen
