#pragma once

#include "physics/dynamics/contact_finder.hpp"
#include "physics/dynamics/impacts.hpp"
#include "physics/dynamics/solver.hpp"
#include "physics/joints/joint_set.hpp"

namespace talus {

/// The parts behind Physics, and the order in which a tick runs them.
struct Dynamics {
  struct LastingThrust {
    VolumeId body;
    DVec3 at;  ///< In the volume's frame.
    Vec3 force;
    Vec3 torque;
    std::int64_t ticks_left;
  };

  /// What a tick left to be done about the bodies of one run.
  struct alignas(64) Aftermath {
    std::vector<Strike> strikes;
    std::vector<Body*> strayed;
    std::vector<Body*> escaped;
    std::vector<Body*> diverged;
  };

  Dynamics(World& voxels, JobSystem& job_system, Events& reported)
      : world(voxels),
        jobs(job_system),
        events(reported),
        terrain(voxels),
        bodies(voxels),
        joints(voxels, bodies, reported.broken_joints),
        contacts(voxels, bodies, terrain, job_system),
        constraints(bodies.partition(), job_system),
        solver(voxels.voxel_size(), constraints) {}

  void step();
  /// With its joints.
  void remove(Body& body);
  /// Removes up to `most` sleeping bodies that `may_go`, oldest first, and returns how many.
  std::size_t remove_sleepers(std::size_t most, bool (*may_go)(const Body&));

  World& world;
  JobSystem& jobs;
  Events& events;
  TerrainColliders terrain;
  BodySet bodies;
  JointSet joints;
  ContactFinder contacts;
  ConstraintTree constraints;
  Solver solver;

  PhysicsSettings settings;
  std::vector<LastingThrust> thrusts;
  std::uint64_t tick = 0;
  std::uint64_t edits = 0;       ///< Numbers each edit: it seeds the edit's randomness, and is its bodies' cause.
  std::vector<Strike> strikes;   ///< Of the last tick.
  TerrainPatch character_patch;  ///< Keeps the boxes around the last query alive for the next.

 private:
  void look_over(int run, std::span<const Touch> touches);
  void set_free(Body& body);

  std::vector<Aftermath> aftermaths_;   // Only grows.
  std::vector<std::uint8_t> restless_;  // By slot.
};

/// Whether no game has shown an interest in it, by a tag, a joint or a trait.
bool is_debris(const Body& body);

}  // namespace talus
