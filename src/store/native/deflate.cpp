#include <libdeflate.h>

#include <memory>

#include "store/compression.hpp"
#include "talus/core/error.hpp"

namespace talus {

// The two work areas are too large to make for each record, and hold nothing between calls.

std::string deflate_bytes(std::string_view bytes) {
  constexpr int level = 2;
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  TALUS_ASSERT(compressor != nullptr);
  std::string stream(libdeflate_deflate_compress_bound(compressor.get(), bytes.size()), '\0');
  stream.resize(
      libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  return stream;
}

std::optional<std::string> inflate_bytes(std::string_view stream, std::size_t size) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  TALUS_ASSERT(decompressor != nullptr);
  std::string bytes(size, '\0');
  const libdeflate_result result =
      libdeflate_deflate_decompress(decompressor.get(), stream.data(), stream.size(), bytes.data(), size, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::optional(std::move(bytes)) : std::nullopt;
}

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t crc) {
  return bytes.empty() ? crc : libdeflate_crc32(crc, bytes.data(), bytes.size());
}

}  // namespace talus
