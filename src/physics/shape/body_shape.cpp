#include "physics/shape/body_shape.hpp"

#include <glm/matrix.hpp>

namespace talus {

void BodyShape::update(const ChunkMap& chunks, const Palette& palette, double voxel_size) {
  std::vector<Collider::Part> parts;
  chunks.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    const Collider::Part* old = collider_.find(position);
    const bool unchanged = old != nullptr && old->shape->chunk == chunk;
    parts.push_back({position, unchanged ? old->shape : std::make_shared<const ChunkCollider>(chunk)});
  });
  Collider collider(std::move(parts));
  std::vector<Moments> moments;
  moments.reserve(collider.parts().size());
  for (const Collider::Part& part : collider.parts()) {
    const Collider::Part* old = collider_.find(part.position);
    moments.push_back(old != nullptr && *old == part ? moments_[old - collider_.parts().data()]
                                                     : moments_of(*part.shape->chunk, palette));
  }
  collider_ = std::move(collider);
  moments_ = std::move(moments);
  sum_moments(voxel_size);
}

BodyShape::Moments BodyShape::moments_of(const Chunk& chunk, const Palette& palette) {
  Moments sum;
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    const double density = palette.material(chunk.entries()[entry]).density;
    for (const IBox& box : merge_into_boxes(chunk.mask_of_entry(entry))) {
      const DVec3 size(box.size());
      const DVec3 centre = DVec3(box.min) + size / 2.0;
      const double weight = density * size.x * size.y * size.z;
      DMat3 second = glm::outerProduct(centre, centre);
      // A solid box's spread about its own centre, which includes that of each voxel.
      for (int axis = 0; axis < 3; ++axis) second[axis][axis] += size[axis] * size[axis] / 12;
      sum.weight += weight;
      sum.first += centre * weight;
      sum.second += second * weight;
    }
  }
  return sum;
}

void BodyShape::sum_moments(double voxel_size) {
  const auto& parts = collider_.parts();
  double weight = 0;
  DVec3 first(0);
  mass_.voxels = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    weight += moments_[i].weight;
    first += moments_[i].first + DVec3(chunk_origin(parts[i].position)) * moments_[i].weight;
    mass_.voxels += parts[i].shape->chunk->count();
  }
  const DVec3 centre = first / weight;
  DMat3 second(0);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const DVec3 shift = DVec3(chunk_origin(parts[i].position)) - centre;
    second += moments_[i].second + glm::outerProduct(moments_[i].first, shift) +
              glm::outerProduct(shift, moments_[i].first) + glm::outerProduct(shift, shift) * moments_[i].weight;
  }
  const double voxel_volume = voxel_size * voxel_size * voxel_size;
  mass_.mass = weight * voxel_volume;
  mass_.centre = centre * voxel_size;
  mass_.inertia =
      (DMat3(second[0][0] + second[1][1] + second[2][2]) - second) * (voxel_volume * voxel_size * voxel_size);
}

}  // namespace talus
