#include "store/migration.hpp"

namespace talus {

std::span<const Migration> migrations() {
  static const std::vector<Migration> steps;
  TALUS_ASSERT(std::ssize(steps) == store_format_version - 1);
  return steps;
}

Result<> migrate(Records& records, StoredKind kind, int version, std::span<const Migration> steps) {
  if (version < 1 || version > std::ssize(steps) + 1) return fail("there is no version {} of the format", version);
  for (; version <= std::ssize(steps); ++version) {
    if (const Result<> done = steps[version - 1](records, kind); !done)
      return fail("it could not be brought from version {} to {}: {}", version, version + 1, done.error().message);
  }
  return {};
}

}  // namespace talus
