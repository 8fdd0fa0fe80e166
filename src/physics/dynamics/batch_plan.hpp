#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/touch.hpp"

namespace talus {

/// Sorts a tick's manifolds into colours, within which no two share a body, and each colour into batches.
class BatchPlan {
 public:
  void build(std::span<Touch> touches, std::size_t slot_count);

  std::size_t batch_count() const { return lanes_.size() / batch_lanes; }
  /// Null in the padding of a colour's last batch.
  std::span<Touch* const> lanes_of(std::size_t batch) const {
    return std::span(lanes_).subspan(batch * batch_lanes, batch_lanes);
  }
  /// The batch after the last of each colour.
  std::span<const std::size_t> colour_ends() const { return colour_ends_; }

 private:
  // The first 64 colours are bits; a body with more contacts than that takes further ones in turn.
  struct Taken {
    std::uint64_t bits = 0;
    std::size_t next_beyond = 64;
  };

  std::size_t take_colour(const Touch& touch);

  std::vector<Taken> taken_;
  std::vector<std::size_t> bucket_of_;
  std::vector<std::size_t> buckets_;
  std::vector<Touch*> lanes_;
  std::vector<std::size_t> colour_ends_;
};

}  // namespace talus
