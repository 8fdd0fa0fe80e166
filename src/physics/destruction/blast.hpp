#pragma once

#include "physics/destruction/demolition.hpp"

namespace talus {

/// Removes what the blast overpowers, throws chips of it, and pushes the bodies around. `number` is that of the edit,
/// and seeds the ragged edge.
Destruction detonate(World& world, BodySet& bodies, const Blast& blast, std::uint64_t number);

}  // namespace talus
