#include "gen/point/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gen/point/noise.hpp"

namespace talus::gen {
namespace {

constexpr Range any_value{-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::infinity()};

Range spanning(float p, float q, float r, float s) {
  if (std::isnan(p + q + r + s)) return any_value;
  return {std::min(std::min(p, q), std::min(r, s)), std::max(std::max(p, q), std::max(r, s))};
}

Range magnitude(Range a) { return {std::max({a.low, -a.high, 0.0F}), std::max(-a.low, a.high)}; }

}  // namespace

float Anchor::at(const DVec3& origin) const {
  if (kind == Kind::from_place) return static_cast<float>(origin[axis] - length);
  const double cell = std::floor(origin[axis] / length);
  return static_cast<float>(kind == Kind::cell_index ? cell : origin[axis] - cell * length);
}

float apply(const Step& step, float a, float b, float c) {
  switch (step.code) {
    case Code::add:
      return a + b;
    case Code::subtract:
      return a - b;
    case Code::multiply:
      return a * b;
    case Code::divide:
      return a / b;
    case Code::min:
      return std::min(a, b);
    case Code::max:
      return std::max(a, b);
    case Code::abs:
      return std::abs(a);
    case Code::floor:
      return std::floor(a);
    case Code::sqrt:
      return std::sqrt(std::max(a, 0.0F));
    case Code::less:
      return a < b ? 1 : 0;
    case Code::select:
      return a > 0 ? b : c;
    default:
      return lattice_hash(step.index + lattice_key(IVec3(glm::clamp(Vec3(a, b, c), -1e9F, 1e9F)), 0));
  }
}

Range apply(const Step& step, Range a, Range b, Range c) {
  switch (step.code) {
    case Code::add:
      return {a.low + b.low, a.high + b.high};
    case Code::subtract:
      return {a.low - b.high, a.high - b.low};
    case Code::multiply:
      if (step.operands[0] == step.operands[1]) a = b = magnitude(a);
      return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case Code::divide:
      if (b.low <= 0 && b.high >= 0) return any_value;
      return spanning(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    case Code::abs:
      return magnitude(a);
    case Code::less:
      return {a.high < b.low ? 1.0F : 0.0F, a.low >= b.high ? 0.0F : 1.0F};
    case Code::select:
      return a.low > 0 ? b : a.high <= 0 ? c : Range{std::min(b.low, c.low), std::max(b.high, c.high)};
    case Code::hash:
      if (!a.is_point() || !b.is_point() || !c.is_point()) return {0, 1 - hash_unit};
      return Range::of(apply(step, a.low, b.low, c.low));
    default:  // These never fall as an operand rises.
      return {apply(step, a.low, b.low, 0), apply(step, a.high, b.high, 0)};
  }
}

}  // namespace talus::gen
