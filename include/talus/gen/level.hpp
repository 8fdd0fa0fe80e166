#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "talus/core/files.hpp"
#include "talus/world/generator.hpp"
#include "talus/world/model.hpp"

namespace talus {

/// Saves hold no untouched ground, and name this. Raise it with any change to what an existing level generates.
inline constexpr int generator_version = 1;

/// The names of the levels that are compiled in, in alphabetical order.
std::vector<std::string> built_in_levels();

/// Opens a built-in level by name, or else a level file (docs/levels.md). `voxel_size` is in metres.
/// Every entry that the level can generate is added to `palette` now; a failure leaves `palette` as it was.
/// `warnings`, if given, receives what the file holds that has no effect, such as a misspelt key.
/// `files`, if given, supplies and receives every file that is read, a built-in level under its name.
/// Without `load_model`, a prefab cannot be a model file.
Result<std::shared_ptr<const Generator>> open_level(const std::string& name_or_file, Palette& palette,
                                                    double voxel_size, std::uint64_t seed,
                                                    std::vector<std::string>* warnings = nullptr,
                                                    SourceFiles* files = nullptr, const ModelLoader& load_model = {});

}  // namespace talus
