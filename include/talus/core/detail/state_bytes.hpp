#pragma once

#include <limits>
#include <optional>

#include "talus/core/state.hpp"

namespace talus {

/// Turns state into bytes that are the same on every platform.
class StateWriter final : public StateVisitor {
 public:
  /// What is visited as a cache goes to `cache`, or without one among the rest.
  explicit StateWriter(StateWriter* cache = nullptr) : cache_(cache) {}

  StateVisitor& cache() override { return cache_ != nullptr ? *cache_ : *this; }
  void bytes(void* data, std::size_t size) override { written_.append(static_cast<const char*>(data), size); }

  std::string take() { return std::move(written_); }
  /// Whether it was given a NaN, which no reader takes.
  bool spoilt() const { return spoilt_; }

 private:
  bool verify(bool holds, std::string_view /*problem*/) override {
    spoilt_ = spoilt_ || !holds;
    return holds;
  }

  StateWriter* cache_;
  std::string written_;
  bool spoilt_ = false;
};

/// Reads what a StateWriter wrote, however damaged. After the first problem, it gives only zeros.
class StateReader final : public StateVisitor {
 public:
  static constexpr int newest = std::numeric_limits<int>::max();

  /// `written` must outlive it; without any, the reader is blank. `version` is that of its layout.
  explicit StateReader(std::optional<std::string_view> written, int version = newest, StateReader* cache = nullptr);
  StateReader(const StateReader&) = delete;
  StateReader& operator=(const StateReader&) = delete;

  StateVisitor& cache() override { return cache_ != nullptr ? *cache_ : *this; }
  void bytes(void* data, std::size_t size) override;

  bool at_end() const { return left_.empty(); }
  /// The first problem here or in the cache. Bytes that were never read are one.
  Result<> finish();

 private:
  bool verify(bool holds, std::string_view problem) override;
  bool has_room(std::uint64_t count, std::size_t item_size) override;

  std::string_view left_;
  StateReader* cache_;
  std::string own_problem_;
  std::string& problem_;  // Shared with the cache.
};

}  // namespace talus
