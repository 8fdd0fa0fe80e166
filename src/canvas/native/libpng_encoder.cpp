#include <png.h>

#include <vector>

#include "talus/canvas/png.hpp"

namespace talus {

Result<std::string> encode_png(IVec2 size, std::span<const std::uint8_t> rgba, bool quick) {
  std::vector<std::uint8_t> rgb(rgba.size() / 4 * 3);
  for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = rgba[i + i / 3];

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = size.x;
  png.height = size.y;
  png.format = PNG_FORMAT_RGB;
  png.flags = quick ? PNG_IMAGE_FLAG_FAST : 0;
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string encoded(length, '\0');
  if (png_image_write_to_memory(&png, encoded.data(), &length, 0, rgb.data(), 0, nullptr) == 0) {
    return fail("cannot encode the picture: {}", static_cast<const char*>(png.message));
  }
  encoded.resize(length);
  return encoded;
}

}  // namespace talus
