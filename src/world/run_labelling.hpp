#pragma once

#include "talus/world/detail/components.hpp"

namespace talus {

/// The first bit of each run of set bits.
constexpr std::uint32_t run_starts(std::uint32_t row) { return row & ~(row << 1); }

/// The highest set bit that is not above `limit`. There must be one.
constexpr int last_set(std::uint32_t bits, int limit) { return limit - std::countl_zero(bits << (31 - limit)); }

void label_runs(const Mask& mask, detail::LabelledRuns& runs);

}  // namespace talus
