#include "ui/controls.hpp"

#include <numbers>

#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr double pointing_range = 200;  // Metres.
constexpr double radians_per_count = 0.008;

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

}  // namespace

Controls::Controls(HostThread& host, OverheadCamera& camera) : host_(host), camera_(camera) {
  using enum Button;
  const auto send = [this](const char* key, auto value) {
    return [this, key, value] { post(Message().add(key, value)); };
  };
  actions_.define("forward", {w, up});
  actions_.define("back", {s, down});
  actions_.define("left", {a, left});
  actions_.define("right", {d, right});
  actions_.define("use", {mouse_left});
  actions_.define("mine", {mouse_right, f});
  actions_.define("orbit", {mouse_middle});
  actions_.define("jump", {space}, send("jump", true));
  actions_.define("dash", {left_shift, right_shift}, send("dash", true));
  actions_.define("heal", {h}, send("heal", true));
  actions_.define("night", {n}, [this] { host_.post(Message::command("call_night")); });
  actions_.define("turn left", {q}, [this] { camera_.turn(-std::numbers::pi / 4); });
  actions_.define("turn right", {e}, [this] { camera_.turn(std::numbers::pi / 4); });
  for (int slot = 1; slot <= 10; ++slot)
    actions_.define(format_text("slot {}", slot), {button_after(digit1, slot - 1)}, send("slot", slot));
}

Message Controls::held() const {
  const DVec2 move = camera_.ahead() * double{actions_.axis("forward", "back")} +
                     camera_.right() * double{actions_.axis("right", "left")};
  return Message().add("move", Vec2(move)).add("use", actions_.held("use")).add("mine", actions_.held("mine"));
}

void Controls::post(const Message& fields) {
  host_.post(Message::command("act").append(fields), [](const Reply&) {});
}

void Controls::handle(const InputEvent& event) {
  if (const auto* wheel = std::get_if<WheelEvent>(&event)) camera_.zoom(wheel->steps);
  if (const auto* moved = std::get_if<PointerEvent>(&event); moved != nullptr && actions_.held("orbit"))
    camera_.turn(moved->motion.x * radians_per_count);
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
  if (!builds || !actions_.held("use")) layer_.reset();
  if (layer_) {
    hit = {.at = at_height(*layer_ + 0.01),
           .cell = voxel_at(at_height(*layer_ + 0.01), 1) - IVec3(0, 1, 0),
           .face = {0, 1, 0}};
  } else if (builds && actions_.held("use") && hit) {
    layer_ = cursor_.value_or(hit->cell + hit->face).y;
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
