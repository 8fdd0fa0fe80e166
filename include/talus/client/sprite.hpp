#pragma once

#include <array>

#include "talus/canvas/canvas.hpp"
#include "talus/render/overlay.hpp"

namespace talus {

/// Adds a textured four-cornered shape. `corners` are pixels: top left, top right, bottom right, bottom left.
void add_quad(OverlayList& list, OverlayTexture texture, const std::array<Vec2, 4>& corners, const Color& tint);
void add_rectangle(OverlayList& list, OverlayTexture texture, Vec2 corner, Vec2 size, const Color& tint);

/// A drawing that stays on the GPU, so that showing it again costs one quad.
class Sprite {
 public:
  /// `textures` must outlive it.
  explicit Sprite(OverlayTextures& textures) : textures_(textures) {}
  ~Sprite();
  Sprite(const Sprite&) = delete;
  Sprite& operator=(const Sprite&) = delete;

  void replace(const Canvas& drawing);

  /// Shows it pixel for pixel. `anchor` is the point of it, from (0, 0) to (1, 1), that goes to `position`.
  void show(OverlayList& list, Vec2 position, Vec2 anchor, float opacity = 1) const;

  OverlayTexture texture() const { return texture_; }
  Vec2 size() const { return size_; }

 private:
  OverlayTextures& textures_;
  OverlayTexture texture_ = 0;
  IVec2 size_{0};
};

}  // namespace talus
