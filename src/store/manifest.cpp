#include "store/manifest.hpp"

#include <cstring>

#include "talus/core/compression.hpp"

namespace talus {
namespace {

constexpr std::size_t seal_bytes = 8;  // The checksum, then the size.
constexpr std::uint64_t best_deflate_ratio = 1032;

}  // namespace

void Manifest::visit(StateVisitor& visitor) {
  visitor(version, kind, records);
  visitor.list(buckets);
  visitor.expect(kind <= StoredKind::recording, "it is of no known kind");
  for (const Bucket& bucket : buckets)
    visitor.expect(bucket.number < std::tuple_size_v<RecordIndex>, "it names no bucket");
}

std::size_t bucket_of(std::string_view key) { return crc32_of(key) % std::tuple_size_v<RecordIndex>; }

std::string bucket_key(std::size_t bucket) { return format_text("index/{}", bucket); }

std::uint32_t checksum_in(std::string_view value) {
  std::uint32_t checksum = 0;
  if (value.size() >= sizeof checksum) std::memcpy(&checksum, value.data(), sizeof checksum);
  return checksum;
}

std::string seal_record(std::string_view key, std::string_view bytes) {
  std::string value = std::string(seal_bytes, '\0') + deflate_bytes(bytes);
  const auto size = static_cast<std::uint32_t>(bytes.size());
  std::memcpy(&value[4], &size, sizeof size);
  const std::uint32_t checksum = crc32_of(std::string_view(value).substr(4), crc32_of(key));
  std::memcpy(value.data(), &checksum, sizeof checksum);
  return value;
}

bool is_sealed(std::string_view key, std::string_view value) {
  return value.size() > seal_bytes && crc32_of(value.substr(4), crc32_of(key)) == checksum_in(value);
}

Result<std::string> unseal_record(std::string_view key, std::string_view value) {
  if (!is_sealed(key, value)) return fail("its checksum is wrong");
  std::uint32_t size = 0;
  std::memcpy(&size, &value[4], sizeof size);
  if (size > max_record_bytes || size > best_deflate_ratio * value.size()) return fail("its size is impossible");
  std::optional<std::string> bytes = inflate_bytes(value.substr(seal_bytes), size);
  if (!bytes) return fail("it does not decompress");
  return std::move(*bytes);
}

}  // namespace talus
