#pragma once

#include <cstdint>
#include <span>

#include "talus/core/coordinates.hpp"

// The level format's value noise. Every position is an origin in doubles plus a small offset, so that it is as precise
// at the edge of the world as at its centre. Results have the same bits on every SIMD target.
namespace talus::gen {

/// Arrays given to kernels hold a multiple of this many values: the widest vector.
inline constexpr int lane_block = 16;

enum class NoiseMode { fbm, ridged, billow };

struct Noise {
  float scale = 1;  ///< Lattice cells a metre, in the first octave.
  int octaves = 1;
  NoiseMode mode = NoiseMode::fbm;
  std::uint32_t seed = 0;
};

/// The format's F at origin + (x[i], z[i]).
void fbm_2d(const Noise& noise, const DVec2& origin, const float* x, const float* z, std::span<float> out);

/// The format's G on a level grid, at origin + (i, 0, k) · step, with i fastest. It has no modes.
void fbm_3d_layer(const Noise& noise, float y_scale, const DVec3& origin, float step, std::span<float, chunk_rows> out);

}  // namespace talus::gen
