#pragma once

#include "scene/moment.hpp"
#include "talus/client/picking.hpp"
#include "ui/theme.hpp"

namespace holdout {

/// Health, stores, the clock, the hotbar, hints, and the bars and words that float over the world.
void draw_hud(Ui& ui, const Moment& moment, const Screen& screen, const Bindings& keys);
/// The name of the night that has fallen, the day that has broken or the boss that has come, while that is news.
void draw_banner(Ui& ui, const Moment& moment, const Bindings& keys);
Rect hotbar_slot(const Ui& ui, const Rules& rules, int slot);

/// What the player has yet to learn, or should do now. It may be empty.
std::string hint_for(const Moment& moment, const Bindings& keys);

/// Such as "2:05".
std::string clock_text(int ticks);

}  // namespace holdout
