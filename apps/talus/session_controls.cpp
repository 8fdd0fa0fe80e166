#include "session_controls.hpp"

#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>

namespace talus {
namespace {

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string file_of(const Reply& reply) { return nlohmann::json::parse(reply.json).value("file", ""); }

}  // namespace

std::string cause_of(const Error& error) {
  const std::size_t colon = error.message.find(": ");
  return colon == std::string::npos ? error.message : error.message.substr(colon + 2);
}

std::string as_sentence(std::string text) {
  // A path keeps its case.
  const bool starts_with_path = text.find_first_of("./") < text.find(' ');
  if (!text.empty() && !starts_with_path)
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

SessionControls::SessionControls(Client& client, Hud& hud, const SessionOptions& options)
    : client_(client),
      hud_(hud),
      places_(options.places),
      autosave_seconds_(options.autosave_seconds),
      replay_only_(options.replay_only),
      actions_(client.bindings()) {
  using enum Button;
  const auto in_play = [this](std::function<void()> act) {
    return [this, act = std::move(act)] { replaying() ? void() : act(); };
  };
  actions_.define("control", {left_control, right_control});
  actions_.define("shift", {left_shift, right_shift});
  actions_.define("save", in_play([this] { save(true); }));
  actions_.define("load", in_play([this] { quick_load(); }));
  actions_.define("undo", {z}, in_play([this] { actions_.held("control") ? undo(actions_.held("shift")) : void(); }));
  actions_.define("redo", {y}, in_play([this] { actions_.held("control") ? undo(true) : void(); }));
  actions_.define("record", in_play([this] { toggle_recording(); }));
  actions_.define("replay", [this] { toggle_replay(); });
}

bool SessionControls::handle(const InputEvent& event) {
  actions_.handle(event);
  if (!viewer_) return false;
  viewer_->handle(event);
  // The sandbox still hears of keys that go up, so that none is stuck when the replay ends.
  const auto* button = std::get_if<ButtonEvent>(&event);
  if (button != nullptr) return button->down && button->button != Button::escape;
  return !std::holds_alternative<FocusLostEvent>(event);
}

void SessionControls::ask(const Message& command, std::function<void(const Reply&)> then) {
  client_.host().post(
      command, [this, then = std::move(then)](const Reply& reply) { reply.error ? complain(reply) : then(reply); });
}

void SessionControls::complain(const Reply& reply) { hud_.notify(as_sentence(cause_of(*reply.error)), now_); }

void SessionControls::save(bool quick) {
  saved_at_ = now_;
  ask(Message::command("save_world").add("quick", quick), [this, quick](const Reply& reply) {
    saves_asked_ += quick ? 2 : 1;
    saved_news_ = quick ? "Saved " + file_name(file_of(reply)) : "Autosaved";
  });
}

void SessionControls::quick_load() {
  ask(Message::command("quick_load"), [this](const Reply& reply) {
    if (const std::string file = file_of(reply); !file.empty()) return tell("Loaded " + file_name(file));
    hud_.notify(format_text("Nothing is saved yet: {} saves", key("save")), now_);
  });
}

void SessionControls::enter(const Message& fields) {
  entering_ = true;
  client_.host().post(Message::command("enter").append(fields), [this](const Reply& reply) {
    entering_ = false;
    if (reply.error) return complain(reply);
    if (const std::string file = file_of(reply); !file.empty()) return tell("Loaded " + file_name(file));
    recording_ = false;
    saved_at_ = now_;
  });
}

void SessionControls::undo(bool redo) {
  ask(Message::command(redo ? "redo" : "undo"), [this, redo](const Reply& reply) {
    const bool changed = reply.json != Message().add("ok", true).add("changed", 0).json();
    tell(changed ? (redo ? "Redone" : "Undone") : (redo ? "Nothing to redo" : "Nothing to undo"));
  });
}

void SessionControls::toggle_recording() {
  if (std::exchange(recording_, !recording_)) {
    return ask(Message::command("record").add("stop", true), [this](const Reply&) {
      tell(format_text("Recorded {}: {} plays it", file_name(last_recording_), key("replay")));
    });
  }
  last_recording_ = places_.new_recording();
  places_.make_room_for(last_recording_);
  client_.host().post(Message::command("record").add("file", last_recording_), [this](const Reply& reply) {
    if (!reply.error) return;
    recording_ = false;
    last_recording_.clear();
    hud_.notify(as_sentence(reply.error->message), now_);
  });
}

void SessionControls::toggle_replay() {
  if (replay_only_) return client_.quit();
  if (replaying()) return client_.host().post(Message::command("replay").add("stop", true));
  if (recording_) toggle_recording();
  const std::string path = last_recording_.empty() ? places_.latest_recording().value_or("") : last_recording_;
  if (path.empty()) return hud_.notify(format_text("Nothing is recorded yet: {} records", key("record")), now_);
  ask(Message::command("replay").add("file", path), [this, path](const Reply&) { tell("Playing " + file_name(path)); });
}

void SessionControls::report_saves(const SaveStatus& saves) {
  if (saves.failed != session_.saves.failed) {
    saved_news_.clear();
    hud_.notify("Not saved: " + saves.error, now_);
  } else if (saves.written + saves.failed >= saves_asked_ && !saved_news_.empty()) {
    tell(std::exchange(saved_news_, {}));
  }
}

void SessionControls::update(ClientFrame& frame) {
  now_ = frame.time;
  const SessionStatus& session = frame.snapshot->session;
  if (session.openings != session_.openings) places_ = places_.for_level(frame.snapshot->level_name);
  report_saves(session.saves);
  session_ = session;
  if (!session.replay) viewer_.reset();
  if (session.replay && !viewer_) viewer_.emplace(client_);
  if (viewer_) return viewer_->update(frame);
  if (autosave_seconds_ > 0 && now_ >= saved_at_ + autosave_seconds_ && session.saves.pending == 0) save(false);
}

HudContent SessionControls::hud_content(HudContent playing) const {
  if (viewer_) return viewer_->hud_content(replay_only_ ? "quit" : "back to the game");
  if (playing.help.empty()) return playing;
  const std::optional<RecordingStatus>& recording = session_.recording;
  if (!client_.bindings().uses_gamepad()) {
    playing.help.insert(playing.help.end() - 1,
                        {{"Ctrl+Z/Y", "undo/redo"}, {key("record"), recording ? "stop" : "record"}});
  }
  if (recording)
    playing.badge = recording->error.empty() ? "REC " + clock_text(recording->ticks) : "REC: " + recording->error;
  return playing;
}

Message SessionControls::status() const {
  Message fields;
  fields.add("saves", session_.saves.written).add("recording", session_.recording.has_value());
  return viewer_ ? fields.add("replay", viewer_->status()) : fields;
}

}  // namespace talus
