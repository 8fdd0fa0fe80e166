#pragma once

#include <string>
#include <vector>

namespace talus::editor {

/// The other levels that name a prefab file, of those beside `level`, beside the file, and one folder above it.
std::vector<std::string> other_levels_using(const std::string& prefab_file, const std::string& level);

}  // namespace talus::editor
