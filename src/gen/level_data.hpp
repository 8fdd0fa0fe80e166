#pragma once

#include <bitset>
#include <deque>

#include "gen/indices.hpp"
#include "gen/plan/emitters.hpp"
#include "gen/plan/population.hpp"
#include "gen/point/tape.hpp"
#include "gen/stamp.hpp"
#include "talus/gen/level.hpp"

namespace talus::gen {

/// The entries of a fluid, by `Condition::lack`.
using FluidEntries = std::array<Voxel, Condition::full_fill>;

/// The sea or a lake: a fluid that stands at one level over the ground.
struct Water {
  double level = 0;  ///< Metres.
  FluidEntries entries{};
};

/// The outputs of `LevelData::voxels`.
enum VoxelOutput { index_output, distance_output, ground_output, water_output };

/// Where a player starts, as far as the file says.
struct StartHints {
  std::optional<DVec3> feet;
  std::optional<Vec3> look;
  std::optional<Viewpoint> found;  ///< By an earlier search.
};

/// A placement, as `Level::shapes` needs it.
struct AuthoredPlacement {
  std::string pointer;
  const Prefab* prefab;
  Instance instance;
};

/// A level file as it was read, for one seed and any voxel size. Its parts point to each other, so it never moves.
struct LevelData {
  LevelData() = default;
  LevelData(const LevelData&) = delete;
  LevelData& operator=(const LevelData&) = delete;

  std::uint64_t digest = 0;
  std::uint64_t ground_digest = 0;
  Appearance appearance;
  StartHints start;
  std::array<Voxel, first_fluid_index> entries{};  ///< Of each of `Indices`.
  std::vector<Water> waters;                       ///< The sea, if there is one, and then the lakes.
  bool has_sea = false;
  FluidEntries river{};

  Tape voxels;
  Tape distance;  ///< Only that.
  Range ground_range;
  bool has_ground = false;
  bool is_only_ground = true;  ///< No node but `height_surface` makes or removes a solid.
  Sampler solid;               ///< Distance and material.
  Ground ground;
  std::vector<std::string> biome_names;
  Sampler biome_weights;
  std::unique_ptr<const DensityShader> shader;

  std::deque<Prefab> prefabs;  ///< With every other model.
  std::vector<const Prefab*> emitted_prefabs;
  std::bitset<material_ids> prefab_materials;  ///< The ids that prefabs name, and no node.
  std::deque<Stamp> stamps;
  std::vector<Instance> placements;  ///< In the order in which they apply.
  std::vector<AuthoredShape> boxes;  ///< Of the `box` nodes.
  std::vector<AuthoredPlacement> authored;
  Emitters emitters;
  std::deque<Population> populations;
  mutable Planner planner;  ///< Last, so that its work stops before the rest goes.
};

}  // namespace talus::gen
