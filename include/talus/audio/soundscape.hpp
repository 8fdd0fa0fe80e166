#pragma once

#include "talus/audio/mixer.hpp"

namespace talus {

struct Events;
struct Snapshot;

/// Plays what a world sounds like: steps, impacts, breaking, blasts, fire and water. It only ever reads the world.
class Soundscape {
 public:
  /// `mixer` must outlive it.
  explicit Soundscape(Mixer& mixer);
  ~Soundscape();

  /// Puts the ears at `camera`, and plays the time up to the snapshot's tick. `events` are those of each tick since the
  /// last call. `slowness` is how many times slower than life the world is shown.
  void follow(const Snapshot& world, std::span<const Events> events, const Viewpoint& camera, double slowness = 1);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
