#include "talus/core/detail/state_bytes.hpp"

#include <bit>
#include <cstring>

#include "talus/core/math.hpp"

namespace talus {

// Values are copied as they lie in memory, which is what saves specify only where these hold.
static_assert(std::endian::native == std::endian::little && sizeof(int) == 4 && std::numeric_limits<double>::is_iec559);
static_assert(sizeof(Vec3) == 12 && sizeof(Mat3) == 36 && offsetof(Quat, w) == 12);

StateReader::StateReader(std::optional<std::string_view> written, int version, StateReader* cache)
    : StateVisitor(version, !written),
      left_(written.value_or("")),
      cache_(cache),
      problem_(cache != nullptr ? cache->problem_ : own_problem_) {}

void StateReader::bytes(void* data, std::size_t size) {
  if (blank() || size == 0) return;
  if (verify(size <= left_.size(), "it ends too soon")) {
    std::memcpy(data, left_.data(), size);
    left_.remove_prefix(size);
  } else {
    std::memset(data, 0, size);
  }
}

Result<> StateReader::finish() {
  if (verify(at_end() && (cache_ == nullptr || cache_->at_end()), "it is longer than it should be")) return {};
  return std::unexpected(Error{problem_});
}

bool StateReader::verify(bool holds, std::string_view problem) {
  if (!holds && problem_.empty()) problem_ = problem;
  return problem_.empty();
}

bool StateReader::has_room(std::uint64_t count, std::size_t item_size) {
  // An item takes a byte at least, and in memory it is never so very much larger than here.
  constexpr std::uint64_t most_growth = 64;
  constexpr std::uint64_t slack = 1 << 20;
  const std::uint64_t left = left_.size();
  return verify(count <= left && count * item_size <= most_growth * left + slack, "a list is longer than its data");
}

}  // namespace talus
