#pragma once

#include <array>
#include <span>

#include "talus/figure/box_model.hpp"

namespace talus {

/// A rectangle of a box's side. Faces 0 to 5 look along -x, +x, -y, +y, -z and +z; u and v are the two axes that
/// follow that one. Shaders read it as it is.
struct FigureQuad {
  Vec3 corner{0};  ///< The least.
  std::uint32_t color = 0;
  Vec2 size{0};  ///< Along u and v.
  std::uint16_t face = 0;
  std::uint16_t bevels = 0;  ///< Bits 0 to 3 for the edges at -u, +u, -v and +v, where the surface turns away.
  std::array<std::uint8_t, 4> light{255, 255, 255, 255};  ///< Ambient, at the corner, +u, +v and both.

  int axis() const { return face >> 1; }
  int u() const { return (axis() + 1) % 3; }
  int v() const { return (axis() + 2) % 3; }
  bool operator==(const FigureQuad&) const = default;
};

struct FigureMesh {
  std::vector<std::vector<FigureQuad>> parts;  ///< As in the model.

  std::size_t quad_count() const;
  double area() const;
  bool operator==(const FigureMesh&) const = default;
};

struct BoxFace {
  std::uint32_t box = 0;  ///< Counted through all the parts.
  std::uint32_t face = 0;

  bool operator==(const BoxFace&) const = default;
};

/// How far apart two of a model's coordinates can be and still count as one.
float tolerance_of(const BoxModel& model);

/// Whether `other` touches or swallows the plane of a face from outside, and covers all of that face.
inline bool hides(const FigureBox& other, const FigureBox& box, int face, float tolerance) {
  const int axis = face >> 1;
  const float outside = (face & 1) != 0 ? box.max[axis] + tolerance : box.min[axis] - tolerance;
  const auto covers = [&](int across) {
    return other.min[across] <= box.min[across] + tolerance && other.max[across] >= box.max[across] - tolerance;
  };
  return other.min[axis] <= outside && outside <= other.max[axis] && covers((axis + 1) % 3) && covers((axis + 2) % 3);
}

/// Those that no one box of the same part `hides`, by box and then by face.
std::vector<BoxFace> find_visible_faces(const BoxModel& model);
/// `faces` are in that order. It cuts them where their light changes. All parts shade each other, and stop each other's
/// bevels.
FigureMesh shade_faces(const BoxModel& model, std::span<const BoxFace> faces);
/// Both of those, in time linear in the boxes.
FigureMesh mesh_figure(const BoxModel& model);
/// Joins evenly lit quads of one colour that share a whole edge, across boxes.
void merge_quads(FigureMesh& mesh);

/// The width of a quad's bevels, in units, where a pixel is `pixel` units wide.
inline float bevel_width(const FigureQuad& quad, float pixel) {
  return glm::min(glm::max(0.09F, 1.25F * pixel), 0.2F * glm::min(quad.size.x, quad.size.y));
}

}  // namespace talus
