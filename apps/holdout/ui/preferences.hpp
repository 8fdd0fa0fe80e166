#pragma once

#include "talus/host/message.hpp"
#include "ui/panels.hpp"

namespace holdout {

/// The player's settings, which are kept in a file of their own.
class Preferences {
 public:
  /// What is missing or damaged in the file has its default.
  explicit Preferences(std::string file);

  /// Each steps through its values, and then calls `changed` with the outcome of writing the file.
  std::vector<MenuItem> menu(const std::function<void(const Result<>&)>& changed);
  /// The `set` command that applies them.
  Message command() const;
  bool shakes() const;

 private:
  std::string file_;
  std::array<int, 5> chosen_{};
};

}  // namespace holdout
