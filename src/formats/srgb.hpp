#pragma once

#include <cstdint>

#include "talus/core/math.hpp"

namespace talus::formats {

/// 0xRRGGBB, in sRGB.
using Rgb = std::uint32_t;

inline Rgb rgb_of(const IVec3& channels) { return channels.r << 16 | channels.g << 8 | channels.b; }
inline IVec3 channels_of(Rgb color) { return {color >> 16 & 255, color >> 8 & 255, color & 255}; }

/// The same bits on every platform, and each the other's inverse.
Vec3 to_linear(Rgb color);
Rgb to_rgb(const Vec3& linear);

/// Squared, and weighted as the eye does.
int difference(Rgb a, Rgb b);

}  // namespace talus::formats
