#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/core/hash.hpp"
#include "talus/core/state.hpp"

namespace talus {

class StateHasher final : public StateVisitor {
 public:
  explicit StateHasher(Hasher& hasher) : hasher_(hasher) {}
  void bytes(void* data, std::size_t size) override { hasher_.bytes(data, size); }

 private:
  Hasher& hasher_;
};

class StateWriter final : public StateVisitor {
 public:
  explicit StateWriter(std::vector<std::byte>& written) : written_(written) {}
  void bytes(void* data, std::size_t size) override {
    written_.resize(written_.size() + size);
    std::memcpy(&written_[written_.size() - size], data, size);
  }

 private:
  std::vector<std::byte>& written_;
};

/// Reads what a StateWriter wrote in this process. It is not for files, which may be damaged.
class StateReader final : public StateVisitor {
 public:
  explicit StateReader(std::span<const std::byte> written) : left_(written) {}
  bool loading() const override { return true; }
  void bytes(void* data, std::size_t size) override {
    TALUS_ASSERT(size <= left_.size());
    std::memcpy(data, left_.data(), size);
    left_ = left_.subspan(size);
  }
  bool finished() const { return left_.empty(); }

 private:
  std::span<const std::byte> left_;
};

}  // namespace talus
