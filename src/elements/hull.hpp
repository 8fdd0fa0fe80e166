#pragma once

#include <vector>

#include "talus/world/world.hpp"

namespace talus {

/// A body's voxels as a few dozen boxes, each of which displaces fluid where it is. Metres, in the volume's frame.
struct Hull {
  struct Part {
    Vec3 centre;
    Vec3 half;  ///< Of the box that has the same spread as its voxels.
    float volume;
  };

  Hull(const World& world, const Volume& volume);

  std::shared_ptr<const ChunkMap> voxels;  ///< That it was made from.
  std::vector<Part> parts;
  Vec3 size{0};
  float displacement = 0;   ///< m³.
  float waterlog_time = 0;  ///< The longest among its materials.
};

}  // namespace talus
