#pragma once

#include <bitset>
#include <optional>

#include "talus/core/hash.hpp"
#include "talus/gen/schema.hpp"

namespace talus::gen {

inline constexpr std::size_t max_level_bytes = 8 << 20;
inline constexpr int level_material_ids = 32;
/// The built-in props have the ids after a level's.
inline constexpr int material_ids = 2 * level_material_ids;

/// What comes of reading a level and the files that it names.
struct Reading {
  std::optional<Error> error;  ///< The first.
  std::vector<std::string> warnings;
  Hasher contents;  ///< Of the values read, so layout, key order and notes do not count.
  std::bitset<material_ids> materials;
};

/// One file of a level. Values point into it, so it never moves.
class SourceText {
 public:
  /// A syntax error goes to `reading`. The file's material ids count from `first_material`.
  SourceText(std::string path, std::string text, Reading& reading, int first_material = 0);
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  const std::string& path() const { return path_; }
  const Json& root() const { return root_; }
  Reading& reading() const { return reading_; }
  int first_material() const { return first_material_; }
  bool ok() const { return !reading_.error; }

  /// `json`, if it is what `field` declares; otherwise it refuses.
  std::optional<Value> check(const Json& json, const Field& field);

  /// `place` is a byte of the text.
  void refuse(std::uint32_t place, std::string_view cause) const;
  void warn(std::uint32_t place, std::string_view cause) const;
  /// False once no more warnings are kept.
  bool wants_warnings() const;
  /// As in `node 5 "hills"`, for the innermost list item that holds `place`.
  std::string item_at(std::uint32_t place) const;
  /// The JSON Pointer of the object that starts at `place`.
  std::string pointer_to(std::uint32_t place) const;

 private:
  std::vector<std::string> steps_to(std::uint32_t place) const;
  std::string message(std::uint32_t place, std::string_view cause) const;

  std::string path_;
  std::string text_;
  Json root_;
  Reading& reading_;
  int first_material_;
};

/// From 1.
int line_at(std::string_view text, std::size_t byte);
/// The first byte from `at` that is not in a comment or one of `separators`. The text up to there is valid JSON.
std::size_t skip_separators(std::string_view text, std::size_t at, std::string_view separators = " \t\r\n,:");
/// Cuts between UTF-8 characters.
std::string shortened(std::string_view text, std::size_t bytes);
/// A user's word in quotes, shortened if it is too long for a message.
std::string in_quotes(std::string_view word);
/// A path that a file gives.
std::string beside(const std::string& file, const std::string& relative);

template <class Items>
std::vector<std::string> names_in(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

}  // namespace talus::gen
