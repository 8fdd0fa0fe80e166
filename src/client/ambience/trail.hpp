#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "client/ambience/bursts.hpp"
#include "talus/world/generated_chunks.hpp"

namespace talus {

class Simulation;

/// Notes of a simulation's last seconds, from which particles are worked out only if a picture is taken.
class Trail {
 public:
  static constexpr std::uint64_t kept_ticks = 20 * ticks_per_second;
  static constexpr std::uint64_t ticks_between_samples = 10;

  struct Moment {
    std::uint64_t tick = 0;
    std::vector<Burst> bursts;
    std::optional<Activity> activity;  ///< It holds until the next that has one.
  };

  /// After each tick. Another world, or a jump in time, starts afresh.
  void record(const Simulation& simulation, const Events& events);

  /// Oldest first, and nothing unless they lead up to this tick of this world.
  const std::deque<Moment>& moments(const std::shared_ptr<GeneratedChunks>& world, std::uint64_t tick);

 private:
  void expect(const std::shared_ptr<GeneratedChunks>& world, std::uint64_t tick);

  std::weak_ptr<GeneratedChunks> world_;
  std::uint64_t tick_ = 0;
  bool active_ = false;
  std::deque<Moment> moments_;
};

}  // namespace talus
