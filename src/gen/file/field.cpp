#include <algorithm>

#include "gen/file/source_text.hpp"

namespace talus::gen {

Field::Field(Type kind, std::string_view key, std::string_view about) : type(kind), name(key), description(about) {}
Field::Field(const Field&) = default;
Field& Field::operator=(const Field&) = default;
Field::~Field() = default;

Field& Field::or_else(std::string_view json) {
  auto parsed = Json::parse(json, name);
  TALUS_ASSERT(parsed.has_value());
  fallback = json;
  example.clear();
  fallback_value = std::make_shared<const Json>(std::move(*parsed));
  return optional();
}

Field& Field::or_else(double number) { return or_else(format_text("{}", number)); }

Field& Field::optional() {
  required = false;
  return *this;
}

Field& Field::like(std::string_view json) {
  example = json;
  return *this;
}

Field& Field::needed() {
  required = true;
  fallback.clear();
  fallback_value.reset();
  return *this;
}

Field& Field::in(std::string_view units) {
  unit = units;
  return *this;
}

Field& Field::means(Meaning what) {
  meaning = what;
  return *this;
}

Field& Field::own() {
  is_own = true;
  return *this;
}

Field& Field::leniently() {
  lenient = true;
  return *this;
}

Field& Field::ascending() {
  ascends = true;
  return *this;
}

const Field* Field::member(std::string_view key) const {
  const auto found = std::ranges::find(members, key, &Field::name);
  return found == members.end() ? nullptr : &*found;
}

namespace field {
namespace {

Field limited(Field::Type type, Text name, Limits limits, Text about) {
  Field result(type, name, about);
  result.limits = limits;
  return result;
}

Field holding(Field::Type type, Text name, std::vector<Field> members, Text about) {
  Field result(type, name, about);
  result.members = std::move(members);
  return result;
}

}  // namespace

Field number(Text name, Limits limits, Text about) { return limited(Field::Type::number, name, limits, about); }
Field length(Text name, Limits limits, Text about) { return number(name, limits, about).in("m"); }
Field integer(Text name, Limits limits, Text about) { return limited(Field::Type::integer, name, limits, about); }

Field numbers(Text name, int count, Limits limits, Text about) {
  return list(name, {static_cast<double>(count), static_cast<double>(count)}, number("", limits, ""), about);
}

Field flag(Text name, bool fallback, Text about) {
  return Field(Field::Type::flag, name, about).or_else(fallback ? "true" : "false");
}

Field text(Text name, Text about) { return {Field::Type::text, name, about}; }

Field word(Text name, std::initializer_list<Text> words, Text about) {
  Field result(Field::Type::word, name, about);
  for (const Text one : words) result.words.emplace_back(one);
  return result.or_else(json_quoted(result.words.front()));
}

Field color(Text name, Text about, double brightest) {
  return numbers(name, 3, {0, brightest}, about).means(Field::Meaning::color);
}

Field material(Text name, Text about) {
  return integer(name, {0, level_material_ids - 1}, about).means(Field::Meaning::material_id);
}

Field list(Text name, Limits length, const Field& item, Text about) {
  Field result = limited(Field::Type::list, name, length, about);
  result.members.push_back(item);
  return result;
}

Field object(Text name, std::vector<Field> members, Text about) {
  return holding(Field::Type::object, name, std::move(members), about);
}

Field choice(Text name, Text tag, std::vector<Field> cases, Text about) {
  Field result = holding(Field::Type::choice, name, std::move(cases), about);
  result.words.emplace_back(tag);
  return result;
}

Field either(Text name, std::vector<Field> forms, Text about) {
  return holding(Field::Type::either, name, std::move(forms), about);
}

}  // namespace field
}  // namespace talus::gen
