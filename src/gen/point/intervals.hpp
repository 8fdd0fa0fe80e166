#pragma once

#include "gen/point/tape.hpp"

namespace talus::gen {

/// Holds every result of one of the codes from `add` to `hash`. Rounding is monotonic, so there is no slack.
Range apply(const Step& step, Range a, Range b, Range c);

/// The operand that a `min`, `max` or `select` is sure to return, or -1.
inline int sure_choice(Code code, Range a, Range b) {
  if (code == Code::select) return a.low > 0 ? 1 : a.high <= 0 ? 2 : -1;
  if (code == Code::min) return a.high <= b.low ? 0 : b.high <= a.low ? 1 : -1;
  if (code == Code::max) return a.low >= b.high ? 0 : b.low >= a.high ? 1 : -1;
  return -1;
}

/// Whether a segment may be within `reach` of a rectangle.
inline bool may_reach(const glm::vec4& segment, Range x, Range z, float reach) {
  reach *= 1.001F;
  return glm::min(segment.x, segment.z) <= x.high + reach && glm::max(segment.x, segment.z) >= x.low - reach &&
         glm::min(segment.y, segment.w) <= z.high + reach && glm::max(segment.y, segment.w) >= z.low - reach;
}

}  // namespace talus::gen
