#pragma once

#include "talus/gen/registry.hpp"

namespace talus::gen {

inline constexpr Limits any_height{-1e5, 1e5};
inline constexpr Limits any_position{-world_limit, world_limit};
inline constexpr Limits any_fraction{0, 1};
inline constexpr Limits any_number{-1e9, 1e9};

/// Heights, warps, axes, fields and masks: what depends only on x and z.
void add_ground_kinds(std::vector<NodeKind>& kinds);
/// Those that make solids, and their lattices and shafts.
void add_solid_kinds(std::vector<NodeKind>& kinds);

/// A port that is named after its type.
inline Port port(const char* type) { return {type, type}; }

/// The fields `a` and `b` of a band of the region axes.
std::array<Field, 2> band_fields();

}  // namespace talus::gen
