#include "talus/canvas/png.hpp"

#include "talus/client/pictures.hpp"
#include "talus/core/files.hpp"

namespace talus {

Result<std::string> encode_png(const Image& image, PngEffort effort) {
  return encode_png(image.size, image.rgba, effort == PngEffort::fast);
}

Result<> write_png(const std::string& path, const Image& image) {
  return encode_png(image).and_then([&](const std::string& encoded) { return write_file(path, encoded); });
}

}  // namespace talus
