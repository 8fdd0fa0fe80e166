#include "editor/field_rows.hpp"

#include <algorithm>
#include <cmath>

#include "editor/node_edits.hpp"
#include "editor/references.hpp"

namespace talus::editor {
namespace {

using gen::Field;
using gen::Json;

constexpr float control_column = 150;  // From the panel's left.
constexpr int max_defaults_shown = 8;  // An object with more folds them away.
constexpr int keys_never_folded = 4;

bool is_single(const Field& field) { return field.type <= Field::Type::word; }

// The form of an `either` that a value has.
const Field& form_of(const Field& field, const Json* json) {
  if (field.type != Field::Type::either || json == nullptr)
    return field;  // NOLINT(bugprone-return-const-ref-from-parameter): fields live in the registry.
  const auto fits = [&](const Field& form) {
    return (form.type == Field::Type::text || form.type == Field::Type::word) == (json->type == Json::Type::text);
  };
  const auto found = std::ranges::find_if(field.members, fits);
  return found != field.members.end() ? *found : field.members.front();
}

// A short list of a fixed length fits on one line.
bool is_tuple(const Field& field) {
  return field.type == Field::Type::list && field.limits.low == field.limits.high && field.limits.high <= 4 &&
         is_single(field.members[0]);
}

bool has_type_for(const Field& field, const Json& json) {
  if (field.type <= Field::Type::integer) return json.type == Json::Type::number;
  if (field.type == Field::Type::flag) return json.type == Json::Type::flag;
  if (is_single(field)) return json.type == Json::Type::text;
  if (is_tuple(field))
    return json.type == Json::Type::list && std::ssize(json.items) == static_cast<int>(field.limits.low);
  return json.type == (field.type == Field::Type::list ? Json::Type::list : Json::Type::object);
}

// What a pixel of a drag adds: in proportion to the value, but not so much that a far position cannot be nudged.
double drag_speed(const Field& field, const std::string& unit, double value) {
  if (field.type == Field::Type::integer) return std::clamp(std::abs(value) * 0.005, 0.06, 10.0);
  if (field.limits.high - field.limits.low <= 4) return 0.003;
  return std::clamp(std::abs(value) * 0.006, unit == "1/m" ? 1e-6 : unit.empty() ? 0.003 : 0.03, 0.5);
}

void number_control(const Field& field, const std::string& unit, double value,
                    const std::function<void(const std::string&)>& write) {
  const double speed = drag_speed(field, unit, value);
  const double before = value;
  const std::string format = unit.empty() || ImGui::CalcItemWidth() < 110 ? "%.7g" : "%.7g " + unit;
  if (!ImGui::DragScalar("##number", ImGuiDataType_Double, &value, static_cast<float>(speed), &field.limits.low,
                         &field.limits.high, format.c_str(),
                         ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat))
    return;
  // What is typed stays as it is.
  const double step = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? std::pow(10, std::floor(std::log10(speed))) : 1e-6;
  value = std::clamp(std::round(value / step) * step, field.limits.low, field.limits.high);
  if (value != before) write(number_json(value));
}

void integer_control(const Field& field, const std::string& unit, double value,
                     const std::function<void(const std::string&)>& write) {
  auto whole = static_cast<ImS64>(std::clamp(value, -1e15, 1e15));
  const auto low = static_cast<ImS64>(field.limits.low);
  const auto high = static_cast<ImS64>(field.limits.high);
  const std::string format = unit.empty() ? "%lld" : "%lld " + unit;
  if (ImGui::DragScalar("##whole", ImGuiDataType_S64, &whole, static_cast<float>(drag_speed(field, unit, value)), &low,
                        &high, format.c_str(), ImGuiSliderFlags_AlwaysClamp))
    write(std::to_string(whole));
}

std::optional<std::string> word_menu(Places& places, const std::string& pointer, const std::string& present,
                                     std::span<const std::string> words) {
  std::optional<std::string> chosen;
  const bool is_open = ImGui::BeginCombo("##word", present.c_str(), ImGuiComboFlags_HeightLarge);
  if (!is_open) places.note(pointer);
  if (!is_open) return chosen;
  for (const std::string& word : words) {
    if (ImGui::Selectable(word.c_str(), word == present) && word != present) chosen = word;
    places.note("choose " + word);
  }
  ImGui::EndCombo();
  return chosen;
}

}  // namespace

void FieldRows::label(const std::string& text, const std::string& about, bool is_given) {
  ImGui::AlignTextToFramePadding();
  is_given ? ImGui::TextUnformatted(text.c_str()) : ImGui::TextDisabled("%s", text.c_str());
  tooltip(about);
  ImGui::SameLine(std::max(control_column, ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + 8));
  ImGui::SetNextItemWidth(-1);
}

void FieldRows::change(EditQueue::Change make) {
  queue_.change(std::move(make));
  if (after_) queue_.change(after_);
}

FieldRows::Write FieldRows::writer(const std::string& pointer) {
  return [this, pointer](const std::string& json) {
    change([=](Transaction& edits) {
      const bool names_prefab = pointer.ends_with("/name") && parent_of(parent_of(pointer)) == "/prefabs";
      names_prefab ? rename_prefab(edits, parent_of(pointer), Json::parse(json, "").value().text)
                   : edits.set(pointer, json);
    });
  };
}

void FieldRows::members(std::span<const Field> fields, const std::string& pointer) {
  std::vector<Slot> slots;
  for (const Field& field : fields) {
    if (field.type == Field::Type::nodes || field.type == Field::Type::wires) continue;
    const std::string place = pointer + '/' + field.name;
    const auto found = queue_.document().find(place);
    const bool is_given = found && found->value->type != Json::Type::null;
    slots.push_back({field, place, is_given ? found->value : field.fallback_value.get(), is_given});
  }
  // The first keys are the ones that matter most.
  const auto is_spare = [&](const Slot& slot) {
    return !slot.is_given && !slot.field.required && &slot - slots.data() >= keys_never_folded;
  };
  const bool folds = std::ranges::count_if(slots, is_spare) > max_defaults_shown && !pointer.empty();
  // A row that moved while it is being dragged would be let go, so rows keep their identity in either place.
  const auto show = [&](bool spare) {
    for (const Slot& slot : slots) {
      if (!folds || is_spare(slot) == spare) row(slot, slot.field.name, false);
    }
  };
  show(false);
  if (!folds) return;
  const bool is_open =
      ImGui::TreeNodeEx("more keys", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
  places_.note(pointer + " more");
  if (is_open) show(true);
}

void FieldRows::menu(const Slot& slot, bool is_item) {
  const std::string pointer = slot.pointer;
  if (!slot.is_given || (slot.field.required && !is_item && slot.field.type != Field::Type::either) ||
      !ImGui::BeginPopupContextItem("menu"))
    return;
  const auto entry = [&](const char* text, bool enabled = true) {
    const bool chosen = ImGui::MenuItem(text, nullptr, false, enabled);
    places_.note(text);
    return chosen;
  };
  if (is_item) {
    if (entry("Duplicate"))
      change([=, text = std::string(queue_.document().find(pointer).value().text)](Transaction& edits) {
        edits.insert(sibling_of(pointer, 1), text);
      });
    if (entry("Move up", index_of(pointer) > 0))
      change([=](Transaction& edits) { edits.move(pointer, sibling_of(pointer, -1)); });
    if (entry("Move down", queue_.document().find(sibling_of(pointer, 1)).has_value()))
      change([=](Transaction& edits) { edits.move(pointer, sibling_of(pointer, 2)); });
  }
  for (std::size_t i = 0; slot.field.type == Field::Type::either && i < slot.field.members.size(); ++i) {
    const std::string form = gen::fresh_value(slot.field.members[i]);
    if (entry(("Make it " + form).c_str())) writer(pointer)(form);
  }
  if (entry(is_item || slot.field.fallback.empty() ? "Remove" : "Back to the default"))
    change([=](Transaction& edits) { edits.erase(pointer); });
  ImGui::EndPopup();
}

void FieldRows::row(const Slot& given, const std::string& name, bool is_item) {
  const Slot slot{form_of(given.field, given.json), given.pointer, given.json, given.is_given};
  const Field& field = slot.field;
  const std::string about = field.description.empty() ? given.field.description : field.description;
  ImGui::PushID(slot.pointer.c_str());
  const bool is_usable = slot.json != nullptr && has_type_for(field, *slot.json);
  if (is_usable && !is_single(field) && !is_tuple(field)) {
    const std::string title =
        field.type == Field::Type::list
            ? format_text("{}{} ({})", is_item ? field.name + ' ' : "", name, slot.json->items.size())
        : is_item ? (slot.json->find("id") != nullptr ? "id" : name) + ' ' + title_of(*slot.json)
                  : name;
    const bool is_short_list = field.type == Field::Type::list && slot.json->items.size() <= 4;
    const bool starts_open =
        !parent_of(slot.pointer).empty() && (parent_of(slot.pointer) == queue_.selection || is_short_list);
    const bool is_open = ImGui::TreeNodeEx(
        "node", ImGuiTreeNodeFlags_SpanAvailWidth | (starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0), "%s",
        title.c_str());
    places_.note(slot.pointer);
    tooltip(about);
    menu(given, is_item);
    if (is_open) inside(slot);
    if (is_open) ImGui::TreePop();
  } else {
    label(name, about, slot.is_given);
    menu(given, is_item);
    if (is_usable) {
      control(slot, writer(slot.pointer));
    } else {
      if (ImGui::SmallButton(slot.is_given ? "repair" : "add")) {
        const auto known = references_for(field.meaning, queue_.document(), world_);
        writer(slot.pointer)(known && !known->empty() ? known->front().json : gen::fresh_value(field));
        ImGui::GetStateStorage()->SetInt(ImGui::GetID("node"), 1);
      }
      places_.note(slot.pointer);
      tooltip(about);
    }
  }
  ImGui::PopID();
}

void FieldRows::inside(const Slot& slot) {
  if (slot.field.type == Field::Type::object) members(slot.field.members, slot.pointer);
  if (slot.field.type == Field::Type::choice) choice(slot);
  if (slot.field.type == Field::Type::list) items(slot);
}

void FieldRows::choice(const Slot& slot) {
  const std::string& tag = slot.field.words[0];
  const Json* word = slot.json->find(tag);
  const Field* present = word != nullptr ? slot.field.member(word->text) : nullptr;
  std::vector<std::string> names(slot.field.members.size());
  std::ranges::transform(slot.field.members, names.begin(), &Field::name);
  label(tag, present != nullptr ? present->description : "", true);
  if (const auto chosen = word_menu(places_, slot.pointer + '/' + tag, word != nullptr ? word->text : "", names)) {
    // What both cases have stays.
    change([pointer = slot.pointer, tag, present, next = slot.field.member(*chosen)](Transaction& edits) {
      edits.set(pointer + '/' + tag, gen::json_quoted(next->name));
      for (const Field& old : present != nullptr ? std::span(present->members) : std::span<const Field>()) {
        const Field* kept = next->member(old.name);
        const bool stays = kept != nullptr && kept->type == old.type && kept->type != Field::Type::object;
        if (!stays && edits.find(pointer + '/' + old.name) != nullptr) edits.erase(pointer + '/' + old.name);
      }
      for (const Field& key : next->members) {
        if (key.required && edits.find(pointer + '/' + key.name) == nullptr)
          edits.set(pointer + '/' + key.name, gen::fresh_value(key));
      }
    });
  }
  if (present != nullptr) members(present->members, slot.pointer);
}

// An id or a name that another item has would be refused.
std::string FieldRows::fresh_item(const Slot& list) const {
  const Field& item = list.field.members[0];
  if (const auto known = references_for(item.meaning, queue_.document(), world_); known && !known->empty())
    return known->front().json;
  std::string json = gen::fresh_value(item);
  const auto fresh = Json::parse(json, "").value();
  for (const char* key : {"id", "name"}) {
    const Json* unique = fresh.find(key);
    for (int number = 1; unique != nullptr; ++number) {
      const std::string name = format_text("{} {}", unique->text, number);
      const auto is_taken = [&](const Json& other) {
        return other.find(key) != nullptr && (other.find(key)->number == number || other.find(key)->text == name);
      };
      if (std::ranges::none_of(list.json->items, is_taken))
        return json.replace(unique->begin, unique->end - unique->begin,
                            unique->type == Json::Type::text ? gen::json_quoted(name) : std::to_string(number));
    }
  }
  return json;
}

void FieldRows::items(const Slot& slot) {
  constexpr std::size_t max_items_shown = 500;
  const std::vector<Json>& all = slot.json->items;
  const bool is_fixed = slot.field.limits.low == slot.field.limits.high;
  for (std::size_t i = 0; i < std::min(all.size(), max_items_shown); ++i)
    row({slot.field.members[0], format_text("{}/{}", slot.pointer, i), &all[i], slot.is_given}, std::to_string(i + 1),
        !is_fixed);
  if (all.size() > max_items_shown)
    ImGui::TextDisabled("and %zu more: click them in the world", all.size() - max_items_shown);
  if (static_cast<double>(all.size()) >= slot.field.limits.high) return;
  if (ImGui::SmallButton(
          ("add " + (slot.field.members[0].name.empty() ? "one" : slot.field.members[0].name)).c_str())) {
    const std::string pointer = format_text("{}/{}", slot.pointer, all.size());
    change([pointer, json = fresh_item(slot)](Transaction& edits) { edits.insert(pointer, json); });
    ImGui::PushID(pointer.c_str());
    ImGui::GetStateStorage()->SetInt(ImGui::GetID("node"), 1);
    ImGui::PopID();
  }
  places_.note(slot.pointer + "/-");
}

bool FieldRows::reference(const Slot& slot, const Write& write) {
  const auto known = references_for(slot.field.meaning, queue_.document(), world_);
  if (!known || known->empty()) return false;
  const bool is_text = slot.json->type == Json::Type::text;
  const auto present = std::ranges::find(
      *known, is_text ? gen::json_quoted(slot.json->text) : number_json(slot.json->number), &Reference::json);
  const std::string shown = present != known->end()
                                ? present->label
                                : (is_text ? slot.json->text : number_json(slot.json->number)) + " (not declared)";
  if (!ImGui::BeginCombo("##reference", shown.c_str(), ImGuiComboFlags_HeightLarge)) {
    places_.note(slot.pointer);
    return true;
  }
  for (const Reference& one : *known) {
    if (one.color) swatch(*one.color);
    if (ImGui::Selectable(one.label.c_str(), one.label == shown)) write(one.json);
    places_.note("choose " + one.label);
  }
  ImGui::EndCombo();
  return true;
}

void FieldRows::tuple(const Slot& slot, const Write& write) {
  const std::vector<Json>& parts = slot.json->items;
  const auto list_of = [&](const std::function<std::string(std::size_t)>& part) {
    std::string list;
    for (std::size_t i = 0; i < parts.size(); ++i) list += (i > 0 ? ", " : "") + part(i);
    return '[' + list + ']';
  };
  if (slot.field.meaning == Field::Meaning::color) {
    Vec3 color(parts[0].number, parts[1].number, parts[2].number);
    if (color_box("##color", color))
      write(list_of([&](std::size_t i) {
        return number_json(std::min<double>(color[static_cast<int>(i)], slot.field.members[0].limits.high));
      }));
    return places_.note(slot.pointer);
  }
  const auto count = static_cast<float>(parts.size());
  const float width = (ImGui::GetContentRegionAvail().x - 3 * (count - 1)) / count;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 3);
    ImGui::SetNextItemWidth(width);
    ImGui::PushID(static_cast<int>(i));
    Field part = slot.field.members[0];
    part.unit = slot.field.unit;
    const std::string pointer = format_text("{}/{}", slot.pointer, i);
    const Write whole = [&](const std::string& json) {
      write(list_of([&](std::size_t other) { return other == i ? json : number_json(parts[other].number); }));
    };
    control({part, pointer, &parts[i], slot.is_given}, slot.is_given ? writer(pointer) : whole);
    ImGui::PopID();
  }
}

void FieldRows::control(const Slot& slot, const Write& write) {
  const Field& field = slot.field;
  if (field.type == Field::Type::list) return tuple(slot, write);
  if (reference(slot, write)) return;
  if (field.type == Field::Type::word) {
    if (const auto chosen = word_menu(places_, slot.pointer, slot.json->text, field.words))
      write(gen::json_quoted(*chosen));
    return;
  }
  if (field.type == Field::Type::number) number_control(field, field.unit, slot.json->number, write);
  if (field.type == Field::Type::integer) integer_control(field, field.unit, slot.json->number, write);
  if (bool flag = slot.json->number != 0; field.type == Field::Type::flag && ImGui::Checkbox("##flag", &flag))
    write(flag ? "true" : "false");
  if (std::string text = slot.json->text; field.type == Field::Type::text && text_box("##text", text))
    write(gen::json_quoted(text));
  places_.note(slot.pointer);
  tooltip(field.description);
}

}  // namespace talus::editor
