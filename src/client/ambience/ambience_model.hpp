#pragma once

#include "client/ambience/eddies.hpp"
#include "client/ambience/motes.hpp"
#include "client/ambience/trail.hpp"

namespace talus {

/// How much ambience a frame may have.
struct AmbienceBudget {
  std::size_t particles = 12'000;
  std::size_t lamps = 192;  ///< Of fires and explosions.
  bool wildlife = true;     ///< Motes of dust, and fireflies.
  float lantern = 0;        ///< How brightly the one that the player carries burns, 0 to 1.
};

/// The smoke, flames, dust, spray, foam and firelight of a world. It only ever reads the world.
class AmbienceModel {
 public:
  /// For a window: advances to `fraction` of the way through the snapshot's tick. `events` are those since the last
  /// call.
  void follow(const Snapshot& world, double fraction, std::span<const Events> events, const AmbienceBudget& budget);
  /// For a picture: advances to the snapshot's tick through the moments that it has not yet seen.
  void catch_up(const Snapshot& world, const std::deque<Trail::Moment>& moments, const AmbienceBudget& budget);

  /// `world` is the one last given.
  Ambience describe(const Snapshot& world, const DVec3& eye, const AmbienceBudget& budget) const;

 private:
  struct Flash {
    Lamp lamp;
    float age = 0;  // Seconds.
  };

  /// Starts afresh in another world, or at a time that does not follow within `longest_gap` ticks.
  void expect(const Snapshot& world, double tick, double longest_gap);
  void step(Surroundings& world, std::span<const Burst> bursts, const Activity& activity, double ticks,
            std::size_t budget);

  std::weak_ptr<GeneratedChunks> world_;
  double tick_ = 0;
  Random random_{0};
  Motes motes_;
  std::optional<Eddies> eddies_;
  std::vector<Flash> flashes_;
};

}  // namespace talus
