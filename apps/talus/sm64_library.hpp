#pragma once

#include <memory>

#include "sm64_interface.hpp"
#include "system_calls.hpp"

namespace talus {

/// What the user supplies for the bridge.
struct MarioFiles {
  std::string library;
  std::string rom;
  std::string rom_sha1 = "9bef1128717f958171a4afac3ed78ee2bb4e86ce";  ///< Of the US release, which alone will do.
};

/// libsm64, loaded but not started, and its ROM.
struct Sm64Library {
  /// The library reads the ROM at fixed places and is not told its length, so that is checked first.
  static Result<Sm64Library> open(const MarioFiles& files);

  SharedLibrary handle;
  sm64::Functions call{};
  std::string rom;
};

/// `talus mario`: checks both files, and remembers where they are.
Result<> remember_mario_files(MarioFiles files);
Result<MarioFiles> recall_mario_files();

}  // namespace talus
