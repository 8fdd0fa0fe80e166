#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/float4.hpp"

namespace talus {

/// Surfaces this close (metres), or about to be, hold each other up and share an island.
inline constexpr float touching_distance = 0.005F;
/// Surfaces this close (metres), or about to be, get a contact.
inline constexpr float contact_distance = 0.015F;

/// B's frame as seen from A's.
struct RelativePose {
  Float4 centre{};
  Basis4 basis{};  ///< Zero for no pose at all, which is far from every other.
};

/// The furthest that a point within `radius` of the centre has moved.
inline float distance_moved(const RelativePose& from, const RelativePose& to, float radius) {
  const Basis4 turn{to.basis.x - from.basis.x, to.basis.y - from.basis.y, to.basis.z - from.basis.z};
  const float turn_squared = dot3(turn.x * turn.x + turn.y * turn.y + turn.z * turn.z, all_four(0.5F));
  return length3(to.centre - from.centre) + std::sqrt(turn_squared) * radius;
}

/// Up to four points that share a normal. Lengths are metres; impulses are those of one substep.
struct Manifold {
  struct Point {
    Float4 on_a{};  ///< In A's axes, from its centre.
    Float4 on_b{};  ///< In B's.
  };

  Float4 normal{};    ///< From A to B, in A's axes.
  Float4 impulses{};  ///< At each point.
  std::array<Point, 4> points;
  Float4 friction{};  ///< In the world's axes, and fourth the twist.
  int count = 0;

  float total_impulse() const { return impulses[0] + impulses[1] + impulses[2] + impulses[3]; }
};

/// A possible point of a manifold.
struct Candidate {
  Float4 on_a;
  Float4 normal;
  float separation;
  float expected;  ///< The least separation during the coming tick, at the present velocities.
};

/// Groups candidates by normal, most urgent first, and keeps of each group the four that best span it.
/// It reorders `candidates`.
void reduce_to_manifolds(std::span<Candidate> candidates, const RelativePose& pose, std::size_t max_manifolds,
                         std::vector<Manifold>& manifolds);

/// Hands last tick's impulses to the points that replace theirs, for a warm start. It spoils those it takes.
void inherit_impulses(std::span<Manifold> earlier, std::span<Manifold> manifolds);

}  // namespace talus
