#include "physics/destruction/demolition.hpp"

#include <algorithm>
#include <utility>

#include "physics/destruction/fragments.hpp"
#include "physics/destruction/piece_finder.hpp"
#include "physics/destruction/spans.hpp"
#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

constexpr double dust_volume = 0.004;  // m³.

// However small, a primed charge must live to go off.
bool holds_lit_fuse(const ChunkMap& chunks, const Palette& palette) {
  bool found = false;
  chunks.for_each([&](const IVec3&, const ChunkRef& chunk) {
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry)
      found |= palette[chunk->entries()[entry]].condition.fuse != 0 && chunk->mask_of_entry(entry).any();
  });
  return found;
}

// Counts voxels by material.
class Tally {
 public:
  void add(const Palette& palette, const Chunk& chunk, const Mask& voxels) {
    for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
      const int count = (chunk.mask_of_entry(entry) &= voxels).count();
      counts_[palette[chunk.entries()[entry]].material] += count;
      total_ += count;
    }
  }
  MaterialId commonest() const {
    return std::ranges::max_element(counts_, {}, [](const auto& entry) { return entry.second; })->first;
  }
  double size(double voxel_size) const { return static_cast<double>(total_) * voxel_size * voxel_size * voxel_size; }

 private:
  std::map<MaterialId, std::int64_t> counts_;
  std::int64_t total_ = 0;
};

}  // namespace

bool is_dust(std::int64_t voxels, double voxel_size) {
  return static_cast<double>(voxels) * voxel_size * voxel_size * voxel_size < dust_volume * (1 - 1e-9);
}

Demolition::Demolition(Dynamics& dynamics, Cause cause)
    : dynamics_(dynamics),
      world_(dynamics.world),
      cause_(cause),
      number_(++dynamics.edits),
      random_(number_ + world_.generated()->generator().digest()) {}

void Demolition::remove(const Shape& shape, const Filter& filter) {
  remove_from(terrain_id, shape, filter);
  for (const Body* body : dynamics_.bodies.near(bounds_of(shape))) {
    if (!body->traits.unbreakable) remove_from(body->id, shape, filter);
  }
}

void Demolition::remove_from(VolumeId volume, const Shape& shape, const Filter& filter) {
  const IBox bounds = volume == terrain_id ? world_.occupied_bounds() : world_.volume(volume).bounds;
  Region(shape, world_.voxel_size(), world_.pose_of(volume))
      .for_each_chunk(bounds, [&](const IVec3& position, const Mask& held) {
        const ChunkRef chunk = world_.chunk(volume, position);
        if (chunk->empty()) return;
        Mask doomed =
            voxels_of_materials(*chunk, world_.palette(), [](const Material& material) { return !material.fluid; });
        doomed &= held;
        if (filter) filter(volume, position, *chunk, doomed);
        remove(volume, position, doomed);
      });
}

void Demolition::remove(VolumeId volume, const IVec3& position, const Mask& doomed) {
  ChunkRef before = world_.chunk(volume, position);
  const int removed = world_.write(volume, position, doomed, air);
  if (removed == 0) return;
  result_.removed += removed;
  cuts_[volume].push_back(removals_[volume].emplace_back(position, std::move(before), world_.chunk(volume, position)));
}

void Demolition::break_off(VolumeId volume, const ChunkMap& voxels) {
  PieceFinder finder(voxels);
  voxels.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    finder.search_chunk(position);
    ChunkRef before = world_.chunk(volume, position);
    world_.write(volume, position, chunk->filled(), air);
    cuts_[volume].push_back({position, std::move(before), world_.chunk(volume, position)});
  });
  for (std::size_t piece = 0; piece < finder.piece_count(); ++piece) release(volume, finder.extract(piece));
}

Body& Demolition::add_chip(VolumeId volume, const ChunkMap& chunks) {
  Body& body = add_fragment(world_, dynamics_.bodies, chunks, dynamics_.bodies.find(volume), number_);
  result_.bodies.push_back(body.id);
  Tally tally;
  chunks.for_each([&](const IVec3&, const ChunkRef& chunk) { tally.add(world_.palette(), *chunk, chunk->filled()); });
  dynamics_.events.splits.push_back({cause_, volume, body.id, tally.commonest(), tally.size(world_.voxel_size())});
  return body;
}

void Demolition::release(VolumeId volume, const Piece& piece) {
  if (is_dust(piece.voxels, world_.voxel_size()) && !holds_lit_fuse(piece.chunks, world_.palette())) {
    result_.dust += piece.voxels;
  } else {
    result_.detached += piece.voxels;
    pieces_[volume].push_back(&add_chip(volume, piece.chunks));
  }
}

Destruction Demolition::finish() {
  for (const auto& [volume, removals] : removals_) report(volume, removals);
  removals_.clear();
  // A cut through the air was no edit, and must leave the state as it was.
  if (cause_ == Cause::carve && cuts_.empty()) --dynamics_.edits;
  // An overhang that breaks is a further cut, which may leave more overhangs.
  while (!cuts_.empty()) {
    const std::map<VolumeId, std::vector<Cut>> round = std::exchange(cuts_, {});
    for (const auto& [volume, cuts] : round) settle(volume, cuts);
    if (dynamics_.settings.spans && round.contains(terrain_id)) break_overhangs(round.at(terrain_id));
  }
  return result_;
}

void Demolition::report(VolumeId volume, std::span<const Cut> removals) {
  Tally tally;
  IBox bounds;
  for (const Cut& cut : removals) {
    Mask removed = cut.before->filled();
    removed.remove(cut.after->filled());
    tally.add(world_.palette(), *cut.before, removed);
    bounds = bounds.merged(removed.bounds().moved(chunk_origin(cut.position)));
  }
  const DVec3 at = world_.pose_of(volume).to_world(in_metres(bounds, world_.voxel_size()).centre());
  dynamics_.events.fractures.push_back({cause_, volume, at, tally.commonest(), tally.size(world_.voxel_size())});
}

void Demolition::settle(VolumeId volume, std::span<const Cut> cuts) {
  detach_pieces(volume, cuts);
  dynamics_.joints.follow_voxels(volume, std::exchange(pieces_[volume], {}));
  Body* body = dynamics_.bodies.find(volume);
  if (body == nullptr) return;
  if (body->volume->chunks->empty()) {
    dynamics_.remove(*body);
  } else {
    dynamics_.bodies.reshape(*body);
  }
}

void Demolition::break_overhangs(std::span<const Cut> cuts) {
  std::vector<IBox> changed;
  changed.reserve(cuts.size());
  for (const Cut& cut : cuts) changed.push_back(cut.removed_solids().bounds().moved(chunk_origin(cut.position)));
  std::erase_if(changed, [](const IBox& box) { return box.empty(); });
  cause_ = Cause::span;
  break_off(terrain_id, find_overspan(world_, changed));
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
    release(volume, piece);
  }
  for (const auto& [position, mask] : taken) world_.write(volume, position, mask, air);
}

}  // namespace talus
