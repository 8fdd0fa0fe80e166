#include <nlohmann/json.hpp>

#include "gen/file/wiring.hpp"

namespace talus::gen {
namespace {

using Schema = nlohmann::json;

Schema schema_of(const Field& field);

Schema object_schema(const Field& field) {
  Schema schema{{"type", "object"}, {"properties", Schema::object()}, {"required", Schema::array()}};
  for (const Field& member : field.members) {
    schema["properties"][member.name] = schema_of(member);
    if (member.required) schema["required"].push_back(member.name);
  }
  return schema;
}

// With "if", an editor reports the faults of the one case that is named, and completes only its keys.
Schema choice_schema(const std::string& tag, const std::vector<std::pair<std::string, Schema>>& cases) {
  Schema schema{{"type", "object"}, {"required", Schema::array({tag})}};
  for (const auto& [name, body] : cases) {
    schema["properties"][tag]["enum"].push_back(name);
    Schema rule{{"then", body}};
    rule["if"]["properties"][tag]["const"] = name;
    rule["if"]["required"].push_back(tag);
    schema["allOf"].push_back(std::move(rule));
  }
  return schema;
}

Schema type_schema(const Field& field) {
  const auto [low, high] = field.limits;
  switch (field.type) {
    case Field::Type::number:
    case Field::Type::integer:
      return {{"type", field.type == Field::Type::number ? "number" : "integer"}, {"minimum", low}, {"maximum", high}};
    case Field::Type::flag:
      return {{"type", "boolean"}};
    case Field::Type::text:
      return {{"type", "string"}};
    case Field::Type::word:
      return {{"type", "string"}, {field.lenient ? "examples" : "enum", field.words}};
    case Field::Type::list:
      return {{"type", "array"},
              {"items", schema_of(field.members[0])},
              {"minItems", static_cast<int>(low)},
              {"maxItems", static_cast<int>(high)}};
    case Field::Type::object:
      return object_schema(field);
    case Field::Type::choice: {
      std::vector<std::pair<std::string, Schema>> cases;
      cases.reserve(field.members.size());
      for (const Field& one : field.members) cases.emplace_back(one.name, schema_of(one));
      return choice_schema(field.words[0], cases);
    }
    case Field::Type::either: {
      Schema schema;
      for (const Field& form : field.members) schema["anyOf"].push_back(schema_of(form));
      return schema;
    }
    case Field::Type::nodes:
      return {{"type", "array"}, {"items", Schema::object({{"$ref", "#/definitions/node"}})}};
    case Field::Type::wires:
      break;
  }
  return {{"type", "object"}};
}

Schema schema_of(const Field& field) {
  Schema schema = type_schema(field);
  if (!field.description.empty())
    schema["description"] = field.description + (field.unit.empty() ? "" : " (" + field.unit + ")");
  if (!field.fallback.empty()) schema["default"] = Schema::parse(field.fallback);
  return schema;
}

}  // namespace

std::string NodeRegistry::json_schema() const {
  std::vector<std::pair<std::string, Schema>> cases{{"region", schema_of(scope_schema())}};
  for (const NodeKind& kind : kinds_) {
    Schema& node = cases.emplace_back(kind.name, schema_of(kind.object())).second;
    for (const Port& port : kind.inputs) {
      node["properties"]["in"]["properties"][port.name] = {{"type", Schema::array({"string", "array"})},
                                                           {"description", "A node that gives " + port.type}};
    }
  }
  Schema schema = schema_of(level_schema());
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = "Talus level";
  schema["definitions"]["node"] = choice_schema("kind", cases);
  return schema.dump(1) + '\n';
}

}  // namespace talus::gen
