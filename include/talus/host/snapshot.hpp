#pragma once

#include <any>
#include <memory>
#include <optional>
#include <vector>

#include "talus/host/portal.hpp"
#include "talus/host/session.hpp"
#include "talus/host/settings.hpp"
#include "talus/physics/states.hpp"
#include "talus/world/edited_chunk.hpp"
#include "talus/world/generated_chunks.hpp"
#include "talus/world/signs.hpp"

namespace talus {

class Level;
struct Cast;
struct LevelDraft;

struct BodySnapshot {
  Volume volume;
  Pose previous;          ///< The pose one tick earlier.
  DVec3 local_centre{0};  ///< The centre of mass in the volume's frame, metres: the point to interpolate about.
  bool asleep = false;
};

/// Tells that a world's level was replaced while it ran, so that a view can keep what still holds.
struct LevelRevision {
  std::weak_ptr<GeneratedChunks> replaced;
  std::optional<std::vector<DBox>> changed;  ///< Where the ground may differ, in metres. Nothing means everywhere.
  std::shared_ptr<const LevelRevision> earlier;
};

/// All that is needed to draw a world at one moment. It never changes, so any thread may read it. Compare pointers
/// with an earlier snapshot's to find what did change.
struct Snapshot {
  std::uint64_t tick = 0;
  double voxel_size = 0.1;
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<GeneratedChunks>
      generated;                       ///< The untouched terrain. Another pointer means another world or a `revision`.
  std::shared_ptr<const Level> level;  ///< What `generated` comes from.
  std::optional<IBox> limits;          ///< The voxels of a bounded world; outside them the level is air.
  std::shared_ptr<const EditedChunks> edited;  ///< Terrain chunks that replace the generated ones.
  std::vector<BodySnapshot> bodies;            ///< By ascending id.
  std::optional<PlayerState> player;
  std::shared_ptr<const Cast> cast;  ///< See cast.hpp.
  std::any game;                     ///< What `Host::game_view` gave.
  Activity activity;
  Viewpoint camera;
  std::shared_ptr<const Settings> settings;
  double tick_ms = 0;  ///< How long the last tick took.
  SessionStatus session;
  std::shared_ptr<const LevelRevision> revision;  ///< The one that led to `generated`, if any.
  std::shared_ptr<const LevelDraft> draft;        ///< Null until a command has asked for the level's files.

  std::string level_name;
  int world_number = 1;  ///< Among those that are loaded, from 1.
  int world_count = 1;
  std::optional<Portal> portal;
  std::shared_ptr<const Snapshot> beyond;  ///< The world that `portal` shows. It has no portal itself.
};

/// Null if there is none.
const BodySnapshot* find_body(const Snapshot& world, VolumeId id);
/// The pose of a body `fraction` of the way through its last tick. Its centre of mass moves in a straight line.
Pose interpolated_pose(const BodySnapshot& body, double fraction);

/// Reads a snapshot's terrain, and makes what is not yet generated. It is quickest for cells that are near each other.
class SnapshotTerrain {
 public:
  /// `world` must outlive it.
  explicit SnapshotTerrain(const Snapshot& world) : world_(world) {}
  Voxel at(const IVec3& cell) { return chunk(chunk_of(cell))->at(within_chunk(cell)); }
  /// The reference lasts until the next call.
  const ChunkRef& chunk(const IVec3& position);
  double voxel_size() const { return world_.voxel_size; }

 private:
  const Snapshot& world_;
  ChunkRef chunk_;
  IVec3 position_{0};
};

}  // namespace talus
