#include "talus/client/overhead_camera.hpp"

#include <algorithm>
#include <cmath>

#include "talus/gen/level.hpp"

namespace talus {
namespace {

constexpr double usual_pitch = 0.82;
constexpr double highest_pitch = 1.2;
constexpr double farthest_pitch = 0.2;
constexpr double overhead_distance = 72;  // Metres, beyond which it sinks to that.
constexpr double lead_share = 0.18;
constexpr double longest_lead = 5;  // Metres, as are the next two.
constexpr double ground_clearance = 2;
constexpr double longest_glide = 30;
constexpr int ground_probes = 12;

}  // namespace

void OverheadCamera::zoom(int steps) {
  wanted_distance_ = std::clamp(wanted_distance_ * std::pow(0.88, steps), nearest, farthest);
}

DVec2 OverheadCamera::ahead() const { return {std::sin(yaw_), -std::cos(yaw_)}; }

Viewpoint OverheadCamera::follow(const Level& level, const DVec3& target, const DVec3& aim, double elapsed) {
  const bool jumps = !centre_ || glm::distance(*centre_, target) > longest_glide;
  const auto ease = [&](double from, double to, double seconds) {
    return jumps ? to : glm::mix(to, from, std::exp(-elapsed / seconds));
  };
  DVec3 lead = (aim - target) * DVec3(lead_share, 0, lead_share);
  lead *= longest_lead / std::max(glm::length(lead), longest_lead);
  const DVec3 from = centre_.value_or(target);
  centre_ = {ease(from.x, target.x + lead.x, 0.12), ease(from.y, target.y, 0.25),
             ease(from.z, target.z + lead.z, 0.12)};
  yaw_ = ease(yaw_, wanted_yaw_, 0.09);

  const DVec3 back(-ahead().x, 0, -ahead().y);
  const double open_pitch =
      glm::mix(usual_pitch, farthest_pitch, glm::smoothstep(overhead_distance, farthest, wanted_distance_));
  const double spacing = wanted_distance_ * std::cos(open_pitch) / ground_probes;
  std::array<DVec3, ground_probes> probes{};
  for (int i = 0; i < ground_probes; ++i) probes[i] = *centre_ + back * (spacing * (i + 1));
  const std::vector<float> heights = level.grounds(probes);
  double pitch = open_pitch;
  double distance = wanted_distance_;
  for (int i = 0; i < ground_probes; ++i) {
    const double away = spacing * (i + 1);
    const double needed = std::atan2(heights[i] + ground_clearance - centre_->y - 1, away);
    if (away < distance * std::cos(pitch)) pitch = std::clamp(needed, pitch, highest_pitch);
    if (needed > highest_pitch) distance = std::clamp((away - spacing) / std::cos(highest_pitch), nearest, distance);
  }
  pitch_ = ease(pitch_, pitch, 0.4);
  distance_ = ease(distance_, distance, 0.25);
  const DVec3 look = -back * std::cos(pitch_) - DVec3(0, std::sin(pitch_), 0);
  return {*centre_ - look * distance_, look};
}

}  // namespace talus
