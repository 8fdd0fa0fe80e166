#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "talus/world/mask.hpp"

namespace talus {

namespace detail {

/// A mask's runs along x, with the piece of each. A strip is a row and the equal rows after it in its layer. Runs are
/// held only for the first row of a strip, and only in a layer that differs from the one below.
struct LabelledRuns {
  std::uint32_t new_layers = 1;                         ///< Bit y.
  std::array<std::uint32_t, chunk_edge> new_strips{1};  ///< By y, bit z. Only for new layers.
  std::vector<int> sizes;                               ///< By piece.
  std::vector<std::uint16_t> first_run;  ///< By row. This and `labels` are empty when there is at most one piece.
  std::vector<std::uint16_t> labels;     ///< By run.
};

}  // namespace detail

/// The 6-connected pieces of a mask, numbered in the order of their first voxels.
class ChunkComponents {
 public:
  using Label = std::uint16_t;

  /// `mask` must outlive this.
  explicit ChunkComponents(const Mask& mask);

  int count() const { return static_cast<int>(runs_.sizes.size()); }
  /// Voxels in a piece.
  int size(Label label) const { return runs_.sizes[label]; }
  /// The piece of a voxel that is in the mask.
  Label label_at(int row, int x) const;

  /// The voxels of the pieces for which `chosen[label]` is true.
  Mask mask_of(const std::vector<bool>& chosen) const;
  /// The pieces that have a voxel in `probe`, ascending.
  std::vector<Label> labels_in(const Mask& probe) const;
  /// The pairs (piece here, piece there) that touch across the face to the next chunk along +`axis`, ascending.
  std::vector<std::pair<Label, Label>> links_to(const ChunkComponents& next, int axis) const;

 private:
  std::uint32_t strips_in(int y) const;
  /// The labels of a row's runs.
  const Label* labels_of(int row) const;

  const Mask& mask_;
  detail::LabelledRuns runs_;
};

}  // namespace talus
