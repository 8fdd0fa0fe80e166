#include "talus/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace talus {
namespace {

constexpr std::size_t max_listed_names = 32;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (fold(letter) == fold(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string suggest(std::string_view unknown, std::span<const std::string> valid) {
  unknown = unknown.substr(0, 64);
  const std::string* nearest = nullptr;
  std::size_t nearest_distance = std::max<std::size_t>(2, unknown.size() / 3) + 1;
  for (const std::string& name : valid) {
    const std::size_t distance = edit_distance(unknown, name);
    if (distance < nearest_distance && distance < name.size()) {
      nearest = &name;
      nearest_distance = distance;
    }
  }
  if (nearest != nullptr) return format_text(" (did you mean \"{}\"?)", *nearest);
  if (valid.empty() || valid.size() > max_listed_names) return "";
  std::string list;
  for (const std::string& name : valid) list += (list.empty() ? "" : ", ") + name;
  return " (known: " + list + ")";
}

}  // namespace talus
