#include "client/ambience/bursts.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace talus {
namespace {

constexpr std::size_t bursts_of_a_kind = 8;  // In one tick.
constexpr float least_dusty_energy = 200;    // J.
constexpr float least_dusty_speed = 2;       // m/s.

float edge_of(double volume) { return static_cast<float>(std::cbrt(volume)); }

}  // namespace

void add_bursts(const Events& events, std::vector<Burst>& bursts) {
  using enum Burst::Kind;
  // A burst of no size is none.
  const auto add_largest = [&](const auto& list, const auto& burst_of) {
    const std::size_t first = bursts.size();
    for (const auto& event : list) {
      const Burst burst = burst_of(event);
      if (burst.size <= 0) continue;
      if (bursts.size() < first + bursts_of_a_kind) {
        bursts.push_back(burst);
      } else if (Burst& least = *std::ranges::min_element(std::span(bursts).subspan(first), {}, &Burst::size);
                 least.size < burst.size) {
        least = burst;
      }
    }
  };
  add_largest(events.explosions, [](const Explosion& event) {
    return Burst{.kind = explosion, .size = event.power > 0 ? static_cast<float>(2 * event.radius) : 0, .at = event.at};
  });
  add_largest(events.fractures, [](const Fracture& event) {
    const bool gradual = event.cause == Cause::fire || event.cause == Cause::erosion;
    const bool blown = event.cause == Cause::blast || event.cause == Cause::explosive;
    return Burst{crumbling, event.material, gradual ? 0 : edge_of(event.size), blown ? 7.0F : 1.5F, event.at};
  });
  add_largest(events.impacts, [](const Impact& event) {
    const bool dusty = event.energy >= least_dusty_energy && event.speed >= least_dusty_speed;
    return Burst{impact, event.materials[0], dusty ? 0.06F * edge_of(event.energy) : 0, event.speed,
                 event.at + DVec3(event.normal * 0.1F)};
  });
  add_largest(events.splashes, [](const Splash& event) {
    // A waterfall splashes twenty times a second, and at a body's full force would be lost in its own spray.
    const float force = event.body == terrain_id ? 0.5F : 1;
    return Burst{splash, event.material, force * event.size, force * event.speed, event.at};
  });
  add_largest(events.quenches, [](const Quench& event) { return Burst{steam, 0, edge_of(event.size), 1, event.at}; });
}

}  // namespace talus
