#include "talus/render/detail/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

struct Mood {
  float height;  // The sine of the sun's elevation.
  Vec3 direct;
  Vec3 on_clouds;
  Vec3 zenith;
  Vec3 middle_sky;
  Vec3 horizon;
  Vec3 far_horizon;
  Vec3 ambient;
};

// The moon takes over at this height of the sun, where there is no direct light to jump.
constexpr float dusk = -0.05F;

// clang-format off
constexpr std::array<Mood, 8> moods{{
    {-1.00F, {0.15F, 0.23F, 0.44F}, {0.06F, 0.08F, 0.13F}, {0.005F, 0.011F, 0.036F}, {0.016F, 0.033F, 0.085F},
             {0.035F, 0.06F, 0.125F}, {0.035F, 0.06F, 0.125F}, {0.045F, 0.075F, 0.16F}},
    {-0.24F, {0.15F, 0.23F, 0.44F}, {0.06F, 0.08F, 0.13F}, {0.005F, 0.011F, 0.036F}, {0.016F, 0.033F, 0.085F},
             {0.05F, 0.065F, 0.13F}, {0.035F, 0.06F, 0.125F}, {0.045F, 0.075F, 0.16F}},
    {-0.12F, {0.04F, 0.06F, 0.12F}, {0.07F, 0.035F, 0.06F}, {0.012F, 0.026F, 0.1F}, {0.06F, 0.075F, 0.21F},
             {0.5F, 0.2F, 0.14F}, {0.07F, 0.085F, 0.2F}, {0.085F, 0.11F, 0.25F}},
    {dusk,   {0, 0, 0}, {0.7F, 0.13F, 0.06F}, {0.025F, 0.06F, 0.2F}, {0.2F, 0.17F, 0.36F},
             {1.05F, 0.3F, 0.09F}, {0.2F, 0.17F, 0.33F}, {0.18F, 0.19F, 0.37F}},
    {0.03F,  {2.6F, 0.74F, 0.16F}, {1.6F, 0.42F, 0.08F}, {0.05F, 0.115F, 0.33F}, {0.36F, 0.32F, 0.46F},
             {1.45F, 0.47F, 0.12F}, {0.55F, 0.34F, 0.38F}, {0.25F, 0.25F, 0.42F}},
    {0.15F,  {4.2F, 1.95F, 0.56F}, {1.6F, 0.76F, 0.22F}, {0.05F, 0.16F, 0.44F}, {0.3F, 0.42F, 0.62F},
             {1.35F, 0.72F, 0.27F}, {0.7F, 0.57F, 0.52F}, {0.28F, 0.34F, 0.52F}},
    {0.33F,  {3.1F, 2.1F, 1.12F}, {1.6F, 1.2F, 0.74F}, {0.05F, 0.19F, 0.62F}, {0.22F, 0.46F, 0.9F},
             {0.95F, 0.92F, 0.92F}, {0.5F, 0.7F, 1.0F}, {0.31F, 0.41F, 0.63F}},
    {0.70F,  {2.15F, 1.85F, 1.42F}, {1.55F, 1.45F, 1.3F}, {0.045F, 0.18F, 0.68F}, {0.17F, 0.42F, 1.0F},
             {0.56F, 0.8F, 1.25F}, {0.43F, 0.71F, 1.22F}, {0.32F, 0.43F, 0.66F}},
}};
// clang-format on

float angle_from_noon(double hours) { return static_cast<float>((hours - 12) * std::numbers::pi / 12); }

Vec3 sun_on(const SunPath& path, float angle) { return path.noon * std::cos(angle) + path.west() * std::sin(angle); }

}  // namespace

Vec3 SunPath::west() const {
  const Vec3 level = glm::cross(noon, Vec3(0, 1, 0));
  return glm::length(level) > 1e-5F ? glm::normalize(level) : Vec3(0, 0, 1);
}

SunPath SunPath::through(const Vec3& sun, double hours) {
  const float angle = angle_from_noon(hours);
  const float rise =
      std::abs(std::cos(angle)) > 0.01F ? std::clamp(sun.y / std::cos(angle), -1.0F, 1.0F) : SunPath().noon.y;
  const SunPath along_x{{std::sqrt(1 - rise * rise), rise, 0}};
  const Vec3 unturned = sun_on(along_x, angle);
  const float turn = std::atan2(sun.z, sun.x) - std::atan2(unturned.z, unturned.x);
  return {{along_x.noon.x * std::cos(turn), rise, along_x.noon.x * std::sin(turn)}};
}

Daylight daylight_at(double hours, const SunPath& path) {
  const float angle = angle_from_noon(hours);
  const Vec3 sun = glm::normalize(sun_on(path, angle));
  std::size_t next = 1;
  while (next + 1 < moods.size() && moods[next].height < sun.y) ++next;
  const Mood& low = moods[next - 1];
  const Mood& high = moods[next];
  const float share = std::clamp((sun.y - low.height) / (high.height - low.height), 0.0F, 1.0F);
  const auto now = [&](Vec3 Mood::* color) { return glm::mix(low.*color, high.*color, share); };
  return {.sun = sun,
          .light = sun.y >= dusk ? sun : -sun,
          .direct = now(&Mood::direct),
          .on_clouds = now(&Mood::on_clouds),
          .zenith = now(&Mood::zenith),
          .middle_sky = now(&Mood::middle_sky),
          .horizon = now(&Mood::horizon),
          .far_horizon = now(&Mood::far_horizon),
          .ambient = now(&Mood::ambient),
          .stars = glm::angleAxis(-angle, glm::normalize(glm::cross(path.noon, path.west())))};
}

}  // namespace talus
