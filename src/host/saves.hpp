#pragma once

#include <list>
#include <mutex>

#include "talus/core/detail/serial_queue.hpp"
#include "talus/host/session.hpp"
#include "talus/store/save_file.hpp"

namespace talus {

/// The saves that a host has used lately, and the thread that writes them. It is the one writer of the last that it
/// claimed or saved to.
class Saves {
 public:
  Result<> save(const std::string& path, SavedGame game, bool wait);
  /// `use` takes the game on; if that fails, nothing here changes either.
  Result<> load(const std::string& path, bool recover, Pager& pager, const std::function<Result<>(LoadedGame&)>& use);
  Result<> claim(const std::string& path);
  /// Finishes what is being written, and lets go of every file.
  void close();

  SaveStatus status() const;
  /// Once nothing is being written.
  SaveStatus finish() const {
    queue_.wait();
    return status();
  }

 private:
  struct Known {
    explicit Known(const std::string& name);

    std::string identity;
    SaveFile file;
  };

  SaveFile& find(const std::string& path);
  void release_others();

  std::list<Known> known_;  // Latest first. The queue's while that has work.
  mutable std::mutex mutex_;
  SaveStatus status_;
  SerialQueue queue_;
};

}  // namespace talus
