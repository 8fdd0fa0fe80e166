#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "talus/world/palette.hpp"

namespace talus {

/// Something small or hazy, drawn as a picture that faces the camera. Colours are linear RGB.
struct Particle {
  enum class Shape : std::uint8_t {
    puff,   ///< A billow that the sun, the sky and lamps light.
    grain,  ///< A speck with a sharp edge, lit likewise.
    flame,  ///< A glowing tongue along `streak`, or a ball without one. It has colours of its own, and cools with age.
    spark,  ///< A glowing speck.
    mote,   ///< A speck that shows only in the light of the sun or a lamp.
  };

  DVec3 at{0};
  Shape shape = Shape::puff;
  float radius = 0.1F;  ///< Metres.
  Vec3 streak{0};       ///< It reaches this much farther, both ways.
  Vec3 color{1};
  float opacity = 1;
  float age = 0;   ///< 0 to 1.
  float seed = 0;  ///< 0 to 1.
};

/// A point of light.
struct Lamp {
  DVec3 at{0};
  Vec3 color{1};        ///< What it gives to a surface close by.
  float reach = 5;      ///< Metres.
  float radius = 0.1F;  ///< Metres. It softens shadows, and solids within it cast none.
};

/// A square of a fluid's surface that is not still.
struct Eddy {
  IVec2 cell{0};     ///< Its x and z, in `Ambience::eddy_size`s.
  Vec2 velocity{0};  ///< m/s.
  float foam = 0;    ///< 0 to 1.
};

/// The fluid around the camera.
struct Submersion {
  Voxel fluid = air;
  float depth = 0;  ///< Metres.
};

/// What a frame shows besides meshes.
struct Ambience {
  double time = 0;  ///< Seconds. It moves ripples and flames.
  std::vector<Particle> particles;
  std::vector<Lamp> lamps;  ///< They come before those of glowing voxels, within `Effects::lamps`.
  std::vector<Eddy> eddies;
  double eddy_size = 0.4;  ///< Metres. Eddies over 255 of it from the camera are left out.
  std::optional<Submersion> submersion;
};

}  // namespace talus
