#pragma once

#include <span>

#include "physics/dynamics/body.hpp"

namespace talus {

/// Sets each body's solver mass from the impulses of the tick just solved.
///
/// A contact is as stiff as its lighter body is heavy, so a chip under a block would be squashed flat and then spat
/// out. A body that is squeezed is therefore solved as if it were heavier, in proportion to the load, though never
/// near the mass of what presses on it. Its weight stays the same, and bodies of like mass are unaffected.
void scale_masses_to_loads(std::span<Body* const> awake, std::span<Contact* const> contacts);

}  // namespace talus
