#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace talus {

/// A bijection in which every input bit affects every output bit.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31);
}

/// A hash as a number in [0, 1).
constexpr float unit_float(std::uint64_t hash) { return static_cast<float>(hash >> 40) * 0x1p-24F; }

/// A running 64-bit digest, the same on every little-endian platform. Not cryptographic.
class Hasher {
 public:
  Hasher() = default;
  /// Goes on from where the hasher with that digest was.
  explicit Hasher(std::uint64_t digest) : state_(digest) {}

  void bytes(const void* data, std::size_t size);
  std::uint64_t digest() const { return state_; }

  /// Numbers, vectors and other values that have no padding.
  template <class... Values>
    requires(std::is_trivially_copyable_v<Values> && ...)
  void operator()(const Values&... values) {
    (bytes(&values, sizeof values), ...);
  }

  void text(std::string_view value) {
    (*this)(static_cast<std::uint64_t>(value.size()));
    bytes(value.data(), value.size());
  }

 private:
  std::uint64_t state_ = 0x7a1b5;
};

/// Numbers that depend only on the seed and on how many were drawn.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(mix_bits(seed)) {}
  constexpr std::uint64_t bits() { return mix_bits(state_ += 0x9e3779b97f4a7c15U); }
  constexpr float unit() { return unit_float(bits()); }
  constexpr float between(float low, float high) { return low + (high - low) * unit(); }
  /// An integer in [0, count).
  constexpr int below(int count) { return static_cast<int>(bits() % static_cast<std::uint64_t>(count)); }

 private:
  std::uint64_t state_;
};

}  // namespace talus
