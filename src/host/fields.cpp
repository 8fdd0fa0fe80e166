#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "talus/host/commands.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

using Json = nlohmann::json;

std::unexpected<Error> must_be(std::string_view what, const Json& value) {
  constexpr std::size_t longest = 60;
  const std::string text = value.dump();
  return fail("must be {}, not {}{}", what, text.substr(0, longest), text.size() > longest ? "..." : "");
}

bool is_list(const Json& value, std::size_t size) { return value.is_array() && value.size() == size; }

bool is_numbers(const Json& value, std::size_t count) {
  return is_list(value, count) &&
         std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_number(); });
}

bool is_box(const Json& value) { return is_list(value, 2) && is_numbers(value[0], 3) && is_numbers(value[1], 3); }

DVec3 as_vector(const Json& value) { return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>()}; }

DBox as_box(const Json& value) { return {as_vector(value[0]), as_vector(value[1])}; }

Result<DVec3> read_vector(const Json& value) {
  if (!is_numbers(value, 3)) return must_be("three numbers", value);
  return as_vector(value);
}

Result<double> read_number(const Json& value, double min, double max, bool whole) {
  const double number = value.is_number() ? value.get<double>() : std::nan("");
  if (number < 0 && min >= 0) return must_be(format_text("at least {:.10g}, and never negative", min), value);
  if (number >= min && number <= max && (!whole || number == std::floor(number))) return number;
  return must_be(format_text("a {}number from {:.10g} to {:.10g}", whole ? "whole " : "", min, max), value);
}

// Scaled first, so that neither huge nor tiny components are lost in the squares.
Result<std::vector<double>> read_unit(const Json& value, std::size_t count, std::string_view what) {
  if (!is_numbers(value, count)) return must_be(what, value);
  auto parts = value.get<std::vector<double>>();
  double largest = 0;
  for (const double part : parts) largest = std::max(largest, std::abs(part));
  if (largest == 0) return fail("must not be zero");
  double length_squared = 0;
  for (const double part : parts) length_squared += (part / largest) * (part / largest);
  for (double& part : parts) part = part / largest / std::sqrt(length_squared);
  return parts;
}

Result<Shape> read_shape(std::string_view kind, const Json& value) {
  if (kind == "box") {
    if (!is_box(value)) return must_be("[min, max], each three numbers", value);
    return as_box(value);
  }
  if (kind == "sphere") {
    if (!is_list(value, 2) || !is_numbers(value[0], 3) || !value[1].is_number())
      return must_be("[[x, y, z], radius]", value);
    return Sphere{as_vector(value[0]), value[1].get<double>()};
  }
  if (!is_list(value, 3) || !is_numbers(value[0], 3) || !is_numbers(value[1], 3) || !value[2].is_number()) {
    return must_be("[[x, y, z], [x, y, z], radius]", value);
  }
  return Capsule{as_vector(value[0]), as_vector(value[1]), value[2].get<double>()};
}

}  // namespace

template <class T, class Read>
T Fields::read(std::string_view key, std::optional<T> fallback, const Read& parse) {
  const auto field = object_.find(key);
  if (field == object_.end()) {
    if (!fallback) reject(format_text("the field \"{}\" is missing", key));
    return std::move(fallback).value_or(T{});
  }
  Result<T> value = parse(*field);
  if (!value) reject(format_text("\"{}\" {}", key, value.error().message));
  return std::move(value).value_or(T{});
}

void Fields::reject(std::string message) {
  if (!error_) error_ = Error{std::move(message)};
}

bool Fields::has(std::string_view key) const { return object_.contains(key); }

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> keys;
  for (const auto& field : object_.items()) keys.push_back(field.key());
  return keys;
}

bool Fields::flag(std::string_view key, std::optional<bool> fallback) {
  return read(key, fallback, [](const Json& value) -> Result<bool> {
    if (!value.is_boolean()) return must_be("true or false", value);
    return value.get<bool>();
  });
}

std::string Fields::text(std::string_view key, std::optional<std::string> fallback) {
  return read(key, std::move(fallback), [](const Json& value) -> Result<std::string> {
    if (!value.is_string()) return must_be("a string", value);
    return value.get<std::string>();
  });
}

double Fields::number(std::string_view key, double min, double max, std::optional<double> fallback) {
  return read(key, fallback, [&](const Json& value) { return read_number(value, min, max, false); });
}

std::int64_t Fields::integer(std::string_view key, std::int64_t min, std::int64_t max,
                             std::optional<std::int64_t> fallback) {
  return read(key, fallback, [&](const Json& value) {
    return read_number(value, static_cast<double>(min), static_cast<double>(max), true).transform([](double number) {
      return static_cast<std::int64_t>(number);
    });
  });
}

std::uint64_t Fields::seed(std::string_view key, std::uint64_t fallback) {
  return read(key, std::optional(fallback), [](const Json& value) -> Result<std::uint64_t> {
    if (value.is_number_integer()) return value.get<std::uint64_t>();
    const Result<double> whole = read_number(value, -0x1p53, 0x1p53, true);
    if (!whole) return must_be("a whole number of at most 64 bits", value);
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(*whole));
  });
}

std::vector<double> Fields::numbers(std::string_view key, std::size_t count) {
  auto numbers = read<std::vector<double>>(key, {}, [&](const Json& value) -> Result<std::vector<double>> {
    if (!is_numbers(value, count)) return must_be(format_text("{} numbers", count), value);
    return value.get<std::vector<double>>();
  });
  numbers.resize(count);
  return numbers;
}

DVec3 Fields::vector(std::string_view key, double limit, std::optional<DVec3> fallback) {
  return read(key, fallback, [&](const Json& value) -> Result<DVec3> {
    if (is_numbers(value, 3) && max_component(glm::abs(as_vector(value))) <= limit) return as_vector(value);
    return must_be(format_text("three numbers from -{0:.10g} to {0:.10g}", limit), value);
  });
}

DVec3 Fields::position(std::string_view key, std::optional<DVec3> fallback) {
  const DVec3 position = read(key, fallback, read_vector);
  if (const Result<> valid = check_position(position); !valid)
    reject(format_text("\"{}\": {}", key, valid.error().message));
  return position;
}

std::vector<DVec3> Fields::positions(std::string_view key) {
  return read<std::vector<DVec3>>(key, {}, [](const Json& value) -> Result<std::vector<DVec3>> {
    constexpr std::size_t most = 1'000'000;
    if (!value.is_array()) return must_be("a list of points", value);
    if (value.size() > most) return fail("has {} points, more than the limit of {}", value.size(), most);
    std::vector<DVec3> points;
    for (const Json& point : value) {
      const Result<> valid =
          read_vector(point).and_then([&](const DVec3& at) { return check_position(points.emplace_back(at)); });
      if (!valid) return fail("at index {}: {}", &point - &value.front(), valid.error().message);
    }
    return points;
  });
}

DVec3 Fields::direction(std::string_view key, std::optional<DVec3> fallback) {
  return read(key, fallback, [](const Json& value) {
    return read_unit(value, 3, "three numbers").transform([](const std::vector<double>& v) {
      return DVec3(v[0], v[1], v[2]);
    });
  });
}

Quat Fields::rotation(std::string_view key) {
  return read(key, std::optional(Quat(1, 0, 0, 0)), [](const Json& value) {
    return read_unit(value, 4, "a quaternion [x, y, z, w]").transform([](const std::vector<double>& q) {
      return Quat(DQuat(q[3], q[0], q[1], q[2]));
    });
  });
}

std::vector<DBox> Fields::boxes(std::string_view key) {
  return read<std::vector<DBox>>(key, {}, [](const Json& value) -> Result<std::vector<DBox>> {
    if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_box)) {
      return must_be("a list of [min, max], each three numbers", value);
    }
    std::vector<DBox> boxes;
    for (const Json& box : value) boxes.push_back(as_box(box));
    return boxes;
  });
}

std::string Fields::json(std::string_view key) {
  return read<std::string>(key, {}, [](const Json& value) -> Result<std::string> { return value.dump(); });
}

std::vector<Fields> Fields::objects(std::string_view key) {
  return read<std::vector<Fields>>(key, {}, [](const Json& value) -> Result<std::vector<Fields>> {
    if (!value.is_array() ||
        !std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_object(); }))
      return must_be("a list of objects", value);
    return std::vector<Fields>(value.begin(), value.end());
  });
}

Shape Fields::shape() {
  std::vector<std::string_view> given{"box", "sphere", "capsule"};
  std::erase_if(given, [&](std::string_view kind) { return !has(kind); });
  if (given.size() != 1) {
    reject(R"(it needs exactly one shape: "box", "sphere" or "capsule")");
    return {};
  }
  return read<Shape>(given[0], {}, [&](const Json& value) { return read_shape(given[0], value); });
}

SettingValue Fields::setting(std::string_view key) {
  return read<SettingValue>(key, {}, [](const Json& value) -> Result<SettingValue> {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number()) return value.get<double>();
    if (value.is_string()) return value.get<std::string>();
    if (value.is_null()) return DBox();
    if (is_box(value)) return as_box(value);
    return must_be("a number, a string, a box, true or false", value);
  });
}

Result<> Fields::check() const {
  if (error_) return std::unexpected(*error_);
  return {};
}

}  // namespace talus
