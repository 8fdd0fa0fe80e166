#pragma once

#include <span>

#include "store/archive.hpp"

namespace talus {

/// Turns the records of one version of the format into those of the next, in memory. It may add, rename, remove and
/// wrap them. A system's own layout needs none: see System::version.
using Migration = std::function<Result<>(Records& records, StoredKind kind)>;

/// The first leads from version 1 to version 2.
std::span<const Migration> migrations();

/// Brings records of `version` through all the later `steps`.
Result<> migrate(Records& records, StoredKind kind, int version, std::span<const Migration> steps = migrations());

}  // namespace talus
