#include "sandbox.hpp"

#include <utility>

#include "sandbox_bindings.hpp"

namespace talus {
namespace {

constexpr float walk_speed = 4.3F;  // m/s.
constexpr float fly_speed = 12;
constexpr float dive_speed = 2;
constexpr float boost = 5;
constexpr float stick_turning = 2.8F;  // rad/s.

Toolbelt toolbelt_for(const Snapshot& world) { return {*world.palette, world.voxel_size}; }

bool is_click(const InputEvent& event) {
  const auto* change = std::get_if<ButtonEvent>(&event);
  return change != nullptr && change->down && change->button <= Button::mouse_right;
}

}  // namespace

Sandbox::Sandbox(Client& client, const Start& start, const std::string& level, const SessionOptions& session,
                 ExplorerOptions explorer, const CharacterOptions& characters)
    : client_(client),
      actions_(client.bindings()),
      camera_(start.eye),
      toolbelt_(toolbelt_for(*client.host().latest().snapshot)),
      flashes_(client.textures()),
      hud_(client.textures()),
      loading_(client.textures(), "Talus", level),
      session_(client, hud_, session),
      explorer_(client, hud_, camera_, std::move(explorer)),
      characters_(client, hud_, camera_, characters),
      flying_(start.flying) {
  define_controls();
}

void Sandbox::define_controls() {
  for (const char* name :
       {"forward", "back", "left", "right", "look_up", "look_down", "look_left", "look_right", "sink", "boost"})
    actions_.define(name);
  actions_.define("jump", [this] { jump(); });
  actions_.define("fly", [this] { flying_ = !flying_; });

  const std::size_t tools = Toolbelt::tools().size();
  for (std::size_t slot = 0; slot < tools; ++slot)
    actions_.define(Toolbelt::tools()[slot].command, [this, slot] { take_tool(slot); });
  actions_.define("next_tool", [this, tools] { take_tool((toolbelt_.slot() + 1) % tools); });
  actions_.define("previous_tool", [this, tools] { take_tool((toolbelt_.slot() + tools - 1) % tools); });
  for (const auto& [name, steps] : {std::pair{"smaller", -1}, {"larger", 1}}) {
    // A gamepad has no wheel to pick materials with.
    actions_.define(
        name, [this, steps] { client_.bindings().uses_gamepad() ? toolbelt_.scroll(steps) : toolbelt_.resize(steps); });
  }
  actions_.define("use", [this] { use_tool(); });
  actions_.define(
      "build", [this] { post(toolbelt_.tool().carries ? Message::command("drop") : toolbelt_.build(camera_.view())); });
  actions_.define("crate", [this] { post(aimed("crate", camera_.view())); });
  actions_.define("rope", [this] { post(aimed("hang_rope", camera_.view())); });
  actions_.define("clear", [this] { post(Message::command("clear_debris")); });
  actions_.define("leave", {Button::escape},
                  [this] { captured() ? client_.window().capture_mouse(false) : client_.quit(); });
}

void Sandbox::take_tool(std::size_t slot) {
  post(Message::command("drop"));
  toolbelt_.select(slot);
}

void Sandbox::look_around(double elapsed) {
  const Vec2 stick(actions_.axis("look_right", "look_left"), actions_.axis("look_down", "look_up"));
  // A slight tilt turns slowly, for aiming.
  const Vec2 radians = stick * glm::length(stick) * stick_turning * static_cast<float>(std::min(elapsed, 0.25));
  if (stick == Vec2(0)) return;
  camera_.turn(radians * look_scale_ / FirstPersonCamera::radians_per_count);
  characters_.notice_looking();
}

bool Sandbox::handle(const InputEvent& event) {
  if (session_.handle(event) || characters_.handle(event) || explorer_.handle(event)) return true;
  if (const auto* pointer = std::get_if<PointerEvent>(&event)) {
    if (!captured()) return true;
    camera_.turn(pointer->motion * look_scale_);
    characters_.notice_looking();
  } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
    toolbelt_.scroll(wheel->steps);
  } else if (const auto* drop = std::get_if<DropEvent>(&event)) {
    place_dropped(drop->path);
  } else if (is_click(event) && !captured()) {
    client_.window().capture_mouse(true);
  } else {
    actions_.handle(event);
    steer();
  }
  return true;
}

void Sandbox::use_tool() {
  post(toolbelt_.use(camera_.view()));
  if (toolbelt_.tool().beam) flashes_.add_beam(camera_.view());
}

void Sandbox::place_dropped(const std::string& path) {
  placing_ = path.substr(path.rfind('/') + 1);
  client_.host().post(
      aimed("drop_model", camera_.view()).add("file", path), [this, name = placing_](const Reply& reply) {
        placing_.clear();
        if (!reply.error)
          return hud_.notify(format_text("Placed {}. Ctrl+Z takes it away", name), now_, Hud::Tone::news);
        hud_.notify(as_sentence(cause_of(*reply.error)), now_);
      });
}

void Sandbox::steer() {
  if (session_.replaying() || characters_.in_charge()) return;
  Vec3 way = camera_.ahead() * actions_.axis("forward", "back") + camera_.right() * actions_.axis("right", "left");
  if (flying_) way.y = actions_.axis("jump", "sink");
  if (explorer_.is_free()) way = Vec3(0);
  const float speed = flying_ ? fly_speed * (actions_.held("boost") ? boost : 1) : walk_speed;
  Motion motion{way * (speed / std::max(glm::length(way), 1.0F)), flying_};
  if (swimming_ && !flying_ && !explorer_.is_free()) motion.velocity.y = actions_.axis("jump", "sink") * dive_speed;
  if (std::exchange(posted_, motion) == motion) return;
  const Vec3& velocity = motion.velocity;
  post(
      Message::command("player").add("fly", flying_).add("walk", Vec2(velocity.x, velocity.z)).add("rise", velocity.y));
}

void Sandbox::jump() {
  if (!flying_ && !explorer_.is_free()) post(Message::command("player").add("jump", true));
}

// The world was loaded, or is back from a replay: the player there may be looking and moving in any way.
void Sandbox::enter(const Snapshot& world) {
  if (std::exchange(entered_, world.session.world)) {
    if (!explorer_.take_arrival(world)) camera_ = FirstPersonCamera(world.session.entered_at);
    toolbelt_.suit(*world.palette, world.voxel_size);
  }
  if (world.player) {
    flying_ = world.player->flying;
  } else {
    post(Message::command("player").add("at", camera_.view().position - DVec3(0, player_eye_height, 0)));
  }
  posted_.reset();
  if (!toolbelt_.tool().carries) post(Message::command("drop"));
}

void Sandbox::play(ClientFrame& frame) {
  const bool jumped = entered_ != frame.snapshot->session.world;
  if (jumped) enter(*frame.snapshot);
  look_around(frame.elapsed);
  characters_.update(frame, jumped);
  if (characters_.in_charge()) {
    // It hands the player back on foot.
    flying_ = false;
    return posted_.reset();
  }
  steer();
  const Vec3 way(actions_.axis("right", "left"), actions_.axis("jump", "sink"), actions_.axis("forward", "back"));
  explorer_.update(frame, way, actions_.held("boost"));
  if (const std::optional<PlayerState>& player = frame.snapshot->player; player && !explorer_.is_free()) {
    camera_.follow(*player, frame.fraction, frame.elapsed);
    swimming_ = player->swimming;
    const bool at_a_bank =
        swimming_ && actions_.held("forward") && glm::length(DVec2(player->velocity.x, player->velocity.z)) < 1;
    if ((player->grounded || at_a_bank) && actions_.held("jump")) jump();
  }
  frame.camera = camera_.view();
  const Viewpoint before = std::exchange(held_at_, frame.camera);
  const bool moved = before.position != frame.camera.position || before.look != frame.camera.look;
  if (toolbelt_.tool().carries && moved) post(aimed("hold", frame.camera));
}

void Sandbox::update(ClientFrame& frame) {
  now_ = frame.time;
  if (!placing_.empty())
    hud_.notify(format_text("Placing {}{}", placing_, std::string(1 + static_cast<int>(now_ * 3) % 3, '.')), now_,
                Hud::Tone::news);
  session_.update(frame);
  if (!session_.replaying()) play(frame);
  for (const Events& events : frame.events) {
    for (const Explosion& explosion : events.explosions)
      flashes_.add_blast({explosion.at, explosion.radius, explosion.power});
  }
  flashes_.update(frame);
  for (const Error& error : client_.host().take_errors()) {
    // What was on its way when a replay began is refused.
    if (!session_.replaying()) hud_.notify(as_sentence(error.message), frame.time);
  }
  frame.overlay.push_back(
      hud_.draw(session_.hud_content(characters_.hud_content(hud_content())), frame.size, frame.time));
  characters_.draw_builder(frame);
  const std::size_t lists = frame.overlay.size();
  loading_.update(frame);
  if (frame.overlay.size() == lists) explorer_.offer_screenshot(frame);
}

HudContent Sandbox::hud_content() const {
  const Bindings& keys = client_.bindings();
  HudContent content{toolbelt_.hotbar(keys),
                     {{movement_hint(keys), "move"}},
                     is_in_play(client_) ? "" : format_text("Click to play, or {} for the menu", keys.hint("menu"))};
  const auto hint = [&](std::initializer_list<KeyHint> hints) { content.help.insert(content.help.end(), hints); };
  const std::string up_and_down = keys.hint({"jump", "sink"});
  if (explorer_.is_free() || flying_) {
    hint({{up_and_down, "up/down"}, {keys.hint("boost"), "fast"}});
  } else {
    hint({swimming_ ? KeyHint{up_and_down, "surface/dive"} : KeyHint{keys.hint("jump"), "jump"}});
  }
  if (!explorer_.is_free()) hint({{keys.hint("fly"), flying_ ? "walk" : "fly"}});
  const Tool& tool = toolbelt_.tool();
  hint(
      {{keys.hint("use"), tool.carries ? "grab/throw" : "use"}, {keys.hint("build"), tool.carries ? "drop" : "build"}});
  const char* turned = tool.sized ? "radius" : "material";
  if (keys.uses_gamepad()) {
    hint({{keys.hint({"previous_tool", "next_tool"}), "tool"}, {keys.hint({"larger", "smaller"}), turned}});
  } else {
    hint({{"Wheel", explorer_.is_free() ? "speed" : turned}});
  }
  hint({{keys.hint("crate"), "crate"}, {keys.hint("free_camera"), explorer_.is_free() ? "land" : "free camera"}});
  if (keys.find("edit_level") != nullptr && !keys.uses_gamepad())
    hint({{keys.hint({"edit_voxels", "edit_level"}), "edit"}});
  hint({{keys.hint("menu"), "menu, all controls"}});
  if (!keys.uses_gamepad()) hint({{"Esc", captured() ? "free mouse" : "quit"}});
  return content;
}

Message Sandbox::status() const {
  return Message()
      .add("loading", !loading_.finished())
      .add("captured", captured())
      .add("look", camera_.view().look)
      .add("tool", toolbelt_.tool().command)
      .add("radius", toolbelt_.radius())
      .add("material", toolbelt_.material())
      .add("notice", hud_.notice())
      .append(explorer_.status())
      .append(characters_.status())
      .append(session_.status());
}

}  // namespace talus
