#include "physics/collision/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace talus {
namespace {

constexpr float same_normal = 0.995F;    // A cosine.
constexpr float related_normal = 0.95F;  // A cosine.
constexpr float same_place = 0.03F;      // Metres.

// The candidate with the best score above `least`, or null. Each score fades with the candidate's gap, so that a point
// far from the others but not touching does not displace one that bears weight.
template <class Score>
const Candidate* best_of(std::span<const Candidate> group, float least, const Score& score) {
  const float touching = std::max(group[0].expected, 0.0F);
  const Candidate* best = nullptr;
  float best_score = 0;
  for (const Candidate& candidate : group) {
    const float plain = score(candidate.on_a);
    if (plain <= least) continue;
    const float gap = std::max(candidate.expected - touching, 0.0F) / touching_distance;
    // The earlier of two equals wins whatever the rounding, so a resting contact keeps its points.
    if (const float faded = plain / (1 + gap * gap); faded > best_score * 1.02F) {
      best = &candidate;
      best_score = faded;
    }
  }
  return best;
}

// The first of `group` is the most urgent.
void span_group(std::span<const Candidate> group, const RelativePose& pose, Manifold& manifold) {
  manifold.normal = group[0].normal;
  const Basis4 to_b = pose.basis.transposed();
  const auto add = [&](const Candidate* candidate) {
    if (candidate == nullptr) return candidate;
    const Float4 arm = candidate->on_a + candidate->normal * candidate->separation - pose.centre;
    manifold.points[manifold.count++] = {candidate->on_a, to_b * arm};
    return candidate;
  };
  if (group.size() <= 4) {
    for (const Candidate& candidate : group) add(&candidate);
    return;
  }
  const auto farthest_from = [&](Float4 from) {
    return best_of(group, 1e-3F, [&](Float4 p) { return length3(cross3(p - from, manifold.normal)); });
  };
  // Where the contact is flat, which point is deepest is noise: a corner serves better.
  const Candidate* first = group.data();
  const Candidate* second = farthest_from(first->on_a);
  if (second != nullptr) {
    const Candidate* corner = farthest_from(second->on_a);
    if (corner != nullptr && corner->expected < first->expected + 0.001F) first = corner;
  }
  add(first);
  if (add(second) == nullptr) return;

  const auto side = [&](Float4 from, Float4 to, Float4 p) {
    return dot3(cross3(to - from, p - from), manifold.normal);
  };
  const Float4 a = first->on_a;
  const Float4 b = second->on_a;
  constexpr float least_area = 1e-5F;  // m², doubled.
  const Candidate* third = add(best_of(group, least_area, [&](Float4 p) { return std::abs(side(a, b, p)); }));
  if (third == nullptr) return;
  const Float4 c = third->on_a;
  const float outwards = side(a, b, c) > 0 ? -1.0F : 1.0F;
  add(best_of(group, least_area, [&](Float4 p) {
    return std::max({outwards * side(a, b, p), outwards * side(b, c, p), outwards * side(c, a, p)});
  }));
}

void inherit_points(Manifold& earlier, Manifold& manifold) {
  int unmatched = 0;
  std::array<bool, 4> matched{};
  for (int i = 0; i < manifold.count; ++i) {
    int nearest = -1;
    float nearest_distance = same_place * same_place;
    for (int j = 0; j < earlier.count; ++j) {
      const Float4 moved_on_a = manifold.points[i].on_a - earlier.points[j].on_a;
      const Float4 moved_on_b = manifold.points[i].on_b - earlier.points[j].on_b;
      const float distance = std::min(dot3(moved_on_a, moved_on_a), dot3(moved_on_b, moved_on_b));
      if (distance < nearest_distance) {
        nearest = j;
        nearest_distance = distance;
      }
    }
    matched[i] = nearest >= 0;
    unmatched += matched[i] ? 0 : 1;
    if (!matched[i]) continue;
    manifold.impulses[i] = earlier.impulses[nearest];
    earlier.impulses[nearest] = 0;
  }
  // The load does not vanish with the points that bore it.
  for (int i = 0; i < manifold.count; ++i) {
    if (!matched[i]) manifold.impulses[i] = earlier.total_impulse() / static_cast<float>(unmatched);
  }
}

}  // namespace

void reduce_to_manifolds(std::span<Candidate> candidates, const RelativePose& pose, std::size_t max_manifolds,
                         std::vector<Manifold>& manifolds) {
  manifolds.clear();
  while (!candidates.empty() && manifolds.size() < max_manifolds) {
    Candidate& urgent = *std::ranges::min_element(candidates, {}, &Candidate::expected);
    if (urgent.expected > contact_distance) return;
    std::swap(candidates[0], urgent);
    std::size_t size = 1;
    for (std::size_t i = 1; i < candidates.size(); ++i) {
      if (dot3(candidates[i].normal, candidates[0].normal) > same_normal) std::swap(candidates[size++], candidates[i]);
    }
    span_group(candidates.first(size), pose, manifolds.emplace_back());
    candidates = candidates.subspan(size);
  }
}

void inherit_impulses(std::span<Manifold> earlier, std::span<Manifold> manifolds) {
  for (Manifold& manifold : manifolds) {
    Manifold* nearest = nullptr;
    float nearest_cosine = related_normal;
    for (Manifold& candidate : earlier) {
      if (const float cosine = dot3(candidate.normal, manifold.normal); cosine > nearest_cosine) {
        nearest = &candidate;
        nearest_cosine = cosine;
      }
    }
    if (nearest == nullptr) continue;
    inherit_points(*nearest, manifold);
    manifold.friction = nearest->friction;
    nearest->normal = Float4{};
  }
}

}  // namespace talus
