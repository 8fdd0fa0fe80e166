#include "editor/editor_camera.hpp"

#include <algorithm>
#include <cmath>

namespace talus::editor {

EditorCamera::EditorCamera(const Viewpoint& start) : turning_(start), position_(start.position) {
  using enum Button;
  for (const auto& [name, key] :
       {std::pair("forward", w), {"back", s}, {"left", a}, {"right", d}, {"up", space}, {"look", mouse_right}})
    keys_.define(name, {key});
  keys_.define("down", {c});
  keys_.define("control", {left_control, right_control});
}

void EditorCamera::handle(const InputEvent& event) {
  keys_.handle(event);
  if (const auto* pointer = std::get_if<PointerEvent>(&event); pointer != nullptr && is_looking())
    turning_.turn(pointer->motion * 1.5F);
}

void EditorCamera::change_speed(int steps) { speed_ = std::clamp(speed_ * std::pow(1.3, steps), 1.0, 2000.0); }

void EditorCamera::advance(double seconds) {
  // Ctrl+S and Ctrl+C are no wish to move.
  if (keys_.held("control")) return;
  const Vec3 way = turning_.view().look * keys_.axis("forward", "back") +
                   turning_.right() * keys_.axis("right", "left") + Vec3(0, keys_.axis("up", "down"), 0);
  position_ = glm::clamp(position_ + DVec3(way) * (speed_ * std::min(seconds, 0.25)), -world_limit, world_limit);
}

}  // namespace talus::editor
