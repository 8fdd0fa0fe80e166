#include <glm/vec4.hpp>

#include <algorithm>

#include "talus/render/figures.hpp"

namespace talus {
namespace {

constexpr int silhouette_rows = 64;

// Premultiplied, from 0 to 255.
struct CutoutLevel {
  IVec2 size;
  std::vector<glm::vec4> texels;

  const glm::vec4& at(const IVec2& texel) const {
    const IVec2 within = glm::min(texel, size - 1);
    return texels[within.y * size.x + within.x];
  }

  CutoutLevel halved() const {
    CutoutLevel half{Cutout::size_at(size, 1)};
    for_each_cell({IVec3(0), {half.size.x, 1, half.size.y}}, [&](const IVec3& cell) {
      const IVec2 first(2 * cell.x, 2 * cell.z);
      half.texels.push_back((at(first) + at(first + IVec2(1, 0)) + at(first + IVec2(0, 1)) + at(first + 1)) / 4.0F);
    });
    return half;
  }

  // Averaging thins out what is thin, until it falls under the cut. This factor of alpha puts it back (Castaño, 2010).
  float gain_to_cover(double share) const {
    std::vector<float> alphas(texels.size());
    std::ranges::transform(texels, alphas.begin(), [](const glm::vec4& texel) { return texel.a; });
    const std::int64_t covered = std::llround(share * static_cast<double>(alphas.size()));
    if (covered == 0) return 1;
    std::ranges::nth_element(alphas, alphas.begin() + covered - 1, std::greater());
    return 128.25F / std::max(alphas[covered - 1], 1.0F);
  }

  std::vector<FigureQuad> silhouette() const {
    std::vector<FigureQuad> quads;
    const float texel = 1.0F / static_cast<float>(size.y);
    for (int y = 0; y < size.y; ++y) {
      for (int first = 0, end = 0; first < size.x; first = ++end) {
        while (end < size.x && at({end, y}).a >= 128) ++end;
        const Vec3 corner(first - size.x / 2.0, size.y - 1 - y, 0);
        if (end > first) quads.push_back({.corner = corner * texel, .size = Vec2(end - first, 1) * texel, .face = 5});
      }
    }
    return quads;
  }
};

}  // namespace

Cutout::Cutout(const Image& image) : size(image.size) {
  CutoutLevel level{size};
  for (std::size_t i = 0; i < image.rgba.size(); i += 4)
    level.texels.emplace_back(image.rgba[i], image.rgba[i + 1], image.rgba[i + 2], image.rgba[i + 3]);
  const auto opaque = std::ranges::count_if(level.texels, [](const glm::vec4& texel) { return texel.a >= 128; });
  const double share = static_cast<double>(opaque) / static_cast<double>(level.texels.size());
  for (bool last = false; !last; level = level.halved(), ++levels) {
    const float gain = levels == 0 ? 1 : level.gain_to_cover(share);
    for (const glm::vec4& texel : level.texels) {
      const glm::uvec4 bytes =
          glm::min(glm::vec4(Vec3(texel) * 255.0F / std::max(texel.a, 1e-3F), texel.a * gain), 255.0F);
      texels.push_back(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
    }
    if (silhouette.empty() && level.size.y <= silhouette_rows) silhouette = level.silhouette();
    last = level.size == IVec2(1);
  }
}

}  // namespace talus
