#pragma once

#include "scene/viewer.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/picking.hpp"
#include "talus/host/host_thread.hpp"

namespace holdout {

/// Turns keys, the mouse and a gamepad into `act` commands, and into turns of the camera.
class Controls {
 public:
  /// All must outlive it.
  Controls(HostThread& host, const Bindings& bindings, OverheadCamera& camera);

  void handle(const InputEvent& event);
  /// Lets go of everything, for a screen that opens.
  void release();
  /// Aims at what is under the pointer, or where the stick points. `moment` is of the world as it is shown.
  void update(const Moment& moment, const Screen& screen, Vec2 pointer);
  /// The pixel that a gamepad aims at, while one is in use.
  const std::optional<Vec2>& reticle() const { return reticle_; }

  /// The voxel that would be built or mined, if that is in reach.
  const std::optional<IVec3>& cursor() const { return cursor_; }

 private:
  void post(const Message& fields);
  Message held() const;
  DVec2 stick(const char* ahead, const char* behind, const char* left, const char* right) const;
  DVec3 stick_target(const Moment& moment);

  HostThread& host_;
  OverheadCamera& camera_;
  InputActions actions_;
  bool aims_by_stick_ = false;
  DVec2 stick_{0, -1};  // (x, z), as it was last pushed.
  std::optional<Vec2> reticle_;
  int slot_steps_ = 0;
  Message aim_;
  std::string posted_;
  std::optional<IVec3> cursor_;
  std::optional<IVec3> laying_;  // The cell that a drag has come to.
};

}  // namespace holdout
