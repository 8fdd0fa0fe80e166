#pragma once

#include <array>

#include "gen/file/source_text.hpp"
#include "talus/core/coordinates.hpp"

namespace talus::gen {

/// A chunk's voxels in `voxel_index` order: 0 for air, then material ids, then a level's ids on slopes, then fluids.
using Indices = std::array<std::uint8_t, chunk_volume>;

/// Ground whose colour depends on its slope comes in these grades, each below a y of its normal and shown as another.
struct SlopeGrade {
  float below;
  float shown;
};
inline constexpr std::array<SlopeGrade, 3> slope_grades{{{0.74F, 0.68F}, {0.62F, 0.56F}, {0.5F, 0.3F}}};

/// What a grade adds to the index of a level's material.
constexpr int grade_shift(int grade) { return material_ids + grade * level_material_ids; }
inline constexpr int first_fluid_index = 1 + grade_shift(slope_grades.size());

}  // namespace talus::gen
