#pragma once

#include <vector>

#include "physics/collision/box_contact.hpp"
#include "physics/collision/relative_motion.hpp"
#include "physics/shape/collider.hpp"

namespace talus {

/// Voxels. A point this near a face is on it.
inline constexpr float on_face = 0.05F;

/// Pairs of boxes, from any number of bodies, that are gathered to be collided eight at a time.
class BoxQueue {
 public:
  /// Where a pair came from.
  struct Source {
    std::array<Float4, 2> centres;               ///< In their parts' chunks, or in their grids.
    std::array<const Collider::Part*, 2> parts;  ///< Null for bodies that are one box.
    float time = 0;                              ///< The share of its shift by which the pair was moved on.
  };

  void clear();
  /// `motion` is between the frames that the boxes are in.
  void add(const Box4& a, const Box4& b, const RelativeMotion& motion,
           const std::array<const Collider::Part*, 2>& parts);
  /// Contacts are speculative: they reach as far as the boxes can close in one tick, so nothing passes through.
  void collide();

  std::size_t size() const { return pairs_.size(); }
  const BoxPair& pair(std::size_t index) const { return pairs_[index]; }
  const Source& source(std::size_t index) const { return sources_[index]; }
  const BoxContact& contact(std::size_t index) const { return contacts_[index]; }

 private:
  bool advance(std::size_t index);

  std::vector<BoxPair> pairs_;
  std::vector<Source> sources_;
  std::vector<BoxContact> contacts_;  // Only grows.

  std::vector<std::size_t> advanced_;
  std::vector<BoxPair> advanced_pairs_;
  std::vector<BoxContact> advanced_contacts_;
};

}  // namespace talus
