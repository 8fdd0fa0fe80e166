#include "client/ambience/ambience_model.hpp"

#include <algorithm>
#include <cmath>

#include "client/ambience/emitter.hpp"
#include "client/ambience/firelight.hpp"

namespace talus {
namespace {

constexpr double longest_step = 4;  // Ticks.
// A frame that takes longer shows particles in slow motion, and does not fall further behind to catch up.
constexpr double most_ticks_a_frame = 16;
constexpr double kindling_ticks = 20;
constexpr float flash_seconds = 0.5F;
constexpr Vec3 flash_color(26, 12, 3.5F);
constexpr Vec3 lantern_color(3.6F, 2.2F, 0.95F);
constexpr float lantern_reach = 13;         // Metres.
constexpr DVec3 lantern_hold(0, -0.35, 0);  // From the eye, so that shadows show.
constexpr double longest_stride = 2;        // Metres between the player and an eye that is still the player's own.

// It follows the eye where it can, which moves in every frame and not only with the ticks.
Lamp lantern_of(const PlayerState& player, const DVec3& eye, float brightness) {
  const DVec3 head = player.position + DVec3(0, player_eye_height, 0);
  return {(glm::distance(head, eye) < longest_stride ? eye : head) + lantern_hold, lantern_color * brightness,
          lantern_reach};
}

}  // namespace

void AmbienceModel::expect(const Snapshot& world, double tick, double longest_gap) {
  if (world_.lock() == world.generated && tick > tick_ - 1 && tick <= tick_ + longest_gap) return;
  *this = {};
  world_ = world.generated;
  tick_ = std::max(tick - longest_gap, 0.0);
  eddies_.emplace(world.voxel_size);
}

void AmbienceModel::step(Surroundings& world, std::span<const Burst> bursts, const Activity& activity, double ticks,
                         std::size_t budget) {
  const auto seconds = static_cast<float>(ticks * tick_seconds);
  for (Flash& flash : flashes_) flash.age += seconds;
  std::erase_if(flashes_, [](const Flash& flash) { return flash.age >= flash_seconds; });
  eddies_->advance(activity.currents, seconds);

  Emitter emitter(motes_, world, random_, budget);
  for (const Burst& burst : bursts) {
    emitter.burst(burst);
    if (burst.kind == Burst::Kind::splash) eddies_->splash(burst);
    if (burst.kind == Burst::Kind::explosion)
      flashes_.push_back({{burst.at + DVec3(0, burst.size / 4, 0), flash_color, 3 + 2.5F * burst.size, 0.3F}});
  }
  emitter.burn(activity.flames, seconds);
  emitter.spray(activity.currents, seconds);
  motes_.limit(budget);
  motes_.advance(world, seconds, random_);
}

void AmbienceModel::follow(const Snapshot& world, double fraction, std::span<const Events> events,
                           const AmbienceBudget& budget) {
  const double tick = static_cast<double>(world.tick) - 1 + fraction;
  expect(world, tick, Trail::kept_ticks);
  std::vector<Burst> bursts;
  for (const Events& each : events) add_bursts(each, bursts);
  const double ticks = std::clamp(tick - std::exchange(tick_, tick), 0.0, most_ticks_a_frame);
  const int steps = std::max(static_cast<int>(std::ceil(ticks / longest_step)), 1);
  Surroundings surroundings(world);
  // Bursts come last, so that a slow frame cannot skip them.
  for (int left = steps; left > 0; --left) {
    step(surroundings, left == 1 ? std::span<const Burst>(bursts) : std::span<const Burst>(), world.activity,
         ticks / steps, budget.particles);
  }
}

void AmbienceModel::catch_up(const Snapshot& world, const std::deque<Trail::Moment>& moments,
                             const AmbienceBudget& budget) {
  const auto now = static_cast<double>(world.tick);
  expect(world, now, Trail::kept_ticks);
  Surroundings surroundings(world);
  const Activity idle;
  const Activity* activity = &idle;
  auto next = moments.begin();
  while (tick_ < now) {
    // Steps shorten towards the present, where what has just burst shows its age.
    const double ticks = std::clamp(std::floor((now - tick_) / 8), 1.0, longest_step);
    std::vector<Burst> bursts;
    for (; next != moments.end() && static_cast<double>(next->tick) <= tick_ + ticks; ++next) {
      if (next->activity) activity = &*next->activity;
      if (static_cast<double>(next->tick) > tick_)
        bursts.insert(bursts.end(), next->bursts.begin(), next->bursts.end());
    }
    tick_ += ticks;
    step(surroundings, bursts, now - tick_ < Trail::ticks_between_samples ? world.activity : *activity, ticks,
         budget.particles);
  }
  // A fire that was only just lit or loaded has no past, and would have no flames.
  if (!world.activity.flames.empty() && !std::ranges::contains(motes_.all(), Mote::Kind::flame, &Mote::kind)) {
    Motes kindled;
    const auto seconds = static_cast<float>(longest_step * tick_seconds);
    for (int steps = 0; steps * longest_step < kindling_ticks; ++steps) {
      Emitter(kindled, surroundings, random_, budget.particles).burn(world.activity.flames, seconds);
      kindled.advance(surroundings, seconds, random_);
    }
    for (const Mote& mote : kindled.all()) motes_.add(mote);
  }
}

Ambience AmbienceModel::describe(const Snapshot& world, const DVec3& eye, const AmbienceBudget& budget) const {
  Ambience ambience{.time = tick_ * tick_seconds,
                    .particles = budget.particles > 0 ? motes_.particles() : std::vector<Particle>(),
                    .submersion = Surroundings(world).submersion_at(eye)};
  for (const auto& [lamp, age] : std::span(flashes_).last(std::min(flashes_.size(), budget.lamps / 2))) {
    const float left = 1 - age / flash_seconds;
    ambience.lamps.push_back({lamp.at, lamp.color * (left * left * left), lamp.reach, lamp.radius});
  }
  if (world.player && budget.lantern > 0) ambience.lamps.push_back(lantern_of(*world.player, eye, budget.lantern));
  for (const Lamp& lamp : firelight(world.activity.flames, eye, budget.lamps - ambience.lamps.size(), ambience.time)) {
    ambience.lamps.push_back(lamp);
  }
  eddies_->describe(ambience);
  return ambience;
}

}  // namespace talus
