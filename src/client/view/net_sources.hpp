#pragma once

#include "client/view/terrain_source.hpp"

namespace talus {

/// Gathers what the GPU needs to make the nets of neighbouring chunks, and adds their plans to `meshes`.
void plan_nets(const TerrainSource& source, std::span<const MeshOrder> orders, int lod,
               std::vector<MeshedChunk>& meshes);

}  // namespace talus
