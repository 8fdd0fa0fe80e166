#pragma once

#include "host/file_watch.hpp"
#include "host/open_world.hpp"
#include "talus/host/level_draft.hpp"

namespace talus {

class Session;

/// Edits the level of a session's present world while it runs, and takes in what others do to its files.
/// Each call returns the fields of a command's reply. A level that no longer opens is no failure, but a `problem`.
class Workshop {
 public:
  static constexpr std::size_t max_undo_steps = 200;

  /// That of the present world, which is made at the first call.
  static Result<std::shared_ptr<Workshop>> of(Session& session);
  Workshop(Session& session, LevelDraft draft);

  const std::shared_ptr<const LevelDraft>& draft() const { return shown_; }

  /// All of them, or none.
  Result<Message> edit(std::span<const gen::LevelEdit> edits, std::uint64_t gesture);
  Message undo(bool redo);
  /// To the level's own files, or else as `file`.
  Result<Message> save(const std::string& file, bool overwrite);
  /// Takes the files that differ from what was last read or written. With `watching`, only those that have changed
  /// since the call before the last.
  Message reload(bool watching);

 private:
  using Texts = std::map<std::string, std::string>;

  void remember(Texts texts);
  /// `problem`, unless empty, is told in place of what comes of it.
  Message rebuild(const std::string& problem = "");
  void publish();

  Session& session_;
  LevelDraft draft_;
  std::shared_ptr<const LevelDraft> shown_;
  Texts models_;  // The level's other files.
  std::vector<MaterialFile> materials_;
  std::vector<Texts> undo_;
  std::vector<Texts> redo_;
  std::uint64_t gesture_ = 0;
  FileWatch watch_;
};

}  // namespace talus
