#include "talus/figure/portrait.hpp"

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <glm/vec4.hpp>

#include <cmath>
#include <limits>

namespace talus {
namespace {

constexpr int samples_a_side = 3;

// Samples in which x is right, y is down and z is towards the eye.
class Easel {
 public:
  Easel(int side, float pixel) : side_(side), pixel_(pixel), samples_(static_cast<std::size_t>(side) * side) {}

  /// `axes` and `shift` take the quad's units to samples.
  void paint(const FigureQuad& quad, const Mat3& axes, const Vec3& shift) {
    const Vec3 normal = glm::normalize(axes[quad.axis()]) * ((quad.face & 1) != 0 ? 1.0F : -1.0F);
    if (normal.z < 1e-3F) return;
    const Vec3 corner = axes * quad.corner + shift;
    const std::array along{axes[quad.u()], axes[quad.v()]};
    const glm::mat2 to_units = glm::inverse(glm::mat2(Vec2(along[0]), Vec2(along[1])));
    const Vec2 u(along[0] * quad.size.x);
    const Vec2 v(along[1] * quad.size.y);
    const auto bounded = [&](const Vec2& point) { return IVec2(glm::clamp(point, 0.0F, static_cast<float>(side_))); };
    const IVec2 first = bounded(Vec2(corner) + glm::min(u, 0.0F) + glm::min(v, 0.0F));
    const IVec2 end = bounded(Vec2(corner) + glm::max(u, 0.0F) + glm::max(v, 0.0F) + 1.0F);

    std::array<float, 5> brightness{};  // On each bevel, and within them.
    for (int edge = 0; edge < 4; ++edge)
      brightness[edge] = 1.04F * lit(normal + glm::normalize(along[edge / 2]) * (edge % 2 == 0 ? -0.8F : 0.8F));
    brightness[4] = lit(normal);
    const Vec3 color(quad.color >> 16 & 255, quad.color >> 8 & 255, quad.color & 255);
    const float bevel = bevel_width(quad, pixel_);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        const Vec2 at = to_units * (Vec2(x, y) + 0.5F - Vec2(corner));
        const glm::vec4 to_edges(at.x, quad.size.x - at.x, at.y, quad.size.y - at.y);
        if (glm::any(glm::lessThan(to_edges, glm::vec4(-1e-3F)))) continue;
        const float depth = corner.z + at.x * along[0].z + at.y * along[1].z;
        Sample& sample = samples_[y * side_ + x];
        if (depth < sample.depth) continue;
        int edge = 0;
        while (edge < 4 && ((quad.bevels >> edge & 1) == 0 || to_edges[edge] > bevel)) ++edge;
        const Vec2 share = at / quad.size;
        const Vec2 rows = glm::mix(Vec2(quad.light[0], quad.light[2]), Vec2(quad.light[1], quad.light[3]), share.x);
        const float open = 0.5F + glm::mix(rows.x, rows.y, share.y) / 510;
        sample = {glm::min(color * (brightness[edge] * open), 255.0F), depth};
      }
    }
  }

  std::vector<std::uint8_t> pixels() const {
    const int side = side_ / samples_a_side;
    std::vector<glm::vec4> sums(static_cast<std::size_t>(side) * side, glm::vec4(0));
    for (int y = 0; y < side_; ++y) {
      for (int x = 0; x < side_; ++x) {
        if (const Sample& sample = samples_[y * side_ + x]; sample.depth > Sample().depth)
          sums[y / samples_a_side * side + x / samples_a_side] += glm::vec4(sample.color, 255);
      }
    }
    std::vector<std::uint8_t> bytes(4 * sums.size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = static_cast<std::uint8_t>(sums[i / 4][static_cast<int>(i % 4)] / (samples_a_side * samples_a_side));
    return bytes;
  }

 private:
  struct Sample {
    Vec3 color{0};
    float depth = std::numeric_limits<float>::lowest();
  };

  // From above and to the left, as a factor of sRGB.
  static float lit(const Vec3& normal) {
    return 0.78F + 0.3F * glm::dot(glm::normalize(normal), Vec3(-0.42F, -0.66F, 0.62F));
  }

  int side_;
  float pixel_;  // Units.
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<std::uint8_t> draw_portrait(const FigureMesh& mesh, std::span<const Pose> poses, const PortraitView& view) {
  TALUS_ASSERT(view.side > 0 && view.width > 0 && (poses.empty() || poses.size() == mesh.parts.size()));
  const auto side = static_cast<float>(view.side * samples_a_side);
  const Mat3 flipped(1, 0, 0, 0, -1, 0, 0, 0, 1);
  const Mat3 lens = flipped * (side / view.width) *
                    glm::mat3_cast(glm::angleAxis(view.dip, Vec3(1, 0, 0)) * glm::angleAxis(view.turn, Vec3(0, 1, 0)));
  Easel easel(view.side * samples_a_side, view.width / static_cast<float>(view.side));
  for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
    const Pose pose = poses.empty() ? Pose() : poses[part];
    const Mat3 axes = lens * Mat3(pose.basis());
    const Vec3 shift = lens * (Vec3(pose.position) - view.centre) + Vec3(side / 2, side / 2, 0);
    for (const FigureQuad& quad : mesh.parts[part]) easel.paint(quad, axes, shift);
  }
  return easel.pixels();
}

}  // namespace talus
