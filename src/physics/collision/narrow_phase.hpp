#pragma once

#include <vector>

#include "physics/collision/manifold.hpp"
#include "physics/collision/surface_contacts.hpp"
#include "talus/core/coordinates.hpp"

namespace talus {

/// Where a body, or a patch of terrain, is and how it moves: all that a pair of plain boxes needs to read.
struct BodyFrame {
  DVec3 centre{0};  ///< Of mass; a patch's origin.
  Vec3 velocity{0};
  Mat3 basis{1};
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
  /// The furthest that any of its points has moved from another pose.
  float distance_from(const DVec3& other_centre, const Mat3& other_basis) const {
    return distance_moved({Float4{}, Basis4::of(other_basis)},
                          {widened(Vec3(centre - other_centre)), Basis4::of(basis)}, radius);
  }
};

/// What two things that are near each other remember between ticks.
struct ContactState {
  std::vector<Manifold> manifolds;
  RelativePose found_at;  ///< Where the manifolds were found.
  bool touching = false;
  bool wedged = false;  ///< They began in overlap, or were forced deep into it, and are not out yet.

  void part() {
    manifolds.clear();
    touching = wedged = false;
  }
  void forget() {
    part();
    found_at = {};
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

  /// Has `state` brought up to date by `finish` at the latest. Its manifolds are kept while the pair has barely moved.
  /// `a` should be the larger.
  void add(ContactState& state, const Side& a, const Side& b, bool a_is_terrain);
  void finish();

 private:
  /// A pair whose boxes are in the queue. Vectors are in A's axes.
  struct Waiting {
    ContactState* state;
    const BodyFrame* a;
    const BodyFrame* b;
    QueuedColliders queued;
    Float4 velocity;
    Float4 spin;
    bool is_slow;
    bool a_is_terrain;
    std::size_t max_manifolds;
  };

  void make_manifolds(const Waiting& pair);

  float voxel_size_;
  NearBoxes near_boxes_;
  BoxQueue queue_;
  std::vector<Waiting> waiting_;
  std::vector<SurfaceContact> contacts_;
  std::vector<Candidate> candidates_;
  std::vector<Manifold> earlier_;
};

}  // namespace talus
