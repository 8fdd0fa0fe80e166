#include "talus/render/daylight.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

struct Mood {
  float height;  // The sine of the sun's elevation.
  Vec3 direct;
  Vec3 zenith;
  Vec3 horizon;
  Vec3 ambient;
};

// The moon takes over at this height of the sun, where there is no direct light to jump.
constexpr float dusk = -0.05F;

constexpr std::array<Mood, 7> moods{{
    {-1.00F, {0.13F, 0.18F, 0.32F}, {0.008F, 0.014F, 0.04F}, {0.03F, 0.045F, 0.085F}, {0.06F, 0.085F, 0.16F}},
    {-0.25F, {0.13F, 0.18F, 0.32F}, {0.008F, 0.014F, 0.04F}, {0.03F, 0.045F, 0.085F}, {0.06F, 0.085F, 0.16F}},
    {dusk, {0, 0, 0}, {0.04F, 0.07F, 0.22F}, {0.42F, 0.24F, 0.26F}, {0.24F, 0.24F, 0.42F}},
    {0.04F, {2.2F, 0.75F, 0.24F}, {0.08F, 0.14F, 0.4F}, {1.0F, 0.54F, 0.34F}, {0.36F, 0.33F, 0.48F}},
    {0.16F, {2.6F, 1.55F, 0.72F}, {0.09F, 0.24F, 0.62F}, {1.05F, 0.86F, 0.68F}, {0.36F, 0.41F, 0.6F}},
    {0.33F, {2.3F, 1.7F, 1.05F}, {0.07F, 0.24F, 0.8F}, {0.62F, 0.88F, 1.2F}, {0.34F, 0.44F, 0.66F}},
    {1.00F, {1.85F, 1.6F, 1.22F}, {0.065F, 0.24F, 0.84F}, {0.6F, 0.9F, 1.3F}, {0.34F, 0.45F, 0.68F}},
}};

}  // namespace

Daylight daylight_at(double hours) {
  // Noon is off the grid's axes, so that the three visible faces of a cube are lit differently.
  const Vec3 noon = glm::normalize(Vec3(0.59F, 0.68F, 0.44F));
  const Vec3 west = glm::normalize(glm::cross(noon, Vec3(0, 1, 0)));
  const auto angle = static_cast<float>((hours - 12) * std::numbers::pi / 12);
  const Vec3 sun = noon * std::cos(angle) + west * std::sin(angle);

  std::size_t next = 1;
  while (next + 1 < moods.size() && moods[next].height < sun.y) ++next;
  const Mood& low = moods[next - 1];
  const Mood& high = moods[next];
  const float share = (sun.y - low.height) / (high.height - low.height);
  return {.sun = sun,
          .light = sun.y >= dusk ? sun : -sun,
          .direct = glm::mix(low.direct, high.direct, share),
          .zenith = glm::mix(low.zenith, high.zenith, share),
          .horizon = glm::mix(low.horizon, high.horizon, share),
          .ambient = glm::mix(low.ambient, high.ambient, share)};
}

}  // namespace talus
