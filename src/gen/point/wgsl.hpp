#pragma once

#include "gen/point/graph.hpp"
#include "talus/gen/detail/density_shader.hpp"

namespace talus::gen {

/// What a `DensityShader` gives.
struct ShaderValues {
  Real distance, material;
  Real ground, water, water_level;
  Real cover_share, cover_material, cover_from;
};

std::unique_ptr<const DensityShader> make_shader(Graph& graph, const ShaderValues& values);

}  // namespace talus::gen
