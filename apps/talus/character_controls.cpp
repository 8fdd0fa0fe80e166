#include "character_controls.hpp"

#include <algorithm>

#include "hero_builder.hpp"
#include "mario.hpp"
#include "parking.hpp"
#include "sandbox_bindings.hpp"
#include "session_controls.hpp"
#include "talus/audio/mixer.hpp"
#include "talus/gen/level.hpp"
#include "talus/host/cast.hpp"

namespace talus {
namespace {

constexpr double hero_camera_distance = 5.5;  // Metres, as is the next.
constexpr double boarding_reach = 3.2;
constexpr float third_person_pitch = -0.3F;  // Radians.
constexpr double chase_seconds = 0.45;
constexpr double free_look_seconds = 1.2;

Message platformer_command() { return Message::command("platformer"); }

// Turns the gaze a `share` of the way to a level heading, from a little above.
void ease_gaze(FirstPersonCamera& gaze, const Vec3& heading, float share) {
  const Vec2 radians(std::atan2(glm::dot(heading, gaze.right()), glm::dot(heading, gaze.ahead())),
                     std::asin(gaze.view().look.y) - third_person_pitch);
  gaze.turn(radians * (share / FirstPersonCamera::radians_per_count));
}

}  // namespace

CharacterControls::CharacterControls(Client& client, Hud& hud, FirstPersonCamera& gaze, const CharacterOptions& options)
    : client_(client), hud_(hud), gaze_(gaze), options_(options), actions_(client.bindings()) {
  define_controls();
}

CharacterControls::~CharacterControls() = default;

void CharacterControls::post(const Message& command) { client_.host().post(command); }

void CharacterControls::define_controls() {
  const auto as_hero = [this](const char* move) {
    return [this, move] {
      tapped_.emplace_back(move);
      if (mode_ == Mode::platformer && (is_in_play(client_) || tapped_.back() == "jump"))
        post(platformer_command().add(move, true));
    };
  };
  for (const char* name : {"forward", "back", "left", "right"}) actions_.define(name);
  actions_.define("jump", as_hero("jump"));
  actions_.define("sink", as_hero("pound"));
  actions_.define("build", as_hero("pound"));
  actions_.define("use", as_hero("kick"));
  actions_.define("blasts", [this] {
    if (in_charge()) post(platformer_command().add("blasts", !world_->cast->platformer.blasts));
  });
  actions_.define("fly",
                  [this] { mode_ == Mode::driving ? post(Message::command("drive").add("upright", true)) : void(); });
  actions_.define("platformer", [this] { toggle_platformer(); });
  actions_.define("builder", [this] { toggle_builder(); });
  actions_.define("board", [this] { toggle_boarding(); });
  actions_.define("truck", [this] { summon_truck(); });
}

bool CharacterControls::handle(const InputEvent& event) {
  if (!world_) return false;
  const auto* button = std::get_if<ButtonEvent>(&event);
  const bool pressed = button != nullptr && button->down;
  // Releases always go on, or a key would seem held for ever.
  if (builder_ && (pressed || std::holds_alternative<PointerEvent>(event))) {
    builder_->handle(event);
    const Binding* binding = pressed ? client_.bindings().find(button->button) : nullptr;
    if (builder_->finished() || (binding != nullptr && binding->action == "builder")) toggle_builder();
    return true;
  }
  actions_.handle(event);
  steer();
  if (!in_charge() || !pressed) return false;
  const bool captures = button->button == Button::mouse_left && !client_.window().mouse_captured();
  if (captures || button->button == Button::escape) return false;
  // Of the first person's actions, these still work, or must be known to be held when it is back.
  constexpr std::array passed_on{"forward",   "back",      "left",       "right", "look_up",
                                 "look_down", "look_left", "look_right", "crate", "clear"};
  const Binding* binding = client_.bindings().find(button->button);
  return binding == nullptr || !std::ranges::contains(passed_on, binding->action);
}

bool CharacterControls::start_mario() {
  if (!std::exchange(tried_mario_, true)) {
    Result<Sm64Library> library = recall_mario_files().and_then(Sm64Library::open);
    if (!library) {
      fmt::print(stderr, "talus: {}, so M plays the built-in platformer\n", library.error().message);
      return false;
    }
    mario_ = std::make_unique<Mario>(std::move(*library), options_.mario_scale);
    if (options_.mixer != nullptr) options_.mixer->play(mario_->sound(), {.loudness = 0.7F});
  }
  if (!mario_) return false;
  const Result<> entered = mario_->enter(*world_, world_->player->position);
  if (!entered) hud_.notify(entered.error().message, now_);
  return entered.has_value();
}

void CharacterControls::toggle_platformer() {
  if (mode_ == Mode::driving || !world_->player) return;
  if (mode_ == Mode::mario) {
    mario_->leave();
    post(Message::command("player").add("fly", false));
  } else if (mode_ == Mode::platformer || !start_mario()) {
    post(platformer_command().add("on", mode_ != Mode::platformer));
  }
}

void CharacterControls::toggle_builder() {
  client_.window().capture_mouse(builder_ != nullptr);
  if (!builder_) {
    builder_ = std::make_unique<HeroBuilder>(client_.textures(), world_->cast->platformer.look);
    return;
  }
  Message dress = platformer_command().add("look", std::exchange(builder_, nullptr)->look());
  post(mode_ == Mode::first_person ? dress.add("on", true) : dress);
}

std::uint64_t CharacterControls::vehicle_within_reach() const {
  if (!world_ || !world_->player || mode_ == Mode::driving || mode_ == Mode::mario) return 0;
  for (const Vehicle& vehicle : world_->cast->vehicles) {
    const Volume& body = find_body(*world_, vehicle.body)->volume;
    if (in_metres(body.bounds, world_->voxel_size)
            .grown(boarding_reach)
            .contains(body.pose.to_local(world_->player->position)))
      return vehicle.id;
  }
  return 0;
}

void CharacterControls::toggle_boarding() {
  if (mode_ == Mode::driving) return post(Message::command("drive").add("board", false));
  const std::uint64_t vehicle = vehicle_within_reach();
  if (vehicle == 0)
    return hud_.notify(format_text("There is no truck within reach. {} brings one", client_.bindings().hint("truck")),
                       now_);
  post(Message::command("drive").add("vehicle", vehicle).add("board", true));
}

void CharacterControls::summon_truck() {
  if (!world_->player || mode_ == Mode::driving) return;
  post(Message::command("truck")
           .add("at", find_parking(*world_, world_->player->position, gaze_.ahead()) + DVec3(0, 0.1, 0))
           .add("heading", Vec2(gaze_.right().x, gaze_.right().z)));
}

Vec2 CharacterControls::stick() const {
  return builder_ ? Vec2(0) : Vec2(actions_.axis("right", "left"), actions_.axis("forward", "back"));
}

void CharacterControls::steer() {
  Message command;
  if (mode_ == Mode::platformer) {
    const Vec3 way = gaze_.right() * stick().x + gaze_.ahead() * stick().y;
    command = platformer_command().add("run", Vec2(way.x, way.z));
  } else if (mode_ == Mode::driving) {
    command = Message::command("drive")
                  .add("throttle", stick().y)
                  .add("steer", stick().x)
                  .add("brake", actions_.held("jump"));
  } else {
    return;
  }
  // The mode may have ended on the host already, and that is no error to show.
  if (std::exchange(steered_, command.json()) != command.json()) client_.host().post(command, [](const Reply&) {});
}

void CharacterControls::chase(ClientFrame& frame) {
  const Cast& cast = *world_->cast;
  const auto vehicle = std::ranges::find(cast.vehicles, cast.boarded, &Vehicle::id);
  if (vehicle == cast.vehicles.end()) return;
  const BodySnapshot& body = *find_body(*world_, vehicle->body);
  const Pose pose = interpolated_pose(body, frame.fraction);
  if (now_ - looked_at_ > free_look_seconds)
    ease_gaze(gaze_, pose.basis()[2], static_cast<float>(1 - std::exp(-frame.elapsed / chase_seconds)));
  const DVec3 size = in_metres(body.volume.bounds, world_->voxel_size).size();
  frame.camera = camera_.follow(*world_, pose.to_world(body.local_centre) + DVec3(0, size.y, 0), gaze_.view().look,
                                1.7 * size.z, frame.elapsed, body.volume.id);
}

void CharacterControls::play_mario(ClientFrame& frame) {
  const auto down = [&](const char* action, const char* move) {
    return actions_.held(action) || std::ranges::contains(tapped_, move);
  };
  const Mario::Controls controls{
      gaze_.ahead(),       stick() / std::max(glm::length(stick()), 1.0F),  down("jump", "jump"),
      down("use", "kick"), down("sink", "pound") || actions_.held("build"), world_->cast->platformer.blasts};
  for (const Message& command : mario_->advance(*world_, controls, frame.elapsed))
    client_.host().post(command, [](const Reply&) {});
  frame.figures = std::make_shared<Figures>(Figures{.skins = {mario_->skin()}});
  const double height = 160 / options_.mario_scale;
  frame.camera =
      camera_.follow(*world_, mario_->feet() + DVec3(0, 0.8 * height, 0), gaze_.view().look, 4 * height, frame.elapsed);
}

void CharacterControls::update(ClientFrame& frame, bool jumped) {
  world_ = frame.snapshot;
  now_ = frame.time;
  if (std::exchange(options_.starts_in_builder, false)) toggle_builder();
  if (jumped && mario_) mario_->leave();
  const Cast& cast = *world_->cast;
  const Mode mode = cast.boarded != 0                      ? Mode::driving
                    : mario_ && mario_->present()          ? Mode::mario
                    : cast.platformer.on && world_->player ? Mode::platformer
                                                           : Mode::first_person;
  if (const Mode before = std::exchange(mode_, mode); before != mode || jumped) {
    camera_ = {};
    steered_.clear();
    looked_at_ = -1e9;
    if (before == Mode::first_person && in_charge()) ease_gaze(gaze_, gaze_.ahead(), 1);
  }
  steer();
  if (mode_ == Mode::driving) chase(frame);
  if (mode_ == Mode::mario) play_mario(frame);
  if (mode_ == Mode::platformer) {
    const DVec3 feet = glm::mix(world_->player->previous, world_->player->position, frame.fraction);
    frame.camera =
        camera_.follow(*world_, feet + DVec3(0, 1.5, 0), gaze_.view().look, hero_camera_distance, frame.elapsed);
  }
  tapped_.clear();
}

void CharacterControls::draw_builder(ClientFrame& frame) {
  if (builder_) builder_->update(frame);
}

HudContent CharacterControls::hud_content(HudContent first_person) const {
  if (builder_) return {.crosshair = false};
  HudContent content =
      in_charge() ? HudContent{.prompt = first_person.prompt, .crosshair = false} : std::move(first_person);
  const Bindings& keys = client_.bindings();
  const bool may_board = vehicle_within_reach() != 0;
  // In the third person a prompt would cover the hero.
  if (may_board && content.prompt.empty() && !in_charge()) content.prompt = keys.hint("board") + " to drive";
  if (mode_ == Mode::driving) {
    content.help = {{keys.hint({"forward", "back"}), "drive"},
                    {keys.hint({"left", "right"}), "steer"},
                    {keys.hint("jump"), "brake"},
                    {keys.hint("fly"), "set upright"},
                    {keys.hint("board"), "get out"}};
  } else if (in_charge()) {
    content.help = {{movement_hint(keys), "run"},
                    {keys.hint("jump"), "jump, thrice, or off a wall"},
                    {keys.hint("sink"), "pound"},
                    {keys.hint("blasts"), world_->cast->platformer.blasts ? "pounds blast" : "pounds dig"},
                    {keys.hint("use"), "kick"},
                    {keys.hint("builder"), "hero"},
                    {keys.hint("platformer"), "first person"}};
    if (may_board) content.help.insert(content.help.begin(), {keys.hint("board"), "drive"});
  } else if (!content.help.empty()) {
    content.help.insert(content.help.end() - 2, {{keys.hint("platformer"), "hero"}, {keys.hint("truck"), "truck"}});
  }
  return content;
}

Message CharacterControls::status() const {
  constexpr std::array modes{"first_person", "platformer", "mario", "driving"};
  Message line = Message().add("mode", builder_ ? "builder" : modes[std::to_underlying(mode_)]);
  if (!world_) return line;
  const PlatformerState& hero = world_->cast->platformer;
  return line.add("move", name_of(hero.move)).add("hero", builder_ ? builder_->look() : hero.look);
}

void park_trucks(Host& host) {
  constexpr double near_the_start = 60;  // Metres.
  for (const gen::Marker& marker : host.snapshot()->level->markers(host.camera().position, near_the_start)) {
    // It fails only outside a bounded world, which then has no truck.
    if (marker.kind == "truck") std::ignore = add_truck(host.simulation(), marker.at, {0, -1});
  }
}

}  // namespace talus
