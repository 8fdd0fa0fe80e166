#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/host/session.hpp"
#include "talus/host/settings.hpp"
#include "talus/physics/states.hpp"
#include "talus/world/edited_chunk.hpp"
#include "talus/world/generated_chunks.hpp"
#include "talus/world/signs.hpp"

namespace talus {

class Level;

struct BodySnapshot {
  Volume volume;
  Pose previous;          ///< The pose one tick earlier.
  DVec3 local_centre{0};  ///< The centre of mass in the volume's frame, metres: the point to interpolate about.
  bool asleep = false;
};

/// All that is needed to draw a world at one moment. It never changes, so any thread may read it. Compare pointers
/// with an earlier snapshot's to find what did change.
struct Snapshot {
  std::uint64_t tick = 0;
  double voxel_size = 0.1;
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<GeneratedChunks> generated;  ///< The untouched terrain. Another pointer means another world.
  std::shared_ptr<const Level> level;          ///< What `generated` comes from.
  std::optional<IBox> limits;                  ///< The voxels of a bounded world; outside them the level is air.
  std::shared_ptr<const EditedChunks> edited;  ///< Terrain chunks that replace the generated ones.
  std::vector<BodySnapshot> bodies;            ///< By ascending id.
  std::optional<PlayerState> player;
  Activity activity;
  Viewpoint camera;
  std::shared_ptr<const Settings> settings;
  double tick_ms = 0;  ///< How long the last tick took.
  SessionStatus session;
};

}  // namespace talus
