#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/body.hpp"
#include "physics/dynamics/solver_kernels.hpp"

namespace talus {

/// Sorts a tick's manifolds into colours, within which no two share a body, and each colour into batches.
class BatchPlan {
 public:
  struct Lane {
    const Contact* contact = nullptr;  ///< Null in the padding of a colour's last batch.
    Manifold* manifold = nullptr;
  };

  void build(std::span<Contact* const> contacts, std::size_t body_count);

  std::size_t batch_count() const { return lanes_.size() / batch_lanes; }
  std::span<const Lane> lanes_of(std::size_t batch) const {
    return std::span(lanes_).subspan(batch * batch_lanes, batch_lanes);
  }
  /// The batch after the last of each colour.
  std::span<const std::size_t> colour_ends() const { return colour_ends_; }

 private:
  struct Coloured {
    Lane lane;
    std::size_t bucket;
  };

  // The first 64 colours are bits; a body with more contacts than that takes further ones in turn.
  struct Taken {
    std::uint64_t bits = 0;
    std::size_t next_beyond = 64;
  };

  std::size_t take_colour(const Contact& contact);

  std::vector<Taken> taken_;
  std::vector<Coloured> coloured_;
  std::vector<std::size_t> buckets_;
  std::vector<Lane> lanes_;
  std::vector<std::size_t> colour_ends_;
};

}  // namespace talus
