#include "host/recorder.hpp"

#include <utility>

namespace talus {
namespace {

// The most that a crash loses.
constexpr std::chrono::seconds flush_interval{1};

}  // namespace

void Recorder::prepare() {
  const bool cut = std::exchange(cut_, false);
  if (!cut && writer_->ticks() < keyframe_at_ + ticks_between_keyframes) return;
  keyframe_at_ = writer_->ticks();
  writer_->add_keyframe(host_.capture(), cut);
  if (cut) writer_->add(RecordedHash{host_.hash(), false});
}

void Recorder::add(RecordedEntry entry) {
  writer_->add(std::move(entry));
  if (Clock::now() < flushed_ + flush_interval) return;
  flushed_ = Clock::now();
  writer_->flush();
}

void Recorder::add_tick() { add(RecordedHash{host_.hash()}); }

Result<Message> Recorder::finish() {
  if (cut_) prepare();
  const std::uint64_t hash = host_.hash();
  writer_->add(RecordedHash{hash, false});
  TALUS_TRY(writer_->finish());
  return Message().add("ticks", writer_->ticks()).add("hash", format_text("{:016x}", hash));
}

RecordingStatus Recorder::status() const {
  const Result<> writing = writer_->status();
  return {writer_->ticks(), writing ? "" : writing.error().message};
}

}  // namespace talus
