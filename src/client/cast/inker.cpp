#include "talus/client/inker.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr float heavy_line = 1.7F;
constexpr float light_line = 0.6F;

auto rounded_shape(Vec2 corner, Vec2 size, float rounding) {
  return [=](Canvas& canvas, float grown, const Color& color) {
    const float radius = std::min(rounding, std::min(size.x, size.y) / 2);
    canvas.rectangle(corner - grown, size + 2 * grown, radius + grown).fill(color);
  };
}

auto cornered_shape(const std::array<Vec2, 4>& at) {
  return [=](Canvas& canvas, float grown, const Color& color) {
    canvas.polygon({at[0], at[1], at[2], at[3]}).fill(color);
    canvas.polygon({at[0], at[1], at[2], at[3]}).stroke(color, 2 * grown + 0.6F);
  };
}

auto stroked_shape(Vec2 from, Vec2 control, Vec2 to, float width) {
  return [=](Canvas& canvas, float grown, const Color& color) {
    canvas.curve(from, control, to).stroke(color, width + 2 * grown);
  };
}

}  // namespace

void Inker::blob(Vec2 centre, Vec2 size, float rounding, const Color& color) {
  const Vec2 corner = centre + offset_ - size / 2.0F;
  const Vec2 shade = glm::min(size * 0.16F, Vec2(2.2F, 1.6F));
  layers_.push_back({rounded_shape(corner, size, rounding), rounded_shape(corner, size - shade, rounding), color});
}

void Inker::patch(const std::array<Vec2, 4>& corners, const Color& color) {
  std::array<Vec2, 4> whole{};
  std::ranges::transform(corners, whole.begin(), [&](const Vec2& corner) { return corner + offset_; });
  const Vec2 brightest = std::ranges::min(whole, {}, [](const Vec2& corner) { return 2 * corner.x + corner.y; });
  std::array<Vec2, 4> lit{};
  std::ranges::transform(whole, lit.begin(), [&](const Vec2& corner) { return glm::mix(corner, brightest, 0.18F); });
  layers_.push_back({cornered_shape(whole), cornered_shape(lit), color});
}

void Inker::limb(Vec2 from, Vec2 to, float width, const Color& color) {
  const auto along = [&](const Vec2& shift, float thickness) {
    return stroked_shape(from + shift, (from + to) / 2.0F + shift, to + shift, thickness);
  };
  layers_.push_back({along(offset_, width), along(offset_ - Vec2(0.12F * width, 0), 0.75F * width), color});
}

void Inker::dab(Vec2 centre, Vec2 size, const Color& color) {
  layers_.push_back({rounded_shape(centre + offset_ - size / 2.0F, size, size.x), {}, color});
}

void Inker::mark(Vec2 from, Vec2 control, Vec2 to, float width, const Color& color) {
  layers_.push_back({stroked_shape(from + offset_, control + offset_, to + offset_, width), {}, color});
}

void Inker::draw(Canvas& canvas) const {
  for (const Layer& layer : layers_) {
    if (layer.lit) layer.whole(canvas, heavy_line, ink);
  }
  for (const Layer& layer : layers_) {
    if (layer.lit) {
      layer.whole(canvas, light_line, ink);
      // Shadows are a little blue.
      layer.whole(canvas, 0, {layer.color.rgb * Vec3(0.78F, 0.74F, 0.84F)});
    }
    (layer.lit ? layer.lit : layer.whole)(canvas, 0, layer.color);
  }
}

}  // namespace talus
