#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "talus/core/compression.hpp"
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

std::string compress_as(Wrapper wrapper, std::string_view bytes) {
  constexpr int level = 6;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  TALUS_ASSERT(compressor != nullptr);
  std::string stream(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
  const auto compress = wrapper == Wrapper::gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
  stream.resize(compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  return stream;
}

// The size is not known beforehand, or cannot be trusted, so the room grows until it is enough.
Result<std::string> expand_from(Wrapper wrapper, std::string_view stream, std::size_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  TALUS_ASSERT(decompressor != nullptr);
  const auto expand = wrapper == Wrapper::gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
  for (std::uint64_t room = std::uint64_t{4} * stream.size() + 4096;; room *= 4) {
    std::string bytes(std::min<std::uint64_t>(room, max_bytes), '\0');
    std::size_t read = 0;
    std::size_t written = 0;
    const libdeflate_result result =
        expand(decompressor.get(), stream.data(), stream.size(), bytes.data(), bytes.size(), &read, &written);
    if (result == LIBDEFLATE_SUCCESS) {
      bytes.resize(written);
      return bytes;
    }
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return fail("its compressed data is damaged or cut short");
    if (room >= max_bytes) return fail("its compressed data inflates to more than the limit of {} bytes", max_bytes);
  }
}

}  // namespace talus
