#pragma once

#include "talus/client/menu.hpp"

namespace talus {

/// A setting that a player steps through in a menu.
struct Choice {
  std::string name;  ///< In the file.
  std::string label;
  std::vector<std::string> values;
  std::size_t chosen = 0;  ///< At first, the default.
};

/// A player's settings and buttons, kept in a JSON file, such as one in `user_config_folder`.
class Preferences {
 public:
  /// Reads the file into the choices and into `bindings`, which must be complete and outlive it. What is missing or
  /// wrong there keeps its default.
  Preferences(std::string file, std::vector<Choice> choices, Bindings& bindings);

  /// What was wrong with the file, if anything.
  const std::optional<Error>& problem() const { return problem_; }
  /// Asserts that the choice exists.
  const std::string& operator[](std::string_view name) const;

  /// One for each choice. They call `changed` with its name.
  std::vector<MenuItem> items(const std::function<void(const std::string&)>& changed);
  /// A file that had a problem is first copied to FILE.old.
  Result<> write();

 private:
  void read(const std::string& text);

  std::string file_;
  std::vector<Choice> choices_;
  Bindings& bindings_;
  std::optional<Error> problem_;
  std::string faulty_text_;
};

}  // namespace talus
