#include "gen/point/noise.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gen/point/noise.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace talus::gen::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, lane_block> reals;
constexpr hn::RebindToUnsigned<decltype(reals)> words;
constexpr hn::RebindToSigned<decltype(reals)> integers;
using Reals = hn::Vec<decltype(reals)>;
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Reals fade(Reals f) {
  const Reals inner = hn::Sub(hn::Mul(f, hn::Set(reals, 6)), hn::Set(reals, 15));
  return hn::Mul(hn::Mul(hn::Mul(f, f), f), hn::Add(hn::Mul(f, inner), hn::Set(reals, 10)));
}

HWY_INLINE Words axis_key(Reals cell, int axis) {
  return hn::Mul(hn::BitCast(words, hn::ConvertTo(integers, cell)), hn::Set(words, axis_primes[axis]));
}

// Moves `offset` metres along an axis, and returns the interpolation weight there.
HWY_INLINE Reals locate(const PlacedNoise::Octave& octave, int axis, Reals offset, Words& key) {
  const Reals coordinate =
      hn::Add(hn::Set(reals, octave.fraction[axis]), hn::Mul(offset, hn::Set(reals, octave.frequency[axis])));
  const Reals cell = hn::Floor(coordinate);
  key = hn::Add(key, axis_key(cell, axis));
  return fade(hn::Sub(coordinate, cell));
}

// Hashes are mixed as integers below 2²⁴ and scaled once, which changes no bit of the result.
HWY_INLINE Reals hash(Words key) {
  const Words mixed = hn::Mul(hn::Xor(key, hn::ShiftRight<13>(key)), hn::Set(words, mixing_prime));
  const Words low = hn::And(hn::Xor(mixed, hn::ShiftRight<16>(mixed)), hn::Set(words, 0xffffffU));
  return hn::ConvertTo(reals, hn::BitCast(integers, low));
}

HWY_INLINE Reals mix(Reals p, Reals q, Reals t) { return hn::Add(p, hn::Mul(hn::Sub(q, p), t)); }

// Interpolates the square of lattice points that starts at `key`, along the first axis and then the second.
HWY_INLINE Reals square(Words key, Reals first_weight, Reals second_weight) {
  const auto corner = [&](std::uint32_t step) HWY_ATTR { return hash(hn::Add(key, hn::Set(words, step))); };
  return mix(mix(corner(0), corner(axis_primes[0]), first_weight),
             mix(corner(axis_primes[1]), corner(axis_primes[0] + axis_primes[1]), first_weight), second_weight);
}

HWY_INLINE void accumulate(Reals hashes, NoiseMode mode, float weight, float* sum) {
  const Reals half = hn::Set(reals, 0.5F);
  const Reals n = hn::Mul(hashes, hn::Set(reals, hash_unit));
  Reals shaped = hn::Sub(n, half);
  if (mode != NoiseMode::fbm) {
    const Reals folded = hn::Abs(hn::Sub(hn::Add(n, n), hn::Set(reals, 1)));
    shaped = mode == NoiseMode::ridged ? hn::Sub(half, folded) : hn::Sub(folded, half);
  }
  hn::StoreU(hn::Add(hn::LoadU(reals, sum), hn::Mul(shaped, hn::Set(reals, weight))), reals, sum);
}

void fbm_2d(const PlacedNoise& noise, const float* x, const float* z, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  const NoiseMode mode = noise.mode();
  for (const PlacedNoise::Octave octave : noise.octaves()) {  // A copy, which no store can alias.
    for (std::size_t i = 0; i < out.size(); i += hn::Lanes(reals)) {
      Words key = hn::Set(words, octave.key);
      const Reals x_weight = locate(octave, 0, hn::LoadU(reals, x + i), key);
      const Reals z_weight = locate(octave, 1, hn::LoadU(reals, z + i), key);
      accumulate(square(key, x_weight, z_weight), mode, octave.weight, &out[i]);
    }
  }
}

void fbm_3d(const PlacedNoise& noise, const float* x, const float* y, const float* z, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  for (const PlacedNoise::Octave octave : noise.octaves()) {
    for (std::size_t i = 0; i < out.size(); i += hn::Lanes(reals)) {
      Words key = hn::Set(words, octave.key);
      const Reals x_weight = locate(octave, 0, hn::LoadU(reals, x + i), key);
      const Reals y_weight = locate(octave, 1, hn::LoadU(reals, y + i), key);
      const Reals z_weight = locate(octave, 2, hn::LoadU(reals, z + i), key);
      const Reals after = square(hn::Add(key, hn::Set(words, axis_primes[2])), x_weight, y_weight);
      accumulate(mix(square(key, x_weight, y_weight), after, z_weight), NoiseMode::fbm, octave.weight, &out[i]);
    }
  }
}

void fbm_3d_layer(const PlacedNoise& noise, float y, float step, std::span<float, chunk_rows> out) {
  std::ranges::fill(out, 0.0F);
  const auto offsets = [step](std::size_t first) HWY_ATTR {
    return hn::Mul(hn::Iota(reals, static_cast<float>(first)), hn::Set(reals, step));
  };
  constexpr std::uint32_t next_z = axis_primes[2];
  for (const PlacedNoise::Octave octave : noise.octaves()) {
    Words layer_key = hn::Set(words, octave.key);
    const Reals y_weight = locate(octave, 1, hn::Set(reals, y), layer_key);
    std::array<std::uint32_t, chunk_edge> z_keys{};
    std::array<float, chunk_edge> z_weights{};
    for (std::size_t z = 0; z < chunk_edge; z += hn::Lanes(reals)) {
      Words key = hn::Zero(words);
      hn::StoreU(locate(octave, 2, offsets(z), key), reals, &z_weights[z]);
      hn::StoreU(key, words, &z_keys[z]);
    }
    // z is mixed last, so the two faces of a cell serve every row within it, and one of them the next cell too.
    for (std::size_t x = 0; x < chunk_edge; x += hn::Lanes(reals)) {
      Words x_key = layer_key;
      const Reals x_weight = locate(octave, 0, offsets(x), x_key);
      const auto face = [&](std::uint32_t z_key)
                            HWY_ATTR { return square(hn::Add(x_key, hn::Set(words, z_key)), x_weight, y_weight); };
      std::uint32_t cell = z_keys[0];
      Reals before = face(cell);
      Reals after = face(cell + next_z);
      for (int z = 0; z < chunk_edge; ++z) {
        if (z_keys[z] != cell) {
          before = z_keys[z] == cell + next_z ? after : face(z_keys[z]);
          cell = z_keys[z];
          after = face(cell + next_z);
        }
        accumulate(mix(before, after, hn::Set(reals, z_weights[z])), NoiseMode::fbm, octave.weight,
                   &out[z * chunk_edge + x]);
      }
    }
  }
}

void hash_cells(std::uint32_t key, const float* i, const float* j, const float* k, std::span<float> out) {
  for (std::size_t at = 0; at < out.size(); at += hn::Lanes(reals)) {
    const Words first = hn::Add(hn::Set(words, key), axis_key(hn::LoadU(reals, i + at), 0));
    const Words rest = hn::Add(axis_key(hn::LoadU(reals, j + at), 1), axis_key(hn::LoadU(reals, k + at), 2));
    hn::StoreU(hn::Mul(hash(hn::Add(first, rest)), hn::Set(reals, hash_unit)), reals, &out[at]);
  }
}

}  // namespace talus::gen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus::gen {

HWY_EXPORT(fbm_2d);
HWY_EXPORT(fbm_3d);
HWY_EXPORT(fbm_3d_layer);
HWY_EXPORT(hash_cells);

void fbm_2d(const PlacedNoise& noise, const float* x, const float* z, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(fbm_2d)(noise, x, z, out);
}

void fbm_3d(const PlacedNoise& noise, const float* x, const float* y, const float* z, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(fbm_3d)(noise, x, y, z, out);
}

void fbm_3d_layer(const PlacedNoise& noise, float y, float step, std::span<float, chunk_rows> out) {
  HWY_DYNAMIC_DISPATCH(fbm_3d_layer)(noise, y, step, out);
}

void hash_cells(std::uint32_t key, const float* i, const float* j, const float* k, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(hash_cells)(key, i, j, k, out);
}

}  // namespace talus::gen
#endif
