#pragma once

#include <fmt/base.h>

#include <span>
#include <string>
#include <string_view>

namespace talus {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format without the cost of compiling <fmt/format.h> in every file.
template <class... Args>
std::string format_text(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_packed(pattern.str, fmt::make_format_args(arguments...));
}

/// The tail of an error about an unknown name: ` (did you mean "stone"?)`, or the valid names if none is close.
std::string suggest(std::string_view unknown, std::span<const std::string> valid);

}  // namespace talus
