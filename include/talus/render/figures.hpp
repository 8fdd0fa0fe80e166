#pragma once

#include <memory>
#include <vector>

#include "talus/figure/figure_mesh.hpp"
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
};

/// The axes of a card for a camera that looks along `look`: its right, its up and its front.
Mat3 card_axes(const Vec3& look);

}  // namespace talus
