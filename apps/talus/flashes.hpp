#pragma once

#include <vector>

#include "talus/client/client.hpp"
#include "talus/client/sprite.hpp"

namespace talus {

/// The shake of a blast, and the flash of a beam, which is drawn over the picture. Neither touches the world.
class Flashes {
 public:
  /// `textures` must outlive it.
  explicit Flashes(OverlayTextures& textures);

  /// Each starts with the next frame, so that a slow frame rate cannot skip it.
  void add_blast(const Blast& blast);
  void add_beam(const Viewpoint& aim);

  /// Draws into the overlay and shakes the camera.
  void update(ClientFrame& frame);

 private:
  struct Shock {
    Blast blast;
    float age = 0;  // Seconds.
  };

  struct Beam {
    Viewpoint aim;
    float age = 0;
  };

  Sprite glow_;
  std::vector<Shock> shocks_;
  std::vector<Beam> beams_;
};

}  // namespace talus
