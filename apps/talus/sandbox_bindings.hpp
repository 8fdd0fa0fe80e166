#pragma once

#include "talus/client/client.hpp"

namespace talus {

/// Adds every action of the sandbox, with its first buttons.
void add_sandbox_bindings(Bindings& bindings);

/// Whether input goes to the game: the mouse is captured, or a gamepad is in use.
bool is_in_play(Client& client);
/// Such as "WASD".
std::string movement_hint(const Bindings& bindings);

}  // namespace talus
