#pragma once

#include "talus/host/host.hpp"

namespace talus {

/// `grab` picks up the body in the line of sight, or throws the one that is held; `hold` carries it; `drop` lets go.
void add_hand_commands(Host& host);

}  // namespace talus
