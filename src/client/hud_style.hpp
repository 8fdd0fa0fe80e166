#pragma once

#include <algorithm>
#include <cmath>

#include "talus/canvas/canvas.hpp"

namespace talus::hud_style {

inline constexpr Color panel = Color::hex(0x11161d, 0.72F);
inline constexpr Color ink = Color::hex(0xf4f1ea);
inline constexpr Color dim_ink = Color::hex(0xc3c9d1);
inline constexpr Color accent = Color::hex(0xffc15e);
inline constexpr Color alarm = Color::hex(0xffb4a0);

/// Pixels a unit. The HUD grows with the window in steps of a quarter, and shrinks only as far as stays legible.
inline float scale_for(IVec2 size) {
  const Vec2 wide = Vec2(size) / Vec2(1280, 720);
  const Vec2 upright = Vec2(size) / Vec2(500, 900);
  const float fit = std::max(std::min(wide.x, wide.y), std::min(upright.x, upright.y));
  return std::min(std::max(std::floor(fit * 4) / 4, size.y < 480 ? 0.75F : 1.0F), static_cast<float>(size.x) / 500);
}

}  // namespace talus::hud_style
