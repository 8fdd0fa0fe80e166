#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/materials.hpp"

namespace talus {

/// An entry of a world's palette. Entries that are not solid have the top bit set, so a chunk can build its collision
/// mask without the palette.
using Voxel = std::uint16_t;

inline constexpr Voxel air = 0;
inline constexpr Voxel non_solid_bit = 0x8000;
constexpr bool is_solid(Voxel voxel) { return voxel != air && (voxel & non_solid_bit) == 0; }
/// The place of an entry in `Palette::entries`.
constexpr int palette_index(Voxel voxel) { return voxel & (non_solid_bit - 1); }

struct PaletteEntry {
  MaterialId material = 0;
  Look look;
};

/// What voxels mean: each entry is a material with a look. It starts with every material in its own look.
class Palette {
 public:
  explicit Palette(MaterialTable materials);

  const MaterialTable& materials() const { return materials_; }
  const std::vector<PaletteEntry>& entries() const { return entries_; }
  const PaletteEntry& operator[](Voxel voxel) const { return entries_[palette_index(voxel)]; }
  const Material& material(Voxel voxel) const { return materials_[(*this)[voxel].material]; }

  /// The entry of a material in its own look.
  Voxel plain(MaterialId material) const { return voxel_for(material); }
  Result<Voxel> plain(std::string_view material) const;

  /// Finds or adds the entry of a material in another look. Fails past 32,767 entries.
  Result<Voxel> add(MaterialId material, const Look& look);

 private:
  Voxel voxel_for(std::size_t index) const;

  MaterialTable materials_;
  std::vector<PaletteEntry> entries_;
};

}  // namespace talus
