#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "talus/core/math.hpp"

namespace talus {

/// A vector of three in one register, for geometry that is done a pair at a time. Every processor has these four
/// lanes, and rounds each as it would a float. The fourth is zero unless said otherwise.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 widened(const Vec3& v, float fourth = 0) { return Float4{v.x, v.y, v.z, fourth}; }
inline Vec3 narrowed(Float4 v) { return {v[0], v[1], v[2]}; }
inline Float4 all_four(float value) { return Float4{value, value, value, value}; }
inline Float4 with_fourth(Float4 v, float fourth) {
  v[3] = fourth;
  return v;
}

template <int Lane>
Float4 spread_lane(Float4 v) {
  return __builtin_shufflevector(v, v, Lane, Lane, Lane, Lane);
}

inline Float4 abs4(Float4 v) { return std::bit_cast<Float4>(std::bit_cast<Int4>(v) & 0x7FFFFFFF); }
inline Float4 min4(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 max4(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 clamp4(Float4 v, Float4 limit) { return min4(max4(v, -limit), limit); }
inline float largest_of_three(Float4 v) { return max4(max4(v, spread_lane<1>(v)), spread_lane<2>(v))[0]; }

inline float dot3(Float4 a, Float4 b) {
  const Float4 products = a * b;
  return (products + spread_lane<1>(products) + spread_lane<2>(products))[0];
}
inline float length3(Float4 v) { return std::sqrt(dot3(v, v)); }
inline Float4 cross3(Float4 a, Float4 b) {
  const auto rolled = [](Float4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return rolled(a * rolled(b) - rolled(a) * b);
}

/// A matrix, by columns.
struct Basis4 {
  Float4 x, y, z;

  static Basis4 of(const Mat3& m) { return {widened(m[0]), widened(m[1]), widened(m[2])}; }

  Float4 operator*(Float4 v) const { return x * spread_lane<0>(v) + y * spread_lane<1>(v) + z * spread_lane<2>(v); }
  Basis4 operator*(const Basis4& m) const { return {*this * m.x, *this * m.y, *this * m.z}; }
  Basis4 absolute() const { return {abs4(x), abs4(y), abs4(z)}; }
  Basis4 transposed() const {
    const Float4 low = __builtin_shufflevector(x, y, 0, 4, 1, 5);
    const Float4 high = __builtin_shufflevector(x, y, 2, 6, 3, 7);
    return {__builtin_shufflevector(low, z, 0, 1, 4, 7), __builtin_shufflevector(low, z, 2, 3, 5, 7),
            __builtin_shufflevector(high, z, 0, 1, 6, 7)};
  }
};

}  // namespace talus
