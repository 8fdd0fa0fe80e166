#include "physics/dynamics/batch_plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace talus {
namespace {

// Within a colour, manifolds are bucketed by their number of points, so that a batch skips rows that no lane has.
constexpr std::size_t buckets_per_colour = 4;

}  // namespace

std::size_t BatchPlan::take_colour(const Touch& touch) {
  taken_[0] = {};  // Any number of lanes may share the terrain.
  Taken& a = taken_[touch.slot_a];
  Taken& b = taken_[touch.slot_b];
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

void BatchPlan::build(std::span<Touch> touches, std::size_t slot_count) {
  taken_.assign(slot_count, {});
  bucket_of_.resize(touches.size());
  buckets_.clear();
  // The terrain is coloured last, so it tends to be solved last and have the last word.
  for (const bool terrain : {false, true}) {
    for (std::size_t i = 0; i < touches.size(); ++i) {
      if ((touches[i].slot_a == 0) != terrain) continue;
      const std::size_t end = (take_colour(touches[i]) + 1) * buckets_per_colour;
      if (buckets_.size() < end) buckets_.resize(end);
      bucket_of_[i] = end - touches[i].point_count;
      ++buckets_[bucket_of_[i]];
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
  for (std::size_t i = 0; i < touches.size(); ++i) lanes_[buckets_[bucket_of_[i]]++] = &touches[i];
}

}  // namespace talus
