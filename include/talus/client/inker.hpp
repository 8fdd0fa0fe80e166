#pragma once

#include <array>
#include <functional>
#include <vector>

#include "talus/canvas/canvas.hpp"

namespace talus {

/// Collects the shapes of a drawing, back to front, and then inks them: a heavy line round all, and a light one round
/// each. The light is from the top left.
class Inker {
 public:
  static constexpr Color ink = Color::hex(0x241a28);

  /// Moves what is added from now on.
  void shift(Vec2 offset) { offset_ = offset; }

  void blob(Vec2 centre, Vec2 size, float rounding, const Color& color);
  void ball(Vec2 centre, float radius, const Color& color) { blob(centre, Vec2(2 * radius), radius, color); }
  /// Repeat a corner for a triangle.
  void patch(const std::array<Vec2, 4>& corners, const Color& color);
  void limb(Vec2 from, Vec2 to, float width, const Color& color);
  /// These two have neither an outline nor a shade.
  void dab(Vec2 centre, Vec2 size, const Color& color);
  void mark(Vec2 from, Vec2 control, Vec2 to, float width = 0.9F, const Color& color = ink);

  bool empty() const { return layers_.empty(); }
  void draw(Canvas& canvas) const;

 private:
  /// Draws itself `grown` larger all round, in one colour.
  using Shape = std::function<void(Canvas&, float grown, const Color&)>;
  struct Layer {
    Shape whole;
    Shape lit;  // Empty for a detail.
    Color color;
  };

  Vec2 offset_{0};
  std::vector<Layer> layers_;
};

}  // namespace talus
