#pragma once

#include "replay_viewer.hpp"
#include "save_places.hpp"

namespace talus {

struct SessionOptions {
  SavePlaces places;
  double autosave_seconds = 0;  ///< 0 is never.
  std::string opened;           ///< The save that the world came from, if any.
  bool replay_only = false;     ///< There is no world to go back to from a replay.
  std::uint64_t openings = 0;   ///< The host's count when `places` were last known to be its world's.
};

/// The sandbox's keys for saving, loading, undo, recording and replay, and its autosave.
class SessionControls {
 public:
  /// All must outlive it. `options` are those that the `enter` command keeps up to date.
  SessionControls(Client& client, Hud& hud, const SessionOptions& options);

  /// Returns whether the sandbox should leave the event alone.
  bool handle(const InputEvent& event);
  /// During a replay, it also sets the frame's camera.
  void update(ClientFrame& frame);

  void quick_save();
  /// A save of this world goes back to it; any other becomes the world, once this one is saved.
  void open_save(const std::string& path);
  /// Posts the `enter` command.
  void enter(const Message& fields);

  const SavePlaces& places() const { return options_.places; }
  bool entering() const { return entering_; }
  bool replaying() const { return viewer_.has_value(); }
  /// What the HUD shows, given what it would in play.
  HudContent hud_content(HudContent playing) const;
  Message status() const;

 private:
  void save(bool quick);
  void load(const std::string& path);
  void quick_load();
  void undo(bool redo);
  void toggle_recording();
  void toggle_replay();
  void report_saves(const SaveStatus& saves);
  /// Posts a command, and when it is answered shows its error or calls `then`.
  void ask(const Message& command, std::function<void(const Reply&)> then);
  void complain(const Reply& reply);
  std::string key(std::string_view action) const { return client_.bindings().hint(action); }
  void tell(std::string news) { hud_.notify(std::move(news), now_, Hud::Tone::news); }

  Client& client_;
  Hud& hud_;
  const SessionOptions& kept_;  // The host's thread changes it while `entering_`.
  SessionOptions options_;
  InputActions actions_;
  std::optional<ReplayViewer> viewer_;
  SessionStatus session_;  // As of the last frame.
  int world_number_ = 1;
  double now_ = 0;
  double saved_at_ = 0;
  std::uint64_t saves_asked_ = 0;
  std::string saved_news_;  // For when they are all written.
  std::string last_save_;   // What F9 loads.
  bool entering_ = false;
  bool recording_ = false;
  std::string last_recording_;
};

std::string as_sentence(std::string text);

}  // namespace talus
