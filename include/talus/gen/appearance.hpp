#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/math.hpp"

// What a level tells a renderer. None of it changes a voxel. Colours are linear RGB, and lengths metres.
namespace talus::gen {

/// How the colour of a level's material follows from place and slope. docs/level-reference.md describes each key.
struct Recipe {
  enum class Type { plain, surface, zoned, canopy };

  /// Rises from 0 at the height `start` to 1 at `start + width`.
  struct Zone {
    float start = 0;
    float width = 1;
  };
  struct Band {
    float freq = 0;
    float amp = 0;
    float lo = 0;
    float hi = 1;
    float warp = 0;
  };
  struct Stain {
    Vec3 color{0};
    float amount = 0;
  };
  /// Light strips that run along x. There are none if `chance` is 0.
  struct Strips {
    Vec3 color{0};
    float spacing = 1;
    float level_spacing = 1;
    float chance = 0;
    float intensity = 1;
    float glow = 0;

    /// Whether the strip at z = (strip + 0.5) · spacing is lit on the storey ⌊y / level_spacing⌋.
    bool lit(int strip, int storey) const;
  };

  Type type = Type::plain;
  float detail_fade = 0.004F;  ///< For each metre of distance.

  Vec3 base{0.5F};  ///< A surface's colour; the `low` of the other two.
  float grain = 0;
  float streaks = 0;
  Band band;
  Stain grime;
  Stain moss;
  Strips emissive;

  std::array<Vec3, 2> mid{};   ///< The `canopy` of a canopy.
  std::array<Vec3, 2> high{};  ///< Both are the `rock` of a canopy.
  Vec3 peak{0};                ///< The `patch` of a canopy.
  Zone mid_zone, high_zone, peak_zone;
  float border = 60;
  Vec2 steep{0.72F, 0.45F};
  float patch_amount = 0;
  Vec2 crowns{0};
  Vec2 strata{0};

  /// Without noise, at a height, where the ground's normal has the y `up`.
  Vec3 color(float height, float up) const;
};

/// The level's `lod` block, in metres.
struct DetailPlan {
  /// Near this box the split distance is multiplied by up to 2^levels.
  struct Focus {
    DBox box;
    int levels = 0;
  };

  double coarsest_voxel = 0.1;
  int top_radius = 0;  ///< In the coarsest chunks, around the camera.
  IVec2 top_y{0};      ///< Their inclusive range of y indices.
  double split = 2.5;  ///< A chunk splits when the camera is within this many of its edges.
  std::vector<Focus> foci;
};

struct Atmosphere {
  std::optional<Vec3> sun;            ///< A unit direction towards the sun, if the level gives one.
  std::optional<double> time_of_day;  ///< Hours at which to start.
  bool indoors = false;               ///< No sky: the level is lit by its own lights and `ambient`.
  double haze_distance = 0;           ///< At which haze hides about two thirds of a thing. 0 is the renderer's choice.
  Vec3 haze_tint{1};
  Vec3 ambient{0};      ///< Light that reaches everywhere.
  double exposure = 0;  ///< Stops.
  double clouds = 0.5;  ///< The share of the sky that they cover.
};

/// One of a level's `box` nodes. A clip counts as adding its box.
struct Mass {
  DBox box;
  bool cut = false;
};

struct Appearance {
  std::vector<Recipe> recipes;  ///< By material id, for every id.
  DetailPlan detail;
  Atmosphere atmosphere;
  std::vector<Mass> masses;  ///< In order. They stand in for the level in far shadows.

  bool smooth = false;  ///< The style that the level asks for.
  bool roofed = false;  ///< Its solids go up without end, so it has no open sky.
};

}  // namespace talus::gen
