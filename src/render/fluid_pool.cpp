#include "render/fluid_pool.hpp"

namespace talus {
namespace {

IBox voxels_around(std::span<const FluidQuad> quads) {
  IVec3 low(chunk_edge);
  IVec3 high(0);
  for (const FluidQuad& quad : quads) {
    // Only top faces merge.
    const Quad face = quad.face();
    low = glm::min(low, face.position());
    high = glm::max(high, face.position() + IVec3(face.width(), 1, face.height()));
  }
  return IBox{low, high}.grown(1);
}

}  // namespace

bool FluidPool::replace(MeshStore::MeshId mesh, std::span<const FluidQuad> quads) {
  if (const auto old = ranges_.extract(mesh)) space_.release(old.mapped().first, old.mapped().count);
  if (quads.empty()) return true;
  const std::optional<std::uint32_t> first = space_.allocate(quads.size());
  if (!first) return false;
  if (quads_.size() == 0) quads_ = {device_, capacity_ * sizeof(FluidQuad), gpu::Buffer::storage};
  quads_.write(quads, *first);
  ranges_[mesh] = {*first, static_cast<std::uint32_t>(quads.size()), voxels_around(quads)};
  return true;
}

}  // namespace talus
