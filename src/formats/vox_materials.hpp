#pragma once

#include <map>
#include <string>

#include "formats/bytes.hpp"
#include "talus/world/model.hpp"

namespace talus::formats {

using VoxDictionary = std::map<std::string_view, std::string_view>;

/// What a .vox palette entry has beyond its colour.
struct VoxMaterial {
  bool is_glass = false;
  float metal = 0;
  float roughness = 1;
  float glow = 0;        ///< Its emission over its colour.
  std::string physical;  ///< In files that Talus wrote.
};

/// From a MATL chunk, or what follows the index in a MATT chunk.
VoxMaterial vox_material_of(const VoxDictionary& dictionary);
VoxMaterial read_old_vox_material(ByteReader& in);
void apply_vox_material(const VoxMaterial& material, Swatch& swatch);

/// The entries of the MATL chunk that gives a swatch back.
std::map<std::string, std::string> describe_vox_material(const Swatch& swatch);

}  // namespace talus::formats
