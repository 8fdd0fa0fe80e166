#include <algorithm>

#include "gen/file/wiring.hpp"

namespace talus::gen {
namespace {

bool is_tuple(const Field& field) {
  return field.type == Field::Type::list && field.limits.low == field.limits.high &&
         field.members[0].type != Field::Type::object;
}

std::string type_text(const Field& field) {
  const auto joined = [](const std::vector<std::string>& parts, std::string_view between) {
    std::string text;
    for (const std::string& part : parts) text += std::string(text.empty() ? "" : between) + part;
    return text;
  };
  if (field.meaning == Field::Meaning::color) return "colour";
  if (field.meaning == Field::Meaning::material_id) return "id";
  switch (field.type) {
    case Field::Type::number:
    case Field::Type::integer: {
      const char* whole = field.type == Field::Type::integer ? "whole, " : "";
      if (field.limits.low == -field.limits.high) return format_text("{}±{:.7g}", whole, field.limits.high);
      return format_text("{}{:.7g} to {:.7g}", whole, field.limits.low, field.limits.high);
    }
    case Field::Type::flag:
      return "true or false";
    case Field::Type::text:
      return "text";
    case Field::Type::word:
      return '`' + joined(field.words, "`, `") + '`';
    case Field::Type::list:
      if (is_tuple(field)) return format_text("{} × ({})", field.limits.low, type_text(field.members[0]));
      return format_text("list of {} to {} × ({})", field.limits.low, field.limits.high, type_text(field.members[0]));
    case Field::Type::either:
      return format_text("{} or {}", type_text(field.members.front()), type_text(field.members.back()));
    case Field::Type::nodes:
      return "list of nodes";
    default:
      return "object";
  }
}

// Gives a table to each part of the format once, and refers to it from then on.
class PageWriter {
 public:
  void heading(int level, std::string_view title, bool is_own, std::string_view about) {
    text += format_text("\n{} {}{}\n", std::string(level, '#'), title, is_own ? " †" : "");
    if (!about.empty()) text += format_text("\n{}{}\n", about, about.ends_with('.') ? "" : ".");
  }

  void table(std::span<const Field> fields) {
    if (fields.empty()) return;
    text += "\n| key | value | default | meaning |\n|---|---|---|---|\n";
    rows(fields, "");
  }

  // The parts that the tables so far refer to.
  void parts(int level) {
    for (; written_ < parts_.size(); ++written_) {
      const Field part = parts_[written_];
      if (part.type == Field::Type::object) {
        heading(level, format_text("A{} {}", part.name.starts_with('o') ? "n" : "", part.name), part.is_own,
                part.description);
        table(part.members);
        continue;
      }
      for (const Field& one : part.members) {
        heading(level, format_text("{}: `{}`", part.name, one.name), one.is_own, one.description);
        table(one.members);
      }
    }
  }

  std::string text;

 private:
  void rows(std::span<const Field> fields, const std::string& prefix) {
    for (const Field& field : fields) {
      const bool is_list = field.type == Field::Type::list;
      const Field& inner = is_list ? field.members[0] : field;
      const bool is_apart =
          inner.type == Field::Type::choice || (inner.type == Field::Type::object && (is_list || inner.name == "tree"));
      std::string type = type_text(field);
      if (is_apart) {
        type = format_text("{}*{}*{}", is_list ? format_text("list of up to {}: ", field.limits.high) : "", inner.name,
                           inner.type == Field::Type::choice ? format_text(", by its `{}`", inner.words[0]) : "");
        const auto is_same = [&](const Field& part) {
          return part.name == inner.name && names_in(part.members) == names_in(inner.members);
        };
        if (std::ranges::none_of(parts_, is_same)) parts_.push_back(inner);
      }
      text += format_text("| `{}{}`{} | {}{} | {} | {} |\n", prefix, field.name, field.is_own ? " †" : "", type,
                          field.unit.empty() ? "" : " " + field.unit, field.required ? "required" : field.fallback,
                          field.description);
      if (field.type == Field::Type::object && !is_apart) rows(field.members, prefix + field.name + '.');
    }
  }

  std::vector<Field> parts_;
  std::size_t written_ = 0;
};

std::string ports_text(const NodeKind& kind) {
  std::string ports;
  for (const Port& port : kind.inputs) {
    ports += format_text("{}`{}`{}", ports.empty() ? "" : ", ", port.name,
                         port.name == port.type ? "" : " (" + port.type + ")");
  }
  return format_text("{} Ports: {}. Gives {}.", kind.description, ports.empty() ? "none" : ports,
                     kind.output.empty() ? "nothing" : kind.output);
}

}  // namespace

std::string NodeRegistry::reference_page() const {
  PageWriter page;
  page.text =
      "# Level reference\n\nEvery key of a level file, as `talus schema --markdown` prints it; [Levels](levels.md) is "
      "the guide.\n"
      "† marks an addition to voxel2's format. Colours are linear RGB, and an id is a material's, from 0 to 31.\n";
  page.heading(2, "The file", false, "");
  page.table(level_schema().members);
  page.parts(3);
  for (const bool is_point : {true, false}) {
    page.heading(2, is_point ? "Point nodes" : "Region nodes", false, "");
    if (is_point) {
      page.heading(3, "`region`", false, scope_schema().description);
      page.table(std::span(scope_schema().members).last(2));
    }
    for (const NodeKind& kind : kinds_) {
      if (static_cast<bool>(kind.point) != is_point) continue;
      page.heading(3, '`' + kind.name + '`', kind.is_own, ports_text(kind));
      page.table(kind.fields);
      page.parts(4);
    }
  }
  return page.text;
}

}  // namespace talus::gen
