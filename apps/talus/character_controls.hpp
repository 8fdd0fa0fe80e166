#pragma once

#include "talus/client/first_person_camera.hpp"
#include "talus/client/hud.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/third_person_camera.hpp"
#include "talus/host/host.hpp"

namespace talus {

class Client;
class HeroBuilder;
class Mario;
class Mixer;
struct ClientFrame;

struct CharacterOptions {
  double mario_scale = 125;  ///< libsm64's units in a metre.
  Mixer* mixer = nullptr;    ///< For Mario's sound, if there are speakers.
  bool starts_in_builder = false;
};

/// The sandbox's ways to play in the third person: the platformer, Mario and the truck, and the hero builder.
class CharacterControls {
 public:
  /// `client`, `hud` and `gaze`, which the mouse turns, must outlive it.
  CharacterControls(Client& client, Hud& hud, FirstPersonCamera& gaze, const CharacterOptions& options);
  ~CharacterControls();

  /// Returns whether the sandbox should leave the event alone.
  bool handle(const InputEvent& event);
  /// While it is `in_charge`, this sets the frame's camera. `jumped` says that the world is another one.
  void update(ClientFrame& frame, bool jumped);
  /// Over the HUD.
  void draw_builder(ClientFrame& frame);
  /// The player has turned the view, which the chase camera then leaves alone for a moment.
  void notice_looking() { looked_at_ = now_; }
  bool in_charge() const { return mode_ != Mode::first_person; }

  /// What the HUD shows, given what it would in the first person.
  HudContent hud_content(HudContent first_person) const;
  Message status() const;

 private:
  enum class Mode : std::uint8_t { first_person, platformer, mario, driving };

  void define_controls();
  void toggle_platformer();
  bool start_mario();
  void toggle_builder();
  void toggle_boarding();
  void summon_truck();
  /// The one that the player could board, or 0.
  std::uint64_t vehicle_within_reach() const;
  Vec2 stick() const;
  /// Posts what the held keys mean, if that has changed.
  void steer();
  void chase(ClientFrame& frame);
  void play_mario(ClientFrame& frame);
  void post(const Message& command);

  Client& client_;
  Hud& hud_;
  FirstPersonCamera& gaze_;
  CharacterOptions options_;
  InputActions actions_;
  std::shared_ptr<const Snapshot> world_;  // As of the last frame; null before the first.
  Mode mode_ = Mode::first_person;
  ThirdPersonCamera camera_;
  std::string steered_;
  std::vector<std::string> tapped_;  // Since the last frame.
  double now_ = 0;
  double looked_at_ = -1e9;  // When the mouse last moved.
  std::unique_ptr<HeroBuilder> builder_;
  std::unique_ptr<Mario> mario_;
  bool tried_mario_ = false;
};

/// Parks a truck at each of the level's markers "truck" near its start.
void park_trucks(Host& host);

}  // namespace talus
