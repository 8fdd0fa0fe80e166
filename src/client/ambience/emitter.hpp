#pragma once

#include "client/ambience/bursts.hpp"
#include "client/ambience/motes.hpp"

namespace talus {

/// Turns what happens in a world into motes. It lasts for one step.
class Emitter {
 public:
  /// `budget` is about how many motes there may be. Under a small one there are fewer and larger.
  Emitter(Motes& motes, Surroundings& world, Random& random, std::size_t budget);

  void burst(const Burst& burst);
  void burn(std::span<const Flame> flames, float seconds);
  void spray(std::span<const Current> currents, float seconds);

 private:
  /// How motes that are alike differ from each other.
  struct Scatter {
    float count = 1;  ///< A fraction is a chance.
    float room = 0;   ///< Metres from their common place.
    float speed = 0;  ///< m/s from their common velocity.
  };

  void emit(const Mote& common, const Scatter& scatter);
  /// The share of its motes of a kind that a burst makes, which falls where there are many already.
  float room_for(Mote::Kind kind, const Burst& burst) const;
  void explode(const Burst& burst);
  void crumble(const Burst& burst);
  void splash(const Burst& burst);
  Vec3 color_of(MaterialId material) const { return world_.palette().materials()[material].look.color; }

  Motes& motes_;
  Surroundings& world_;
  Random& random_;
  float budget_;
  float plenty_;  // Scales the counts of bursts.
};

}  // namespace talus
