#pragma once

#include "talus/client/preferences.hpp"
#include "talus/host/message.hpp"
#include "ui/theme.hpp"

// What a player may choose: buttons and preferences.
namespace holdout {

/// Adds every action of the game to `bindings`, and reads what the player has changed.
Preferences read_settings(const std::string& file, Bindings& bindings);
/// The `set` command that applies them.
Message settings_command(const Preferences& preferences);
/// The main controls, for the pause menu.
std::vector<KeyHint> controls_summary(const Bindings& keys);

}  // namespace holdout
