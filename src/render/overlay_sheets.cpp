#include "talus/render/detail/overlay_sheets.hpp"

#include <algorithm>
#include <array>

#include "talus/core/error.hpp"

namespace talus {

OverlaySheets::OverlaySheets() {
  create({1, 1}, std::array<std::uint8_t, 4>{255, 255, 255, 255}, Alpha::premultiplied);
}

OverlayTexture OverlaySheets::create(IVec2 size, std::span<const std::uint8_t> rgba, Alpha alpha) {
  const auto texture = static_cast<OverlayTexture>(std::ranges::find(sheets_, 0U, &Sheet::revision) - sheets_.begin());
  if (texture == sheets_.size()) sheets_.emplace_back();
  sheets_[texture] = {size, std::vector<std::uint8_t>(rgba.size()), alpha, ++revisions_};
  update(texture, {0, 0}, size, rgba);
  return texture;
}

void OverlaySheets::update(OverlayTexture texture, IVec2 origin, IVec2 size, std::span<const std::uint8_t> rgba) {
  TALUS_ASSERT(texture < sheets_.size());
  Sheet& sheet = sheets_[texture];
  const std::size_t row_bytes = std::size_t{4} * size.x;
  TALUS_ASSERT(glm::max(origin, 0) == origin && glm::max(origin + size, sheet.size) == sheet.size &&
               rgba.size() == row_bytes * size.y);
  for (int y = 0; y < size.y; ++y) {
    const std::span row = std::span(sheet.rgba).subspan(std::size_t{4} * ((origin.y + y) * sheet.size.x + origin.x));
    std::ranges::copy(rgba.subspan(y * row_bytes, row_bytes), row.begin());
    for (std::size_t i = 0; sheet.given_as == Alpha::straight && i < row_bytes; ++i) {
      if (i % 4 != 3) row[i] = (row[i] * row[i | 3] + 127) / 255;
    }
  }
  sheet.revision = ++revisions_;
}

void OverlaySheets::destroy(OverlayTexture texture) {
  TALUS_ASSERT(texture != 0 && texture < sheets_.size() && sheets_[texture].revision != 0);
  sheets_[texture] = {};
}

}  // namespace talus
