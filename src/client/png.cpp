#include <png.h>

#include "talus/client/pictures.hpp"
#include "talus/core/files.hpp"

namespace talus {

Result<std::string> encode_png(const Image& image, PngEffort effort) {
  std::vector<std::uint8_t> rgb(image.rgba.size() / 4 * 3);
  for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = image.rgba[i + i / 3];

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.size.x;
  png.height = image.size.y;
  png.format = PNG_FORMAT_RGB;
  png.flags = effort == PngEffort::fast ? PNG_IMAGE_FLAG_FAST : 0;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&png, encoded.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
    return fail("cannot encode the picture: {}", static_cast<const char*>(png.message));
  }
  encoded.resize(size);
  return encoded;
}

Result<> write_png(const std::string& path, const Image& image) {
  return encode_png(image).and_then([&](const std::string& encoded) { return write_file(path, encoded); });
}

}  // namespace talus
