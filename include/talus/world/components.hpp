#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "talus/world/mask.hpp"

namespace talus {

/// The 6-connected pieces of a mask, numbered in the order of their first voxels.
class ChunkComponents {
 public:
  using Label = std::uint16_t;

  /// `mask` must outlive this.
  explicit ChunkComponents(const Mask& mask);

  int count() const { return static_cast<int>(sizes_.size()); }
  /// Voxels in a piece.
  int size(Label label) const { return sizes_[label]; }
  /// The piece of a voxel that is in the mask.
  Label label_at(int row, int x) const;

  /// The voxels of the pieces for which `chosen[label]` is true.
  Mask mask_of(const std::vector<bool>& chosen) const;
  /// The pieces that have a voxel in `probe`, ascending.
  std::vector<Label> labels_in(const Mask& probe) const;
  /// The pairs (piece here, piece there) that touch across the face to the next chunk along +`axis`, ascending.
  std::vector<std::pair<Label, Label>> links_to(const ChunkComponents& next, int axis) const;

 private:
  const Mask& mask_;
  std::vector<int> sizes_;
  // Runs along x, in index order. Both are empty when there is at most one piece.
  std::vector<std::uint16_t> first_run_of_row_;
  std::vector<Label> label_of_run_;
};

}  // namespace talus
