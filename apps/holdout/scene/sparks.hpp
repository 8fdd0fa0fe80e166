#pragma once

#include "scene/moment.hpp"
#include "talus/render/figures.hpp"

namespace holdout {

/// Adds tracers, flashes, casings, splats and flames. Each follows from its age, so nothing is kept between frames.
void add_sparks(const Moment& moment, Figures& figures);

}  // namespace holdout
