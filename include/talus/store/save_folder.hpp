#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"

// Saves are files on a desktop and records of a database in a browser, so a game finds them through these.
namespace talus {

/// Where the user's saves of `program` belong, such as ~/.local/share/PROGRAM. It may not exist yet.
std::string user_data_folder(std::string_view program);
/// The same for its settings, such as ~/.config/PROGRAM.
std::string user_config_folder(std::string_view program);

/// The paths of the saves and recordings in a folder, the latest first. On a desktop its other files are among them.
/// Empty if there is no such folder.
std::vector<std::string> saves_in(const std::string& folder);

inline constexpr std::size_t max_preferences_bytes = 1 << 16;

/// Keeps a small text, such as a game's settings, and makes its folder if it is missing.
Result<> write_preferences(const std::string& path, std::string_view text);
/// Empty if there is none, or if it is too long.
std::string read_preferences(const std::string& path);

}  // namespace talus
