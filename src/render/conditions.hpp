#pragma once

#include "render/layouts.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// Whether a frame has no sky. A level that says nothing of its atmosphere has none if it is roofed and has light
/// strips.
bool is_indoors(const Frame& frame);

/// Fills in the sky, the weather, the exposure and the tuning.
void describe_conditions(const Frame& frame, const Daylight& daylight, layout::Shading& shading);

}  // namespace talus
