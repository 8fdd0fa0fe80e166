#pragma once

#include <memory>
#include <vector>

#include "physics/shape/box_tree.hpp"
#include "talus/world/chunk.hpp"

namespace talus {

/// Boxes that do not overlap and together are exactly the mask.
std::vector<IBox> merge_into_boxes(const Mask& mask);

/// The solid voxels of one chunk as boxes.
struct ChunkCollider {
  explicit ChunkCollider(ChunkRef voxels) : chunk(std::move(voxels)), boxes(merge_into_boxes(chunk->solid())) {}

  ChunkRef chunk;
  BoxTree boxes;
};

/// What a body, or the terrain near one, collides with. Lengths are voxels.
class Collider {
 public:
  struct Part {
    IVec3 position;  ///< Chunks.
    std::shared_ptr<const ChunkCollider> shape;

    Vec3 origin() const { return Vec3(chunk_origin(position)); }
    bool operator==(const Part&) const = default;
  };

  Collider() = default;
  /// Every part must have a box.
  explicit Collider(std::vector<Part> parts);

  bool empty() const { return parts_.empty(); }
  bool is_one_box() const { return parts_.size() == 1 && parts_[0].shape->boxes.root().is_leaf(); }
  /// In CellOrder.
  const std::vector<Part>& parts() const { return parts_; }
  /// Its items are indices of parts.
  const BoxTree& tree() const { return tree_; }

  const Part* find(const IVec3& chunk) const;
  bool solid_at(const IVec3& voxel) const;

  /// Calls `visit(box)` for the boxes that pass `near(box)`.
  template <class Near, class Visit>
  void search(const Near& near, const Visit& visit) const {
    tree_.search(near, [&](const BoxTree::Node& part) {
      const Vec3 origin = parts_[part.item].origin();
      parts_[part.item].shape->boxes.search([&](const Box& box) { return near(box.moved(origin)); },
                                            [&](const BoxTree::Node& leaf) { visit(leaf.box.moved(origin)); });
    });
  }

 private:
  std::vector<Part> parts_;
  BoxTree tree_;
};

}  // namespace talus
