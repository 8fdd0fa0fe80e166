#pragma once

#include "talus/canvas/canvas.hpp"
#include "talus/figure/hero.hpp"

namespace talus {

/// One picture of a sprite's sheet.
struct SpriteFrame {
  enum class View : std::uint8_t { front, back, side };  ///< From the side it faces right.
  static constexpr int steps = 4;                        ///< In a walk. In the first it stands.
  static constexpr float side = 64;                      ///< Canvas units. Its feet are in the middle of the bottom.

  View view = View::front;
  int step = 0;

  auto operator<=>(const SpriteFrame&) const = default;
};

/// Whether the look's `form` is a sprite, and not boxes.
bool is_sprite(const Wardrobe& wardrobe, const HeroLook& look);

/// Draws one, in flat colours with a cel shade and a heavy outline, from the canvas's origin.
void draw_sprite(Canvas& canvas, const Wardrobe& wardrobe, const HeroLook& look, const SpriteFrame& frame);

}  // namespace talus
