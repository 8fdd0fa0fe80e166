#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/shape/box_list.hpp"
#include "talus/world/chunk.hpp"

namespace talus {

/// Boxes that do not overlap and together are exactly the mask.
std::vector<IBox> merge_into_boxes(const Mask& mask);

/// The solid voxels of one chunk as boxes.
struct ChunkCollider {
  explicit ChunkCollider(ChunkRef voxels);

  ChunkRef chunk;
  const Mask& solid = chunk->solid();
  BoxList boxes;
  IBox bounds;
  std::uint64_t digest = 0;  ///< Of the boxes.
};

/// What a body, or the terrain near one, collides with. Lengths are voxels.
class Collider {
 public:
  struct Part {
    IVec3 position;  ///< Chunks.
    std::shared_ptr<const ChunkCollider> shape;

    Vec3 origin() const { return Vec3(chunk_origin(position)); }
    IBox bounds() const { return shape->bounds.moved(chunk_origin(position)); }
  };

  Collider() = default;
  /// Every part must have a box.
  explicit Collider(std::vector<Part> parts);

  bool empty() const { return parts_.empty(); }
  /// Whether any face of a box may be covered by another.
  bool has_seams() const { return open_chunks_ || parts_.size() != 1 || parts_[0].shape->boxes.size() > 1; }
  /// In CellOrder.
  const std::vector<Part>& parts() const { return parts_; }
  /// Its items are indices of parts.
  const BoxTree& tree() const { return tree_; }

  /// Swaps the shape of a part that it has.
  void replace(const Part& part);

  const Part* find(const IVec3& chunk) const;
  const Mask& solid_of(const IVec3& chunk) const;
  bool solid_at(const IVec3& voxel) const { return solid_of(chunk_of(voxel)).test(within_chunk(voxel)); }
  /// For a part of something larger: every chunk that is neither a part nor one of `open` (sorted) counts as solid.
  void enclose(std::vector<IVec3> open) { open_chunks_ = std::move(open); }

  /// Calls `visit(box)` for the boxes that pass `near(box)`.
  template <class Near, class Visit>
  void search(const Near& near, const Visit& visit) const {
    tree_.search(near, [&](const BoxTree::Node& part) {
      const BoxList& boxes = parts_[part.item].shape->boxes;
      for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (const Box box = boxes[i].moved(parts_[part.item].origin()); near(box)) visit(box);
      }
    });
  }

 private:
  std::vector<Part> parts_;
  BoxTree tree_;

  std::optional<std::vector<IVec3>> open_chunks_;
};

}  // namespace talus
