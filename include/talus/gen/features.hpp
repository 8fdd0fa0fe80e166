#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "talus/gen/ops.hpp"

// What planning layers put into a level, beside ops.
namespace talus::gen {

/// A place of interest to a game.
struct Marker {
  std::string kind;
  DVec3 at{0};
  int importance = 0;  ///< The extra levels of detail that the level wants there.
};

/// The least and greatest height that the ground may have.
struct GroundLimits {
  float low = -1e9F;
  float high = 1e9F;
};

/// One straight piece of a road that is painted on the ground, or of a river.
struct Ribbon {
  static constexpr double depth = 1.5;  ///< Of a river's bed below its water, in metres.
  static constexpr double shore = 1.4;  ///< How much wider the bed is than the water, on each side.
  static constexpr double bank = 9;     ///< How far beyond its shore a river shapes the ground.

  DVec3 from{0};  ///< On the ground, or on the water's surface. A river runs from here.
  DVec3 to{0};
  float from_half_width = 0;
  float to_half_width = 0;
  std::uint8_t material = 0;  ///< Of the road, or of the river's bed.
  bool river = false;

  /// The ribbon as seen from a column of the world.
  struct Crossing {
    double outside;  ///< Metres from its edge; negative within it.
    double half_width;
    double level;  ///< Its height there.
  };
  Crossing crossing(const DVec2& column) const;
};

/// What a river makes of the ground: a bed under its water, and banks that hold it. Where rivers or their pieces meet,
/// a column follows the one with the least `outside`. Water stands at `level` wherever `outside` is below `shore`.
GroundLimits river_bed(const Ribbon::Crossing& crossing);

/// One member of a population.
struct Prop {
  Transform transform;
  std::uint16_t variant = 0;  ///< Among the population's `variants`.
  std::uint16_t model = 0;    ///< Below `PropClass::models`.
};

/// A population of a level.
struct PropClass {
  std::string name;
  double tile = 64;        ///< Metres. Tile (i, k) holds the props that stand in [i, i + 1) × [k, k + 1) times this.
  double radius = 0;       ///< Metres within which the level wants them shown.
  bool bulk = false;       ///< Mere points, too many to be a game's objects.
  int models = 1;          ///< How many looks `Level::prop_model` has for it.
  double height = 0;       ///< Of the tallest of those, at scale 1.
  double solid_up_to = 0;  ///< Voxels of up to this size hold the props themselves, so there they need no drawing.
};

/// An op, a `box` node or a placement as it is written, for an editor's handles.
struct AuthoredShape {
  std::string pointer;    ///< To it, in a `LevelDocument`.
  std::string placement;  ///< To what puts it in the world, which for a placement is itself. Empty for a node.
  Op local;               ///< In the frame in which its numbers are written.
  Transform transform;    ///< From there to the world.
  bool is_group = false;  ///< It stands for a whole prefab, and `local` is the box around that.

  Op placed() const { return local.transformed(transform); }
};

using PropTile = std::vector<Prop>;

}  // namespace talus::gen
