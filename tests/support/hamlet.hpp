#pragma once

#include <array>
#include <optional>

#include "talus/physics/states.hpp"

namespace talus::test {

/// Thirty charges that bring down every building of the valley's hamlet, for tests and benchmarks.
// clang-format off
inline constexpr std::array<Blast, 30> hamlet_blasts{{
    {{2, 1, -13.5}, 2.6},                                                                                 // Tower.
    {{-12, 1, -19}, 3}, {{-14.5, 1, -19}, 2.5}, {{-9.5, 1, -19}, 2.5},                                    // Bridge.
    {{17, 1.4, -16.5}, 3.6}, {{17, 1.4, -21.5}, 3.6}, {{21, 1.4, -16.5}, 3.6}, {{21, 1.4, -21.5}, 3.6},   // Cottage.
    {{-19.5, 1.4, -25}, 3.6}, {{-24.5, 1.4, -25}, 3.6}, {{-19.5, 1.4, -29}, 3.6}, {{-24.5, 1.4, -29}, 3.6},  // Cottage.
    {{8, 1.8, -29.5}, 4}, {{12, 1.8, -29.5}, 4}, {{16, 1.8, -29.5}, 4},                                   // Inn.
    {{8, 1.8, -34.5}, 4}, {{12, 1.8, -34.5}, 4}, {{16, 1.8, -34.5}, 4},
    {{-17.5, 1.6, -37.5}, 4}, {{-22.5, 1.6, -37.5}, 4}, {{-17.5, 1.6, -42.5}, 4}, {{-22.5, 1.6, -42.5}, 4},  // Barn.
    {{-5, 2.6, -46.5}, 4}, {{-1, 2.6, -46.5}, 4}, {{-5, 2.6, -42}, 4}, {{-1, 2.6, -42}, 4},               // Chapel.
    {{-3, 6, -44}, 3}, {{-4, 2.6, -37}, 3.2}, {{-2, 2.6, -38.5}, 4}, {{-3, 4, -36}, 3},
}};
// clang-format on

inline constexpr std::uint64_t ticks_between_blasts = 15;
inline constexpr std::uint64_t hamlet_blast_ticks = hamlet_blasts.size() * ticks_between_blasts;

inline std::optional<Blast> hamlet_blast_at(std::uint64_t tick) {
  if (tick >= hamlet_blast_ticks || tick % ticks_between_blasts != 0) return std::nullopt;
  return hamlet_blasts[tick / ticks_between_blasts];
}

}  // namespace talus::test
