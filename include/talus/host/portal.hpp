#pragma once

#include <array>

#include "talus/core/math.hpp"

namespace talus {

/// An upright opening between two worlds. It can be seen and passed through from both sides.
struct Portal {
  static constexpr double distance = 14;  ///< Metres ahead of the camera at which it opens.
  static constexpr double half_width = 3.5;
  static constexpr double below_eye = 2.4;
  static constexpr double above_eye = 3.6;

  struct End {
    DVec3 eye{0};           ///< Of someone who stands in the opening.
    DVec3 ahead{0, 0, -1};  ///< A level unit vector through it.
  };

  End here;
  End there;

  /// Here, in order round it.
  std::array<DVec3, 4> corners() const;
  bool is_crossed(const DVec3& from, const DVec3& to) const;

  /// These take a direction, a point and a view from here to there.
  DVec3 turned(const DVec3& direction) const;
  DVec3 carried(const DVec3& point) const { return there.eye + turned(point - here.eye); }
  Viewpoint carried(const Viewpoint& view) const { return {carried(view.position), turned(view.look), view.roll}; }
};

}  // namespace talus
