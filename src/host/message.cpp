#include "talus/host/message.hpp"

#include <cmath>

#include "host/json_text.hpp"
#include "talus/core/text.hpp"

namespace talus {
namespace {

// The shortest text that reads back as the same number. Adding zero drops the sign of -0.
template <class Number>
std::string number_text(Number value) {
  return std::isfinite(value) ? format_text("{}", value + Number{0}) : "null";
}

}  // namespace

Message& Message::add(const Shape& shape) {
  if (const auto* box = std::get_if<DBox>(&shape)) return add("box", *box);
  const auto* sphere = std::get_if<Sphere>(&shape);
  begin_field(sphere != nullptr ? "sphere" : "capsule");
  fields_ += '[';
  if (sphere != nullptr) {
    write(sphere->centre);
  } else {
    write(std::get<Capsule>(shape).a);
    fields_ += ", ";
    write(std::get<Capsule>(shape).b);
  }
  fields_ += ", " + number_text(sphere != nullptr ? sphere->radius : std::get<Capsule>(shape).radius) + ']';
  return *this;
}

Message& Message::append(const Message& other) {
  if (!fields_.empty() && !other.fields_.empty()) fields_ += ", ";
  fields_ += other.fields_;
  return *this;
}

void Message::begin_field(std::string_view key) {
  if (!fields_.empty()) fields_ += ", ";
  write(key);
  fields_ += ": ";
}

void Message::write(bool value) { fields_ += value ? "true" : "false"; }

void Message::write(float value) { fields_ += number_text(value); }

void Message::write(double value) { fields_ += number_text(value); }

void Message::write(std::string_view value) { fields_ += quote_json(value); }

void Message::write(const Quat& value) { write(std::vector{value.x, value.y, value.z, value.w}); }

void Message::write(const DBox& value) { write(std::vector{value.min, value.max}); }

}  // namespace talus
