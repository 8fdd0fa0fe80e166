#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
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

/// What has happened to a voxel. It is part of the voxel's palette entry, so it goes wherever the voxel goes.
/// Saves hold its bytes: a new field is a byte at the end, with 0 for nothing.
struct Condition {
  static constexpr int full_wear = 16;
  static constexpr int full_fill = 32;  ///< The levels of a fluid in one voxel.
  static constexpr int last_burn = 4;

  std::uint8_t wear = 0;  ///< It crumbles at `full_wear`.
  std::uint8_t fuse = 0;  ///< Not zero in a primed explosive.
  std::uint8_t burn = 0;  ///< From 1, just alight, to `last_burn`, nearly burnt through.
  std::uint8_t lack = 0;  ///< The levels that a fluid is short of filling its voxel.

  /// Of a fluid, from 1 to `full_fill`.
  int fill() const { return full_fill - lack; }
  auto operator<=>(const Condition&) const = default;
};

struct PaletteEntry {
  MaterialId material = 0;
  Look look;  ///< With its condition showing.
  Condition condition;
  Voxel sound = air;  ///< Where it has a condition, the entry without.

  bool operator==(const PaletteEntry&) const = default;
};

/// What voxels mean: each entry is a material with a look. It starts with every material in its own look.
class Palette {
 public:
  explicit Palette(MaterialTable materials);
  /// The palette whose `entries()` these were. Fails if they do not suit the materials.
  static Result<Palette> restore(MaterialTable materials, std::vector<PaletteEntry> entries);

  const MaterialTable& materials() const { return materials_; }
  const std::vector<PaletteEntry>& entries() const { return entries_; }
  const PaletteEntry& operator[](Voxel voxel) const { return entries_[palette_index(voxel)]; }
  const Material& material(Voxel voxel) const { return materials_[(*this)[voxel].material]; }

  /// Whether it names an entry, as every voxel of a world does.
  bool holds(Voxel voxel) const {
    return palette_index(voxel) < std::ssize(entries_) && voxel_for(palette_index(voxel)) == voxel;
  }

  /// The entry of a material in its own look.
  Voxel plain(MaterialId material) const { return voxel_for(material); }
  Result<Voxel> plain(std::string_view material) const;

  /// Finds or adds the entry of a material in another look. Fails past 32,767 entries.
  Result<Voxel> add(MaterialId material, const Look& look);
  /// Gives an entry, in all its conditions, another look.
  void restyle(Voxel voxel, const Look& look);
  /// With other properties for the same materials. What had a material's own look has its new one. It fails if a voxel
  /// would mean something else.
  Result<Palette> with_materials(MaterialTable materials) const;

  /// `voxel` with no condition.
  Voxel sound(Voxel voxel) const { return (*this)[voxel].condition == Condition() ? voxel : (*this)[voxel].sound; }
  /// The entry that is `voxel` in another condition, if there is one.
  std::optional<Voxel> find(Voxel voxel, const Condition& condition) const;
  /// Adds it. Fails when the palette is full.
  Result<Voxel> add_in_condition(Voxel voxel, const Condition& condition);

 private:
  Result<Voxel> append(const PaletteEntry& entry);
  Voxel voxel_for(std::size_t index) const;

  MaterialTable materials_;
  std::vector<PaletteEntry> entries_;
  std::map<std::pair<Voxel, Condition>, Voxel> conditioned_;  // By sound entry and condition.
};

}  // namespace talus
