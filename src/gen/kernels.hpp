#pragma once

#include <cstdint>
#include <span>

#include "gen/noise.hpp"

// The arithmetic of point nodes, on whole arrays. Each span holds a multiple of `lane_block` values, and each pointer
// leads to as many as the span beside it, or else to one layer of a chunk.
namespace talus::gen {

using Values = std::span<float>;

struct Range {
  float low = 0;
  float high = 0;
};

struct Kernels {
  void (*fill)(Values values, float value);
  /// out ← base + source · factor.
  void (*add_scaled)(Values out, const float* base, const float* source, float factor);
  /// values ← values · factor + term.
  void (*scale_and_shift)(Values values, float factor, float term);
  /// values ← S(from, to, values).
  void (*smooth_step)(Values values, float from, float to);
  /// values ← W(values, band, feather).
  void (*window)(Values values, Range band, float feather);
  /// weights ← weights · mask, or · (1 − mask) when `inverted`.
  void (*weigh)(Values weights, const float* mask, bool inverted);
  /// heights ← mix(heights, heights · keep + value, weights).
  void (*blend)(Values heights, const float* weights, float keep, float value);
  Range (*range)(std::span<const float> values);
  /// Lowers `squares` to the squared distance from (x, z) to the segment from a to b.
  void (*near_segment)(Values squares, const float* x, const float* z, Vec2 a, Vec2 b);
  void (*square_root)(Values values);

  /// For a grid of `levels` (ground heights in voxels) whose rows are `stride` apart, and which continues on all four
  /// sides: the y of the ground's normal, and how many voxels of each column are open to the air.
  void (*measure_slopes)(Values up, float* exposed, const float* levels, int stride);
  /// Where the weight is at least a half and `up` is in range, the greater of `voxels` and `exposed`; elsewhere 0.
  /// Returns the greatest thickness.
  int (*cover_thickness)(std::span<std::uint8_t> out, const float* weights, const float* up, const float* exposed,
                         Range up_range, float voxels);

  /// How deep layer `y` is in each column: 0 in the air, 1 for the top voxel, at most 255.
  void (*layer_depths)(std::uint8_t* depths, const float* levels, float y);
  /// The format's "add" of (pivot − source) · factor.
  void (*add_solid)(float* distances, std::uint8_t* materials, const float* source, float pivot, float factor,
                    std::uint8_t material);
  /// The format's "cut" of (pivot − source) · factor.
  void (*cut_solid)(float* distances, const float* source, float pivot, float factor);
  /// Sets the material where the depth is from 1 to the thickness.
  void (*cover_layer)(std::uint8_t* materials, const std::uint8_t* depths, const std::uint8_t* thickness,
                      std::uint8_t material);
  /// Turns materials into 0 for air, and otherwise the material plus 1.
  void (*resolve_layer)(std::uint8_t* materials, const float* distances);
};

/// Those of the SIMD target in use.
const Kernels& kernels();

}  // namespace talus::gen
