#include "talus/store/save_file.hpp"

#include "store/game_records.hpp"

namespace talus {

struct SaveFile::State {
  explicit State(std::string file) : path(std::move(file)), writer(path, StoredKind::save) {}

  Result<Written> write(const SavedGame& game) {
    Result<Baseline> next;
    const auto changes_since = [&](const Baseline& earlier) {
      return
          [&](RecordSink& sink) { return (next = write_game(game, earlier, sink)).transform([](const Baseline&) {}); };
    };
    Result<std::optional<Written>> written;
    if (baseline) written = writer.update(changes_since(*baseline));
    if (written && !*written) {
      baseline.reset();
      written = writer.replace(changes_since(Baseline()));
    }
    TALUS_TRY(written);
    baseline = std::move(*next);
    return **written;
  }

  std::unexpected<Error> unwritable(const Error& cause) const {
    return fail("cannot write {}: {}", path, cause.message);
  }

  std::string path;
  ArchiveWriter writer;
  std::optional<Baseline> baseline;
};

SaveFile::SaveFile(std::string path) : state_(std::make_unique<State>(std::move(path))) {}

SaveFile::~SaveFile() = default;

Result<LoadedGame> SaveFile::load(bool recover, Pager* pager) {
  const std::string& path = state_->path;
  std::vector<std::string> lost;
  Result<Archive> archive = recover ? salvage_archive(path, lost) : open_archive(path);
  TALUS_TRY(archive);
  if (archive->kind != StoredKind::save) return fail("{} is a recording, not a save", path);
  Result<ReadGame> read = read_game(std::move(archive->records), pager, recover ? &lost : nullptr);
  if (!read) return damaged(path, read.error());
  if (!recover) {
    if (const Result<> rest = archive->check(false); !rest) return damaged(path, rest.error());
  }
  forget();
  if (!recover && archive->version == store_format_version) {
    state_->writer.adopt(*archive);
    state_->baseline = std::move(read->baseline);
  }
  return LoadedGame{std::move(read->game), std::move(lost)};
}

Result<> SaveFile::claim() {
  const Result<> claimed = state_->writer.claim();
  return claimed ? claimed : state_->unwritable(claimed.error());
}

void SaveFile::release() { state_->writer.release(); }

void SaveFile::forget() { state_->baseline.reset(); }

Result<SaveFile::Written> SaveFile::save(const SavedGame& game) {
  const Result<Written> written = state_->write(game);
  return written ? written : state_->unwritable(written.error());
}

}  // namespace talus
