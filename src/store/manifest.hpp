#pragma once

#include "store/archive.hpp"
#include "talus/core/state.hpp"

// The records that describe the others.
namespace talus {

inline constexpr std::string_view manifest_key = "manifest";
inline constexpr std::string_view spare_prefix = "spare/";
inline constexpr std::size_t max_record_bytes = 900 << 20;  ///< Under the most that SQLite takes.

struct Manifest {
  struct Bucket {
    std::uint32_t number = 0;
    std::uint32_t checksum = 0;
  };

  std::int32_t version = store_format_version;
  StoredKind kind = StoredKind::save;
  std::uint64_t records = 0;
  std::vector<Bucket> buckets;  ///< Those that hold anything.

  void visit(StateVisitor& visitor);
};

std::size_t bucket_of(std::string_view key);
std::string bucket_key(std::size_t bucket);
/// Whether a value's checksum is right.
bool is_sealed(std::string_view key, std::string_view value);
/// Of a sealed value.
std::uint32_t checksum_in(std::string_view value);

}  // namespace talus
