#pragma once

#include <span>

#include "gen/point/tape.hpp"
#include "talus/core/coordinates.hpp"

// The level format's value noise. Every position is an origin in doubles plus a small offset, so that it is as precise
// at the edge of the world as at its centre. Results have the same bits on every SIMD target, and one at a time.
namespace talus::gen {

/// Arrays given to kernels hold a multiple of this many values: the widest vector.
inline constexpr int lane_block = 16;
inline constexpr int max_octaves = 16;

inline constexpr std::array<std::uint32_t, 3> axis_primes{374761393U, 668265263U, 2246822519U};
inline constexpr std::uint32_t mixing_prime = 1274126177U;
inline constexpr float hash_unit = 0x1p-24F;

inline std::uint32_t lattice_key(const IVec3& cell, std::uint32_t seed) {
  const glm::uvec3 words(cell);
  return words.x * axis_primes[0] + words.y * axis_primes[1] + words.z * axis_primes[2] + seed * 2654435769U;
}

/// The format's H.
inline float lattice_hash(std::uint32_t key) {
  const std::uint32_t mixed = (key ^ key >> 13) * mixing_prime;
  return static_cast<float>((mixed ^ mixed >> 16) & 0xffffffU) * hash_unit;
}

/// A noise as seen from an origin. The lattice axes of 2D noise are x and z.
class PlacedNoise {
 public:
  struct Octave {
    std::uint32_t key;  ///< Of the lattice cell that holds the origin.
    Vec3 fraction;      ///< How far into that cell the origin is.
    Vec3 frequency;
    float weight;
  };

  PlacedNoise(const Noise& noise, int dimensions, std::uint32_t seed, const DVec3& origin);

  std::span<const Octave> octaves() const { return {octaves_.data(), count_}; }
  NoiseMode mode() const { return mode_; }

  /// At an offset along the lattice axes.
  float at(const Vec3& offset) const;
  /// Holds every value that `at` gives in a box of offsets.
  Range over(const std::array<Range, 3>& offsets) const;

 private:
  float shaped(float value) const;

  std::array<Octave, max_octaves> octaves_;
  std::size_t count_;
  int dimensions_;
  NoiseMode mode_;
};

void fbm_2d(const PlacedNoise& noise, const float* x, const float* z, std::span<float> out);
void fbm_3d(const PlacedNoise& noise, const float* x, const float* y, const float* z, std::span<float> out);
/// On a level grid, at the offsets (i · step, y, k · step), with i fastest.
void fbm_3d_layer(const PlacedNoise& noise, float y, float step, std::span<float, chunk_rows> out);
/// `lattice_hash` of whole numbers.
void hash_cells(std::uint32_t key, const float* i, const float* j, const float* k, std::span<float> out);

}  // namespace talus::gen
