#pragma once

#include <span>
#include <vector>

#include "client/ambience/surroundings.hpp"

namespace talus {

/// A particle in flight.
struct Mote {
  enum class Kind : std::uint8_t { smoke, dust, mist, flame, fireball, spark, chip, drop };

  Kind kind = Kind::smoke;
  DVec3 at{0};
  Vec3 velocity{0};
  Vec3 color{1};
  float radius = 0.1F;  ///< Metres, at first.
  float opacity = 1;
  float life = 1;  ///< Seconds.
  float seed = 0;
  float age = 0;      ///< 0 to 1.
  float growth = 0;   ///< How far it has swollen, 0 to 1.
  float shelter = 0;  ///< 1 against a ceiling, and less as the seconds since then pass.
};

/// Particles that rise or fall, drift and collide with the terrain. Smoke also pushes itself apart, and lasts longer
/// under a roof, so it pools there.
class Motes {
 public:
  void add(const Mote& mote) { motes_.push_back(mote); }
  void advance(Surroundings& world, float seconds, Random& random);
  /// Removes the oldest until `count` are left.
  void limit(std::size_t count);

  std::span<const Mote> all() const { return motes_; }
  std::vector<Particle> particles() const;

 private:
  void spread_smoke(float seconds, Random& random);

  std::vector<Mote> motes_;
};

/// Evenly within the unit ball.
Vec3 random_in_ball(Random& random);

}  // namespace talus
