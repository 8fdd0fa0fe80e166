#pragma once

#include <string>

#include "talus/host/host.hpp"

namespace talus {

/// Bombs the valley's tower, or in another level what is ahead, and pictures it before, during and after in one PNG
/// in the working directory. Returns its full path. `host` must have been given to `add_picture_commands`.
Result<std::string> picture_demolition(Host& host, const WorldOptions& world);

}  // namespace talus
