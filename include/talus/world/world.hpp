#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "talus/world/edited_chunk.hpp"
#include "talus/world/generated_chunks.hpp"
#include "talus/world/shape.hpp"
#include "talus/world/system.hpp"
#include "talus/world/volume.hpp"

namespace talus {

struct WorldDescription {
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<const Generator> generator;
  double voxel_size = 0.1;
  /// Metres, centred in x and z. Its floor is a quarter of its height below the ground at the level's start, or at
  /// y = 0 in a level with no ground.
  std::optional<DVec3> extent;
  /// If not null, `World::generated` of a world with the same description, to share what that has made.
  std::shared_ptr<GeneratedChunks> generated;
};

/// All that has become of a world since it was described. It shares the chunks, so it is cheap to make and to keep.
struct WorldState {
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<const EditedChunks> edited;
  IBox edited_bounds;           ///< Holds every terrain voxel that was set to something other than air.
  std::vector<Volume> volumes;  ///< By ascending id.
  VolumeId next_id = 1;
  std::uint64_t edit_digest = 0;
};

/// Every voxel there is: the terrain, which is what the generator makes plus edits, and the volumes of bodies.
/// Reading is safe from several threads while none writes. A copy shares the chunks, which never change.
class World {
 public:
  explicit World(WorldDescription description);

  double voxel_size() const { return voxel_size_; }
  const Palette& palette() const { return *palette_; }
  const std::shared_ptr<const Palette>& shared_palette() const { return palette_; }
  const std::shared_ptr<GeneratedChunks>& generated() const { return generated_; }
  /// The terrain's voxels: the extent, or ±1,000 km.
  const IBox& limits() const { return limits_; }
  bool bounded() const { return bounded_; }

  /// Never null. Terrain is generated on demand.
  /// A volume that is gone is all air.
  ChunkRef chunk(VolumeId volume, const IVec3& position) const;
  Voxel voxel(VolumeId volume, const IVec3& position) const {
    return chunk(volume, chunk_of(position))->at(within_chunk(position));
  }
  Voxel voxel(const IVec3& position) const { return voxel(terrain_id, position); }
  /// Holds every terrain voxel that is not air.
  IBox occupied_bounds() const { return generated_bounds_.merged(edited_bounds_); }

  enum class Proof { unknown, solid, solid_all_the_way_down };
  /// What is known of a terrain chunk without generating it.
  Proof prove(const IVec3& position) const;

  /// The one way in which voxels change. Returns how many did.
  int write(VolumeId volume, const IVec3& position, const Mask& where, Voxel voxel);
  /// The same for many different voxels of a chunk, all of which count as changed.
  void write(VolumeId volume, const IVec3& position, std::span<const Placement> placements);
  /// Writes the terrain voxels of a shape.
  std::int64_t fill(const Shape& shape, Voxel voxel);
  /// `voxel` in another condition, or as it is if the palette is full. A new entry replaces the palette, so references
  /// into that do not outlast this call.
  Voxel in_condition(Voxel voxel, const Condition& condition);
  /// Replaces the palette with one that begins with its entries.
  void extend_palette(Palette palette);
  /// The journal since the last call. A new volume is in it, as chunks that were air.
  std::vector<Change> take_changes();

  const EditedChunks& edited_chunks() const { return edited_; }
  /// A copy of `edited_chunks()`, which stays the same object until the terrain next changes.
  std::shared_ptr<const EditedChunks> share_edited_chunks() const;
  /// The voxels of a terrain chunk that were ever written.
  Mask edited_voxels(const IVec3& position) const;

  /// Gives `volume` its id and bounds. The reference lasts until it is removed.
  Volume& add_volume(Volume volume);
  void remove_volume(VolumeId id);
  const std::map<VolumeId, Volume>& volumes() const { return volumes_; }

  Volume& volume(VolumeId id) { return volumes_.at(id); }
  /// The volume must exist, which one that an event names may no longer do.
  Pose pose_of(VolumeId id) const;

  void hash(Hasher& hasher) const;
  WorldState state() const;
  /// It empties the journal, and replaces every volume.
  void restore(const WorldState& state);

 private:
  void record(Change change, const Mask& changed);
  void store_terrain(const IVec3& position, const ChunkRef& chunk, const Mask& changed);
  void note_edit_at(const IVec3& position);

  double voxel_size_;
  std::shared_ptr<const Palette> palette_;
  bool bounded_;
  IBox limits_;
  std::shared_ptr<GeneratedChunks> generated_;
  IBox generated_bounds_;

  EditedChunks edited_;
  mutable std::shared_ptr<const EditedChunks> shared_edited_;
  IBox edited_bounds_;
  std::unordered_map<IVec3, int, CellHash> lowest_edit_;  // Chunk y, by column at y = 0.

  std::map<VolumeId, Volume> volumes_;
  VolumeId next_id_ = 1;

  std::vector<Change> journal_;
  Hasher edits_;
};

}  // namespace talus
