#pragma once

#include "scene/puppets.hpp"
#include "talus/client/camera_shake.hpp"
#include "talus/client/cutaway.hpp"
#include "talus/client/overhead_camera.hpp"

namespace holdout {

inline constexpr double field_of_view = 34;  ///< Degrees.

/// What is to be drawn of a moment.
struct Sight {
  std::shared_ptr<const Snapshot> world;  ///< With what is in the way cut out.
  Viewpoint camera;
  std::shared_ptr<const Figures> figures;
};

/// Watches the hero from above, for a window or for a picture.
struct Viewer {
  /// The snapshot must have a game. `elapsed` is the seconds since the last call, and `cursor` a voxel to frame.
  Sight look(const std::shared_ptr<const Snapshot>& world, double fraction, double elapsed,
             const std::optional<IVec3>& cursor = {});

  OverheadCamera camera;
  CameraShake shake;
  Cutaway cutaway;
  Puppets puppets;
  double floor = 0;  ///< The height from which the hero last jumped, which the cut keeps to.
};

/// The `set` command that gives the game its look.
Message look_command(bool tilt_shift);

}  // namespace holdout
