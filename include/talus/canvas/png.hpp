#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// An opaque 8-bit PNG of rows of R, G, B and an ignored A, from the top. A `quick` one may be larger.
Result<std::string> encode_png(IVec2 size, std::span<const std::uint8_t> rgba, bool quick);

}  // namespace talus
