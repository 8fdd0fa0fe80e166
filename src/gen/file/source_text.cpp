#include "gen/file/source_text.hpp"

#include <algorithm>

namespace talus::gen {
namespace {

constexpr std::size_t max_warnings = 50;
constexpr std::size_t max_quoted_bytes = 80;

std::string item_label(const Json& list, std::size_t index) {
  std::string label =
      format_text("{} {}", list.key.substr(0, list.key.size() - (list.key.ends_with('s') ? 1 : 0)), index + 1);
  const Json& item = list.items[index];
  if (const Json* name = item.find("name"); name != nullptr && !name->text.empty()) {
    label += ' ' + in_quotes(name->text);
  } else if (const Json* kind = item.find("kind"); kind != nullptr && !kind->text.empty()) {
    label += format_text(" ({})", shortened(kind->text, max_quoted_bytes));
  }
  return label;
}

}  // namespace

int line_at(std::string_view text, std::size_t byte) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, byte), '\n'));
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

std::string in_quotes(std::string_view word) { return '"' + shortened(word, max_quoted_bytes) + '"'; }

std::string beside(const std::string& file, const std::string& relative) {
  return relative.starts_with('/') ? relative : file.substr(0, file.find_last_of('/') + 1) + relative;
}

SourceText::SourceText(std::string path, std::string text, Reading& reading, int first_material)
    : path_(std::move(path)), text_(std::move(text)), reading_(reading), first_material_(first_material) {
  if (auto parsed = Json::parse(text_, path_)) {
    root_ = std::move(*parsed);
  } else if (ok()) {
    reading.error = parsed.error();
  }
}

std::vector<std::string> SourceText::steps_to(std::uint32_t place) const {
  std::vector<std::string> steps;
  for (const Json* holder = &root_;;) {
    const auto item = std::ranges::upper_bound(holder->items, place, {}, &Json::end);
    if (item == holder->items.end() || item->start > place) return steps;
    if (item->type == Json::Type::object && item->key != "in") {
      steps.push_back(holder->type == Json::Type::list ? item_label(*holder, item - holder->items.begin())
                                                       : shortened(item->key, max_quoted_bytes));
    }
    holder = &*item;
  }
}

std::string SourceText::pointer_to(std::uint32_t place) const {
  std::string pointer;
  for (const Json* holder = &root_; holder->begin != place;) {
    const auto item = std::ranges::upper_bound(holder->items, place, {}, &Json::end);
    pointer += '/' + (holder->type == Json::Type::list ? std::to_string(item - holder->items.begin()) : item->key);
    holder = &*item;
  }
  return pointer;
}

std::string SourceText::item_at(std::uint32_t place) const {
  const std::vector<std::string> steps = steps_to(place);
  return steps.empty() ? path_ : steps.back();
}

std::string SourceText::message(std::uint32_t place, std::string_view cause) const {
  std::string result = format_text("{}:{}: ", path_, line_at(text_, place));
  for (const std::string& step : steps_to(place)) result += step + ": ";
  return result += cause;
}

void SourceText::refuse(std::uint32_t place, std::string_view cause) const {
  if (ok()) reading_.error = Error{message(place, cause)};
}

bool SourceText::wants_warnings() const { return reading_.warnings.size() < max_warnings; }

void SourceText::warn(std::uint32_t place, std::string_view cause) const {
  if (wants_warnings()) reading_.warnings.push_back(message(place, cause));
}

}  // namespace talus::gen
