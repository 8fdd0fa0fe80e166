#include "client/cast/cast_view.hpp"

#include <numbers>

#include "client/view/body_meshes.hpp"
#include "talus/client/inked_sprites.hpp"
#include "talus/client/third_person_camera.hpp"
#include "talus/host/cast.hpp"
#include "talus/render/detail/renderer.hpp"
#include "talus/render/figures.hpp"

namespace talus {
namespace {

constexpr float sprite_pixels = 256;
constexpr double sprite_metres = 2.1;  // The whole card, for an actor of the player's height.
constexpr double sprite_step_metres = 0.45;
constexpr double farthest_actor = 200;  // Heights of it.
constexpr float wheel_units = 8;        // The radius of its model.

enum class Owner : std::uint64_t { hero = 1, actor, vehicle, scenery };

// A game's own keys are small numbers.
std::uint64_t key_of(Owner owner, std::uint64_t id, std::size_t part) {
  return mix_bits(mix_bits(id << 3 | std::to_underlying(owner)) + part);
}

FigureMesh wheel_mesh() {
  constexpr std::uint32_t rubber = 0x2c2a2e;
  std::vector<FigureBox> boxes;
  // Slices that step round a circle.
  for (const auto& [from, to, half] : {std::array{0.0F, 3.0F, 8.0F}, {3, 5, 7}, {5, 6, 6}, {6, 7, 5}, {7, 8, 3}}) {
    boxes.push_back({{-3, from, -half}, {3, to, half}, rubber});
    boxes.push_back({{-3, -to, -half}, {3, -from, half}, rubber});
  }
  for (const auto& [low, high, half] : {std::array{-4.0F, -3.0F, 3.0F}, {-3, 3, 4}, {3, 4, 3}})
    boxes.push_back({{-3.25F, low, -half}, {3.25F, high, half}, 0xe8dcc0});
  boxes.push_back({{-3.75F, -1.5F, -1.5F}, {3.75F, 1.5F, 1.5F}, 0x9aa2ac});
  return mesh_figure({{{"wheel", boxes}}});
}

HeroMotion motion_of(const PlatformerState& hero, const PlayerState& player, double fraction) {
  using enum PlatformerState::Move;
  using enum HeroMotion::Stance;
  constexpr float full_turn = 2 * std::numbers::pi_v<float>;
  const auto ticks = static_cast<float>(hero.ticks + fraction);
  const double speed = glm::length(DVec2(player.velocity.x, player.velocity.z));
  HeroMotion motion{.stance = player.grounded ? upright : jumping,
                    .walked = hero.walked - speed * tick_seconds * (1 - fraction),
                    .pace = static_cast<float>(std::min(speed / 5, 1.0))};
  if (hero.kick_ticks > 0)
    motion.swing = 1 - static_cast<float>(hero.kick_ticks - fraction) / Platformer::kick_duration;
  if (hero.move == wall_slide) motion.stance = clinging;
  if (hero.move == swim) motion.stance = swimming;
  if (hero.move >= wind_up || (hero.move == triple_jump && ticks < 44)) motion.stance = tucked;
  if (hero.move == triple_jump) motion.tumble = full_turn * glm::smoothstep(4.0F, 46.0F, ticks);
  if (hero.move == wind_up) motion.tumble = full_turn * glm::smoothstep(0.0F, 13.0F, ticks);
  return motion;
}

}  // namespace

struct CastView::State {
  using Mesh = std::shared_ptr<const FigureMesh>;

  struct Dressed {
    HeroLook look;
    Mesh mesh;
  };

  // A look that a game made up, or that a later version saved, is shown as the default.
  const Dressed& dressed(const std::string& words) {
    constexpr std::size_t most_kept = 4096;
    if (const auto known = looks.find(words); known != looks.end()) return known->second;
    if (!wardrobe) heroes.emplace(wardrobe.emplace());
    if (looks.size() >= most_kept) looks.clear();
    const HeroLook look = wardrobe->parse(words).value_or(HeroLook(wardrobe->slots().size()));
    return looks[words] = {look, heroes->of(look)};
  }

  void add_part(std::uint64_t key, const Mesh& mesh, std::size_t part, const Pose& pose, double scale) {
    if (!mesh->parts[part].empty())
      figures.parts.push_back({key, {mesh, &mesh->parts[part]}, pose, static_cast<float>(scale)});
  }

  // One character, whatever its form.
  struct Character {
    Owner owner;
    std::uint64_t id;
    DVec3 feet;
    DVec2 facing;
    double stature;  // 1 for the player's height.
    Vec3 aim;
    HeroMotion motion;
  };

  void add_character(const Character& who, const std::string& look) {
    const Dressed& worn = dressed(look);
    if (is_sprite(*wardrobe, worn.look)) return add_sprite(who, worn);
    const Pose stance{who.feet, heading_along(who.facing)};
    const double scale = hero_unit * who.stature;
    const auto poses = pose_hero(who.motion);
    for (std::size_t part = 0; part < poses.size(); ++part) {
      add_part(key_of(who.owner, who.id, part), worn.mesh, part,
               {stance.to_world(poses[part].position * scale), stance.rotation * poses[part].rotation}, scale);
    }
  }

  void add_sprite(const Character& who, const Dressed& worn) {
    using enum SpriteFrame::View;
    const Mat3 card = card_axes(camera.look);
    const Vec3 facing(who.facing.x, 0, who.facing.y);
    const float rightward = glm::dot(facing, card[0]);
    const auto step = static_cast<std::int64_t>(std::abs(who.motion.walked) / (sprite_step_metres * who.stature));
    SpriteFrame frame{std::abs(rightward) > 0.72F     ? side
                      : glm::dot(facing, card[2]) > 0 ? front
                                                      : back,
                      who.motion.pace > 0.05F ? static_cast<int>(step % SpriteFrame::steps) : 0};
    if (who.motion.stance != HeroMotion::Stance::upright) frame.step = 1;
    std::shared_ptr<const Cutout>& picture = sprites[{worn.look[wardrobe->index_of("form")], frame}];
    if (!picture) {
      Canvas canvas(Vec2(SpriteFrame::side), sprite_pixels / SpriteFrame::side);
      draw_sprite(canvas, *wardrobe, worn.look, frame);
      picture = std::make_shared<const Cutout>(Image{canvas.pixel_size(), canvas.pixels()});
    }
    figures.cards.push_back({key_of(who.owner, who.id, 0), picture, who.feet,
                             static_cast<float>(sprite_metres * who.stature), frame.view == side && rightward < 0});

    // What it holds circles its waist, to point where it aims.
    const Vec3 aim =
        glm::normalize(glm::length(who.aim) > 1e-6F ? who.aim : facing + Vec3(-0.7F * facing.z, 0.9F, 0.7F * facing.x));
    const Mat3 aimed = camera_axes(aim);
    const Quat rotation = glm::quat_cast(Mat3(-aimed[0], aimed[1], aim));
    const double scale = 0.8 * hero_unit * who.stature;
    const DVec3 hand =
        who.feet + DVec3(card[1] * 0.44F + aim * 0.2F + aimed[0] * (frame.view == side ? 0.12F : 0.34F)) * who.stature;
    add_part(key_of(who.owner, who.id, 1), worn.mesh, std::to_underlying(HeroPart::held),
             {hand - DVec3(rotation * hero_grip) * scale, rotation}, scale);
  }

  void add_actor(const Actor& actor, double time, double fraction) {
    if (actor.traits.look == unseen_look) return;
    if (glm::distance(actor.position, camera.position) > farthest_actor * actor.traits.size.y) return;
    const double stature = actor.traits.size.y / player_height;
    const double speed = glm::length(actor.walk);
    const HeroMotion motion{
        .stance = actor.grounded || actor.velocity.y == 0 ? HeroMotion::Stance::upright : HeroMotion::Stance::jumping,
        .time = time + 0.7 * static_cast<double>(actor.id % 64),
        .walked = 1.5 * (actor.walked - speed * tick_seconds * (1 - fraction)) / stature,
        .pace = static_cast<float>(std::min(speed / (3 * stature), 1.0))};
    add_character({Owner::actor, actor.id, glm::mix(actor.previous, actor.position, fraction), actor.facing, stature,
                   actor.aim, motion},
                  actor.traits.look);
  }

  void add_wheels(const Vehicle& vehicle, const Pose& body) {
    if (!wheel) wheel = std::make_shared<const FigureMesh>(wheel_mesh());
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
      const Wheel& one = vehicle.wheels[i];
      const Quat turn = heading_along({-vehicle.lock * one.steering, 1}) * glm::angleAxis(one.rolled, Vec3(1, 0, 0));
      const Pose pose{body.to_world(one.mount - DVec3(0, one.drop, 0)), body.rotation * turn};
      if (one.attached) add_part(key_of(Owner::vehicle, vehicle.id, i), wheel, 0, pose, one.radius / wheel_units);
    }
  }

  void add_scenery(std::span<const SceneryPiece> pieces) {
    decltype(scenery) kept;
    for (const SceneryPiece& piece : pieces) {
      Mesh& mesh = kept[{piece.model, piece.merged}] = scenery[{piece.model, piece.merged}];
      if (!mesh) {
        FigureMesh made = mesh_figure(*piece.model);
        if (piece.merged) merge_quads(made);
        // Its parts never move apart.
        FigureMesh whole{{{}}};
        for (const auto& quads : made.parts) whole.parts[0].insert(whole.parts[0].end(), quads.begin(), quads.end());
        mesh = scenery[{piece.model, piece.merged}] = std::make_shared<const FigureMesh>(std::move(whole));
      }
      add_part(key_of(Owner::scenery, piece.id, 0), mesh, 0, piece.pose, piece.scale);
    }
    scenery = std::move(kept);
  }

  Figures figures;
  Viewpoint camera;
  std::optional<Wardrobe> wardrobe;
  std::optional<HeroMeshes> heroes;
  std::map<std::string, Dressed> looks;
  std::map<std::pair<int, SpriteFrame>, std::shared_ptr<const Cutout>> sprites;  // By form and frame.
  std::map<std::pair<std::shared_ptr<const BoxModel>, bool>, Mesh> scenery;
  Mesh wheel;
};

CastView::CastView() : state_(std::make_unique<State>()) {}

CastView::~CastView() = default;

const Figures* CastView::describe(const Snapshot& world, double fraction, const Viewpoint& camera,
                                  const Figures* more) {
  State& state = *state_;
  state.figures = more != nullptr ? *more : Figures();
  state.camera = camera;
  if (!world.cast) return &state.figures;
  const Cast& cast = *world.cast;
  const double time = (static_cast<double>(world.tick) - 1 + fraction) * tick_seconds;
  for (const Actor& actor : cast.actors) state.add_actor(actor, time, fraction);
  if (cast.platformer.on && world.player && !world.player->flying) {
    HeroMotion motion = motion_of(cast.platformer, *world.player, fraction);
    motion.time = time;
    const DVec3 feet = glm::mix(world.player->previous, world.player->position, fraction);
    // With its back to a wall the camera would be inside its head.
    if (glm::distance(camera.position, feet + DVec3(0, 1.3, 0)) > 0.8)
      state.add_character({Owner::hero, 0, feet, cast.platformer.facing, 1, Vec3(0), motion}, cast.platformer.look);
  }
  for (const Vehicle& vehicle : cast.vehicles) {
    if (const BodySnapshot* body = find_body(world, vehicle.body))
      state.add_wheels(vehicle, interpolated_pose(*body, fraction));
  }
  state.add_scenery(cast.scenery);
  return &state.figures;
}

}  // namespace talus
