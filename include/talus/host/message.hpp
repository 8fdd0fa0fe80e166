#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/math.hpp"
#include "talus/world/shape.hpp"

namespace talus {

/// Writes one JSON object: a command or a reply. Fields keep the order in which they are added.
class Message {
 public:
  /// A value that is JSON already.
  struct Raw {
    std::string json;
  };

  static Message command(std::string_view name) { return Message().add("do", name); }

  template <class Value>
  Message& add(std::string_view key, const Value& value) {
    begin_field(key);
    write(value);
    return *this;
  }

  /// Adds the field "box", "sphere" or "capsule".
  Message& add(const Shape& shape);
  /// Adds every field of `other`.
  Message& append(const Message& other);

  /// On one line.
  std::string json() const { return '{' + fields_ + '}'; }

 private:
  void begin_field(std::string_view key);
  void write(bool value);
  void write(float value);
  void write(double value);
  void write(const char* value) { write(std::string_view(value)); }
  void write(std::string_view value);
  void write(const Quat& value);
  void write(const DBox& value);
  void write(const Raw& value) { fields_ += value.json; }
  void write(const Message& value) { fields_ += value.json(); }
  void write(std::integral auto value) { fields_ += std::to_string(value); }

  template <int Size, class T>
  void write(const glm::vec<Size, T>& value) {
    write_list(std::span<const T>(&value.x, Size));
  }

  template <class T>
  void write(const std::vector<T>& values) {
    write_list(std::span<const T>(values));
  }

  template <class T>
  void write_list(std::span<const T> values) {
    fields_ += '[';
    for (const T& value : values) {
      if (&value != values.data()) fields_ += ", ";
      write(value);
    }
    fields_ += ']';
  }

  std::string fields_;
};

}  // namespace talus
