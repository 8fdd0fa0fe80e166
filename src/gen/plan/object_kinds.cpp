#include <algorithm>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

void lake(const Value& node, Draft& draft) { draft.add_water(node, opposite(less(draft.point().weight, 0.5F))); }

void prefab_node(const Value& node, Draft& draft) { draft.output(draft.prefabs.add(node, draft.layer({}).name)); }

void place_node(const Value& node, Draft& draft) {
  draft.prefabs.place(node, node["ops"].given() ? nullptr : draft.input<const Prefab*>("prefab"));
}

}  // namespace

void add_object_kinds(std::vector<NodeKind>& kinds) {
  kinds.push_back({.name = "lake",
                   .description = "Stands a fluid over the ground, where the weight of its masks is at least 0.5.",
                   .inputs = with_masks({}),
                   .fields = water_fields(),
                   .region = drafted(lake),
                   .is_own = true});
  std::vector<Field> keys = prefab_schema().members;
  std::erase_if(keys, [](const Field& key) { return key.name == "name"; });
  kinds.push_back({.name = "prefab",
                   .description = "A prefab, as a node.",
                   .output = "prefab",
                   .fields = keys,
                   .region = drafted(prefab_node)});
  kinds.push_back(
      {.name = "place",
       .description = "A placement, as a node. It needs its port unless it has `ops`.",
       .inputs = {{"prefab", "prefab", [](const Value& node) { return node["ops"].given() ? "" : "prefab"; }}},
       .fields = placement_fields(),
       .region = drafted(place_node)});
}

}  // namespace talus::gen
