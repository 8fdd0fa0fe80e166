#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "talus/world/chunk_map.hpp"

namespace talus {

/// A terrain chunk that differs from what the generator makes. Its contents never change, but they may be out of
/// memory, and then come back when asked for. Any thread may call any member.
class EditedChunk {
 public:
  struct Contents {
    ChunkRef chunk;
    std::shared_ptr<const Mask> written;  ///< The voxels that were ever written; null for all of them.
  };
  /// Fetches the contents from wherever they were put.
  using Loader = std::function<Contents()>;

  explicit EditedChunk(Contents contents) : held_(std::move(contents)) {}
  /// One that starts out of memory.
  explicit EditedChunk(Loader loader) : loader_(std::move(loader)) {}

  ChunkRef chunk() const { return contents().chunk; }
  Contents contents() const;
  /// As `contents`, for a reader that only passes by: it does not bring them back to stay.
  Contents peek() const;

  bool in_memory() const;
  /// Whether the contents were asked for since the last call, or are new.
  bool take_used() const;
  /// Lets go of the contents. The first time, `put_away` must keep them; if it returns no loader, they stay.
  void page_out(const std::function<Loader(const Contents&)>& put_away) const;

 private:
  mutable std::mutex mutex_;
  mutable Contents held_;
  mutable Loader loader_;
  mutable bool used_ = true;
};

/// Equal pointers mean equal voxels, whether or not they are in memory.
using EditedChunkRef = std::shared_ptr<const EditedChunk>;

extern template class SparseChunks<EditedChunkRef>;
using EditedChunks = SparseChunks<EditedChunkRef>;

}  // namespace talus
