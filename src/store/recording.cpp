#include "store/codec.hpp"
#include "store/game_records.hpp"
#include "store/recording_records.hpp"

namespace talus {

void KeyframeHead::visit(StateVisitor& visitor) {
  visitor(keyframe.position, keyframe.log, keyframe.cut);
  visitor.length(erased);
  for (std::string& key : erased) visitor.text(key);
}

void visit_log(StateVisitor& visitor, std::vector<RecordedEntry>& entries) {
  visitor.length(entries);
  for (RecordedEntry& entry : entries) {
    auto kind = static_cast<std::uint8_t>(entry.index());
    visitor(kind);
    if (!visitor.expect(kind < std::variant_size_v<RecordedEntry>, "an entry is of no known kind")) return;
    if (visitor.loading()) entry = std::array<RecordedEntry, 3>{RecordedCommand(), Revision(), RecordedHash()}[kind];
    if (auto* command = std::get_if<RecordedCommand>(&entry)) visitor.text(command->json);
    if (auto* revision = std::get_if<Revision>(&entry)) visit_revision(visitor, *revision);
    if (auto* hash = std::get_if<RecordedHash>(&entry)) visitor(hash->hash, hash->ticked);
  }
}

struct Recording::State {
  template <class Visit>
  Result<> parse(const std::string& key, const Visit& visit) const {
    const auto record = archive.records.find(key);
    const Result<std::string> bytes = record != archive.records.end() ? record->second() : fail("it is missing");
    const Result<> parsed = bytes.and_then([&](const std::string& read) { return from_bytes(read, visit); });
    if (!parsed) return damaged(path, {format_text("the record \"{}\": {}", key, parsed.error().message)});
    return {};
  }

  Result<> read_heads() {
    TALUS_TRY(parse(std::string(recording_key), [&](StateVisitor& reader) {
      head.visit(reader);
      reader.expect(head.keyframes > 0, "it has no keyframe");
    }));
    for (std::uint64_t number = 0; number < head.keyframes; ++number) {
      KeyframeHead read;
      TALUS_TRY(parse(keyframe_key(number), [&](StateVisitor& reader) {
        read.visit(reader);
        const Keyframe& now = read.keyframe;
        const bool follows = keyframes.empty()
                                 ? now.position == 0 && now.log == 0
                                 : now.position >= keyframes.back().position && now.log >= keyframes.back().log;
        reader.expect(follows && now.position <= head.ticks && now.log <= head.logs, "it is out of order");
      }));
      keyframes.push_back(read.keyframe);
      erased.push_back(std::move(read.erased));
    }
    return {};
  }

  std::string path;
  Archive archive;
  RecordingHead head;
  std::vector<Keyframe> keyframes;
  std::vector<std::vector<std::string>> erased;  // By each keyframe.
};

Recording::Recording(std::unique_ptr<State> state) : state_(std::move(state)) {}

Recording::~Recording() = default;

Result<std::unique_ptr<Recording>> Recording::open(const std::string& path) {
  Result<Archive> archive = open_archive(path);
  TALUS_TRY(archive);
  if (archive->kind != StoredKind::recording) return fail("{} is a save, not a recording", path);
  auto state = std::make_unique<State>(path, std::move(*archive));
  TALUS_TRY(state->read_heads());
  return std::unique_ptr<Recording>(new Recording(std::move(state)));
}

std::uint64_t Recording::ticks() const { return state_->head.ticks; }

std::uint64_t Recording::log_count() const { return state_->head.logs; }

bool Recording::finished() const { return state_->head.finished; }

std::span<const Keyframe> Recording::keyframes() const { return state_->keyframes; }

Result<SavedGame> Recording::read_keyframe(std::size_t index, Pager* pager) const {
  TALUS_ASSERT(index < state_->keyframes.size());
  const Records& all = state_->archive.records;
  Records records;
  for (std::size_t number = 0; number <= index; ++number) {
    for (const std::string& key : state_->erased[number]) records.erase(key);
    const std::string prefix = keyframe_prefix(number);
    for (auto record = all.lower_bound(prefix); record != all.end() && record->first.starts_with(prefix); ++record)
      records[record->first.substr(prefix.size())] = std::cref(record->second);
  }
  Result<ReadGame> read = read_game(std::move(records), pager, nullptr);
  if (!read) return damaged(state_->path, {format_text("keyframe {}: {}", index, read.error().message)});
  return std::move(read->game);
}

Result<std::vector<RecordedEntry>> Recording::read_log(std::uint64_t number) const {
  std::vector<RecordedEntry> entries;
  TALUS_TRY(state_->parse(log_key(number), [&](StateVisitor& reader) { visit_log(reader, entries); }));
  return entries;
}

Result<> Recording::check() const {
  const Result<> sound = state_->archive.check(true);
  return sound ? sound : damaged(state_->path, sound.error());
}

}  // namespace talus
