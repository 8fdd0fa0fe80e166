#include "sha1.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include "talus/core/text.hpp"

namespace talus {
namespace {

void absorb_block(std::array<std::uint32_t, 5>& digest, std::string_view block) {
  std::array<std::uint32_t, 80> words{};
  for (std::size_t i = 0; i < 64; ++i) words[i / 4] = words[i / 4] << 8 | static_cast<unsigned char>(block[i]);
  for (std::size_t i = 16; i < 80; ++i)
    words[i] = std::rotl(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
  std::array<std::uint32_t, 5> state = digest;
  for (std::size_t i = 0; i < 80; ++i) {
    const auto [a, b, c, d, e] = state;
    const std::array<std::uint32_t, 4> mixed{((b & c) | (~b & d)) + 0x5a827999, (b ^ c ^ d) + 0x6ed9eba1,
                                             ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc, (b ^ c ^ d) + 0xca62c1d6};
    state = {std::rotl(a, 5) + mixed[i / 20] + e + words[i], a, std::rotl(b, 30), c, d};
  }
  for (std::size_t i = 0; i < digest.size(); ++i) digest[i] += state[i];
}

}  // namespace

std::string sha1_of(std::string_view bytes) {
  std::array<std::uint32_t, 5> digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  const std::size_t whole = bytes.size() / 64 * 64;
  std::string tail = std::string(bytes.substr(whole)) + '\x80';
  tail.resize(tail.size() <= 56 ? 56 : 120);
  for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(std::uint64_t{8} * bytes.size() >> shift);
  for (std::string_view left : {bytes.substr(0, whole), std::string_view(tail)}) {
    for (; !left.empty(); left.remove_prefix(64)) absorb_block(digest, left);
  }
  std::string text;
  for (const std::uint32_t word : digest) text += format_text("{:08x}", word);
  return text;
}

}  // namespace talus
