#pragma once

#include "scene/viewer.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/picking.hpp"
#include "talus/host/host_thread.hpp"

namespace holdout {

/// Turns keys and the mouse into `act` commands, and into turns of the camera.
class Controls {
 public:
  /// Both must outlive it.
  Controls(HostThread& host, OverheadCamera& camera);

  void handle(const InputEvent& event);
  /// Lets go of everything, for a screen that opens.
  void release();
  /// Aims at what is under the pointer. `moment` is of the world as it is shown.
  void update(const Moment& moment, const Screen& screen, Vec2 pointer);

  /// The voxel that would be built or mined, if that is in reach.
  const std::optional<IVec3>& cursor() const { return cursor_; }

 private:
  void post(const Message& fields);
  Message held() const;

  HostThread& host_;
  OverheadCamera& camera_;
  InputActions actions_;
  Message aim_;
  std::string posted_;
  std::optional<IVec3> cursor_;
  std::optional<int> layer_;  // Of the wall that a drag is laying.
};

}  // namespace holdout
