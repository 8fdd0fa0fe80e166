#include "talus/host/settings.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

template <class Entries>
auto find_entry(Entries& entries, std::string_view name) {
  return std::ranges::find_if(entries, [&](const Settings::Entry& entry) { return entry.definition.name == name; });
}

Result<> check_value(const Setting& setting, const SettingValue& value) {
  if (std::holds_alternative<bool>(setting.initial)) {
    if (std::holds_alternative<bool>(value)) return {};
    return fail("\"{}\" must be true or false", setting.name);
  }
  if (std::holds_alternative<double>(setting.initial)) {
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number >= setting.min && *number <= setting.max &&
        (!setting.whole || *number == std::floor(*number))) {
      return {};
    }
    return fail("\"{}\" must be a {}number from {:.10g} to {:.10g}", setting.name, setting.whole ? "whole " : "",
                setting.min, setting.max);
  }
  if (std::holds_alternative<DBox>(setting.initial)) {
    const auto* box = std::get_if<DBox>(&value);
    if (box != nullptr && min_component(box->size()) >= 0 && min_component(box->min) >= setting.min &&
        max_component(box->max) <= setting.max) {
      return {};
    }
    return fail("\"{}\" must be null or a box [min, max], with min below max and both from {:.10g} to {:.10g}",
                setting.name, setting.min, setting.max);
  }
  const auto* word = std::get_if<std::string>(&value);
  if (word != nullptr && std::ranges::find(setting.choices, *word) != setting.choices.end()) return {};
  std::string choices;
  for (const std::string& choice : setting.choices) choices += (choices.empty() ? "" : ", ") + choice;
  return fail("\"{}\" must be one of {}{}", setting.name, choices,
              word != nullptr ? format_text(", not \"{}\"", *word) : "");
}

}  // namespace

void Settings::define(Setting setting) {
  if (has(setting.name)) misused(format_text("there is a setting named \"{}\" already", setting.name));
  SettingValue initial = setting.initial;
  entries_.push_back({std::move(setting), std::move(initial)});
}

bool Settings::has(std::string_view name) const { return find_entry(entries_, name) != entries_.end(); }

Result<> Settings::set(std::string_view name, const SettingValue& value) {
  const auto entry = find_entry(entries_, name);
  if (entry == entries_.end()) {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& known : entries_) names.push_back(known.definition.name);
    return fail("unknown setting \"{}\"{}", name, suggest(name, names));
  }
  if (const auto* flag = std::get_if<bool>(&value);
      flag != nullptr && std::ranges::contains(entry->definition.choices, "on"))
    return set(name, std::string(*flag ? "on" : "off"));
  TALUS_TRY(check_value(entry->definition, value));
  entry->value = value;
  return {};
}

void Settings::reset() {
  for (Entry& entry : entries_) entry.value = entry.definition.initial;
}

const SettingValue& Settings::value(std::string_view name) const {
  const auto entry = find_entry(entries_, name);
  if (entry == entries_.end()) misused(format_text("there is no setting named \"{}\"", name));
  return entry->value;
}

}  // namespace talus
