#pragma once

#include <array>
#include <span>
#include <vector>

namespace talus {

/// Chooses the mass that each body is solved with in the next tick, from the impulses of this one.
///
/// A constraint is as stiff as its lighter body is heavy, so a chip under a block would be squashed flat, and a tall
/// stack would buckle. A body is therefore solved as if it were about as heavy as what it holds up. Its weight stays
/// the same. A body in motion stays lighter than what it holds, since added mass there would be added momentum.
///
/// Impulses alone cannot tell what is held up: jammed bodies press on each other in proportion to their solver masses,
/// which would then grow without end. So true masses are also handed down from body to body, a step each tick, and the
/// lesser of the two counts.
class LoadScaling {
 public:
  struct Masses {
    float own = 0;
    float solver = 0;
    float burden = 0;  ///< The true mass that it holds up.
  };

  struct Support {
    int holder;
    int held;
    float lift;
  };

  void resize(std::size_t slots) { bodies_.resize(slots); }
  void set_body(int slot, const Masses& masses, double height) { bodies_[slot] = {masses, height}; }

  /// `lift` is the upward impulse of one substep on B, from all that there is between the two.
  /// Contacts hold up from below, and joints from above.
  void add(const std::array<int, 2>& slots, float lift, bool is_joint, std::vector<Support>& supports);
  /// After all that acts on their bodies was added.
  void hand_down(std::span<const Support> supports);

  Masses next_masses(int slot, bool settled) const;

 private:
  struct Load {
    Masses masses;
    double height = 0;
    float all_lift = 0;
    float lifted_by = 0;  // The part of that which hands its burden down.
    float lifting = 0;
    float burden = 0;
    float heaviest = 0;  // Of the bodies that it holds up.
  };

  std::vector<Load> bodies_;
};

}  // namespace talus
