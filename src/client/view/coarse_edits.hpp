#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

#include "talus/world/edited_chunk.hpp"
#include "talus/world/generated_chunks.hpp"

namespace talus {

/// The place of a sample in `GridSource::edits`.
inline std::size_t sample_index(const IBox& cube, const IVec3& sample) {
  const IVec3 at = sample - cube.min;
  return (at.z * cube.size().x + at.x) * cube.size().x + at.y;
}

/// Carries edits into the coarser detail levels. A coarse voxel takes what was built in it, becomes air if half of what
/// it held is gone, and is otherwise left as generated. If that is not solid, it is filled as high as its fluid stands.
/// Any number of threads may use this at once.
class CoarseEdits {
 public:
  /// The generated chunk of level `lod` that holds all of `edits`, with them applied.
  ChunkRef apply(GeneratedChunks& generated, const Palette& palette, const IVec3& position, int lod,
                 std::span<const EditedChunks::Entry> edits);

  /// The `GridSource::edits` of a cube of samples of level `lod`. `edits` must hold all that reach those cells.
  std::vector<Voxel> samples(GeneratedChunks& generated, const Palette& palette, const IBox& cube, int lod,
                             std::span<const EditedChunks::Entry> edits);

 private:
  struct Patch;
  std::shared_ptr<const Patch> patch_for(GeneratedChunks& generated, const Palette& palette,
                                         const EditedChunks::Entry& edit);

  std::mutex mutex_;
  std::unordered_map<IVec3, std::shared_ptr<const Patch>, CellHash> patches_;
};

}  // namespace talus
