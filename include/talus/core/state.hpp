#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "talus/core/error.hpp"

namespace talus {

/// Walks over state field by field, in a fixed order, to hash it, store it or load it. What is loaded may be damaged:
/// pass every id, index and enumerator through `expect` before using it. See docs/saves.md.
class StateVisitor {
 public:
  virtual ~StateVisitor() = default;

  /// Whether fields are overwritten rather than read.
  bool loading() const { return loading_; }
  /// Whether the state is being loaded from a layout older than `version`, which lacks what that one added.
  bool older_than(int version) const { return loading_ && version_ < version; }
  /// Whether it is loading and has nothing to give, so that every field keeps its value.
  bool blank() const { return blank_; }
  /// The visitor for what can be worked out again, if not to the bit. It is blank after an upgrade changed its layout.
  virtual StateVisitor& cache() { return *this; }

  virtual void bytes(void* data, std::size_t size) = 0;

  /// Fails the load, with `problem` as the cause, unless `holds`. Returns false once anything has failed it.
  bool expect(bool holds, std::string_view problem) { return !loading_ || verify(holds, problem); }

  /// Numbers of a fixed width, vectors and other values that have no padding and no pointers.
  template <class... Values>
    requires(std::is_trivially_copyable_v<Values> && ...)
  void operator()(Values&... values) {
    (field(values), ...);
  }

  /// The length of a list, whose items the caller then visits.
  template <class Items>
  void length(Items& items) {
    std::uint64_t size = items.size();
    field(size);
    if (loading_ && !blank_) items.resize(has_room(size, sizeof items[0]) ? static_cast<std::size_t>(size) : 0);
  }

  template <class T>
  void list(std::vector<T>& items) {
    length(items);
    if constexpr (std::is_integral_v<T>) {
      if (!items.empty()) bytes(items.data(), items.size() * sizeof(T));
    } else {
      for (T& item : items) (*this)(item);
    }
  }

  void text(std::string& value) {
    length(value);
    bytes(value.data(), value.size());
  }

 protected:
  StateVisitor() = default;
  /// For one that loads.
  StateVisitor(int version, bool blank) : loading_(true), blank_(blank), version_(version) {}

  virtual bool verify(bool /*holds*/, std::string_view /*problem*/) { return true; }
  /// Whether what is left to load could hold a list so long.
  virtual bool has_room(std::uint64_t /*count*/, std::size_t /*item_size*/) { return true; }

 private:
  template <class T>
  static bool has_padding() {
#if __has_builtin(__builtin_clear_padding)
    alignas(T) std::array<unsigned char, sizeof(T)> image;
    image.fill(1);
    __builtin_clear_padding(reinterpret_cast<T*>(image.data()));
    for (const unsigned char byte : image) {
      if (byte == 0) return true;
    }
#endif
    return false;
  }

  template <class T>
  void field(T& value) {
    static_assert(!std::is_pointer_v<T> && (sizeof(std::size_t) == 8 || !std::is_same_v<T, std::size_t>));
    if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = value ? 1 : 0;
      bytes(&byte, 1);
      if (loading_) value = verify(byte <= 1, "a flag is neither true nor false") && byte != 0;
    } else {
      if constexpr (!std::has_unique_object_representations_v<T> && !std::is_scalar_v<T>) {
        static const bool padded = has_padding<T>();
        TALUS_ASSERT(!padded);
      }
      bytes(&value, sizeof value);
      if constexpr (requires { value == value; } && !std::has_unique_object_representations_v<T>) {
        const T& same = value;
        if (!(value == same)) verify(false, "a number is not a number");
      }
    }
  }

  bool loading_ = false;
  bool blank_ = false;
  int version_ = 0;
};

}  // namespace talus
