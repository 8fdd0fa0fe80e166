#include "talus/core/hash.hpp"

#include <cstring>

namespace talus {

void Hasher::bytes(const void* data, std::size_t size) {
  const auto* next = static_cast<const unsigned char*>(data);
  std::uint64_t state = state_ + size;
  for (; size >= 8; size -= 8, next += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, next, 8);
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    state ^= state >> 29;
  }
  std::uint64_t tail = 0;
  if (size > 0) std::memcpy(&tail, next, size);
  state_ = mix_bits(state ^ tail);
}

}  // namespace talus
