#include <algorithm>
#include <cmath>
#include <limits>

#include "talus/audio/mixer.hpp"
#include "talus/core/files.hpp"

namespace talus {

Result<> write_wav(const std::string& path, std::span<const float> stereo) {
  constexpr std::size_t header_bytes = 44;
  constexpr std::size_t frame_bytes = 4;
  const std::size_t data_bytes = 2 * stereo.size();
  if (data_bytes > std::numeric_limits<std::uint32_t>::max() - header_bytes)
    return fail("cannot write {}: a WAV file holds six hours at most", path);
  std::string file;
  file.reserve(header_bytes + data_bytes);
  const auto put = [&](std::size_t number, int bytes) {
    for (int i = 0; i < bytes; ++i) file += static_cast<char>(number >> (8 * i));
  };
  file += "RIFF";
  put(header_bytes - 8 + data_bytes, 4);
  file += "WAVEfmt ";
  put(16, 4);  // The bytes of the format, which is
  put(1, 2);   // whole numbers,
  put(2, 2);   // in two channels.
  put(sample_rate, 4);
  put(sample_rate * frame_bytes, 4);
  put(frame_bytes, 2);
  put(16, 2);
  file += "data";
  put(data_bytes, 4);
  for (const float sample : stereo)
    put(static_cast<std::uint16_t>(std::lround(std::clamp(sample, -1.0F, 1.0F) * 32'767)), 2);
  return write_file(path, file);
}

}  // namespace talus
