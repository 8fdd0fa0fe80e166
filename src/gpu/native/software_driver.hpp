#pragma once

#include <functional>

namespace talus::gpu {

/// The user named the Vulkan drivers to use.
bool driver_is_chosen();

/// Calls `attempt` with the Vulkan loader pointed at each lavapipe that came with the program, until it returns true.
bool try_software_drivers(const std::function<bool()>& attempt);

}  // namespace talus::gpu
