#include "ui/controls.hpp"

#include <numbers>

#include "play/parts.hpp"
#include "ui/course.hpp"

namespace holdout {
namespace {

constexpr double pointing_range = 320;  // Metres.
constexpr double radians_per_count = 0.008;
// A stick is coarse, so it aims at the nearest enemy within these metres and 15 degrees.
constexpr double assisted_range = 22;
constexpr double assisted_cosine = 0.966;

// The middle of the enemy whose card is under the pointer, or nearly.
std::optional<DVec3> enemy_under(const Moment& moment, const Screen& screen, Vec2 pointer) {
  std::optional<DVec3> nearest;
  double least = 1;
  const DVec3 ray = screen.ray(pointer);
  for (const Enemy& enemy : moment.state.enemies) {
    const Actor* actor = moment.actor(enemy.actor);
    if (actor == nullptr) continue;
    const DVec3 size = actor->traits.size;
    const DVec3 middle = moment.feet(*actor) + up * (0.7 * size.y);
    const double miss =
        glm::length(glm::cross(middle - screen.camera.position, ray)) / (0.55 + 0.35 * std::max(size.x, size.y));
    if (miss >= least) continue;
    least = miss;
    nearest = actor->box().centre();
  }
  return nearest;
}

bool has_room_for_block(const Moment& moment, SnapshotTerrain& terrain, const IVec3& cell) {
  const DBox room = in_metres({cell, cell + 1}, 1);
  const auto stands_there = [&](const Enemy& enemy) {
    const Actor* actor = moment.actor(enemy.actor);
    return actor != nullptr && actor->box().overlaps(room);
  };
  return is_in_reach(moment.rules, moment.feet(), cell, 1) && !is_solid(terrain.at(cell)) &&
         is_solid(terrain.at(cell - IVec3(0, 1, 0))) && !hero_box_at(moment.feet()).overlaps(room.grown(-0.01)) &&
         std::ranges::none_of(moment.state.enemies, stands_there);
}

}  // namespace

Controls::Controls(HostThread& host, const Bindings& bindings, OverheadCamera& camera)
    : host_(host), camera_(camera), actions_(bindings) {
  using enum Button;
  const auto send = [this](const char* key, auto value) {
    return [this, key, value] { post(Message().add(key, value)); };
  };
  actions_.define("forward", {up});
  actions_.define("back", {down});
  actions_.define("left", {left});
  actions_.define("right", {right});
  actions_.define("mine", {f});
  for (const char* name : {"aim_up", "aim_down", "aim_left", "aim_right", "use", "orbit"}) actions_.define(name);
  for (const char* name : {"jump", "dash", "heal"}) actions_.define(name, send(name, true));
  actions_.define("night", [this] { host_.post(Message::command("call_night")); });
  actions_.define("turn_left", [this] { camera_.turn(-std::numbers::pi / 4); });
  actions_.define("turn_right", [this] { camera_.turn(std::numbers::pi / 4); });
  actions_.define("zoom_in", [this] { camera_.zoom(2); });
  actions_.define("zoom_out", [this] { camera_.zoom(-2); });
  actions_.define("previous_slot", [this] { --slot_steps_; });
  actions_.define("next_slot", [this] { ++slot_steps_; });
  for (int slot = 1; slot <= 10; ++slot) actions_.define(format_text("slot_{}", slot), send("slot", slot));
}

DVec2 Controls::stick(const char* ahead, const char* behind, const char* left, const char* right) const {
  return camera_.ahead() * double{actions_.axis(ahead, behind)} + camera_.right() * double{actions_.axis(right, left)};
}

DVec3 Controls::stick_target(const Moment& moment) {
  const DVec2 aimed = stick("aim_up", "aim_down", "aim_left", "aim_right");
  const DVec2 moved = stick("forward", "back", "left", "right");
  if (glm::length(aimed) > 0.05) {
    stick_ = aimed;
  } else if (glm::length(moved) > 0.05 && !actions_.held("use")) {
    stick_ = glm::normalize(moved) * 0.3;
  }
  const DVec2 way = glm::normalize(stick_);
  const bool shoots = moment.rules.hotbar[moment.state.hero.slot].weapon != none && !actions_.held("mine");
  const double distance = shoots ? 4 + 10 * glm::length(stick_) : 1.5 + 4 * glm::length(stick_);
  DVec3 target = moment.feet() + DVec3(way.x, 0, way.y) * distance;
  double nearest = assisted_range;
  for (const Enemy& enemy : moment.state.enemies) {
    const Actor* actor = shoots ? moment.actor(enemy.actor) : nullptr;
    if (actor == nullptr) continue;
    const DVec2 away = DVec2(actor->position.x, actor->position.z) - DVec2(moment.feet().x, moment.feet().z);
    if (glm::length(away) >= nearest || glm::dot(away, way) < assisted_cosine * glm::length(away)) continue;
    nearest = glm::length(away);
    target = actor->box().centre();
  }
  return target;
}

Message Controls::held() const {
  const DVec2 move = stick("forward", "back", "left", "right");
  return Message().add("move", Vec2(move)).add("use", actions_.held("use")).add("mine", actions_.held("mine"));
}

void Controls::post(const Message& fields) {
  host_.post(Message::command("act").append(fields), [](const Reply&) {});
}

void Controls::handle(const InputEvent& event) {
  if (const auto* wheel = std::get_if<WheelEvent>(&event)) camera_.zoom(wheel->steps);
  if (const auto* moved = std::get_if<PointerEvent>(&event); moved != nullptr && actions_.held("orbit"))
    camera_.turn(moved->motion.x * radians_per_count);
  if (std::holds_alternative<PointerEvent>(event)) aims_by_stick_ = false;
  if (std::holds_alternative<TiltEvent>(event)) aims_by_stick_ = true;
  // At once, since a tap may be over before the next frame.
  if (actions_.handle(event)) post(held().append(aim_));
}

void Controls::release() {
  actions_.handle(FocusLostEvent());
  post(held());
  posted_.clear();
  cursor_.reset();
}

void Controls::update(const Moment& moment, const Screen& screen, Vec2 pointer) {
  if (const int steps = std::exchange(slot_steps_, 0); steps != 0) {
    const int slots = static_cast<int>(moment.rules.hotbar.size());
    post(Message().add("slot", (moment.state.hero.slot + slots + steps % slots) % slots + 1));
  }
  reticle_ = aims_by_stick_ ? screen.pixel(stick_target(moment)) : std::nullopt;
  pointer = reticle_.value_or(pointer);
  const DVec3 eye = screen.camera.position;
  const DVec3 ray = screen.ray(pointer);
  const DVec3 feet = moment.feet();
  SnapshotTerrain terrain(moment.world);
  std::optional<RayHit> hit = raycast(terrain, eye, ray, pointing_range);
  const auto at_height = [&](double y) {
    return eye + ray * std::clamp((y - eye.y) / std::min(ray.y, -1e-3), 0.0, pointing_range);
  };

  const Slot& slot = moment.rules.hotbar[moment.state.hero.slot];
  const bool builds = slot.weapon == none && !actions_.held("mine");
  // A drag lays one course, rather than a stair towards the camera.
  if (!builds || !actions_.held("use")) laying_.reset();
  if (laying_) {
    const DVec3 pointed = at_height(laying_->y + 0.01);
    const IVec3 under = voxel_at(pointed, 1);
    laying_ = next_in_course(*laying_, {under.x, laying_->y, under.z},
                             [&](const IVec3& cell) { return has_room_for_block(moment, terrain, cell); });
    hit = {.at = pointed, .cell = *laying_ - IVec3(0, 1, 0), .face = {0, 1, 0}};
  } else if (builds && actions_.held("use") && hit) {
    laying_ = cursor_.value_or(hit->cell + hit->face);
  }

  // Bullets fly level over the ground at the hero's feet, and what is thrown comes down on it.
  DVec3 aim = hit ? hit->at : at_height(feet.y + chest.y);
  const bool is_lobbed = slot.weapon != none && moment.rules.weapons[slot.weapon].blast.x > 0;
  if (hit && hit->face.y > 0 && !is_lobbed && !actions_.held("mine") &&
      moment.world.palette->material(hit->voxel).span == 0)
    aim = at_height(hit->at.y + 0.9);
  aim = enemy_under(moment, screen, pointer).value_or(aim);

  aim_ =
      Message().add("aim", Vec3(aim)).add("block", hit ? hit->cell : IVec3(0)).add("face", hit ? hit->face : IVec3(0));
  const IVec3 cell = hit ? hit->cell + (builds ? hit->face : IVec3(0)) : IVec3(0);
  const bool points = hit && (builds || actions_.held("mine")) && is_in_reach(moment.rules, feet, cell, 1);
  cursor_ = points ? std::optional(cell) : std::nullopt;
  const Message fields = held().append(aim_);
  if (std::exchange(posted_, fields.json()) != fields.json()) post(fields);
}

}  // namespace holdout
