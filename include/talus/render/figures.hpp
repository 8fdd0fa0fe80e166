#pragma once

#include <memory>
#include <vector>

#include "talus/figure/figure_mesh.hpp"
#include "talus/render/ambience.hpp"
#include "talus/render/image.hpp"

namespace talus {

/// A picture with its mipmaps. What is under half opaque is cut out, and each level keeps the share that is not.
struct Cutout {
  /// `image` is premultiplied sRGB.
  explicit Cutout(const Image& image);

  static IVec2 size_at(IVec2 size, int level) { return glm::max(size >> level, 1); }

  IVec2 size;
  int levels = 0;
  std::vector<std::uint32_t> texels;  ///< Level after level, with straight alpha and red in the lowest byte.
  /// Its coarse shape, in the plane z = 0. It is 1 tall, and stands on the origin.
  std::vector<FigureQuad> silhouette;
};

/// What a frame shows that is not voxels. It is lit like them, and casts shadows in the sun. Meshes and pictures stay
/// on the GPU for as long as the same ones are given. A `key` follows one thing from frame to frame.
struct Figures {
  struct Part {
    std::uint64_t key = 0;
    std::shared_ptr<const std::vector<FigureQuad>> quads;
    Pose pose;
    float scale = 1;  ///< Metres a unit.
  };

  /// It faces the camera, and leans back as that looks down. Its shadow is of a card that faces the sun.
  struct Card {
    std::uint64_t key = 0;
    std::shared_ptr<const Cutout> picture;
    DVec3 feet{0};
    float height = 1;  ///< Metres.
    bool mirrored = false;
    Vec2 stretch{1};  ///< Multiplies its width and its height.
    float tilt = 0;   ///< Radians to the right, about its feet.
    float flash = 0;  ///< At 1 it glows white.
    /// Unless black, the sRGB colour in which it shows through the voxels that hide it.
    Vec3 outline{0};
  };

  /// Triangles that may differ in every frame.
  struct Skin {
    struct Vertex {
      Vec3 position{0};  ///< Metres from the origin.
      Vec3 normal{0, 1, 0};
      Vec3 color{1};  ///< sRGB.
      Vec2 uv{0};
    };

    DVec3 origin{0};
    std::vector<Vertex> vertices;
    std::shared_ptr<const Cutout> decal;  ///< Laid over their colours, unless null.
  };

  std::vector<Part> parts;
  std::vector<Card> cards;
  std::vector<Skin> skins;
  std::vector<Particle> particles;  ///< These two join the world's own.
  std::vector<Lamp> lamps;

  /// Puts them first.
  void add_to(Ambience& ambience) const {
    ambience.particles.insert(ambience.particles.begin(), particles.begin(), particles.end());
    ambience.lamps.insert(ambience.lamps.begin(), lamps.begin(), lamps.end());
  }
};

/// The axes of a card for a camera that looks along `look`: its right, its up and its front.
Mat3 card_axes(const Vec3& look);

}  // namespace talus
