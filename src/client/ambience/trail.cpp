#include "client/ambience/trail.hpp"

#include "client/ambience/eddies.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {

void Trail::expect(const std::shared_ptr<GeneratedChunks>& world, std::uint64_t tick) {
  if (tick == tick_ && world_.lock() == world) return;
  *this = {};
  world_ = world;
  tick_ = tick;
}

void Trail::record(const Simulation& simulation, const Events& events) {
  expect(simulation.world().generated(), simulation.tick() - 1);
  Moment moment{++tick_};
  add_bursts(events, moment.bursts);
  if (tick_ % ticks_between_samples == 0) {
    Activity activity = simulation.activity();
    const bool was_active = std::exchange(active_, !activity.flames.empty() || !activity.currents.empty());
    if (active_ || was_active) moment.activity = std::move(activity);
    // Currents are most of the memory, and soon forgotten.
    for (Moment& earlier : moments_) {
      if (static_cast<float>(tick_ - earlier.tick) < Eddies::lasting_seconds * ticks_per_second) break;
      if (earlier.activity) earlier.activity->currents = std::vector<Current>();
    }
  }
  if (moment.activity || !moment.bursts.empty()) moments_.push_back(std::move(moment));
  if (!moments_.empty() && moments_.front().tick + kept_ticks < tick_) moments_.pop_front();
}

const std::deque<Trail::Moment>& Trail::moments(const std::shared_ptr<GeneratedChunks>& world, std::uint64_t tick) {
  expect(world, tick);
  return moments_;
}

}  // namespace talus
