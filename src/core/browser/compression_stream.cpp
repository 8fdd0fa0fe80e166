#include <array>

#include "talus/core/compression.hpp"
#include "talus/core/detail/page.hpp"

namespace talus {
namespace {

constexpr std::string_view raw_stream = R"("deflate-raw")";

std::string_view stream_format(Wrapper wrapper) { return wrapper == Wrapper::gzip ? R"("gzip")" : R"("deflate")"; }

Result<std::string> expand_stream(std::string_view format, std::string_view stream, std::size_t max_bytes) {
  return ask_page("compression.expand", format_text("{},{}", format, max_bytes), std::string(stream));
}

// What each byte leaves when it is divided by the reversed polynomial. Browsers offer no CRC.
constexpr std::array<std::uint32_t, 256> crc_remainders = [] {
  std::array<std::uint32_t, 256> remainders{};
  for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
    std::uint32_t left = byte;
    for (int bit = 0; bit < 8; ++bit) left = (left >> 1) ^ (left % 2 * 0xedb88320U);
    remainders[byte] = left;
  }
  return remainders;
}();

}  // namespace

std::string deflate_bytes(std::string_view bytes) {
  return demand_of_page("compression.compress", raw_stream, std::string(bytes));
}

std::optional<std::string> inflate_bytes(std::string_view stream, std::size_t size) {
  Result<std::string> bytes = expand_stream(raw_stream, stream, size);
  return bytes && bytes->size() == size ? std::optional(std::move(*bytes)) : std::nullopt;
}

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t crc) {
  crc = ~crc;
  for (const char byte : bytes) crc = crc_remainders[(crc ^ static_cast<unsigned char>(byte)) & 255] ^ (crc >> 8);
  return ~crc;
}

std::string compress_as(Wrapper wrapper, std::string_view bytes) {
  return demand_of_page("compression.compress", stream_format(wrapper), std::string(bytes));
}

Result<std::string> expand_from(Wrapper wrapper, std::string_view stream, std::size_t max_bytes) {
  return expand_stream(stream_format(wrapper), stream, max_bytes);
}

}  // namespace talus
