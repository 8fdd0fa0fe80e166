#include "physics/destruction/demolition.hpp"

#include "physics/destruction/fragments.hpp"
#include "physics/destruction/piece_finder.hpp"
#include "talus/world/region.hpp"

namespace talus {
namespace {

constexpr double dust_volume = 0.004;  // m³.

}  // namespace

bool is_dust(std::int64_t voxels, double voxel_size) {
  return static_cast<double>(voxels) * voxel_size * voxel_size * voxel_size < dust_volume * (1 - 1e-9);
}

void Demolition::remove(const Shape& shape, const Filter& filter) {
  remove_from({.id = terrain_id, .bounds = world_.occupied_bounds()}, shape, filter);
  for (const Body* body : bodies_.near(bounds_of(shape))) remove_from(*body->volume, shape, filter);
}

void Demolition::remove_from(const Volume& volume, const Shape& shape, const Filter& filter) {
  Region(shape, world_.voxel_size(), volume.pose)
      .for_each_chunk(volume.bounds, [&](const IVec3& position, const Mask& held) {
        const ChunkRef chunk = world_.chunk(volume.id, position);
        if (chunk->empty()) return;
        Mask doomed = held;
        for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
          if (world_.palette().material(chunk->entries()[entry]).fluid) doomed.remove(chunk->mask_of_entry(entry));
        }
        if (filter) filter(volume.pose, position, *chunk, doomed);
        remove(volume.id, position, doomed);
      });
}

void Demolition::remove(VolumeId volume, const IVec3& position, const Mask& doomed) {
  ChunkRef before = world_.chunk(volume, position);
  const int removed = world_.write(volume, position, doomed, air);
  if (removed == 0) return;
  result_.removed += removed;
  cuts_[volume].push_back({position, std::move(before), world_.chunk(volume, position)});
}

Body& Demolition::add_body(VolumeId volume, const ChunkMap& chunks) {
  Body& body = add_fragment(world_, bodies_, chunks, bodies_.find(volume), cause_);
  result_.bodies.push_back(body.id);
  return body;
}

Destruction Demolition::finish() {
  for (const auto& [volume, cuts] : cuts_) {
    detach_pieces(volume, cuts);
    Body* body = bodies_.find(volume);
    if (body == nullptr) continue;
    if (body->volume->chunks->empty()) {
      bodies_.remove(*body);
    } else {
      bodies_.reshape(*body);
    }
  }
  cuts_.clear();
  return result_;
}

void Demolition::detach_pieces(VolumeId volume, std::span<const Cut> cuts) {
  PieceFinder finder = volume == terrain_id ? PieceFinder(world_) : PieceFinder(*world_.volumes().at(volume).chunks);
  if (volume == terrain_id) {
    for (const Cut& cut : cuts) finder.search_around(cut.position, cut.removed_solids());
  } else {
    // The largest piece stays behind, and so keeps the body's id.
    for (const Cut& cut : cuts) finder.add_cut(cut.position, cut.removed_solids());
    finder.search_all_but_largest([&](std::int64_t voxels) { return !is_dust(voxels, world_.voxel_size()); });
  }

  std::map<IVec3, Mask, CellOrder> taken;
  for (std::size_t index = 0; index < finder.piece_count(); ++index) {
    const Piece piece = finder.extract(index);
    piece.chunks.for_each([&](const IVec3& position, const ChunkRef& chunk) { taken[position] |= chunk->filled(); });
    if (is_dust(piece.voxels, world_.voxel_size())) {
      result_.dust += piece.voxels;
    } else {
      result_.detached += piece.voxels;
      add_body(volume, piece.chunks);
    }
  }
  for (const auto& [position, mask] : taken) world_.write(volume, position, mask, air);
}

}  // namespace talus
