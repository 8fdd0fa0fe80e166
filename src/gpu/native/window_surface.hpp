#pragma once

#include "gpu/conversions.hpp"

namespace talus::gpu {

WGPUSurface create_surface(WGPUInstance instance, const NativeWindow& window);

}  // namespace talus::gpu
