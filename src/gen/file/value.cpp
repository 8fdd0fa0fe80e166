#include <algorithm>
#include <cmath>

#include "gen/file/source_text.hpp"

namespace talus::gen {
namespace {

Json::Type json_type_of(const Field& field) {
  switch (field.type) {
    case Field::Type::number:
    case Field::Type::integer:
      return Json::Type::number;
    case Field::Type::flag:
      return Json::Type::flag;
    case Field::Type::text:
    case Field::Type::word:
      return Json::Type::text;
    case Field::Type::list:
    case Field::Type::nodes:
      return Json::Type::list;
    default:
      return Json::Type::object;
  }
}

// The form of an `either` that suits a value, or else its first.
const Field& form_for(const Json& json, const Field& field) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): fields live in the registry.
  if (field.type != Field::Type::either) return field;
  const auto found = std::ranges::find(field.members, json.type, json_type_of);
  return found == field.members.end() ? field.members.front() : *found;
}

std::string described(const Json& json) {
  switch (json.type) {
    case Json::Type::null:
      return "null";
    case Json::Type::flag:
      return json.number != 0 ? "true" : "false";
    case Json::Type::number:
      return format_text("{}", json.number);
    case Json::Type::text:
      return "the text " + in_quotes(json.text);
    default:
      return json.type == Json::Type::list ? format_text("a list of {}", json.items.size()) : "an object";
  }
}

// Checks values against their fields, and adds them to the level's digest.
class Checker {
 public:
  explicit Checker(SourceText& source) : source_(source), digest_(source.reading().contents) {}

  // `key` is the nearest key around the value.
  void check(const Json& json, const Field& declared, std::string_view key) {
    const Field& field = form_for(json, declared);
    if (json.type != json_type_of(field)) {
      constexpr std::array<const char*, 6> wanted{"", "true or false", "a number", "text", "a list", "an object"};
      const char* type = wanted[static_cast<int>(json_type_of(field))];
      if (key.empty()) return source_.refuse(json.begin, format_text("expected {}, not {}", type, described(json)));
      return refuse(json, key, format_text("takes {}, not {}", type, described(json)));
    }
    digest_(json.number);
    digest_.text(json.text);
    if (json.type == Json::Type::number) check_number(json, field, key);
    if (field.type == Field::Type::word) check_word(json, field, key);
    if (field.type == Field::Type::list) check_list(json, field, key);
    if (field.type == Field::Type::object) check_object(json, field, "");
    if (field.type == Field::Type::choice) check_choice(json, field);
  }

 private:
  void refuse(const Json& json, std::string_view key, std::string_view cause) const {
    source_.refuse(json.begin, format_text("{} {}", in_quotes(key), cause));
  }

  void check_number(const Json& json, const Field& field, std::string_view key) const {
    const auto [low, high] = field.limits;
    if (json.number < low || json.number > high)
      refuse(json, key, format_text("must be from {} to {}, not {}", low, high, json.number));
    if (field.type == Field::Type::integer && json.number != std::floor(json.number))
      refuse(json, key, format_text("must be a whole number, not {}", json.number));
  }

  void check_word(const Json& json, const Field& field, std::string_view key) const {
    if (std::ranges::contains(field.words, json.text)) return;
    const std::string hint = suggest(json.text, field.words);
    if (!field.lenient)
      return source_.refuse(json.begin, format_text("unknown {} {}{}", key, in_quotes(json.text), hint));
    source_.warn(json.begin, format_text("the {} {} is taken for {}{}", key, in_quotes(json.text),
                                         in_quotes(field.words[0]), hint));
  }

  void check_list(const Json& json, const Field& field, std::string_view key) {
    const auto [least, most] = field.limits;
    const auto count = static_cast<double>(json.items.size());
    if (least == most && count != most)
      return refuse(json, key, format_text("must be a list of {}, not {}", most, described(json)));
    if (count > most) return refuse(json, key, format_text("has {} items, more than the limit of {}", count, most));
    if (count < least) return refuse(json, key, "must not be empty");
    digest_(count);
    for (std::size_t i = 0; i < json.items.size() && source_.ok(); ++i) check(json.items[i], field.members[0], key);
    if (field.ascends && source_.ok() && json.items.front().number > json.items.back().number)
      source_.warn(json.begin, format_text("{} goes from {} down to {}; a range starts with its lower end",
                                           in_quotes(key), json.items.front().number, json.items.back().number));
  }

  void refuse_missing(const Json& json, const Field& owner, const std::string& key) const {
    // A key that is close to the missing one is probably a misspelling of it.
    const auto misspelt = std::ranges::find_if(json.items, [&](const Json& item) {
      return owner.member(item.key) == nullptr && suggest(item.key, {&key, 1}).contains("did you mean");
    });
    if (misspelt == json.items.end()) return refuse(json, key, "is missing");
    source_.refuse(misspelt->start,
                   format_text("{0} is missing (did you mean {0} for {1}?)", in_quotes(key), in_quotes(misspelt->key)));
  }

  void check_object(const Json& json, const Field& field, std::string_view tag) {
    for (const Field& member : field.members) {
      if (!source_.ok()) return;
      const Json* value = json.find(member.name);
      if (value == nullptr && member.required) refuse_missing(json, field, member.name);
      if (value == nullptr || (value->type == Json::Type::null && !member.required)) continue;
      digest_.text(member.name);
      check(*value, member, member.name);
    }
    digest_('}');
    for (const Json& item : json.items) {
      if (!source_.ok() || !source_.wants_warnings()) return;
      if (item.key == "note" || item.key == "$schema" || (!tag.empty() && item.key == tag)) continue;
      if (field.member(item.key) == nullptr) {
        source_.warn(item.start, format_text("the key {} is ignored{}", in_quotes(item.key),
                                             suggest(item.key, names_in(field.members))));
      } else if (json.find(item.key) != &item) {
        source_.warn(item.start, format_text("the key {} is ignored: it comes again", in_quotes(item.key)));
      }
    }
  }

  void check_choice(const Json& json, const Field& field) {
    Field tag(Field::Type::word, field.words[0], "");
    tag.words = names_in(field.members);
    const Json* name = json.find(tag.name);
    if (name == nullptr) return refuse_missing(json, field, tag.name);
    check(*name, tag, tag.name);
    if (source_.ok()) check_object(json, *field.member(name->text), tag.name);
  }

  SourceText& source_;
  Hasher& digest_;
};

}  // namespace

std::optional<Value> SourceText::check(const Json& json, const Field& field) {
  if (ok()) Checker(*this).check(json, field, "");
  return ok() ? std::optional(Value(&json, field, *this)) : std::nullopt;
}

Value::Value(const Json* json, const Field& field, SourceText& source, std::uint32_t near)
    : json_(json),
      field_(&field),
      source_(&source),
      place_(near),
      given_(json != nullptr && json->type != Json::Type::null) {
  if (!given_) json_ = field.fallback_value.get();
  // A value within a default has no place in the file.
  if (given_ && near == 0) place_ = json->begin;
  if (json_ != nullptr) field_ = &form_for(*json_, field);
  if (json_ != nullptr && field_->type == Field::Type::choice)
    field_ = field_->member(json_->find(field_->words[0])->text);
}

Value Value::operator[](std::string_view key) const {
  const Field* member = field_->member(key);
  TALUS_ASSERT(member != nullptr);
  const Json* found = json_ != nullptr ? json_->find(key) : nullptr;
  return {found, *member, *source_, found != nullptr && given_ ? found->begin : place_};
}

std::vector<Value> Value::items() const {
  std::vector<Value> values;
  if (json_ == nullptr) return values;
  TALUS_ASSERT(field_->type == Field::Type::list);
  values.reserve(json_->items.size());
  for (const Json& item : json_->items) values.emplace_back(&item, field_->members[0], *source_, given_ ? 0 : place_);
  return values;
}

bool Value::is_text() const { return json_ != nullptr && json_->type == Json::Type::text; }

double Value::number() const {
  TALUS_ASSERT(json_ != nullptr && (json_->type == Json::Type::number || json_->type == Json::Type::flag));
  return json_->number;
}

int Value::material() const {
  const int id = integer() + source_->first_material();
  source_->reading().materials.set(id);
  return id;
}

const std::string& Value::text() const {
  static const std::string none;
  return json_ != nullptr ? json_->text : none;
}

int Value::word() const {
  const auto found = std::ranges::find(field_->words, text());
  return found == field_->words.end() ? 0 : static_cast<int>(found - field_->words.begin());
}

double Value::at(int index) const {
  TALUS_ASSERT(json_ != nullptr && index < std::ssize(json_->items));
  return json_->items[index].number;
}

void Value::refuse(std::string_view cause) const { source_->refuse(place_, cause); }
void Value::warn(std::string_view cause) const { source_->warn(place_, cause); }
bool Value::ok() const { return source_->ok(); }

}  // namespace talus::gen
