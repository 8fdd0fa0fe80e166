#pragma once

#include <string>

#include "talus/gen/level.hpp"
#include "talus/world/world.hpp"

namespace talus::test {

inline WorldDescription describe_level(const std::string& level, double voxel_size = 0.1) {
  auto palette = std::make_shared<Palette>(MaterialTable::built_in());
  auto generator = open_level(level, *palette, voxel_size, 0).value();
  return {palette, generator, voxel_size};
}

}  // namespace talus::test
