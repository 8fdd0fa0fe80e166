#include "talus/world/fluids.hpp"

namespace talus {

Mask fluid_voxels(const Chunk& chunk, const Palette& palette) {
  if (!chunk.may_hold_passable()) return {};
  Mask fluid = chunk.filled();
  fluid.remove(chunk.solid());
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    const Voxel voxel = chunk.entries()[entry];
    if (!is_solid(voxel) && !palette.material(voxel).fluid) fluid.remove(chunk.mask_of_entry(entry));
  }
  return fluid;
}

}  // namespace talus
