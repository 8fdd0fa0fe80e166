#include "host/playback.hpp"

#include <algorithm>

#include "talus/sim/history.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {

Playback::Playback(Host& host, Pager& pager, std::unique_ptr<Recording> recording)
    : host_(host), pager_(pager), recording_(std::move(recording)), status_{.length = recording_->ticks()} {}

const Events* Playback::advance() {
  events_ = nullptr;
  if (running() && !seek(status_.position + 1)) return nullptr;
  return events_;
}

Result<> Playback::seek(std::uint64_t position) {
  driving_ = true;
  const Result<> arrived = go_to(std::min(position, status_.length));
  driving_ = false;
  status_.error = arrived ? "" : arrived.error().message;
  if (!arrived) {
    ended_ = true;
    keyframe_.reset();
  }
  return arrived;
}

Result<> Playback::verify() {
  TALUS_TRY(recording_->check());
  driving_ = verifying_ = true;
  status_.diverged_at.reset();
  Result<> played = load_keyframe(0);
  while (played && !ended_ && !status_.diverged_at) played = play_tick();
  driving_ = verifying_ = false;
  if (played && status_.diverged_at) return fail("{}", difference_);
  return played;
}

Result<> Playback::go_to(std::uint64_t position) {
  const std::span<const Keyframe> keyframes = recording_->keyframes();
  const auto nearest = std::ranges::upper_bound(keyframes, position, {}, &Keyframe::position) - 1;
  if (!keyframe_ || position < status_.position || nearest->position > status_.position + 1)
    TALUS_TRY(load_keyframe(nearest - keyframes.begin()));
  while (!ended_ && status_.position < position) TALUS_TRY(play_tick());
  // The commands after the last tick.
  while (!ended_ && position == status_.length) TALUS_TRY(play_tick());
  return {};
}

Result<> Playback::load_keyframe(std::size_t index) {
  const Result<SavedGame> game = recording_->read_keyframe(index, &pager_);
  TALUS_TRY(game);
  const Result<std::vector<std::string>> warnings = host_.resume(*game);
  TALUS_TRY(warnings);
  hints_.clear();
  for (const std::string& warning : *warnings) hints_ += "; " + warning;
  events_ = nullptr;
  keyframe_ = index;
  status_.position = recording_->keyframes()[index].position;
  next_log_ = recording_->keyframes()[index].log;
  entries_.clear();
  next_entry_ = 0;
  ended_ = false;
  difference_.clear();
  return {};
}

Result<bool> Playback::find_entry() {
  const std::span<const Keyframe> keyframes = recording_->keyframes();
  while (next_entry_ == entries_.size()) {
    while (*keyframe_ + 1 < keyframes.size() && keyframes[*keyframe_ + 1].log == next_log_) {
      if (keyframes[++*keyframe_].cut || !difference_.empty()) TALUS_TRY(load_keyframe(*keyframe_));
    }
    if (next_log_ == recording_->log_count()) return false;
    auto log = recording_->read_log(next_log_++);
    TALUS_TRY(log);
    entries_ = std::move(*log);
    next_entry_ = 0;
  }
  return true;
}

// Up to and with the next tick.
Result<> Playback::play_tick() {
  for (;;) {
    const Result<bool> found = find_entry();
    TALUS_TRY(found);
    ended_ = !*found;
    if (ended_) return {};
    const RecordedEntry& entry = entries_[next_entry_++];
    const bool was_sound = difference_.empty();
    if (const auto* command = std::get_if<RecordedCommand>(&entry)) {
      if (const Reply reply = host_.execute(command->json); reply.error) diverge(reply.error->message);
    } else if (const auto* revision = std::get_if<Revision>(&entry)) {
      if (const Result<> done = host_.simulation().history().apply(*revision); !done) diverge(done.error().message);
    } else {
      const auto& [recorded, ticked] = std::get<RecordedHash>(entry);
      if (ticked) {
        events_ = &host_.step().events;
        ++status_.position;
      }
      if (const std::uint64_t hash = was_sound ? host_.hash() : recorded; hash != recorded)
        diverge(format_text("the hash is {:016x}, and was {:016x}", hash, recorded));
      if (ticked) return {};
    }
    // So that `verify` stops before any keyframe puts it right.
    if (was_sound && !difference_.empty()) return {};
  }
}

void Playback::diverge(const std::string& how) {
  if (!difference_.empty()) return;
  difference_ = format_text("tick {} differs, {} ticks into the recording: {}{}", host_.simulation().tick(),
                            status_.position, how, hints_);
  status_.diverged_at = std::min(status_.position, status_.diverged_at.value_or(status_.position));
}

}  // namespace talus
