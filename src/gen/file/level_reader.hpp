#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// The text of a built-in level, which joins `files` under its name, or else of a file.
Result<std::string> level_text(const std::string& name_or_file, SourceFiles& files);

/// `options.files` must not be null. A failure may leave entries in `palette`.
Result<std::unique_ptr<const LevelData>> read_level(const std::string& name_or_file, std::uint64_t seed,
                                                    Palette& palette, const LevelOptions& options);
/// As that, for a prefab file.
Result<> check_prefab(const std::string& file, Palette& palette, const LevelOptions& options);

}  // namespace talus::gen
