#pragma once

#include "gen/model.hpp"
#include "talus/core/hash.hpp"
#include "talus/world/model.hpp"

namespace talus::gen {

/// A model file as a prefab: its solid cells, at each level of detail.
class Stamp {
 public:
  /// Adds the model's looks to `palette`, and all that it generates to `digest`.
  static Result<Stamp> make(const VoxelModel& model, const std::string& material, Palette& palette, Hasher& digest);

  /// Its box, standing on the origin, for cells of so many metres.
  Op op(double cell) const;
  /// `chunk`, which is at `position`, with the stamp added where `op` has it.
  ChunkRef draw(const Op& op, const ChunkRef& chunk, const IVec3& position, double voxel_size) const;
  std::uint64_t digest() const { return digest_; }

 private:
  std::uint64_t digest_ = 0;
  IVec3 size_{0};
  // Each has cells twice as large as the one before, filled if any within was, so that thin walls last.
  std::vector<ChunkMap> levels_;
};

}  // namespace talus::gen
