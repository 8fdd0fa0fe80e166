#pragma once

#include <cstddef>

namespace talus {

/// Asks for memory that is about to be used. A tick or a frame visits thousands of scattered objects, and waiting for
/// each in turn would take as long as all its arithmetic.
inline void prefetch(const void* first, std::size_t bytes) {
  constexpr std::size_t line = 64;
  for (std::size_t offset = 0; offset < bytes; offset += line)
    __builtin_prefetch(static_cast<const char*>(first) + offset);
}

/// From one member of an object up to a later one.
inline void prefetch_between(const void* first, const void* end) {
  prefetch(first, static_cast<const char*>(end) - static_cast<const char*>(first));
}

}  // namespace talus
