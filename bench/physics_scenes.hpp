#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "talus/core/math.hpp"

namespace talus::bench {

/// Two engines that are compared take turns of this many steps, so that both meet the same machine.
inline constexpr int steps_a_turn = 20;

inline constexpr double scene_voxel_size = 0.1;
inline constexpr float scene_density = 2600;  ///< kg/m³: stone.
inline constexpr float scene_friction = 0.6F;

/// A body above flat ground at y = 0.
struct SceneBody {
  std::vector<DBox> boxes;  ///< Whole voxels, greedily merged, in its own frame.
  Pose pose;
};

using Scene = std::vector<SceneBody>;

/// 1,000 cubes of 0.4 m on a 10³ grid.
Scene heap_scene(std::uint64_t seed);
/// 300 L and T pieces of 24 to 192 voxels on a 6 × 6 × 9 grid.
Scene debris_scene(std::uint64_t seed);
/// 300 Voronoi cells of a wall, of 100 to 2,000 voxels, over one pile.
Scene ragged_scene(std::uint64_t seed);

/// A physics engine that holds a scene, on one thread.
class Engine {
 public:
  struct Summary {
    std::size_t bodies = 0;
    double mass = 0;
    double mean_height = 0;  ///< Of the centres of mass.
  };

  virtual ~Engine() = default;
  virtual void step() = 0;
  virtual bool all_asleep() const = 0;
  virtual Summary summary() const = 0;
};

std::unique_ptr<Engine> make_jolt_engine(const Scene& scene);

}  // namespace talus::bench
