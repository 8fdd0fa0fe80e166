#include <algorithm>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {

std::vector<Port> with_masks(std::vector<Port> others) {
  others.push_back({.name = "where", .type = "mask", .optional = true});
  others.push_back({.name = "except", .type = "mask", .optional = true});
  return others;
}

Field NodeKind::object() const {
  Field whole = field::object(
      name,
      {field::text("kind", "Which kind of node it is"), field::text("name", "For later nodes to wire").optional(),
       Field(Field::Type::wires, "in", "The earlier node, or nodes, at each port").optional()},
      description);
  whole.members.append_range(fields);
  return whole;
}

const NodeRegistry& NodeRegistry::built_in() {
  static const NodeRegistry registry = [] {
    NodeRegistry made;
    add_ground_kinds(made.kinds_);
    add_solid_kinds(made.kinds_);
    add_site_kinds(made.kinds_);
    add_track_kinds(made.kinds_);
    made.kinds_.insert(made.kinds_.end(), {structure_kind(), emit_kind(), population_kind()});
    add_object_kinds(made.kinds_);
    return made;
  }();
  return registry;
}

Result<> NodeRegistry::add(NodeKind kind) {
  if (kind.name.empty()) return fail("a kind needs a name");
  if (find(kind.name) != nullptr || kind.name == "region")
    return fail("there is a kind called {} already", in_quotes(kind.name));
  if (static_cast<bool>(kind.point) == static_cast<bool>(kind.region))
    return fail("the kind {} needs either `point` or `region`", in_quotes(kind.name));
  const Field whole = kind.object();
  for (const Field& member : whole.members) {
    if (whole.member(member.name) != &member)
      return fail("the kind {} has the key {} twice", in_quotes(kind.name), in_quotes(member.name));
  }
  kinds_.push_back(std::move(kind));
  return {};
}

const NodeKind* NodeRegistry::find(std::string_view name) const {
  const auto found = std::ranges::find(kinds_, name, &NodeKind::name);
  return found == kinds_.end() ? nullptr : &*found;
}

}  // namespace talus::gen
