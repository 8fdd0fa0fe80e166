#pragma once

#include <span>
#include <string_view>

namespace talus {

/// A file compiled into the program by CMake's `talus_embed`.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view contents;
};

}  // namespace talus
