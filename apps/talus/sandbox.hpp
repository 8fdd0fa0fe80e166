#pragma once

#include "character_controls.hpp"
#include "explorer.hpp"
#include "flashes.hpp"
#include "session_controls.hpp"
#include "talus/client/first_person_camera.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/loading_screen.hpp"
#include "toolbelt.hpp"

namespace talus {

/// Where and how the player enters a world.
struct Start {
  Viewpoint eye;
  bool flying = false;
};

/// The first-person sandbox: it turns input into commands for the host, and shows the HUD.
class Sandbox final : public Layer {
 public:
  /// `client` must outlive it, and have the sandbox's bindings.
  Sandbox(Client& client, const Start& start, const std::string& level, const SessionOptions& session,
          ExplorerOptions explorer, const CharacterOptions& characters);

  bool handle(const InputEvent& event) override;
  void update(ClientFrame& frame) override;

  Hud& hud() { return hud_; }
  SessionControls& session() { return session_; }
  /// Multiplies how far the mouse and the stick turn the view, right and down.
  void scale_looking(Vec2 scale) { look_scale_ = scale; }
  /// What the player has chosen and is being told, as fields of a status line.
  Message status() const;

 private:
  struct Motion {
    Vec3 velocity{0};
    bool flying = false;

    bool operator==(const Motion&) const = default;
  };

  void define_controls();
  void enter(const Snapshot& world);
  void play(ClientFrame& frame);
  void take_tool(std::size_t slot);
  void look_around(double elapsed);
  void use_tool();
  void place_dropped(const std::string& path);
  void steer();
  void jump();
  HudContent hud_content() const;
  void post(const Message& command) { client_.host().post(command); }
  bool captured() const { return client_.window().mouse_captured(); }

  Client& client_;
  InputActions actions_;
  Vec2 look_scale_{1};
  FirstPersonCamera camera_;
  Toolbelt toolbelt_;
  Flashes flashes_;
  Hud hud_;
  LoadingScreen loading_;
  std::string placing_;  // The name of a model that is on its way.
  double now_ = 0;
  SessionControls session_;
  Explorer explorer_;
  CharacterControls characters_;
  std::optional<std::uint64_t> entered_;  // Which world the player is in.
  bool flying_;
  bool swimming_ = false;
  Viewpoint held_at_;
  std::optional<Motion> posted_;
};

}  // namespace talus
