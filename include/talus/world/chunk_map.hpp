#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "talus/world/chunk.hpp"

namespace talus {

/// A sparse set of chunks by position. Copies share pages of 4³ chunks, so a copy is cheap, is safe to hand to another
/// thread, and can be compared with a later one in time proportional to the pages.
template <class Ref>
class SparseChunks {
 public:
  struct Entry {
    IVec3 position;
    Ref chunk;
  };

  /// The chunk, or null. The pointer lasts until the map next changes.
  const Ref* find(const IVec3& position) const;
  void set(const IVec3& position, Ref chunk);
  void erase(const IVec3& position);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// Calls `visit(position, chunk)` in an order that depends only on the positions.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Page& page : pages_) {
      for (const Entry& entry : *page.entries) visit(entry.position, entry.chunk);
    }
  }

  /// Calls `visit(position)` for every chunk that was added, replaced or erased since `earlier`.
  void for_each_difference(const SparseChunks& earlier, const std::function<void(const IVec3&)>& visit) const;

 private:
  struct Page {
    IVec3 position;
    std::shared_ptr<const std::vector<Entry>> entries;
  };

  std::vector<Page> pages_;
  std::size_t size_ = 0;
};

extern template class SparseChunks<ChunkRef>;

class ChunkMap : public SparseChunks<ChunkRef> {
 public:
  /// Air where there is no chunk.
  Voxel voxel(const IVec3& position) const;
};

}  // namespace talus
