#pragma once

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

namespace talus {

/// The finite number that is the whole of `text`, if it is one.
template <class Number>
std::optional<Number> parse_number(const std::string& text) {
  const char* last = text.data() + text.size();
  if constexpr (std::is_integral_v<Number>) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), last, number);
    return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
  } else {
    // Not every standard library has from_chars for these.
    if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    return end == last && std::isfinite(number) ? std::optional(number) : std::nullopt;
  }
}

}  // namespace talus
