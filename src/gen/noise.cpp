#include "gen/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gen/noise.cpp"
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

constexpr std::uint32_t first_prime = 374761393U;
constexpr std::uint32_t second_prime = 668265263U;
constexpr std::uint32_t third_prime = 2246822519U;
constexpr std::uint32_t seed_prime = 2654435769U;
// Hashes are mixed as integers below 2²⁴ and scaled once, which changes no bit of the result.
constexpr float hash_unit = 0x1p-24F;

// A lattice coordinate: its cell, already multiplied by the axis's prime, and how far into the cell it is.
struct Split {
  std::uint32_t key;
  float fraction;
};

HWY_INLINE Split split(double coordinate, std::uint32_t prime) {
  const double cell = std::floor(coordinate);
  return {static_cast<std::uint32_t>(static_cast<std::int64_t>(cell)) * prime, static_cast<float>(coordinate - cell)};
}

HWY_INLINE Reals fade(Reals f) {
  const Reals inner = hn::Sub(hn::Mul(f, hn::Set(reals, 6)), hn::Set(reals, 15));
  return hn::Mul(hn::Mul(hn::Mul(f, f), f), hn::Add(hn::Mul(f, inner), hn::Set(reals, 10)));
}

// Moves `offset` metres along an axis from `origin`, and returns the interpolation weight there.
HWY_INLINE Reals locate(Split origin, Reals offset, float frequency, std::uint32_t prime, Words& key) {
  const Reals coordinate = hn::Add(hn::Set(reals, origin.fraction), hn::Mul(offset, hn::Set(reals, frequency)));
  const Reals cell = hn::Floor(coordinate);
  const Words whole = hn::BitCast(words, hn::ConvertTo(integers, cell));
  key = hn::Add(hn::Mul(whole, hn::Set(words, prime)), hn::Set(words, origin.key));
  return fade(hn::Sub(coordinate, cell));
}

HWY_INLINE Reals hash(Words key) {
  const Words mixed = hn::Mul(hn::Xor(key, hn::ShiftRight<13>(key)), hn::Set(words, 1274126177U));
  const Words low = hn::And(hn::Xor(mixed, hn::ShiftRight<16>(mixed)), hn::Set(words, 0xffffffU));
  return hn::ConvertTo(reals, hn::BitCast(integers, low));
}

HWY_INLINE Reals mix(Reals p, Reals q, Reals t) { return hn::Add(p, hn::Mul(hn::Sub(q, p), t)); }

// Interpolates the square of lattice points that starts at `key`, along the first axis and then the second.
HWY_INLINE Reals square(Words key, Reals first_weight, Reals second_weight) {
  const auto corner = [&](std::uint32_t step) HWY_ATTR { return hash(hn::Add(key, hn::Set(words, step))); };
  return mix(mix(corner(0), corner(first_prime), first_weight),
             mix(corner(second_prime), corner(first_prime + second_prime), first_weight), second_weight);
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

void fbm_2d(const Noise& noise, const DVec2& origin, const float* x, const float* z, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  const NoiseMode mode = noise.mode;
  float frequency = noise.scale;
  float weight = 0.5F;
  for (int octave = 0; octave < noise.octaves; ++octave, frequency *= 2, weight /= 2) {
    Split x_origin = split(origin.x * frequency, first_prime);
    const Split z_origin = split(origin.y * frequency, second_prime);
    x_origin.key += noise.seed * seed_prime;
    for (std::size_t i = 0; i < out.size(); i += hn::Lanes(reals)) {
      Words x_key;
      Words z_key;
      const Reals x_weight = locate(x_origin, hn::LoadU(reals, x + i), frequency, first_prime, x_key);
      const Reals z_weight = locate(z_origin, hn::LoadU(reals, z + i), frequency, second_prime, z_key);
      accumulate(square(hn::Add(x_key, z_key), x_weight, z_weight), mode, weight, &out[i]);
    }
  }
}

void fbm_3d_layer(const Noise& noise, float y_scale, const DVec3& origin, float step,
                  std::span<float, chunk_rows> out) {
  std::ranges::fill(out, 0.0F);
  const auto offsets = [step](std::size_t first) HWY_ATTR {
    return hn::Mul(hn::Iota(reals, static_cast<float>(first)), hn::Set(reals, step));
  };
  float frequency = noise.scale;
  float weight = 0.5F;
  for (int octave = 0; octave < noise.octaves; ++octave, frequency *= 2, y_scale *= 2, weight /= 2) {
    Split x_origin = split(origin.x * frequency, first_prime);
    const Split y_origin = split(origin.y * y_scale, second_prime);
    const Split z_origin = split(origin.z * frequency, third_prime);
    x_origin.key += y_origin.key + noise.seed * seed_prime;
    const Reals y_weight = fade(hn::Set(reals, y_origin.fraction));

    std::array<std::uint32_t, chunk_edge> z_keys{};
    std::array<float, chunk_edge> z_weights{};
    for (std::size_t z = 0; z < chunk_edge; z += hn::Lanes(reals)) {
      Words key;
      hn::StoreU(locate(z_origin, offsets(z), frequency, third_prime, key), reals, &z_weights[z]);
      hn::StoreU(key, words, &z_keys[z]);
    }
    // z is mixed last, so the two faces of a cell serve every row within it, and one of them the next cell too.
    for (std::size_t x = 0; x < chunk_edge; x += hn::Lanes(reals)) {
      Words x_key;
      const Reals x_weight = locate(x_origin, offsets(x), frequency, first_prime, x_key);
      const auto face = [&](std::uint32_t z_key)
                            HWY_ATTR { return square(hn::Add(x_key, hn::Set(words, z_key)), x_weight, y_weight); };
      std::uint32_t cell = z_keys[0];
      Reals before = face(cell);
      Reals after = face(cell + third_prime);
      for (int z = 0; z < chunk_edge; ++z) {
        if (z_keys[z] != cell) {
          before = z_keys[z] == cell + third_prime ? after : face(z_keys[z]);
          cell = z_keys[z];
          after = face(cell + third_prime);
        }
        accumulate(mix(before, after, hn::Set(reals, z_weights[z])), NoiseMode::fbm, weight, &out[z * chunk_edge + x]);
      }
    }
  }
}

}  // namespace talus::gen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus::gen {

HWY_EXPORT(fbm_2d);
HWY_EXPORT(fbm_3d_layer);

void fbm_2d(const Noise& noise, const DVec2& origin, const float* x, const float* z, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(fbm_2d)(noise, origin, x, z, out);
}

void fbm_3d_layer(const Noise& noise, float y_scale, const DVec3& origin, float step,
                  std::span<float, chunk_rows> out) {
  HWY_DYNAMIC_DISPATCH(fbm_3d_layer)(noise, y_scale, origin, step, out);
}

}  // namespace talus::gen
#endif
