#pragma once

#include "options.hpp"
#include "talus/host/host.hpp"

namespace holdout {

/// From the title until the player quits, and then saves a game that is running. Continue loads `save`, if any.
talus::Result<> play_in_window(talus::Host& host, const Options& options, const std::optional<std::string>& save);

}  // namespace holdout
