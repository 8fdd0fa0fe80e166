#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace talus {

/// From "#rrggbb".
inline std::optional<std::uint32_t> parse_hex_color(std::string_view text) {
  std::uint32_t color = 0;
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  const char* end = text.data() + text.size();
  return std::from_chars(&text[1], end, color, 16).ptr == end ? std::optional(color) : std::nullopt;
}

}  // namespace talus
