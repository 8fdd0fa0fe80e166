#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "talus/core/math.hpp"

namespace talus::gen {

/// A level's point nodes as WGSL. Positions are metres from an origin, such as a chunk's corner, which the shader knows
/// only through `anchors`; so it is as precise 900 km out as at the centre. All its names start with `level_` or
/// `Level`.
///
/// The includer defines `fn level_anchor(index: u32) -> u32`, which returns word `index` of the present origin's
/// anchors. It gets:
///
///     struct LevelColumn { ground: f32, water: f32, water_level: f32, ... }
///     fn level_column(xz: vec2f, voxel_size: f32, ground_limits: vec2f) -> LevelColumn
///     fn level_density(column: LevelColumn, offset: vec3f, voxel_size: f32, slope: vec2f) -> vec2f
///     fn level_cover(column: LevelColumn, xz: vec2f, voxel_size: f32, slope: vec2f) -> vec3f
///
/// - `level_column` does all the work that does not depend on y. `ground_limits` are the `GroundLimits` of the nearest
///   river, or (-1e9, 1e9). `ground` and `water_level` are absolute heights. `water` is an index for `Level::fluid`, or
///   -1; that fluid fills the air below `water_level` if `ground` is below it.
/// - `level_density` returns the distance, negative in a solid, and the material id. `slope` is the y of the ground's
///   normal, and the metres by which the lowest of the four neighbouring columns is lower. It affects only materials.
/// - `level_cover` is the paint that stands in for distant populations: its share, its material id, and the distance
///   from the camera at which it starts.
class DensityShader {
 public:
  virtual ~DensityShader() = default;

  virtual const std::string& source() const = 0;
  /// False if `slope` has no effect on `level_density`.
  virtual bool needs_slope() const = 0;
  virtual std::size_t anchor_words() const = 0;
  virtual void anchors(const DVec3& origin, std::span<std::uint32_t> words) const = 0;
};

}  // namespace talus::gen
