#pragma once

#include <optional>

#include "gen/model.hpp"
#include "talus/gen/registry.hpp"

namespace talus::gen {

struct LevelData;

/// A `population` node. The wire of that name carries a pointer to one.
struct Population {
  struct Variant {
    double weight = 1;
    DVec2 altitude{-1e9, 1e9};
    DVec2 scale{1};
  };
  struct Patches {
    Sampler noise;
    double contrast = 1;
    double bias = 0;
  };
  /// What its props are made of.
  struct Look {
    std::vector<const Model*> models;
    std::vector<std::size_t> starts;  ///< Each variant's first model. If empty, any variant takes any model.
    double max_voxel = 0;             ///< They are part of the world at voxels up to this, and always at the finest.
    bool is_solid = true;
  };

  /// Fails if solid props would take too many ops.
  Result<> add_look(Look look);
  /// How far a prop's solid looks extend sideways, down and up from where the ground is.
  DBox extent() const;
  /// Metres from a prop within which something that is emitted or placed may displace it.
  double obstacle_margin() const { return footprint + 1; }
  const Model& model_of(const Look& look, const Prop& prop) const;
  /// Every prop of a cell. It depends on all of the level's emitters, with a margin of `obstacle_margin`.
  PropTile plant(PlanCell& cell, const LevelData& level) const;

  static constexpr double max_lean = 0.6;

  LayerSpec spec;
  double radius = 0;  ///< Metres.
  bool bulk = false;
  int per_tile = 0;
  bool even = false;
  std::optional<Patches> patches;
  Sampler odds;
  bool on_floors = false;
  double floor_step = 0.5;
  double detail = 4;  ///< The voxel size at which floors are sought.
  DVec2 altitude{0};
  double falloff = 0;
  DVec2 up{0, 1};
  bool keeps_clear = true;
  bool follows_normal = false;
  double tilt = 0;  ///< Degrees.
  double sink = 0;
  double sink_scaled = 0;
  double scale_bias = 1;
  std::vector<Variant> variants;  ///< At least one.

  std::vector<Look> looks;  ///< `Prop::model` counts in the first.
  double footprint = 0;     ///< Metres around a prop in which it could be in a walker's way.
  Layer<PropTile> layer;
};

}  // namespace talus::gen
