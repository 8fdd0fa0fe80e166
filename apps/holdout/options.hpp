#pragma once

#include <cstdint>
#include <string>

namespace holdout {

struct Options {
  std::uint64_t seed = 0;
  std::string rules;     ///< Their text. Empty for the built-in ones.
  std::string saves;     ///< A folder.
  std::string pictures;  ///< A folder.
  int picture_height = 540;
  bool status = false;
};

}  // namespace holdout
