#include "physics/shape/body_shape.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>

namespace talus {

void BodyShape::update(std::shared_ptr<const ChunkMap> chunks, const Palette& palette, double voxel_size) {
  // A dent in a few chunks of a large body leaves the rest of its collider as it is.
  constexpr std::size_t few = 8;
  std::vector<IVec3> changed;
  if (chunks_) chunks->for_each_difference(*chunks_, [&](const IVec3& position) { changed.push_back(position); });
  const auto dented = [&](const IVec3& position) {
    return chunks->find(position) != nullptr && collider_.find(position) != nullptr;
  };
  if (chunks_ && changed.size() <= few && std::ranges::all_of(changed, dented)) {
    for (const IVec3& position : changed) {
      const ChunkRef& chunk = *chunks->find(position);
      collider_.replace({position, std::make_shared<const ChunkCollider>(chunk)});
      moments_[collider_.find(position) - collider_.parts().data()] = moments_of(*chunk, palette);
    }
  } else {
    rebuild(*chunks, palette);
  }
  chunks_ = std::move(chunks);
  sum_moments(voxel_size);
}

void BodyShape::rebuild(const ChunkMap& chunks, const Palette& palette) {
  const auto unchanged = [&](const IVec3& position, const ChunkRef& chunk) {
    const Collider::Part* old = collider_.find(position);
    return old != nullptr && old->shape->chunk == chunk ? old : nullptr;
  };
  std::vector<Collider::Part> parts;
  chunks.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    const Collider::Part* old = unchanged(position, chunk);
    parts.push_back({position, old != nullptr ? old->shape : std::make_shared<const ChunkCollider>(chunk)});
  });
  Collider collider(std::move(parts));
  std::vector<Moments> moments;
  moments.reserve(collider.parts().size());
  for (const auto& [position, shape] : collider.parts()) {
    const Collider::Part* old = unchanged(position, shape->chunk);
    moments.push_back(old != nullptr ? moments_[old - collider_.parts().data()] : moments_of(*shape->chunk, palette));
  }
  collider_ = std::move(collider);
  moments_ = std::move(moments);
}

BodyShape::Moments BodyShape::moments_of(const Chunk& chunk, const Palette& palette) {
  Moments sum{.voxels = chunk.count()};
  // By density, not by entry, so that wear and colour leave the sums as they are, to the last bit.
  std::map<double, Mask> by_density;
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    by_density[palette.material(chunk.entries()[entry]).density] |= chunk.mask_of_entry(entry);
  }
  for (const auto& [density, mask] : by_density) {
    for (const IBox& box : merge_into_boxes(mask)) {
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
  // About the first part, which keeps the terms small. It is summed afresh, so the result has no history.
  const auto& parts = collider_.parts();
  Moments sum;
  mass_.voxels = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Moments& part = moments_[i];
    const DVec3 shift(chunk_origin(parts[i].position - parts[0].position));
    const DVec3 first = part.first + shift * part.weight;
    sum.weight += part.weight;
    sum.first += first;
    sum.second += part.second + glm::outerProduct(part.first, shift) + glm::outerProduct(shift, first);
    mass_.voxels += part.voxels;
  }
  const double weight = sum.weight;
  const DVec3 centre = sum.first / weight + DVec3(chunk_origin(parts[0].position));
  const DMat3 second = sum.second - glm::outerProduct(sum.first, sum.first) / weight;
  const double voxel_volume = voxel_size * voxel_size * voxel_size;
  mass_.mass = weight * voxel_volume;
  mass_.centre = centre * voxel_size;
  mass_.inertia =
      (DMat3(second[0][0] + second[1][1] + second[2][2]) - second) * (voxel_volume * voxel_size * voxel_size);
}

}  // namespace talus
