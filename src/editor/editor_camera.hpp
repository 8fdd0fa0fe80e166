#pragma once

#include "talus/client/first_person_camera.hpp"
#include "talus/client/input_actions.hpp"

namespace talus::editor {

/// Flies by the keys, and looks around while the right button is held.
class EditorCamera {
 public:
  explicit EditorCamera(const Viewpoint& start);

  /// For events that no panel took.
  void handle(const InputEvent& event);
  void change_speed(int steps);
  void advance(double seconds);
  Viewpoint view() const { return {position_, turning_.view().look}; }
  bool is_looking() const { return keys_.held("look"); }

 private:
  InputActions keys_;
  FirstPersonCamera turning_;
  DVec3 position_;
  double speed_ = 14;  // m/s.
};

}  // namespace talus::editor
