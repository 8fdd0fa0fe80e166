#pragma once

#include <array>
#include <cstddef>

#include "talus/core/math.hpp"

namespace talus {

/// Kernels take eight things at a time. Lanes never mix, so narrower processors get the same bits in more steps.
inline constexpr int batch_lanes = 8;

struct alignas(32) Lanes : std::array<float, batch_lanes> {};
using Lanes3 = std::array<Lanes, 3>;

inline void put_lane(Lanes3& lanes, std::size_t lane, const Vec3& value) {
  lanes[0][lane] = value.x;
  lanes[1][lane] = value.y;
  lanes[2][lane] = value.z;
}

inline Vec3 get_lane(const Lanes3& lanes, std::size_t lane) { return {lanes[0][lane], lanes[1][lane], lanes[2][lane]}; }

}  // namespace talus
