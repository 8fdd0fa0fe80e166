#include "talus/client/preferences.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "talus/store/save_folder.hpp"

namespace talus {
namespace {

constexpr std::array<std::pair<const char*, std::optional<Button> Binding::*>, 2> devices{
    {{"keys", &Binding::key}, {"gamepad", &Binding::pad}}};

Result<> read_button(Bindings& bindings, bool for_gamepad, const std::string& action, const nlohmann::json& name) {
  if (bindings.find(action) == nullptr) return fail("there is no action \"{}\"", action);
  const std::optional<Button> button = name.is_string() ? button_named(name.get<std::string>()) : std::nullopt;
  if (!button || is_on_gamepad(*button) != for_gamepad || *button == Button::escape)
    return fail("{} is not a {} that \"{}\" can have", name.dump(), for_gamepad ? "gamepad's button" : "key", action);
  bindings.rebind(action, *button);
  return {};
}

Result<> read_choice(std::vector<Choice>& choices, const std::string& name, const nlohmann::json& value) {
  const auto choice = std::ranges::find(choices, name, &Choice::name);
  if (choice == choices.end()) return fail("there is no setting \"{}\"", name);
  const auto found = std::ranges::find(choice->values, value.is_string() ? value.get<std::string>() : value.dump());
  if (found == choice->values.end())
    return fail("\"{}\" is one of {}, not {}", name, nlohmann::json(choice->values).dump(), value.dump());
  choice->chosen = found - choice->values.begin();
  return {};
}

}  // namespace

Preferences::Preferences(std::string file, std::vector<Choice> choices, Bindings& bindings)
    : file_(std::move(file)), choices_(std::move(choices)), bindings_(bindings) {
  std::string text = read_preferences(file_);
  if (!text.empty()) read(text);
  if (problem_) faulty_text_ = std::move(text);
}

void Preferences::read(const std::string& text) {
  const auto note = [&](const Result<>& outcome) {
    if (!outcome && !problem_) problem_ = Error{format_text("{}: {}", file_, outcome.error().message)};
  };
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 4; };
  const nlohmann::json json = nlohmann::json::parse(text, shallow, false);
  if (!json.is_object()) return note(fail("it is not a JSON object"));
  for (const auto& [name, value] : json.items()) {
    if ((name != "keys" && name != "gamepad") || !value.is_object()) {
      note(read_choice(choices_, name, value));
      continue;
    }
    for (const auto& [action, button] : value.items()) note(read_button(bindings_, name == "gamepad", action, button));
  }
}

const std::string& Preferences::operator[](std::string_view name) const {
  const auto choice = std::ranges::find(choices_, name, &Choice::name);
  TALUS_ASSERT(choice != choices_.end());
  return choice->values[choice->chosen];
}

std::vector<MenuItem> Preferences::items(const std::function<void(const std::string&)>& changed) {
  std::vector<MenuItem> items;
  for (Choice& choice : choices_) {
    const auto step = [&choice, changed](int steps) {
      choice.chosen = (choice.chosen + (steps > 0 ? 1 : choice.values.size() - 1)) % choice.values.size();
      changed(choice.name);
    };
    items.push_back({choice.label, step, choice.values[choice.chosen]});
  }
  return items;
}

Result<> Preferences::write() {
  if (!faulty_text_.empty()) TALUS_TRY(write_preferences(file_ + ".old", faulty_text_));
  faulty_text_.clear();
  nlohmann::json json = nlohmann::json::object();
  for (const Choice& choice : choices_) json[choice.name] = choice.values[choice.chosen];
  for (const auto& [device, side] : devices) {
    // Only what was changed, so that the rest follows the program's defaults.
    for (std::size_t i = 0; i < bindings_.all().size(); ++i) {
      const Binding& binding = bindings_.all()[i];
      if (const auto& button = binding.*side; button && button != bindings_.defaults()[i].*side)
        json[device][binding.action] = name_of(*button);
    }
  }
  return write_preferences(file_, json.dump(2) + '\n');
}

}  // namespace talus
