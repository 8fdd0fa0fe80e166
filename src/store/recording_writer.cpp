#include <mutex>
#include <utility>

#include "store/codec.hpp"
#include "store/game_records.hpp"
#include "store/recording_records.hpp"
#include "talus/core/detail/serial_queue.hpp"

namespace talus {
namespace {

constexpr std::size_t max_log_entries = 8192;
// A recorder this far ahead of the disk waits for it.
constexpr std::size_t max_unwritten_keyframes = 8;

// Puts a game's records under a keyframe's prefix.
class KeyframeSink final : public RecordSink {
 public:
  KeyframeSink(RecordSink& archive, std::string prefix, std::vector<std::string>& erased)
      : archive_(archive), prefix_(std::move(prefix)), erased_(erased) {}

  Result<> put(const std::string& key, std::string_view bytes, bool /*vital*/) override {
    return archive_.put(prefix_ + key, bytes, false);
  }

  Result<> erase(const std::string& key) override {
    erased_.push_back(key);
    return {};
  }

 private:
  RecordSink& archive_;
  std::string prefix_;
  std::vector<std::string>& erased_;
};

// A log, a keyframe, or one and then the other.
struct Instalment {
  std::vector<RecordedEntry> entries;
  std::optional<SavedGame> game;
  bool cut = false;
  std::uint64_t ticks = 0;  // Of the whole recording, at its end.
};

}  // namespace

struct RecordingWriter::State {
  explicit State(std::string file) : path(std::move(file)), writer(path, StoredKind::recording) {}

  void close_instalment(std::optional<SavedGame> game, bool cut) {
    if (entries.empty() && !game) return;
    const std::scoped_lock lock(mutex);
    handed_over.push_back({std::exchange(entries, {}), std::move(game), cut, ticks});
  }

  Result<> write_instalments(RecordSink& sink, RecordingHead& next, Baseline& latest) {
    for (Instalment& instalment : unwritten) {
      next.ticks = instalment.ticks;
      if (!instalment.entries.empty()) {
        const std::string log = to_bytes([&](StateVisitor& visitor) { visit_log(visitor, instalment.entries); });
        TALUS_TRY(sink.put(log_key(next.logs++), log, false));
      }
      if (!instalment.game) continue;
      KeyframeHead keyframe{{next.ticks, next.logs, instalment.cut}};
      KeyframeSink under(sink, keyframe_prefix(next.keyframes), keyframe.erased);
      Result<Baseline> written = write_game(*instalment.game, latest, under);
      TALUS_TRY(written);
      latest = std::move(*written);
      TALUS_TRY(sink.put(keyframe_key(next.keyframes++),
                         to_bytes([&](StateVisitor& visitor) { keyframe.visit(visitor); }), false));
    }
    return sink.put(std::string(recording_key), to_bytes([&](StateVisitor& visitor) { next.visit(visitor); }), false);
  }

  // One transaction for all that is waiting.
  void write(bool finished) {
    {
      const std::scoped_lock lock(mutex);
      std::ranges::move(std::exchange(handed_over, {}), std::back_inserter(unwritten));
    }
    if (unwritten.empty() && !finished && created) return;
    RecordingHead next = head;
    next.finished = finished;
    Baseline latest = baseline;
    const auto writing = [&](RecordSink& sink) { return write_instalments(sink, next, latest); };
    Result<std::optional<SaveFile::Written>> written;
    if (!created) {
      written = writer.replace(writing);
    } else if (written = writer.update(writing); written && !*written) {
      written = fail("something else has changed or removed it");
    }
    if (written) {
      created = true;
      unwritten.clear();
      head = next;
      baseline = std::move(latest);
    }
    const std::scoped_lock lock(mutex);
    outcome = written ? Result<>() : fail("cannot write {}: {}", path, written.error().message);
  }

  // The recorder's.
  std::vector<RecordedEntry> entries;
  std::uint64_t ticks = 0;

  std::mutex mutex;
  std::vector<Instalment> handed_over;
  Result<> outcome;

  // The queue's.
  std::string path;
  ArchiveWriter writer;
  std::vector<Instalment> unwritten;
  bool created = false;
  RecordingHead head;
  Baseline baseline;
  SerialQueue queue;
};

RecordingWriter::RecordingWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}

RecordingWriter::~RecordingWriter() = default;

Result<std::unique_ptr<RecordingWriter>> RecordingWriter::create(const std::string& path) {
  auto state = std::make_unique<State>(path);
  state->write(false);
  TALUS_TRY(state->outcome);
  return std::unique_ptr<RecordingWriter>(new RecordingWriter(std::move(state)));
}

void RecordingWriter::add(RecordedEntry entry) {
  if (const auto* hash = std::get_if<RecordedHash>(&entry); hash != nullptr && hash->ticked) ++state_->ticks;
  state_->entries.push_back(std::move(entry));
  if (state_->entries.size() >= max_log_entries) flush();
}

void RecordingWriter::add_keyframe(SavedGame game, bool cut) {
  state_->close_instalment(std::move(game), cut);
  state_->queue.wait(max_unwritten_keyframes);
  state_->queue.post([state = state_.get()] { state->write(false); });
}

void RecordingWriter::flush() {
  state_->close_instalment({}, false);
  if (state_->queue.pending() < 2) state_->queue.post([state = state_.get()] { state->write(false); });
}

Result<> RecordingWriter::status() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->outcome;
}

Result<> RecordingWriter::finish() {
  state_->close_instalment({}, false);
  state_->queue.post([state = state_.get()] { state->write(true); });
  state_->queue.wait();
  return status();
}

std::uint64_t RecordingWriter::ticks() const { return state_->ticks; }

}  // namespace talus
