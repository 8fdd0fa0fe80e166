#include "talus/gen/detail/outline.hpp"

#include <algorithm>

#include "gen/file/wiring.hpp"

namespace talus::gen {
namespace {

class Outliner {
 public:
  explicit Outliner(const NodeRegistry& kinds) : kinds_(kinds) {}

  void add(const Json* list, const std::string& pointer, int scope, const Gate& gate) {
    for (std::size_t i = 0; list != nullptr && list->type == Json::Type::list && i < list->items.size(); ++i) {
      if (nodes.size() > NodeList::max_nodes) return;
      const Json& json = list->items[i];
      const auto text = [&](const char* key) { return json.find(key) != nullptr ? json.find(key)->text : ""; };
      const auto index = static_cast<int>(nodes.size());
      nodes.push_back({format_text("{}/{}", pointer, i), text("name"), &json, kinds_.find(text("kind")),
                       text("kind") == "region", false, scope});
      OutlineNode& node = nodes.back();
      Reading reading;
      SourceText source("", "{}", reading);
      const Field keys = node.kind != nullptr ? node.kind->object() : scope_schema();
      const std::optional<Value> value = source.check(json, keys);
      node.is_sound = value && (node.kind != nullptr || node.is_scope);
      if (node.is_scope)
        add(json.find("nodes"), node.pointer + "/nodes", index, value ? gate_of(*value).within(gate) : gate);
      if (nodes[index].kind == nullptr) continue;
      add_ports(nodes[index], value, gate);
      writers_.note(nodes[index].kind->output, index, gate);
      names_.try_emplace(nodes[index].name, index);
    }
  }

  void follow_wires() {
    names_.erase("");
    for (OutlineNode& node : nodes) {
      const Json* wires = node.json->find("in");
      for (OutlinePort& port : node.ports) {
        const Json* wire = wires != nullptr ? wires->find(port.name) : nullptr;
        for (const Json& name : wire != nullptr ? names_on(*wire) : std::span<const Json>()) {
          if (const auto found = names_.find(name.text); found != names_.end()) port.sources.push_back(found->second);
        }
      }
    }
  }

  std::vector<OutlineNode> nodes;

 private:
  void add_ports(OutlineNode& node, const std::optional<Value>& value, const Gate& gate) const {
    for (const Port& port : node.kind->inputs) {
      const std::string type = port.type_for && value ? port.type_for(*value) : port.type;
      if (type.empty()) continue;
      node.ports.push_back({port.name, type, port.optional, is_running(type)});
      if (is_running(type)) node.ports.back().expected = writers_.latest(type, gate);
    }
  }

  const NodeRegistry& kinds_;
  Writers writers_;
  std::map<std::string, int> names_;
};

std::string fresh_members(const Field& object, std::string members) {
  for (const Field& member : object.members) {
    if (member.required || !member.example.empty())
      members += format_text("{}{}: {}", members.empty() ? "" : ", ", json_quoted(member.name), fresh_value(member));
  }
  return '{' + members + '}';
}

}  // namespace

std::vector<OutlineNode> outline_of(const Json& level, const NodeRegistry& kinds) {
  Outliner outliner(kinds);
  outliner.add(level.find("nodes"), "/nodes", -1, {});
  outliner.follow_wires();
  return std::move(outliner.nodes);
}

std::string fresh_value(const Field& field) {
  if (!field.example.empty()) return field.example;
  if (!field.fallback.empty()) return field.fallback;
  const auto [low, high] = field.limits;
  switch (field.type) {
    case Field::Type::number:
    case Field::Type::integer:
      return format_text("{}", std::clamp(high == 1 && field.type == Field::Type::number ? 0.5 : 1, low, high));
    case Field::Type::flag:
      return "true";
    case Field::Type::text:
      return R"("")";
    case Field::Type::word:
      return json_quoted(field.words.front());
    case Field::Type::list: {
      std::string items;
      for (int i = 0; i < low; ++i)
        items += (i > 0 ? ", " : "") + (field.meaning == Field::Meaning::color ? "0.4" : fresh_value(field.members[0]));
      return '[' + items + ']';
    }
    case Field::Type::object:
      return fresh_members(field, "");
    case Field::Type::choice:
      return fresh_members(field.members[0],
                           format_text("{}: {}", json_quoted(field.words[0]), json_quoted(field.members[0].name)));
    case Field::Type::either:
      return fresh_value(field.members[0]);
    case Field::Type::nodes:
      return "[]";
    case Field::Type::wires:
      break;
  }
  return "{}";
}

}  // namespace talus::gen
