#pragma once

#include <string_view>
#include <vector>

#include "talus/core/materials.hpp"

namespace talus {

struct DeclaredMaterial {
  Material material;
  std::string place;  ///< "file:line".
};

/// Reads the `[[material]]` tables of one TOML file. One that replaces a material of `earlier` starts from its rules.
Result<std::vector<DeclaredMaterial>> parse_material_file(std::string_view text, std::string_view file,
                                                          std::span<const Material> earlier);

}  // namespace talus
