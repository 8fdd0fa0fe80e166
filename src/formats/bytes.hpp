#pragma once

#include <bit>
#include <cstdint>

#include <string>
#include <string_view>

namespace talus::formats {

static_assert(std::endian::native == std::endian::little);

/// Reads from the front of some bytes. Past their end it gives zeros and is no longer `ok`.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view taken = ok_ ? rest_.substr(0, count) : std::string_view();
    rest_.remove_prefix(ok_ ? count : rest_.size());
    return taken;
  }

  template <class Number>
  Number little() {
    Number number{};
    if (const std::string_view bytes = take(sizeof number); ok_)
      bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }
  template <class Number>
  Number big() {
    return std::byteswap(little<Number>());
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

template <class... Numbers>
void put_little(std::string& bytes, const Numbers&... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

template <class... Numbers>
void put_big(std::string& bytes, Numbers... numbers) {
  put_little(bytes, std::byteswap(numbers)...);
}

/// A name from a file, cut short and made safe to print.
inline std::string printable(std::string_view name) {
  std::string text(name.substr(0, 80));
  for (char& letter : text) letter = letter >= ' ' && letter <= '~' ? letter : '?';
  return text;
}

}  // namespace talus::formats
