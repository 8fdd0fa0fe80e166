#include "sandbox.hpp"

#include <utility>

namespace talus {
namespace {

constexpr float walk_speed = 4.3F;  // m/s.
constexpr float fly_speed = 12;
constexpr float dive_speed = 2;
constexpr float boost = 5;

Toolbelt toolbelt_for(const Snapshot& world) { return {*world.palette, world.voxel_size}; }

}  // namespace

Sandbox::Sandbox(Client& client, const Start& start, const std::string& level, SessionOptions session,
                 ExplorerOptions explorer, const CharacterOptions& characters)
    : client_(client),

      camera_(start.eye),
      toolbelt_(toolbelt_for(*client.host().latest().snapshot)),
      flashes_(client.textures()),
      hud_(client.textures()),
      loading_(client.textures(), "Talus", level),
      session_(client, hud_, std::move(session)),
      explorer_(client, hud_, camera_, std::move(explorer)),
      characters_(client, hud_, camera_, characters),
      flying_(start.flying) {
  define_controls();
}

void Sandbox::define_controls() {
  using enum Button;
  actions_.define("forward", {w});
  actions_.define("back", {s});
  actions_.define("left", {a});
  actions_.define("right", {d});
  actions_.define("up", {space}, [this] { jump(); });
  actions_.define("down", {left_shift, right_shift});
  actions_.define("boost", {left_control, right_control});
  actions_.define("fly", {f}, [this] { flying_ = !flying_; });

  for (int slot = 0; slot < std::ssize(Toolbelt::tools()); ++slot) {
    actions_.define(Toolbelt::tools()[slot].command, {button_after(digit1, slot)}, [this, slot] {
      post(Message::command("drop"));
      toolbelt_.select(slot);
    });
  }
  actions_.define("smaller", {left_bracket}, [this] { toolbelt_.resize(-1); });
  actions_.define("larger", {right_bracket}, [this] { toolbelt_.resize(1); });
  actions_.define("use", {mouse_left}, [this] { captured() ? use_tool() : client_.window().capture_mouse(true); });
  actions_.define("build", {mouse_right}, [this] {
    captured() ? post(toolbelt_.tool().carries ? Message::command("drop") : toolbelt_.build(camera_.view()))
               : client_.window().capture_mouse(true);
  });
  actions_.define("crate", {b}, [this] { post(aimed("crate", camera_.view())); });
  actions_.define("rope", {t}, [this] { post(aimed("hang_rope", camera_.view())); });
  actions_.define("clear", {x}, [this] { post(Message::command("clear_debris")); });
  actions_.define("leave", {escape}, [this] { captured() ? client_.window().capture_mouse(false) : client_.quit(); });
}

bool Sandbox::handle(const InputEvent& event) {
  if (session_.handle(event) || characters_.handle(event) || explorer_.handle(event)) return true;
  if (const auto* pointer = std::get_if<PointerEvent>(&event)) {
    if (captured()) camera_.turn(pointer->motion);
  } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
    toolbelt_.scroll(wheel->steps);
  } else if (const auto* drop = std::get_if<DropEvent>(&event)) {
    place_dropped(drop->path);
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
        hud_.notify(as_sentence(reply.error->message.substr(reply.error->message.find(": ") + 2)), now_);
      });
}

void Sandbox::steer() {
  if (session_.replaying() || characters_.in_charge()) return;
  Vec3 way = camera_.ahead() * actions_.axis("forward", "back") + camera_.right() * actions_.axis("right", "left");
  if (flying_) way.y = actions_.axis("up", "down");
  if (explorer_.is_free()) way = Vec3(0);
  const float speed = flying_ ? fly_speed * (actions_.held("boost") ? boost : 1) : walk_speed;
  Motion motion{way == Vec3(0) ? way : glm::normalize(way) * speed, flying_};
  if (swimming_ && !flying_ && !explorer_.is_free()) motion.velocity.y = actions_.axis("up", "down") * dive_speed;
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
  characters_.update(frame, jumped);
  if (characters_.in_charge()) {
    // It hands the player back on foot.
    flying_ = false;
    return posted_.reset();
  }
  steer();
  const Vec3 way(actions_.axis("right", "left"), actions_.axis("up", "down"), actions_.axis("forward", "back"));
  explorer_.update(frame, way, actions_.held("boost"));
  if (const std::optional<PlayerState>& player = frame.snapshot->player; player && !explorer_.is_free()) {
    camera_.follow(*player, frame.fraction, frame.elapsed);
    swimming_ = player->swimming;
    const bool at_a_bank =
        swimming_ && actions_.held("forward") && glm::length(DVec2(player->velocity.x, player->velocity.z)) < 1;
    if ((player->grounded || at_a_bank) && actions_.held("up")) jump();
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
  HudContent content{toolbelt_.hotbar(), {{"WASD", "move"}}, captured() ? "" : "Click to play"};
  const auto hint = [&](std::initializer_list<KeyHint> hints) { content.help.insert(content.help.end(), hints); };
  if (explorer_.is_free()) {
    hint({{"Space/Shift", "up/down"}, {"Ctrl", "fast"}});
  } else if (flying_) {
    hint({{"Space/Shift", "up/down"}, {"Ctrl", "fast"}, {"F", "walk"}});
  } else if (swimming_) {
    hint({{"Space/Shift", "surface/dive"}, {"F", "fly"}});
  } else {
    hint({{"Space", "jump"}, {"F", "fly"}});
  }
  hint({{"Click", toolbelt_.tool().carries ? "grab/throw" : "use"},
        {"Right click", toolbelt_.tool().carries ? "drop" : "build"},
        {"Wheel", explorer_.is_free()      ? "speed"
                  : toolbelt_.tool().sized ? "radius"
                                           : "material"}});
  hint({{"B", "crate"}, {"T", "rope"}, {"X", "clear debris"}});
  content.help.append_range(explorer_.help());
#ifdef TALUS_HAS_EDITOR
  hint({{"E/F10", "edit"}, {"F3", "stats"}});
#endif
  hint({{"Esc", captured() ? "free mouse" : "quit"}});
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
