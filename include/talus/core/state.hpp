#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace talus {

/// Walks over state field by field, in a fixed order, to hash it, store it or load it.
class StateVisitor {
 public:
  virtual ~StateVisitor() = default;

  /// Whether fields are overwritten rather than read.
  virtual bool loading() const { return false; }
  virtual void bytes(void* data, std::size_t size) = 0;

  /// Numbers, vectors and other values that have no padding and no pointers.
  template <class... Values>
    requires(std::is_trivially_copyable_v<Values> && ...)
  void operator()(Values&... values) {
    (bytes(&values, sizeof values), ...);
  }

  /// The length of a list, whose items the caller then visits.
  template <class T>
  void length(std::vector<T>& items) {
    std::uint64_t size = items.size();
    (*this)(size);
    items.resize(size);
  }

  template <class T>
  void list(std::vector<T>& items) {
    length(items);
    for (T& item : items) (*this)(item);
  }
};

}  // namespace talus
