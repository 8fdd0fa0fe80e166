#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

/// Names a texture of the overlay. 0 is always there, and is plain white.
using OverlayTexture = std::uint32_t;

/// Laid out as Dear ImGui's vertex is.
struct OverlayVertex {
  Vec2 position{0};                  ///< Pixels of the target, from its top left.
  Vec2 uv{0};                        ///< 0 to 1; filtered linearly and clamped.
  std::uint32_t color = 0xffffffff;  ///< sRGB with straight alpha, red in the lowest byte. Multiplies the texture.
};

/// A run of triangles with one texture and one clip rectangle.
struct OverlayBatch {
  OverlayTexture texture = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_vertex = 0;  ///< Added to each index.
  IVec2 clip_min{0};               ///< Pixels; the rectangle is cut to the target.
  IVec2 clip_max{1 << 20};
};

/// 2D triangles, blended in order over the picture at the target's full resolution.
struct OverlayList {
  std::vector<OverlayVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<OverlayBatch> batches;
};

/// Pixels are sRGB bytes in the order R, G, B, A, in rows from the top with no padding.
class OverlayTextures {
 public:
  enum class Alpha { straight, premultiplied };

  virtual ~OverlayTextures() = default;
  /// Up to 8,192 pixels a side.
  virtual OverlayTexture create(IVec2 size, std::span<const std::uint8_t> rgba, Alpha alpha) = 0;
  /// Replaces the rectangle of `size` at `origin`; `rgba` holds only that rectangle.
  virtual void update(OverlayTexture texture, IVec2 origin, IVec2 size, std::span<const std::uint8_t> rgba) = 0;
  virtual void destroy(OverlayTexture texture) = 0;
};

}  // namespace talus
