#include "replay_viewer.hpp"

#include <algorithm>

#include "sandbox_bindings.hpp"

namespace talus {
namespace {

constexpr std::int64_t seek_step = 5 * ticks_per_second;
constexpr float free_camera_speed = 10;  // m/s.
constexpr float free_camera_boost = 5;

}  // namespace

std::string clock_text(std::uint64_t ticks) {
  const std::uint64_t seconds = ticks / ticks_per_second;
  return format_text("{}:{:02}", seconds / 60, seconds % 60);
}

ReplayViewer::ReplayViewer(Client& client) : client_(client), actions_(client.bindings()) {
  using enum Button;
  for (const char* name : {"forward", "back", "left", "right"}) actions_.define(name, [this] { break_free(); });
  for (const auto& [name, key] : {std::pair{"up", e}, {"down", q}})
    actions_.define(name, {key}, [this] { break_free(); });
  actions_.define("boost");
  actions_.define("follow", {f, pad_north}, [this] { free_look_ ? free_look_.reset() : break_free(); });
  actions_.define("pause", {space, pad_south}, [this] {
    const bool at_end = replay_.position == replay_.length;
    if (at_end) seek_to(0);
    set_paused(!at_end && !replay_.paused);
  });
  actions_.define("earlier", {left, pad_left}, [this] { seek_by(-seek_step); });
  actions_.define("later", {right, pad_right}, [this] { seek_by(seek_step); });
  for (const auto& [key, ticks] : {std::pair{up, 1}, {down, -1}}) {
    actions_.define(ticks > 0 ? "next tick" : "last tick", {key}, [this, ticks] {
      set_paused(true);
      seek_by(ticks);
    });
  }
  actions_.define("start", {home}, [this] { seek_to(0); });
  actions_.define("end", {end}, [this] { seek_to(static_cast<std::int64_t>(replay_.length)); });
  actions_.define("look", {mouse_left, mouse_right}, [this] {
    client_.window().capture_mouse(true);
    break_free();
  });
}

void ReplayViewer::handle(const InputEvent& event) {
  const auto* pointer = std::get_if<PointerEvent>(&event);
  if (pointer != nullptr && free_look_ && client_.window().mouse_captured()) free_look_->turn(pointer->motion);
  actions_.handle(event);
}

void ReplayViewer::break_free() {
  if (!free_look_) free_look_.emplace(eye_);
}

void ReplayViewer::set_paused(bool paused) {
  client_.host().post(Message::command("replay").add("pause", replay_.paused = paused));
}

void ReplayViewer::seek_by(std::int64_t ticks) {
  seek_to(sought_->value_or(static_cast<std::int64_t>(replay_.position)) + ticks);
}

void ReplayViewer::seek_to(std::int64_t position) {
  position = std::clamp<std::int64_t>(position, 0, static_cast<std::int64_t>(replay_.length));
  *sought_ = position;
  client_.host().post(Message::command("replay").add("seek", position), [sought = sought_, position](const Reply&) {
    if (*sought == position) sought->reset();
  });
}

void ReplayViewer::update(ClientFrame& frame) {
  replay_ = frame.snapshot->session.replay.value_or(ReplayStatus());
  if (free_look_) {
    eye_.look = free_look_->view().look;
    const Vec3 way = eye_.look * actions_.axis("forward", "back") +
                     free_look_->right() * actions_.axis("right", "left") + Vec3(0, actions_.axis("up", "down"), 0);
    const float speed = free_camera_speed * (actions_.held("boost") ? free_camera_boost : 1);
    eye_.position = glm::clamp(eye_.position + DVec3(way * speed) * frame.elapsed, -world_limit, world_limit);
  } else {
    eye_ = frame.snapshot->camera;
  }
  frame.camera = eye_;
}

HudContent ReplayViewer::hud_content(const std::string& leaving) const {
  const std::uint64_t position = sought_->value_or(replay_.position);
  const bool at_end = position == replay_.length;
  const bool standing = replay_.paused || at_end;
  HudContent content{.help = {{"Space", at_end     ? "again"
                                        : standing ? "play"
                                                   : "pause"},
                              {"Left/Right", "5 s"},
                              {"Up/Down", "one tick"},
                              {movement_hint(client_.bindings()) + "/Q/E", "fly"},
                              {"F", free_look_ ? "follow" : "free camera"},
                              {client_.bindings().hint("replay"), leaving}},
                     .crosshair = false};
  const auto fraction = [&](std::uint64_t ticks) {
    return replay_.length == 0 ? 1.0F : static_cast<float>(ticks) / static_cast<float>(replay_.length);
  };
  const std::string tick = standing ? format_text("tick {}   ", position) : "";
  content.timeline = {.fraction = fraction(position),
                      .paused = standing,
                      .label = format_text("{}{} / {}", tick, clock_text(position), clock_text(replay_.length))};
  if (!replay_.error.empty()) {
    content.prompt = replay_.error;
  } else if (replay_.diverged_at) {
    content.badge = format_text("Not exact from {}: following its keyframes", clock_text(*replay_.diverged_at));
  }
  return content;
}

Message ReplayViewer::status() const {
  return Message()
      .add("position", replay_.position)
      .add("length", replay_.length)
      .add("paused", replay_.paused)
      .add("exact", !replay_.diverged_at)
      .add("free", free_look_.has_value())
      .add("camera", eye_.position);
}

}  // namespace talus
