#pragma once

#include <map>

#include "render/range_allocator.hpp"
#include "talus/gpu/detail/resources.hpp"
#include "talus/render/detail/mesh_store.hpp"

namespace talus {

/// The fluid quads of meshes, in one buffer that is made when the first arrives.
class FluidPool {
 public:
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    IBox voxels;  ///< Around them, within the chunk.
  };

  FluidPool(gpu::Device& device, std::uint32_t capacity) : device_(device), capacity_(capacity), space_(capacity) {}

  /// False if there is no room.
  bool replace(MeshStore::MeshId mesh, std::span<const FluidQuad> quads);

  const gpu::Buffer& quads() const { return quads_; }
  const std::map<MeshStore::MeshId, Range>& ranges() const { return ranges_; }

 private:
  gpu::Device& device_;
  std::uint32_t capacity_;
  RangeAllocator space_;
  gpu::Buffer quads_;
  std::map<MeshStore::MeshId, Range> ranges_;
};

}  // namespace talus
