#include <cerrno>
#include <cstring>
#include <fstream>

#include "film_output.hpp"
#include "talus/client/pictures.hpp"
#include "talus/core/compression.hpp"

namespace talus {
namespace {

std::string big_endian(std::initializer_list<std::int64_t> words) {
  std::string bytes;
  for (const std::int64_t word : words) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

// Calls `visit(type, data)` for each chunk of a sound PNG.
template <class Visit>
void for_each_png_chunk(std::string_view png, const Visit& visit) {
  for (png.remove_prefix(8); !png.empty();) {
    std::size_t size = 0;
    for (const unsigned char byte : png.substr(0, 4)) size = size << 8 | byte;
    visit(png.substr(4, 4), png.substr(8, size));
    png.remove_prefix(12 + size);
  }
}

// Each frame is encoded as a picture of its own, whose pixels are then wrapped as the APNG specification asks.
class AnimatedPng final : public FilmOutput {
 public:
  AnimatedPng(const std::string& path, const FilmFormat& format)
      : path_(path), format_(format), draft_(path, ""), file_(draft_.path(), std::ios::binary) {}

  Result<> add(const Image& frame) override {
    const Result<std::string> png = encode_png(frame, PngEffort::small);
    TALUS_TRY(png);
    const bool first = sequence_ == 0;
    if (first) {
      file_ << png->substr(0, 8);
      for_each_png_chunk(*png, [&](std::string_view type, std::string_view data) {
        if (type != "IDAT" && type != "IEND") put(type, data);
      });
      put("acTL", big_endian({format_.frames, 0}));  // It loops for ever.
    }
    // It covers the picture, lasts 1/fps seconds, and replaces what was there.
    put("fcTL", big_endian({sequence_++, frame.size.x, frame.size.y, 0, 0, 1 << 16 | format_.fps}) + '\0' + '\0');
    for_each_png_chunk(*png, [&](std::string_view type, std::string_view data) {
      if (type == "IDAT") first ? put(type, data) : put("fdAT", big_endian({sequence_++}).append(data));
    });
    return check();
  }

  Result<> finish(std::span<const float> /*sound*/) override {
    put("IEND", "");
    file_.close();
    TALUS_TRY(check());
    return draft_.publish();
  }

 private:
  void put(std::string_view type, std::string_view data) {
    file_ << big_endian({std::ssize(data)}) << type << data << big_endian({crc32_of(data, crc32_of(type))});
  }
  Result<> check() const { return file_ ? Result<>() : fail("cannot write {}: {}", path_, std::strerror(errno)); }

  std::string path_;
  FilmFormat format_;
  Draft draft_;
  std::ofstream file_;
  std::int64_t sequence_ = 0;
};

}  // namespace

Result<std::unique_ptr<FilmOutput>> open_animated_png(const std::string& path, const FilmFormat& format) {
  return std::make_unique<AnimatedPng>(path, format);
}

}  // namespace talus
