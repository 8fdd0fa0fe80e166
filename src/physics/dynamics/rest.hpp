#pragma once

#include "physics/collision/narrow_phase.hpp"
#include "talus/core/state.hpp"

namespace talus {

/// Judges whether a body has come to rest, by whether it stays in one place, however it trembles there.
class Rest {
 public:
  enum class Footing {
    propped,    ///< On three points or more.
    perched,    ///< On one or two: it may be about to tip.
    loose,      ///< On a joint or in the air: it may be about to swing or fall.
    kinematic,  ///< It moves however slowly it is told to.
  };

  /// After each tick.
  void update(const BodyFrame& frame, Footing footing);
  void disturb() { stillness_ = lingering_ticks_ = rocking_ticks_ = 0; }

  bool may_sleep() const;
  /// It rocks, or has hardly moved for a second yet has not settled. Rigid voxels lose nothing by rocking, so it needs
  /// damping.
  bool is_dithering() const { return rocking_ticks_ > 0 || lingering_ticks_ > ticks_per_second; }

  void visit(StateVisitor& visitor) {
    visitor(stillness_, lingering_ticks_, still_at_, still_basis_, lingering_at_, rocking_ticks_, swing_);
  }

 private:
  void watch_rocking(const Vec3& spin, bool may_rock);

  int stillness_ = 0;
  int lingering_ticks_ = 0;
  DVec3 still_at_{0};
  Mat3 still_basis_{1};
  DVec3 lingering_at_{0};
  int rocking_ticks_ = 0;
  Vec3 swing_{0};  // Its last spin that was more than a tremble.
};

}  // namespace talus
