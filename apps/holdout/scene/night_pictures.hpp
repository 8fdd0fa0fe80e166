#pragma once

#include "options.hpp"
#include "talus/host/host.hpp"

namespace holdout {

/// Lets the scripted player play a host's new game through the first night, or with `to_the_end` until it is won.
/// Writes pictures of that into the folder of the options, and prints their paths.
talus::Result<> picture_a_game(talus::Host& host, const Options& options, bool to_the_end);

}  // namespace holdout
