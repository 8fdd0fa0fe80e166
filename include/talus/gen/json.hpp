#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"

namespace talus::gen {

/// A JSON value that knows where it stands in its text. Objects keep the order of their keys.
struct Json {
  enum class Type : std::uint8_t { null, flag, number, text, list, object };

  static constexpr int max_depth = 64;
  static constexpr std::size_t max_values = 1'000'000;

  /// Takes a byte-order mark and comments. An error starts with `file` and the line.
  static Result<Json> parse(std::string_view text, const std::string& file);

  /// The member with a key; the last, if there are several. Null if there is none.
  const Json* find(std::string_view wanted) const;

  Type type = Type::null;
  double number = 0;  ///< 1 or 0 for a flag.
  std::string text;
  std::vector<Json> items;  ///< Of a list or an object.
  std::string key;          ///< In its object.
  std::uint32_t start = 0;  ///< The byte at which its key starts, or else `begin`.
  std::uint32_t begin = 0;  ///< Its own bytes.
  std::uint32_t end = 0;
};

/// As a JSON string.
std::string json_quoted(std::string_view text);

}  // namespace talus::gen
