#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "talus/core/error.hpp"

// Each platform has its own. Any thread may call them, and they may block.
namespace talus {

/// A raw DEFLATE stream (RFC 1951).
std::string deflate_bytes(std::string_view bytes);
/// Nothing unless the stream is sound and holds exactly `size` bytes.
std::optional<std::string> inflate_bytes(std::string_view stream, std::size_t size);
/// The CRC-32 of gzip and PNG, going on from `crc`.
std::uint32_t crc32_of(std::string_view bytes, std::uint32_t crc = 0);

enum class Wrapper { gzip, zlib };

std::string compress_as(Wrapper wrapper, std::string_view bytes);
/// Fails for a stream that is damaged, cut short or holds over `max_bytes`. What follows the stream is passed over.
Result<std::string> expand_from(Wrapper wrapper, std::string_view stream, std::size_t max_bytes);

}  // namespace talus
