#pragma once

#include "play/rules.hpp"
#include "talus/client/menu.hpp"

namespace holdout {

namespace colors = talus::ui_colors;

}  // namespace holdout
