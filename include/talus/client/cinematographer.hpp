#pragma once

#include <span>

#include "talus/client/pictures.hpp"

namespace talus {

class JobSystem;
struct Events;
struct Snapshot;

/// Draws the frames of a film with no window. Unlike a window it waits until each is complete, and unlike a
/// `Photographer` it can stop between two ticks. Snapshots need the settings of `add_view_settings`.
class Cinematographer {
 public:
  /// Opens the GPU. `samples` are blended for each frame; 0 leaves that to the quality. `jobs` must outlive it.
  static Result<std::unique_ptr<Cinematographer>> open(JobSystem& jobs, IVec2 size, int samples = 0);
  ~Cinematographer();

  /// Moves smoke and spray on to `fraction` of the way through the snapshot's tick. Give each tick's events once.
  void follow(const Snapshot& world, double fraction, std::span<const Events> events);
  /// The moment last followed, from the snapshot's camera.
  Result<Image> draw(const std::shared_ptr<const Snapshot>& world);

 private:
  Cinematographer(std::unique_ptr<Studio> studio, IVec2 size, int samples);

  std::unique_ptr<Studio> studio_;
  IVec2 size_;
  int samples_;
  double fraction_ = 1;
};

}  // namespace talus
