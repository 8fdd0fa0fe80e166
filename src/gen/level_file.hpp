#pragma once

#include <deque>

#include "gen/ops.hpp"
#include "gen/program.hpp"
#include "gen/stamp.hpp"
#include "talus/core/files.hpp"
#include "talus/world/generator.hpp"

namespace talus::gen {

inline constexpr std::size_t max_level_bytes = 8 << 20;

/// A level file as it was read, for one seed and any voxel size. Instances point into it, so it never moves.
struct Level {
  Level() = default;
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  std::uint64_t seed = 0;
  Program program;
  std::deque<Prefab> prefabs;  ///< The named ones, then those that placements spell out.
  std::deque<Stamp> stamps;
  std::vector<Instance> placements;                             ///< In the order in which they apply.
  std::array<Voxel, material_ids + 1> voxels{};                 ///< Air, then the entry of each material id.
  std::vector<std::array<Voxel, Condition::full_fill>> fluids;  ///< Of each water, by `Condition::lack`.
  bool has_sea = false;                                         ///< It is the first of the program's waters.
  Viewpoint start;
  std::uint64_t digest = 0;
};

/// Reads the text of the level at `path`, adding its looks to `palette` even if it then fails.
Result<std::unique_ptr<const Level>> read_level(std::string_view text, const std::string& path, std::uint64_t seed,
                                                Palette& palette, std::vector<std::string>& warnings,
                                                SourceFiles& files, const ModelLoader& load_model);

}  // namespace talus::gen
