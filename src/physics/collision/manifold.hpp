#pragma once

#include <array>
#include <span>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

/// Surfaces this close (metres), or about to be, hold each other up and share an island.
inline constexpr float touching_distance = 0.005F;
/// Surfaces this close (metres), or about to be, get a contact.
inline constexpr float contact_distance = 0.015F;

/// Up to four points that share a normal. Lengths are metres; impulses are those of one substep.
struct Manifold {
  struct Point {
    Vec3 on_a{0};  ///< In A's axes, from its centre.
    Vec3 on_b{0};  ///< In B's.
    float impulse = 0;
  };

  Vec3 normal{0};  ///< From A to B, in A's axes.
  int count = 0;
  std::array<Point, 4> points;
  Vec3 friction{0};  ///< In the world's axes.
  float twist = 0;

  float total_impulse() const { return points[0].impulse + points[1].impulse + points[2].impulse + points[3].impulse; }
};

/// A possible point of a manifold.
struct Candidate {
  Vec3 on_a;
  Vec3 on_b;
  Vec3 normal;
  float expected;  ///< The least separation during the coming tick, at the present velocities.
};

/// Groups candidates by normal, most urgent first, and keeps of each group the four that best span it.
/// It reorders `candidates`.
void reduce_to_manifolds(std::span<Candidate> candidates, std::size_t max_manifolds, std::vector<Manifold>& manifolds);

/// Hands last tick's impulses to the points that replace theirs, for a warm start. It clears those it takes.
void inherit_impulses(std::span<Manifold> earlier, std::span<Manifold> manifolds);

}  // namespace talus
