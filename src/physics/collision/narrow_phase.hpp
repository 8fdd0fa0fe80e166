#pragma once

#include <vector>

#include "physics/collision/manifold.hpp"
#include "physics/collision/surface_contacts.hpp"
#include "talus/core/coordinates.hpp"

namespace talus {

/// Where a body, or a patch of terrain, is and how it moves: all that a pair of plain boxes needs to read.
struct BodyFrame {
  DVec3 centre{0};  ///< Of mass; a patch's origin.
  Mat3 basis{1};
  Vec3 velocity{0};
  Vec3 spin{0};
  Vec3 grid_centre{0};  ///< `centre` in the collider's grid, metres.
  float radius = 0;     ///< Reaches every voxel from the centre.
  Box bounds;           ///< Of the collider, voxels.
  bool is_box = false;  ///< The collider is exactly `bounds`.

  /// The furthest that any of its points moves in a tick, metres.
  float travel() const {
    return (glm::length(velocity) + glm::length(spin) * radius) * static_cast<float>(tick_seconds);
  }
  Vec3 velocity_at(const DVec3& point) const { return velocity + glm::cross(spin, Vec3(point - centre)); }
};

/// B's frame as seen from A's.
struct RelativePose {
  Vec3 centre{0};
  Mat3 basis{0};  ///< Zero for no pose at all, which is far from every other.
};

/// The furthest that a point within `radius` of the centre has moved.
float distance_moved(const RelativePose& from, const RelativePose& to, float radius);

/// What two things that are near each other remember between ticks.
struct ContactState {
  std::vector<Manifold> manifolds;
  RelativePose found_at;  ///< Where the manifolds were found.
  bool touching = false;
  bool wedged = false;  ///< They began in overlap, or were forced deep into it, and are not out yet.

  void forget() {
    manifolds.clear();
    found_at = {};
    touching = wedged = false;
  }
};

/// Finds manifolds. One a thread: it holds only scratch space.
class NarrowPhase {
 public:
  struct Side {
    const BodyFrame& frame;
    const Collider& collider;
  };

  explicit NarrowPhase(float voxel_size) : voxel_size_(voxel_size) {}

  /// Brings `state` up to date, keeping its manifolds while the pair has barely moved. `a` should be the larger.
  void update(ContactState& state, const Side& a, const Side& b, bool a_is_terrain);

 private:
  float voxel_size_;
  NearBoxes near_boxes_;
  std::vector<SurfaceContact> contacts_;
  std::vector<Candidate> candidates_;
  std::vector<Manifold> earlier_;
};

}  // namespace talus
