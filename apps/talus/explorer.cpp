#include "explorer.hpp"

#include <algorithm>

#include "session_controls.hpp"
#include "talus/gen/level.hpp"

namespace talus {
namespace {

constexpr double free_boost = 5;
constexpr double longest_stride = 0.25;     // Seconds, so that a stalled frame does not fling the camera.
constexpr double autopilot_clearance = 20;  // Metres over the ground,
constexpr double autopilot_foresight = 1;   // and the seconds in which it climbs to that.

}  // namespace

Explorer::Explorer(Client& client, Hud& hud, FirstPersonCamera& camera, ExplorerOptions options)
    : client_(client),
      hud_(hud),
      camera_(camera),
      options_(std::move(options)),
      actions_(client.bindings()),
      world_(client.host().latest().snapshot) {
  if (options_.autopilot > 0) {
    options_.free_camera = true;
    flight_.set_speed(options_.autopilot);
  }
  actions_.define("free_camera", [this] { toggle_free_camera(); });
  for (const char* level : {"valley", "continent", "arcology", "citadel"})
    actions_.define(level, [this, level] { toggle_portal(level); });
  for (const char* overlay : {"chunks", "planning"})
    actions_.define(overlay, [this, overlay] { toggle_overlay(overlay); });
}

bool Explorer::handle(const InputEvent& event) {
  const auto* wheel = std::get_if<WheelEvent>(&event);
  if (wheel == nullptr || !is_free()) {
    actions_.handle(event);
    return false;
  }
  flight_.change_speed(wheel->steps);
  tell(format_text("{:.4g} m/s", std::round(flight_.speed() * 10) / 10));
  return true;
}

void Explorer::toggle_free_camera() {
  options_.free_camera = !is_free();
  options_.autopilot = 0;
  if (is_free())
    return tell(format_text("Free camera: the wheel sets its speed, and {} puts you where it is",
                            client_.bindings().hint("free_camera")));
  client_.host().post(Message::command("player").add("at", camera_.view().position - DVec3(0, player_eye_height, 0)));
}

void Explorer::toggle_portal(const std::string& level) {
  const bool closes = world_->beyond && world_->beyond->level_name == level;
  client_.host().post(Message::command("portal").add("level", level).add("open", !closes),
                      [=, this](const Reply& reply) {
                        if (!reply.error) return tell(closes ? "The portal is closed" : "A portal to " + level);
                        hud_.notify(as_sentence(cause_of(*reply.error)), now_);
                      });
}

void Explorer::toggle_overlay(const std::string& overlay) {
  client_.host().post(
      Message::command("set").add("overlay", world_->settings->word("overlay") == overlay ? "none" : overlay));
}

void Explorer::fly(ClientFrame& frame, const Vec3& way, bool boosted) {
  const DVec3 before = camera_.view().position;
  const double seconds = std::min(frame.elapsed, longest_stride);
  flight_.fly(camera_, options_.autopilot > 0 ? Vec3(way.x, way.y, 1) : way, seconds * (boosted ? free_boost : 1));
  const Level& level = *world_->level;
  if (options_.autopilot > 0 && !level.appearance().roofed) {
    DVec3 eye = camera_.view().position;
    const DVec3 ahead = eye + DVec3(camera_.ahead()) * (flight_.speed() * autopilot_foresight);
    const double under = std::max(level.ground({eye.x, eye.z}), 0.0);
    const double wanted = std::max(under, level.ground({ahead.x, ahead.z})) + autopilot_clearance;
    if (eye.y < wanted)
      eye.y = std::max(glm::mix(before.y, wanted, 3 * seconds / autopilot_foresight), under + player_eye_height);
    camera_.move_to(eye);
  }
  if (bound_for_ || !world_->portal || !world_->portal->is_crossed(before, camera_.view().position)) return;
  camera_ = FirstPersonCamera(world_->portal->carried(camera_.view()));
  bound_for_ = world_->beyond->world_number;
  client_.host().post(Message::command("travel"), [this](const Reply& reply) {
    if (reply.error) bound_for_.reset();
  });
}

bool Explorer::take_arrival(const Snapshot& world) {
  return bound_for_ == world.world_number && std::exchange(bound_for_, {});
}

void Explorer::update(ClientFrame& frame, const Vec3& way, bool boosted) {
  now_ = frame.time;
  world_ = frame.snapshot;
  if (is_free()) fly(frame, way, boosted);
  if (bound_for_ && world_->beyond) frame.snapshot = world_->beyond;
}

void Explorer::offer_screenshot(ClientFrame& frame) {
  if (options_.screenshots.empty() || frame.time < next_screenshot_) return;
  next_screenshot_ = frame.time + options_.screenshot_seconds;
  frame.screenshot = format_text("{}/frame-{:05}.png", options_.screenshots, ++screenshots_);
}

Message Explorer::status() const {
  return Message()
      .add("free_camera", is_free())
      .add("eye", camera_.view().position)
      .add("speed", static_cast<float>(flight_.speed()))
      .add("level", world_->level_name)
      .add("voxel_size", world_->voxel_size)
      .add("world", world_->world_number)
      .add("portal", world_->beyond ? world_->beyond->world_number : 0);
}

}  // namespace talus
