#pragma once

#include "talus/world/mask.hpp"

namespace talus {

/// The step through a chunk's face. Faces are numbered 2 · axis, plus 1 on the positive side.
inline IVec3 across(int face) {
  IVec3 offset(0);
  offset[face / 2] = face % 2 == 1 ? 1 : -1;
  return offset;
}

/// Whether a box within a chunk touches a face.
inline bool reaches(const IBox& local, int face) {
  return !local.empty() && (face % 2 == 1 ? local.max[face / 2] == chunk_edge : local.min[face / 2] == 0);
}

/// The voxels of the same chunk that touch `mask`.
Mask neighbours_within(const Mask& mask);
/// The voxels of the next chunk that touch `mask` through `face`.
Mask neighbours_beyond(const Mask& mask, int face);

}  // namespace talus
