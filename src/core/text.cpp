#include "talus/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace talus {
namespace {

constexpr std::size_t max_listed_names = 32;

// Swapping two neighbouring letters counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  const auto same = [&](std::size_t i, std::size_t j) { return fold(a[i - 1]) == fold(b[j - 1]); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> before = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::vector<std::size_t> next(row.size(), i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      next[j] = std::min({row[j - 1] + (same(i, j) ? 0 : 1), row[j] + 1, next[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) next[j] = std::min(next[j], before[j - 2] + 1);
    }
    before = std::exchange(row, std::move(next));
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
