#include "client/view/governor.hpp"

#include <algorithm>
#include <array>

namespace talus {
namespace {

constexpr std::array<Effort, 7> ladder{{{480 * 270, 0.7},
                                        {560 * 315, 0.85},
                                        {640 * 360, 1},
                                        {768 * 432, 1},
                                        {928 * 522, 1},
                                        {1088 * 612, 1},
                                        {1280 * 720, 1}}};
constexpr std::size_t first_rung = 2;

// Presenting takes the rest of a fifteenth of a second. The gap is wider than a rung, so the choice does not hunt.
constexpr double too_slow_ms = 60;
constexpr double quick_ms = 40;
// Their median ignores the odd frame that compiles a shader or redraws shadows.
constexpr std::size_t frames_judged = 11;

}  // namespace

Governor::Governor() : rung_(first_rung) {}

Effort Governor::effort() const { return ladder[rung_]; }

void Governor::record(double frame_ms) {
  if (frame_ms <= 0) return;
  recent_ms_.push_back(frame_ms);
  if (recent_ms_.size() < frames_judged) return;
  std::ranges::sort(recent_ms_);
  const double typical_ms = recent_ms_[frames_judged / 2];
  recent_ms_.clear();
  if (typical_ms > too_slow_ms && rung_ > 0) --rung_;
  if (typical_ms < quick_ms && rung_ + 1 < ladder.size()) ++rung_;
}

}  // namespace talus
