#include <algorithm>
#include <cmath>

#include "gen/point/noise.hpp"

namespace talus::gen {
namespace {

constexpr float rounding_slack = 2e-5F;  // Interpolation is monotonic only up to rounding.
constexpr float furthest_cell = 1e9F;

float faded(float f) { return f * f * f * (f * (f * 6 - 15) + 10); }
float mixed(float p, float q, float t) { return p + (q - p) * t; }

// A place on one axis of the lattice.
struct Station {
  std::uint32_t key;
  float weight;
};

Station station_at(float coordinate, int axis) {
  const float cell = std::floor(coordinate);
  const auto whole = static_cast<std::int32_t>(std::clamp(cell, -furthest_cell, furthest_cell));
  return {static_cast<std::uint32_t>(whole) * axis_primes[axis], faded(coordinate - cell)};
}

float interpolate(std::uint32_t key, const std::array<Station, 3>& at, int dimensions) {
  const auto edge = [&](std::uint32_t start) {
    return mixed(lattice_hash(start), lattice_hash(start + axis_primes[0]), at[0].weight);
  };
  const auto face = [&](std::uint32_t start) { return mixed(edge(start), edge(start + axis_primes[1]), at[1].weight); };
  key += at[0].key + at[1].key + at[2].key;
  return dimensions == 2 ? face(key) : mixed(face(key), face(key + axis_primes[2]), at[2].weight);
}

// Within a cell, noise is linear in each weight, so its extremes over a box are at the box's corners.
Range octave_over(const PlacedNoise::Octave& octave, const std::array<Range, 3>& offsets, int dimensions) {
  std::array<std::array<Station, 3>, 3> stations{};
  IVec3 counts(1);
  for (int axis = 0; axis < dimensions; ++axis) {
    const float first = octave.fraction[axis] + offsets[axis].low * octave.frequency[axis];
    const float second = octave.fraction[axis] + offsets[axis].high * octave.frequency[axis];
    const auto [low, high] = std::minmax(first, second);
    if (!(std::floor(high) - std::floor(low) <= 1)) return {0, 1};
    stations[axis] = {station_at(low, axis), station_at(high, axis), station_at(std::floor(high), axis)};
    counts[axis] = low == high ? 1 : std::floor(low) == std::floor(high) ? 2 : 3;
  }
  Range range{1, 0};
  for_each_cell({IVec3(0), counts}, [&](const IVec3& pick) {
    const float value =
        interpolate(octave.key, {stations[0][pick.x], stations[1][pick.y], stations[2][pick.z]}, dimensions);
    range = {std::min(range.low, value), std::max(range.high, value)};
  });
  return range;
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the octaves in use are set.
PlacedNoise::PlacedNoise(const Noise& noise, int dimensions, std::uint32_t seed, const DVec3& origin)
    : count_(noise.octaves), dimensions_(dimensions), mode_(noise.mode) {
  const DVec3 moved = origin + noise.offset;
  const DVec3 place = dimensions == 2 ? DVec3(moved.x, moved.z, 0) : moved;
  Vec3 frequency(noise.scale, dimensions == 2 ? noise.scale : noise.scale * noise.y_ratio, noise.scale);
  float weight = 0.5F;
  for (std::size_t index = 0; index < count_; ++index, frequency *= 2, weight /= 2) {
    Octave& octave = octaves_[index] = {lattice_key(IVec3(0), seed), Vec3(0), frequency, weight};
    for (int axis = 0; axis < dimensions; ++axis) {
      const double coordinate = place[axis] * frequency[axis];
      auto cell = static_cast<std::int64_t>(coordinate);
      cell -= coordinate < static_cast<double>(cell) ? 1 : 0;
      octave.key += static_cast<std::uint32_t>(cell) * axis_primes[axis];
      octave.fraction[axis] = static_cast<float>(coordinate - static_cast<double>(cell));
    }
  }
}

float PlacedNoise::shaped(float value) const {
  if (mode_ == NoiseMode::fbm) return value - 0.5F;
  const float folded = std::abs(value + value - 1);
  return mode_ == NoiseMode::ridged ? 0.5F - folded : folded - 0.5F;
}

float PlacedNoise::at(const Vec3& offset) const {
  float sum = 0;
  for (const Octave& octave : octaves()) {
    std::array<Station, 3> place{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      place[axis] = station_at(octave.fraction[axis] + offset[axis] * octave.frequency[axis], axis);
    }
    sum += shaped(interpolate(octave.key, place, dimensions_)) * octave.weight;
  }
  return sum;
}

Range PlacedNoise::over(const std::array<Range, 3>& offsets) const {
  Range sum{-rounding_slack, rounding_slack};
  for (const Octave& octave : octaves()) {
    const auto [low, high] = octave_over(octave, offsets, dimensions_);
    const auto [least, most] = std::minmax({shaped(low), shaped(high), shaped(std::clamp(0.5F, low, high))});
    sum = {sum.low + least * octave.weight, sum.high + most * octave.weight};
  }
  return sum;
}

}  // namespace talus::gen
