#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "talus/core/embedded.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// sRGB with straight alpha, each from 0 to 1.
struct Color {
  Vec3 rgb{1};
  float alpha = 1;

  /// From 0xRRGGBB.
  static constexpr Color hex(std::uint32_t value, float alpha = 1) {
    const auto channel = [&](int shift) { return static_cast<float>((value >> shift) & 255) / 255; };
    return {{channel(16), channel(8), channel(0)}, alpha};
  }
  static Color from_linear(const Vec3& linear);

  Color faded(float factor) const { return {rgb, alpha * factor}; }
  Color shaded(float factor) const { return {glm::min(rgb * factor, 1.0F), alpha}; }
  /// Four bytes, red in the lowest.
  std::uint32_t packed() const;
  bool operator==(const Color&) const = default;
};

struct TextStyle {
  float size = 14;  ///< The height of an em.
  Color color;
  bool bold = false;
  float align = 0;  ///< The part of the text's width that is left of its position: 0.5 centres it.
};

/// The TrueType file of the font that every canvas writes in.
EmbeddedFile canvas_font(bool bold);

/// Anti-aliased 2D drawing into pixels that start transparent. Shapes add to a path, which `fill`, `glow` or `stroke`
/// draws and clears. Lengths are in units, from the top left.
class Canvas {
 public:
  /// `scale` is pixels a unit.
  Canvas(Vec2 size, float scale);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  /// Moves the origin of what is drawn from now on to `origin`, from the top left.
  void set_origin(Vec2 origin);

  Canvas& rectangle(Vec2 corner, Vec2 size, float rounding = 0);
  Canvas& circle(Vec2 centre, float radius);
  Canvas& line(std::initializer_list<Vec2> points);
  Canvas& polygon(std::initializer_list<Vec2> points);
  /// A quadratic Bézier curve.
  Canvas& curve(Vec2 from, Vec2 control, Vec2 to);

  void fill(const Color& color);
  /// Fills with `color` at `centre`, fading smoothly to nothing at `radius`.
  void glow(const Color& color, Vec2 centre, float radius);
  /// With round ends and joins.
  void stroke(const Color& color, float width);

  /// Lays premultiplied R, G, B, A over it, pixel for pixel. `size` is in pixels.
  void image(Vec2 corner, IVec2 size, std::span<const std::uint8_t> rgba);

  /// Writes one line of UTF-8 with its baseline through `position`.
  void text(std::string_view text, Vec2 position, const TextStyle& style);
  static float text_width(std::string_view text, const TextStyle& style);

  IVec2 pixel_size() const;
  /// Premultiplied R, G, B, A, in rows from the top.
  std::vector<std::uint8_t> pixels() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
