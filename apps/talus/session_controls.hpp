#pragma once

#include <map>

#include "replay_viewer.hpp"
#include "save_places.hpp"

namespace talus {

struct SessionOptions {
  SavePlaces places;
  double autosave_seconds = 0;  ///< 0 is never.
  bool replay_only = false;     ///< There is no world to go back to from a replay.
  std::uint64_t openings = 0;   ///< The host's count when `places` were last known to be its world's.
  /// By the number of a world: its last quick save, or else the save that it came from.
  std::map<int, std::string> last_saves;
};

/// The sandbox's keys for saving, loading, undo, recording and replay, and its autosave.
class SessionControls {
 public:
  /// `client` and `hud` must outlive it. Which file a save goes to is left to the commands of visits.hpp.
  SessionControls(Client& client, Hud& hud, const SessionOptions& options);

  /// Returns whether the sandbox should leave the event alone.
  bool handle(const InputEvent& event);
  /// During a replay, it also sets the frame's camera.
  void update(ClientFrame& frame);

  void save(bool quick);
  /// Posts the `enter` command.
  void enter(const Message& fields);

  std::vector<std::string> saves() const { return places_.saves(); }
  bool entering() const { return entering_; }
  bool replaying() const { return viewer_.has_value(); }
  /// What the HUD shows, given what it would in play.
  HudContent hud_content(HudContent playing) const;
  Message status() const;

 private:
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
  SavePlaces places_;  // For its folder, and the names of recordings.
  double autosave_seconds_;
  bool replay_only_;
  InputActions actions_;
  std::optional<ReplayViewer> viewer_;
  SessionStatus session_;  // As of the last frame.
  double now_ = 0;
  double saved_at_ = 0;
  std::uint64_t saves_asked_ = 0;
  std::string saved_news_;  // For when they are all written.
  bool entering_ = false;
  bool recording_ = false;
  std::string last_recording_;
};

/// Without the name of the command that failed.
std::string cause_of(const Error& error);
std::string as_sentence(std::string text);

}  // namespace talus
