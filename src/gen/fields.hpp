#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/coordinates.hpp"
#include "talus/core/error.hpp"

namespace talus::gen {

/// What comes of reading a level and the files that it names.
struct Reading {
  std::optional<Error> error;  ///< The first. Later reads return harmless values, so callers need not check each one.
  std::vector<std::string> warnings;
  Hasher contents;  ///< Of the values read, so layout, key order and notes do not count.
};

/// Inclusive.
struct Limits {
  double low = 0;
  double high = 0;
};

inline constexpr int material_ids = 32;
inline constexpr Limits any_material{0, material_ids - 1};
inline constexpr Limits any_position{-world_limit, world_limit};
inline constexpr Limits any_fraction{0, 1};

using Line = std::vector<DVec2>;

/// A JSON object that is being read. A key without a fallback is required.
class Fields {
 public:
  /// The top-level object of `text`. Errors start with `file`.
  static Fields parse(std::string_view text, const std::string& file, Reading& reading);

  bool ok() const { return !reading_->error; }
  Reading& reading() const { return *reading_; }
  /// Adds a name to the place that messages give.
  void call(std::string_view name);
  void refuse(std::string_view cause) const;
  void warn(std::string_view cause) const;
  /// Warns of the keys that nothing asked for.
  void finish() const;

  bool has(std::string_view key);
  std::vector<std::string> keys() const;
  double number(std::string_view key, Limits limits, std::optional<double> fallback = {});
  int integer(std::string_view key, Limits limits, std::optional<double> fallback = {});
  /// Exactly `count` numbers.
  std::vector<double> numbers(std::string_view key, std::size_t count, Limits limits,
                              std::span<const double> fallback = {});
  DVec2 pair(std::string_view key, Limits limits, std::optional<DVec2> fallback = {});
  DVec3 triple(std::string_view key, Limits limits, std::optional<DVec3> fallback = {});
  bool flag(std::string_view key, bool fallback);
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {});
  /// The position of the value among `words`, of which the first is the default.
  int word(std::string_view key, std::span<const std::string> words);
  /// A name or a list of them.
  std::vector<std::string> names(std::string_view key, std::size_t max_count);
  /// A list of lists of [x, z].
  std::vector<Line> lines(std::string_view key, std::size_t max_points);
  /// An absent one reads as empty.
  Fields object(std::string_view key);
  /// An absent list reads as empty. Messages call each item `label` and its position, from 1.
  std::vector<Fields> objects(std::string_view key, std::string_view label, std::size_t max_count);
  void require(std::string_view key);

 private:
  using Json = nlohmann::json;

  Fields(std::shared_ptr<const Json> value, std::string place, Reading& reading);
  const Json* find(std::string_view key, bool required);
  double checked(const Json& value, std::string_view key, Limits limits) const;
  Fields child(const Json* value, std::string_view label) const;

  std::shared_ptr<const Json> value_;  // Shares ownership of the whole document. Null if absent or not an object.
  std::string place_;
  Reading* reading_;
  std::vector<std::string> asked_;
};

/// A user's word in quotes, shortened if it is too long for a message.
std::string in_quotes(std::string_view word);

}  // namespace talus::gen
