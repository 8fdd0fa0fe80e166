#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// The key `materials`.
Field materials_field();

/// Fills in the recipes of a file's ids. Nodes need them.
void read_recipes(const Value& list, Appearance& appearance);
/// Gives palette entries to those of a file's ids that are in `wanted`, declared or not.
void add_entries(const Value& list, const std::bitset<material_ids>& wanted, Palette& palette, LevelData& level);

}  // namespace talus::gen
