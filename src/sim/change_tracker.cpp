#include "sim/change_tracker.hpp"

#include <algorithm>

namespace talus {
namespace {

// Calls `visit(voxel, mask)` for the voxels of `wanted`, air included, where `actual` has others.
template <class Visit>
void for_each_mismatch(const Chunk& wanted, const Chunk& actual, const Visit& visit) {
  if (&wanted == &actual) return;
  const auto compare = [&](Voxel voxel) {
    Mask differing = wanted.mask_of(voxel);
    if (differing.remove(actual.mask_of(voxel)).any()) visit(voxel, differing);
  };
  compare(air);
  for (const Voxel voxel : wanted.entries()) compare(voxel);
}

std::vector<Revision::Stamp::Run> runs_of(const Mask& mask) {
  std::vector<Revision::Stamp::Run> runs;
  for (int first = 0, end = 0; first < chunk_rows; first = end) {
    const std::uint32_t bits = mask.rows[first];
    while (end < chunk_rows && mask.rows[end] == bits) ++end;
    if (bits != 0) runs.push_back({static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end - first), bits});
  }
  runs.shrink_to_fit();
  return runs;
}

// Returns how many voxels differ, and adds to `bytes` the chunks that only `wanted` holds.
std::int64_t compare_volumes(const ChunkMap& wanted, const ChunkMap& actual, std::size_t& bytes) {
  std::int64_t count = 0;
  wanted.for_each_difference(actual, [&](const IVec3& position) {
    const auto chunk_in = [&](const ChunkMap& map) {
      const ChunkRef* found = map.find(position);
      return found != nullptr ? *found : Chunk::uniform(air);
    };
    bytes += chunk_in(wanted)->memory_bytes();
    for_each_mismatch(*chunk_in(wanted), *chunk_in(actual), [&](Voxel, const Mask& mask) { count += mask.count(); });
  });
  return count;
}

VolumeId id_of_record(const BodyRecord& record) { return record.volume.id; }

}  // namespace

Mask mask_of_stamp(const Revision::Stamp& stamp) {
  Mask mask;
  for (const auto& [first, count, bits] : stamp.runs) std::fill_n(mask.rows.begin() + first, count, bits);
  return mask;
}

void ChangeTracker::notice(std::span<const Change> changes) {
  for (const Change& change : changes) {
    if (change.volume == terrain_id && chunks_.try_emplace(change.chunk, change.before).second)
      held_bytes_ += change.before->memory_bytes();
  }
}

WayBack ChangeTracker::way_back() const {
  WayBack way{.bytes = sizeof(WayBack)};
  add_terrain(way);
  add_bodies(way);
  add_joints(way);
  way.revision.stamps.shrink_to_fit();
  return way;
}

void ChangeTracker::add_terrain(WayBack& way) const {
  for (const auto& [position, before] : chunks_) {
    const ChunkRef now = (*world_.edited_chunks().find(position))->peek().chunk;
    for_each_mismatch(*before, *now, [&](Voxel voxel, const Mask& mask) {
      const Revision::Stamp& stamp = way.revision.stamps.emplace_back(position, voxel, runs_of(mask));
      way.bytes += sizeof stamp + std::span(stamp.runs).size_bytes();
      way.voxels += mask.count();
    });
  }
}

void ChangeTracker::add_bodies(WayBack& way) const {
  const ChunkMap nothing;
  const std::map<VolumeId, Volume>& volumes = world_.volumes();
  auto now = volumes.begin();
  for (const BodyRecord& record : bodies_) {
    const bool exists = now != volumes.end() && now->first == record.volume.id;
    const ChunkMap& actual = exists ? *(now++)->second.chunks : nothing;
    if (&actual == record.volume.chunks.get()) continue;
    std::size_t bytes = sizeof record;
    const std::int64_t differing = compare_volumes(*record.volume.chunks, actual, bytes);
    if (differing == 0) continue;
    (exists ? way.voxels : way.loose) += differing;
    way.bytes += bytes;
    way.revision.bodies.push_back(record);
  }
  // Ids only grow, so the rest are new.
  for (; now != volumes.end(); ++now) {
    way.revision.removed.push_back(now->first);
    way.bytes += sizeof(VolumeId);
    now->second.chunks->for_each([&](const IVec3&, const ChunkRef& chunk) { way.loose += chunk->count(); });
  }
}

// Those that broke, or went with a fragment. One that was simply taken away stays away.
void ChangeTracker::add_joints(WayBack& way) const {
  if (joints_.empty() || way.revision.empty()) return;
  const std::vector<JointRecord> present = physics_.joint_records();
  const auto lost_hold = [&](const JointRecord::End& end) {
    if (end.volume != terrain_id && !std::ranges::binary_search(way.revision.bodies, end.volume, {}, id_of_record))
      return false;
    if (end.volume != terrain_id && !world_.volumes().contains(end.volume)) return true;
    return end.has_cell && !is_solid(world_.voxel(end.volume, end.cell));
  };
  for (const JointRecord& joint : joints_) {
    const auto now = std::ranges::lower_bound(present, joint.id, {}, &JointRecord::id);
    const bool exists = now != present.end() && now->id == joint.id;
    const bool moved =
        exists && !std::ranges::equal(now->ends, joint.ends, {}, &JointRecord::End::volume, &JointRecord::End::volume);
    if (!moved && (exists || std::ranges::none_of(joint.ends, lost_hold))) continue;
    way.revision.joints.push_back(joint);
    way.bytes += sizeof joint;
  }
}

}  // namespace talus
