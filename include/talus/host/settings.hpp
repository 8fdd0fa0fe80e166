#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// A box, in metres, is none while it is empty.
using SettingValue = std::variant<bool, double, std::string, DBox>;

/// Something that the `set` command changes. Its kind is that of `initial`.
struct Setting {
  std::string name;
  SettingValue initial;
  double min = 0;  ///< With `max`, the range of a number.
  double max = 0;
  bool whole = false;                ///< The number must be an integer.
  std::vector<std::string> choices;  ///< The values of a word.
  bool simulated = false;            ///< It is part of the state hash.
};

class Settings {
 public:
  struct Entry {
    Setting definition;
    SettingValue value;
  };

  /// Its name must be new: the engine's will never have a dot, so "mygame.lives" is safe.
  void define(Setting setting);
  bool has(std::string_view name) const;
  /// Fails, and changes nothing, for an unknown name or a value of the wrong kind or range.
  Result<> set(std::string_view name, const SettingValue& value);
  void reset();

  /// These assert that the setting exists and is of that kind.
  bool flag(std::string_view name) const { return std::get<bool>(value(name)); }
  double number(std::string_view name) const { return std::get<double>(value(name)); }
  const std::string& word(std::string_view name) const { return std::get<std::string>(value(name)); }
  const DBox& box(std::string_view name) const { return std::get<DBox>(value(name)); }

  std::span<const Entry> all() const { return entries_; }

 private:
  const SettingValue& value(std::string_view name) const;

  std::vector<Entry> entries_;
};

}  // namespace talus
