#pragma once

#include <memory>
#include <string>
#include <vector>

#include "talus/store/saved_game.hpp"

namespace talus {

class Pager;

struct LoadedGame {
  SavedGame game;
  std::vector<std::string> lost;  ///< What a recovery could not read, each fit to show to a user.
};

/// A save on disk (docs/saves.md). It remembers what it last read or wrote there, and while nothing else changes the
/// file it writes only the difference. One thread at a time may use it.
class SaveFile {
 public:
  explicit SaveFile(std::string path);
  ~SaveFile();
  SaveFile(const SaveFile&) = delete;
  SaveFile& operator=(const SaveFile&) = delete;

  /// Fails at any damage, unless it is to `recover` what is sound. It never changes the file. With a `pager`, the
  /// chunks of a large world do not all come into memory.
  Result<LoadedGame> load(bool recover = false, Pager* pager = nullptr);

  /// Refuses every other writer until `release`. Fails if one was first.
  Result<> claim();
  void release();
  /// Lets go of the chunks that it remembers. The next save is whole.
  void forget();

  struct Written {
    std::size_t records = 0;  ///< Put or erased.
    std::size_t bytes = 0;
  };
  /// Claims the file, and returns once `game` is durable. After a failure or a crash, the file is as it was.
  Result<Written> save(const SavedGame& game);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

enum class StoredKind : std::uint8_t { save, recording };

/// Whether a file starts or is named as saves and recordings do, however damaged the rest is.
bool is_stored_file(const std::string& path);
/// Fails for any other file.
Result<StoredKind> stored_kind(const std::string& path);
/// The version of the format that a save or recording is in.
Result<int> stored_version(const std::string& path);

}  // namespace talus
