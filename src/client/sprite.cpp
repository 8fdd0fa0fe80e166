#include "talus/client/sprite.hpp"

namespace talus {

void add_quad(OverlayList& list, OverlayTexture texture, const std::array<Vec2, 4>& corners, const Color& tint) {
  if (list.batches.empty() || list.batches.back().texture != texture) {
    list.batches.push_back({.texture = texture, .first_index = static_cast<std::uint32_t>(list.indices.size())});
  }
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) list.indices.push_back(list.vertices.size() + corner);
  list.batches.back().index_count += 6;
  constexpr std::array<Vec2, 4> uv{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (std::size_t i = 0; i < corners.size(); ++i) list.vertices.push_back({corners[i], uv[i], tint.packed()});
}

void add_rectangle(OverlayList& list, OverlayTexture texture, Vec2 corner, Vec2 size, const Color& tint) {
  add_quad(list, texture, {corner, corner + Vec2(size.x, 0), corner + size, corner + Vec2(0, size.y)}, tint);
}

Sprite::~Sprite() {
  if (texture_ != 0) textures_.destroy(texture_);
}

void Sprite::replace(const Canvas& drawing) {
  if (drawing.pixel_size() == size_) return textures_.update(texture_, IVec2(0), size_, drawing.pixels());
  if (texture_ != 0) textures_.destroy(texture_);
  size_ = drawing.pixel_size();
  texture_ = textures_.create(size_, drawing.pixels(), OverlayTextures::Alpha::premultiplied);
}

void Sprite::show(OverlayList& list, Vec2 position, Vec2 anchor, float opacity) const {
  if (texture_ != 0) add_rectangle(list, texture_, glm::round(position - anchor * size()), size(), {.alpha = opacity});
}

}  // namespace talus
