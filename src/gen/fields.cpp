#include "gen/fields.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr std::size_t max_warnings = 20;
constexpr std::size_t max_quoted_bytes = 80;
constexpr std::size_t max_syntax_message_bytes = 300;

// Cuts between UTF-8 characters.
std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

std::string described(const nlohmann::json& value) {
  if (value.is_string()) return "the text " + in_quotes(value.get_ref<const std::string&>());
  if (value.is_array()) return format_text("a list of {}", value.size());
  return value.is_object() ? "an object" : value.dump();
}

}  // namespace

std::string in_quotes(std::string_view word) { return '"' + shortened(word, max_quoted_bytes) + '"'; }

Fields::Fields(std::shared_ptr<const Json> value, std::string place, Reading& reading)
    : value_(std::move(value)), place_(std::move(place)), reading_(&reading) {
  if (value_ && !value_->is_object()) {
    refuse(format_text("expected an object, not {}", described(*value_)));
    value_.reset();
  }
}

Fields Fields::parse(std::string_view text, const std::string& file, Reading& reading) {
  try {
    return {std::make_shared<const Json>(Json::parse(text, nullptr, true, /*ignore_comments=*/true)), file, reading};
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);  // The library's name for the error.
    Fields nothing(nullptr, file, reading);
    nothing.refuse(shortened(cause, max_syntax_message_bytes));
    return nothing;
  }
}

void Fields::call(std::string_view name) { place_ += ' ' + in_quotes(name); }

void Fields::refuse(std::string_view cause) const {
  if (ok()) reading_->error = Error{format_text("{}: {}", place_, cause)};
}

void Fields::warn(std::string_view cause) const {
  if (reading_->warnings.size() < max_warnings) reading_->warnings.push_back(format_text("{}: {}", place_, cause));
}

void Fields::finish() const {
  for (const std::string& key : keys()) {
    if (reading_->warnings.size() == max_warnings) break;
    if (key == "note" || std::ranges::find(asked_, key) != asked_.end()) continue;
    warn(format_text("the key {} is ignored{}", in_quotes(key), suggest(key, asked_)));
  }
}

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> keys;
  if (!value_) return keys;
  for (auto item = value_->begin(); item != value_->end(); ++item) keys.push_back(item.key());
  return keys;
}

const Fields::Json* Fields::find(std::string_view key, bool required) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  if (!ok()) return nullptr;
  if (value_) {
    if (const auto found = value_->find(key); found != value_->end()) {
      reading_->contents.text(key);
      return &*found;
    }
  }
  if (required) {
    // A key that is close to the missing one is probably a misspelling of it.
    std::string hint;
    const std::string wanted[] = {std::string(key)};
    for (const std::string& other : keys()) {
      const bool understood = std::ranges::find(asked_, other) != asked_.end();
      if (!understood && suggest(other, wanted).contains("did you mean"))
        hint = format_text(" (found {})", in_quotes(other));
    }
    refuse(format_text("{} is missing{}", in_quotes(key), hint));
  }
  return nullptr;
}

bool Fields::has(std::string_view key) { return find(key, false) != nullptr; }

void Fields::require(std::string_view key) { find(key, true); }

double Fields::checked(const Json& value, std::string_view key, Limits limits) const {
  if (!value.is_number()) {
    refuse(format_text("{} takes numbers, not {}", in_quotes(key), described(value)));
    return limits.low;
  }
  const auto number = value.get<double>();
  if (number < limits.low || number > limits.high) {
    refuse(format_text("{} must be from {} to {}, not {}", in_quotes(key), limits.low, limits.high, number));
    return limits.low;
  }
  reading_->contents(number);
  return number;
}

double Fields::number(std::string_view key, Limits limits, std::optional<double> fallback) {
  const Json* value = find(key, !fallback);
  return value != nullptr ? checked(*value, key, limits) : fallback.value_or(limits.low);
}

int Fields::integer(std::string_view key, Limits limits, std::optional<double> fallback) {
  const double value = number(key, limits, fallback);
  if (value != std::floor(value)) refuse(format_text("{} must be a whole number, not {}", in_quotes(key), value));
  return static_cast<int>(value);
}

std::vector<double> Fields::numbers(std::string_view key, std::size_t count, Limits limits,
                                    std::span<const double> fallback) {
  std::vector<double> numbers(fallback.begin(), fallback.end());
  numbers.resize(count, limits.low);
  const Json* list = find(key, fallback.empty());
  if (list == nullptr) return numbers;
  if (!list->is_array() || list->size() != count) {
    refuse(format_text("{} must be a list of {} numbers, not {}", in_quotes(key), count, described(*list)));
    return numbers;
  }
  for (std::size_t i = 0; i < count; ++i) numbers[i] = checked((*list)[i], key, limits);
  return numbers;
}

DVec2 Fields::pair(std::string_view key, Limits limits, std::optional<DVec2> fallback) {
  if (fallback && !has(key)) return *fallback;
  const std::vector<double> values = numbers(key, 2, limits);
  return {values[0], values[1]};
}

DVec3 Fields::triple(std::string_view key, Limits limits, std::optional<DVec3> fallback) {
  if (fallback && !has(key)) return *fallback;
  const std::vector<double> values = numbers(key, 3, limits);
  return {values[0], values[1], values[2]};
}

bool Fields::flag(std::string_view key, bool fallback) {
  const Json* value = find(key, false);
  if (value == nullptr) return fallback;
  if (!value->is_boolean()) {
    refuse(format_text("{} must be true or false, not {}", in_quotes(key), described(*value)));
    return fallback;
  }
  reading_->contents(value->get<bool>());
  return value->get<bool>();
}

std::string Fields::text(std::string_view key, std::optional<std::string_view> fallback) {
  const Json* value = find(key, !fallback);
  if (value != nullptr && value->is_string()) {
    reading_->contents.text(value->get_ref<const std::string&>());
    return value->get<std::string>();
  }
  if (value != nullptr) refuse(format_text("{} must be text, not {}", in_quotes(key), described(*value)));
  return std::string(fallback.value_or(""));
}

int Fields::word(std::string_view key, std::span<const std::string> words) {
  const std::string value = text(key, words.front());
  const auto found = std::ranges::find(words, value);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  refuse(format_text("unknown {} {}{}", key, in_quotes(value), suggest(value, words)));
  return 0;
}

std::vector<std::string> Fields::names(std::string_view key, std::size_t max_count) {
  const Json* list = find(key, true);
  if (list == nullptr) return {};
  if (!list->is_array()) return {text(key)};
  if (list->size() > max_count)
    refuse(format_text("{} has more than the limit of {} names", in_quotes(key), max_count));
  std::vector<std::string> names;
  for (const Json& name : *list) {
    if (!name.is_string()) refuse(format_text("{} takes names, not {}", in_quotes(key), described(name)));
    if (!ok()) return {};
    names.push_back(name.get<std::string>());
    reading_->contents.text(names.back());
  }
  return names;
}

std::vector<Line> Fields::lines(std::string_view key, std::size_t max_points) {
  const Json* list = find(key, true);
  const auto expect = [&](bool condition) {
    if (!condition)
      refuse(format_text("{} must be a list of lines, each a list of one or more [x, z]", in_quotes(key)));
    return ok();
  };
  if (list == nullptr || !expect(list->is_array())) return {};
  std::vector<Line> lines;
  std::size_t points = 0;
  for (const Json& line : *list) {
    if (!expect(line.is_array() && !line.empty())) return {};
    reading_->contents(static_cast<std::uint64_t>(line.size()));
    lines.emplace_back();
    for (const Json& point : line) {
      if (++points > max_points)
        refuse(format_text("{} has more than the limit of {} points", in_quotes(key), max_points));
      if (!expect(point.is_array() && point.size() == 2)) return {};
      const double x = checked(point[0], key, any_position);
      lines.back().emplace_back(x, checked(point[1], key, any_position));
    }
  }
  return lines;
}

Fields Fields::child(const Json* value, std::string_view label) const {
  return {std::shared_ptr<const Json>(value_, value), format_text("{}: {}", place_, label), *reading_};
}

Fields Fields::object(std::string_view key) { return child(find(key, false), key); }

std::vector<Fields> Fields::objects(std::string_view key, std::string_view label, std::size_t max_count) {
  const Json* list = find(key, false);
  if (list == nullptr) return {};
  if (!list->is_array()) {
    refuse(format_text("{} must be a list, not {}", in_quotes(key), described(*list)));
  } else if (list->size() > max_count) {
    refuse(format_text("{} has {} items, more than the limit of {}", in_quotes(key), list->size(), max_count));
  }
  std::vector<Fields> items;
  for (std::size_t i = 0; ok() && i < list->size(); ++i) {
    items.push_back(child(&(*list)[i], format_text("{} {}", label, i + 1)));
  }
  return items;
}

}  // namespace talus::gen
