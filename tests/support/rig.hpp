#pragma once

#include <gtest/gtest.h>

#include "support/levels.hpp"
#include "talus/core/jobs.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/queries.hpp"

namespace talus::test {

inline DBox cube(double edge) { return DBox().grown(edge / 2); }

inline Quat turned(float radians, const Vec3& axis) { return glm::angleAxis(radians, glm::normalize(axis)); }

/// A simulation with short ways to set a scene. Bad input here is a fault of the test, and throws.
class Rig {
 public:
  explicit Rig(WorldDescription description = describe_level("flat"), int threads = 1)
      : jobs(threads), simulation(std::move(description), jobs) {}

  Voxel voxel(std::string_view material) const { return simulation.world().palette().plain(material).value(); }
  std::int64_t fill(const Shape& shape, std::string_view material = "stone") {
    return simulation.fill(shape, voxel(material)).value();
  }
  VolumeId add(BodyOptions options, std::string_view material = "stone") {
    options.voxel = voxel(material);
    return simulation.add_body(options).value();
  }
  Destruction carve(const Shape& shape) { return simulation.carve(shape).value(); }

  void step(int ticks) {
    for (int i = 0; i < ticks; ++i) simulation.step();
  }
  /// Steps until every body sleeps. Returns whether they did within `ticks`.
  bool settle(int ticks) {
    for (int i = 0; i < ticks && simulation.physics().awake_count() > 0; ++i) simulation.step();
    return simulation.physics().awake_count() == 0;
  }

  BodyState body(VolumeId id) const { return simulation.physics().body(id).value(); }
  std::int64_t terrain_voxels(const Shape& shape) const {
    std::int64_t total = 0;
    for (const std::int64_t count : count_materials(simulation.world(), shape)) total += count;
    return total;
  }
  std::int64_t body_voxels() const {
    std::int64_t total = 0;
    for (const BodyState& state : simulation.physics().bodies()) total += state.voxels;
    return total;
  }

  /// Of all bodies, in motion and in height, J.
  double energy() const {
    double total = 0;
    for (const BodyState& state : simulation.physics().bodies()) {
      const DVec3 spin(glm::conjugate(state.rotation) * state.spin);
      total += state.mass * (simulation.physics().settings().gravity * state.position.y +
                             glm::dot(state.velocity, state.velocity) / 2) +
               glm::dot(spin, state.inertia * spin) / 2;
    }
    return total;
  }

  JobSystem jobs;
  Simulation simulation;
};

}  // namespace talus::test
