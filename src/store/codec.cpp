#include "store/codec.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace talus {
namespace {

// Voxels: a little beyond the edge of the finest world.
constexpr int farthest_voxel = static_cast<int>(1.25 * world_limit / min_voxel_size);

bool is_possible_box(const IBox& voxels) {
  const IBox everywhere = IBox().grown(farthest_voxel);
  return everywhere.contains(voxels.min) && everywhere.contains(voxels.max);
}

void visit_mask(StateVisitor& visitor, Mask& mask) { visitor(mask.rows); }

// Whether every filled voxel names an entry, and no other has a bit set.
bool planes_are_sound(std::span<const Mask> masks, std::size_t entries) {
  const std::size_t last = entries - 1;
  std::uint32_t wrong = 0;
  for (int row = 0; row < chunk_rows; ++row) {
    std::uint32_t equal = ~0U;  // The voxels whose index starts as `last` does.
    for (std::size_t plane = masks.size() - 1; plane > 0; --plane) {
      const std::uint32_t bits = masks[plane].rows[row];
      wrong |= bits & ~masks[0].rows[row];
      if (((last >> (plane - 1)) & 1) != 0) {
        equal &= bits;
      } else {
        wrong |= equal & bits;
      }
    }
  }
  return wrong == 0;
}

bool entries_are_sound(std::vector<Voxel> entries, const Palette* palette) {
  std::ranges::sort(entries);
  return std::ranges::adjacent_find(entries) == entries.end() && std::ranges::all_of(entries, [&](Voxel voxel) {
           return voxel != air && (palette == nullptr || palette->holds(voxel));
         });
}

// Entry for entry and plane for plane: the order of a chunk's entries steers what later edits make of it.
void visit_chunk(StateVisitor& visitor, ChunkRef& chunk, const Palette* palette) {
  std::vector<Voxel> entries;
  std::vector<Mask> masks;
  if (!visitor.loading()) {
    entries.assign(chunk->entries().begin(), chunk->entries().end());
    if (!chunk->is_uniform()) masks.push_back(chunk->filled());
    masks.insert(masks.end(), chunk->planes().begin(), chunk->planes().end());
  }
  visitor.list(entries);
  auto mask_count = static_cast<std::uint8_t>(masks.size());
  visitor(mask_count);
  const bool counts_agree =
      mask_count == 0 ? entries.size() <= 1 : !entries.empty() && mask_count == 1 + std::bit_width(entries.size() - 1);
  if (!visitor.expect(counts_agree, "a chunk has the wrong number of masks")) return;
  masks.resize(mask_count);
  for (Mask& mask : masks) visit_mask(visitor, mask);
  if (!visitor.loading()) return;
  if (!visitor.expect(entries_are_sound(entries, palette),
                      "a chunk names a voxel twice, or one that the palette lacks"))
    return;
  if (masks.empty()) {
    chunk = Chunk::uniform(entries.empty() ? air : entries[0]);
  } else if (const int count = masks[0].count();
             visitor.expect(count > 0 && planes_are_sound(masks, entries.size()), "a chunk's masks disagree")) {
    chunk = std::make_shared<const Chunk>(std::move(entries), std::move(masks), count);
  }
}

// A struct to which later versions add fields at the end. Those that were not stored keep their values.
template <class T>
void visit_growing(StateVisitor& visitor, T& value) {
  auto size = static_cast<std::uint8_t>(sizeof value);
  visitor(size);
  if (visitor.expect(size <= sizeof value, "a palette entry is from a newer version")) visitor.bytes(&value, size);
}

void visit_body_record(StateVisitor& visitor, BodyRecord& body) {
  visit_placing(visitor, body.volume);
  visit_body_chunks(visitor, body.volume.chunks, nullptr);
  BodyTraits& traits = body.traits;
  visitor(body.velocity, body.spin);
  visitor(traits.tag, traits.layers, traits.collides_with, traits.kinematic, traits.unbreakable);
}

void visit_joint_record(StateVisitor& visitor, JointRecord& joint) {
  visitor(joint.id, joint.kind, joint.length, joint.hertz, joint.damping_ratio, joint.max_force, joint.motor.speed,
          joint.motor.max_torque, joint.limited, joint.limits);
  for (JointRecord::End& end : joint.ends)
    visitor(end.volume, end.anchor, end.axis, end.zero_angle, end.cell, end.has_cell);
  visitor.expect(joint.kind <= JointKind::hinge && joint.ends[0].volume != joint.ends[1].volume,
                 "a joint is not valid");
}

}  // namespace

bool is_possible_chunk(const IVec3& position) { return IBox().grown(farthest_voxel / chunk_edge).contains(position); }

void visit_edited_chunk(StateVisitor& visitor, EditedChunk::Contents& contents, const Palette* palette) {
  visit_chunk(visitor, contents.chunk, palette);
  bool partly_written = contents.written != nullptr;
  visitor(partly_written);
  if (!partly_written) return;
  Mask written = contents.written ? *contents.written : Mask();
  visit_mask(visitor, written);
  if (visitor.loading()) contents.written = std::make_shared<const Mask>(written);
}

void visit_body_chunks(StateVisitor& visitor, std::shared_ptr<const ChunkMap>& chunks, const Palette* palette) {
  std::vector<ChunkMap::Entry> entries;
  if (chunks)
    chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) { entries.push_back({position, chunk}); });
  visitor.length(entries);
  for (auto& [position, chunk] : entries) {
    visitor(position);
    visit_chunk(visitor, chunk, palette);
    if (!visitor.expect(chunk && !chunk->empty() && is_possible_chunk(position), "a body's chunk is empty or astray"))
      return;
  }
  if (!visitor.loading() || !visitor.expect(!entries.empty(), "a body has no voxels")) return;
  auto loaded = std::make_shared<ChunkMap>();
  for (auto& [position, chunk] : entries) loaded->set(position, std::move(chunk));
  chunks = std::move(loaded);
}

void visit_placing(StateVisitor& visitor, Volume& volume) {
  Pose& pose = volume.pose;
  visitor(volume.id, pose.position, pose.rotation, volume.bounds, volume.pattern_origin, volume.cause);
  visitor.expect(volume.id != terrain_id && max_component(glm::abs(pose.position)) < 4 * world_limit &&
                     std::abs(glm::length(pose.rotation) - 1) < 0.01F && is_possible_box(volume.bounds),
                 "a body's place is not valid");
}

void visit_palette_entries(StateVisitor& visitor, std::vector<PaletteEntry>& entries) {
  static_assert(alignof(Condition) == 1 && alignof(Look) == 4);
  visitor.length(entries);
  for (PaletteEntry& entry : entries) {
    visitor(entry.material, entry.sound);
    visit_growing(visitor, entry.look);
    visit_growing(visitor, entry.condition);
  }
}

void visit_revision(StateVisitor& visitor, Revision& revision) {
  visitor.length(revision.stamps);
  for (Revision::Stamp& stamp : revision.stamps) {
    visitor(stamp.chunk, stamp.voxel);
    visitor.list(stamp.runs);
    for (const Revision::Stamp::Run& run : stamp.runs)
      visitor.expect(run.first + run.count <= chunk_rows, "a run is outside its chunk");
  }
  visitor.list(revision.removed);
  visitor.length(revision.bodies);
  for (BodyRecord& body : revision.bodies) visit_body_record(visitor, body);
  visitor.length(revision.joints);
  for (JointRecord& joint : revision.joints) visit_joint_record(visitor, joint);
}

}  // namespace talus
