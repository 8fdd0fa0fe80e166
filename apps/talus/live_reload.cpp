#include "live_reload.hpp"

#include <utility>

#include "console.hpp"
#include "talus/host/level_draft.hpp"

namespace talus {

void LiveReload::update(ClientFrame& frame) {
  if (!is_asking_ && frame.time >= asked_at_ + interval_seconds) {
    asked_at_ = frame.time;
    is_asking_ = true;
    host_.post(Message::command("reload").add("watch", true), [this](const Reply&) { is_asking_ = false; });
  }
  const LevelDraft* draft = frame.snapshot->draft.get();
  if (draft == nullptr) return;
  const bool has_reloaded = std::exchange(reloads_, draft->reloads) < draft->reloads;
  if (has_reloaded && !draft->problem.empty()) print_warning(draft->problem);
  if (!draft->problem.empty()) {
    hud_.notify(draft->problem.substr(draft->problem.rfind('/', draft->problem.find(':')) + 1), frame.time);
  } else if (has_reloaded) {
    hud_.notify("Reloaded", frame.time, Hud::Tone::news);
  }
}

}  // namespace talus
