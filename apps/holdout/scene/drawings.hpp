#pragma once

#include <string_view>

#include "talus/client/inked_sprites.hpp"
#include "talus/client/ui.hpp"

namespace holdout {

inline constexpr float icon_side = talus::Ui::icon_side;  ///< Canvas units.

/// Each draws from the canvas's origin, and returns false for a name that it does not know.
bool draw_creature(talus::Canvas& canvas, std::string_view name, const talus::SpriteFrame& frame);
bool draw_icon(talus::Canvas& canvas, std::string_view name);

}  // namespace holdout
