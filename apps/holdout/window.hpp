#pragma once

#include "options.hpp"
#include "talus/host/host.hpp"

namespace holdout {

/// From the title until the player quits, and then saves a game that is running.
talus::Result<> play_in_window(talus::Host& host, const Options& options);

}  // namespace holdout
