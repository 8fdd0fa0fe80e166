#include "physics/dynamics/batch_plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace talus {
namespace {

// Within a colour, manifolds are bucketed by their number of points, so that a batch skips rows that no lane has.
constexpr std::size_t buckets_per_colour = 4;

}  // namespace

std::size_t BatchPlan::take_colour(const Contact& contact) {
  Taken terrain;
  Taken& a = contact.a != nullptr ? taken_[contact.a->slot] : terrain;
  Taken& b = taken_[contact.b->slot];
  const std::uint64_t free = ~(a.bits | b.bits);
  if (free == 0) {
    a.next_beyond = b.next_beyond = std::max(a.next_beyond, b.next_beyond) + 1;
    return b.next_beyond - 1;
  }
  const int colour = std::countr_zero(free);
  a.bits |= std::uint64_t{1} << colour;
  b.bits |= std::uint64_t{1} << colour;
  return colour;
}

void BatchPlan::build(std::span<Contact* const> contacts, std::size_t body_count) {
  taken_.assign(body_count, {});
  coloured_.clear();
  buckets_.clear();
  // The terrain is coloured last, so it is solved last and has the last word: nothing is pressed through the ground.
  for (const bool terrain : {false, true}) {
    for (Contact* contact : contacts) {
      if ((contact->a == nullptr) != terrain) continue;
      for (Manifold& manifold : contact->state.manifolds) {
        const std::size_t first_bucket = take_colour(*contact) * buckets_per_colour;
        if (buckets_.size() <= first_bucket) buckets_.resize(first_bucket + buckets_per_colour);
        coloured_.push_back({{contact, &manifold}, first_bucket + buckets_per_colour - manifold.count});
        ++buckets_[coloured_.back().bucket];
      }
    }
  }

  colour_ends_.clear();
  std::size_t lane_count = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    lane_count += std::exchange(buckets_[bucket], lane_count);
    if ((bucket + 1) % buckets_per_colour != 0) continue;
    colour_ends_.push_back((lane_count + batch_lanes - 1) / batch_lanes);
    lane_count = colour_ends_.back() * batch_lanes;
  }
  lanes_.assign(lane_count, {});
  for (const auto& [lane, bucket] : coloured_) lanes_[buckets_[bucket]++] = lane;
}

}  // namespace talus
