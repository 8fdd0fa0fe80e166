#pragma once

#include "talus/host/snapshot.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// Adds the motes of dust around a frame's camera and, at night, the fireflies over turf. They have no state: each
/// wanders about a place of its own as the frame's time passes.
void add_wildlife(const Snapshot& world, Frame& frame);

}  // namespace talus
