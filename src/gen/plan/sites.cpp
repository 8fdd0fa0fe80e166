#include <algorithm>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

using Sites = std::vector<Site>;

// Each band from the base material takes its share of what earlier ones left.
void biomes(const Value& node, Draft& draft) {
  int base = 1;
  for (const Draft::Applied& applied : draft.applied()) {
    const std::string& kind = applied.node->kind->name;
    if (kind == "height_surface" || kind == "coarse_solid") base = applied.node->value["material"].integer();
  }
  std::array<Real, level_material_ids> shares{};
  Real unclaimed = 1;
  for (const auto& [band, before, in_gate] : draft.applied()) {
    if (band->kind->name != "material_band" || band->value["from"].integer() != base) continue;
    const auto weight = [](Real axis, const Vec2& range) {
      return window(axis, range.x, range.y, std::min(0.06F, 0.3F * (range.y - range.x)));
    };
    const Real share = unclaimed * in_gate *
                       min(weight(before.alpha, band->value["a"].pair()), weight(before.beta, band->value["b"].pair()));
    Real& claimed = shares[band->value["material"].integer()];
    claimed = claimed + share;
    unclaimed = unclaimed - share;
  }
  shares[base] = shares[base] + unclaimed;

  Biomes table;
  for (const Value& row : node["table"].items()) {
    const std::vector<Value> parts = row.items();
    if (!parts[0].is_text() || parts[1].is_text()) return row.refuse(R"(a row of "table" is a name and a material id)");
    table.names.push_back(parts[0].text());
    table.weights.push_back(shares[parts[1].integer()]);
  }
  draft.data.biome_names.append_range(table.names);
  draft.biome_weights.append_range(table.weights);
  draft.output(std::move(table));
}

Sampler site_odds(const Value& node, const Region& region) {
  Real odds = region.point().weight;
  if (node["biome"].given()) odds = odds * region.input<Biomes>("biome").weight(node["biome"]);
  return region.point().sampler({&odds, 1});
}

// Where a cell's site may stand.
DBox inside_margins(const PlanCell& cell, double margin) {
  const DVec3 kept = glm::min(DVec3(margin), cell.box.size() * 0.45) + 1e-3;
  return {cell.box.min + kept, cell.box.max - kept};
}

std::optional<Site> draw_site(PlanCell& cell, double chance, double margin, const Sampler& odds) {
  if (cell.random.unit() >= chance) return std::nullopt;
  const DBox room = inside_margins(cell, margin);
  Site site{.seed = cell.random.bits()};
  for (int axis = 0; axis < 3; ++axis) site.at[axis] = draw(cell.random, {room.min[axis], room.max[axis]});
  return cell.random.unit() < odds({&site.at, 1})[0] ? std::optional(site) : std::nullopt;
}

Sites relax_sites(const PlanCell& cell, const SiteLayer& earlier, double strength, double margin,
                  const Ground& ground) {
  const double spacing = earlier.grid().cell;
  Sites own;
  Sites others;
  cell.read(earlier, cell.box.grown(spacing), [&](const Sites& sites) {
    for (const Site& site : sites) (cell.owns(site.at) ? own : others).push_back(site);
  });
  for (Site& site : own) {
    DVec2 push(0);
    for (const Site& other : others) {
      const DVec2 away = on_map(site.at - other.at);
      const double distance = glm::length(away);
      if (distance < spacing) push += away * (strength * (spacing - distance) / distance);
    }
    const DBox room = inside_margins(cell, margin);
    site.at = glm::clamp(site.at + DVec3(push.x, 0, push.y), room.min, room.max);
    site.at.y = ground.height(site.at);
  }
  return own;
}

void scatter(const Value& node, Region& region) {
  const Grid grid{node["cell_m"].number()};
  const double margin = node["margin_m"].number();
  const Ground ground = region.ground();
  auto layer = add_layer<Sites>(
      node, region, region.layer(grid),
      [=, odds = site_odds(node, region), chance = node["chance"].number(), up = node["up"].pair(),
       altitude = node["altitude"].given() ? node["altitude"].pair() : DVec2(-1e9, 1e9)](PlanCell& cell) {
        std::optional<Site> site = draw_site(cell, chance, margin, odds);
        if (!site) return Sites();
        site->at.y = ground.height(site->at);
        const bool suits = is_within(site->at.y, altitude) && is_within(ground.normals({&site->at, 1})[0].y, up);
        return suits ? Sites{*site} : Sites();
      });
  const Value relax = node["relax"];
  for (int pass = 0; relax.given() && pass < relax["iterations"].integer() && node.ok(); ++pass) {
    LayerSpec spec = region.layer(grid);
    spec.name += format_text(", relaxed {}", pass + 1);
    spec.dependencies = {{layer, grid.cell}};
    layer = add_layer<Sites>(node, region, spec, [=, strength = relax["strength"].number()](PlanCell& cell) {
      return relax_sites(cell, layer, strength, margin, ground);
    });
  }
  region.output(layer);
}

void scatter3(const Value& node, Region& region) {
  LayerSpec spec = region.layer({node["cell_m"].number(), node["cell_y_m"].number()});
  const double snap = node["snap_y_m"].number();
  spec.reach = snap / 2;
  spec.spare *= 8;  // Links read them far around, in three dimensions, and they are small.
  region.output(add_layer<Sites>(node, region, spec,
                                 [snap, odds = site_odds(node, region), chance = node["chance"].number(),
                                  margin = node["margin_m"].number()](PlanCell& cell) {
                                   std::optional<Site> site = draw_site(cell, chance, margin, odds);
                                   if (site && snap > 0) site->at.y = glm::floor(site->at.y / snap + 0.5) * snap;
                                   return site ? Sites{*site} : Sites();
                                 }));
}

}  // namespace

std::vector<Vec3> Ground::normals(std::span<const DVec3> points) const {
  constexpr double step = 2;
  std::vector<DVec3> around;
  around.reserve(points.size() * 4);
  for (const DVec3& point : points) {
    for (const DVec3 side : {DVec3(-step, 0, 0), DVec3(step, 0, 0), DVec3(0, 0, -step), DVec3(0, 0, step)})
      around.push_back(point + side);
  }
  const std::vector<float> sides = heights(around);
  std::vector<Vec3> all(points.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = glm::normalize(Vec3(sides[4 * i] - sides[4 * i + 1], 2 * step, sides[4 * i + 2] - sides[4 * i + 3]));
  return all;
}

Real Biomes::weight(const Value& name) const {
  const auto found = std::ranges::find(names, name.text());
  if (found != names.end()) return weights[found - names.begin()];
  name.refuse(format_text("unknown biome {}{}", in_quotes(name.text()), suggest(name.text(), names)));
  return 0;
}

Field cell_field(int fallback) {
  return field::integer("cell_m", {8, 1e6}, "The edge of a cell").in("m").or_else(fallback);
}

Field cell_y_field() { return field::integer("cell_y_m", {8, 1e6}, "The height of a cell").in("m").or_else(132); }

void add_site_kinds(std::vector<NodeKind>& kinds) {
  using namespace field;
  const Field row = list("row", {2, 2}, either("", {text("name", ""), material("id")}, ""), "");
  kinds.push_back({.name = "biomes",
                   .description = "Names the materials of `material_band` nodes, whose soft edges give each a weight.",
                   .output = "biomes",
                   .fields = {list("table", {1, 256}, row, "Rows of [name, material id]").like(R"([["plain", 1]])")},
                   .region = drafted(biomes)});

  const std::vector<Port> inputs =
      with_masks({{"biome", "biomes", [](const Value& node) { return node["biome"].given() ? "biomes" : ""; }}});
  const Field chance = number("chance", any_fraction, "That a cell has a site");
  const Field margin = length("margin_m", {0, 1e6}, "Kept from the cell's edges; at most 0.45 of it");
  const Field biome =
      text("biome", "Keeps sites with the odds of this biome's weight").means(Field::Meaning::biome).optional();
  kinds.push_back(
      {.name = "scatter",
       .description = "At most one site to a cell, on the ground.",
       .inputs = inputs,
       .output = "sites",
       .fields = {chance, cell_field(256), Field(margin).or_else(32),
                  numbers("altitude", 2, any_number, "The range of the ground's height")
                      .ascending()
                      .like("[1, 500]")
                      .in("m")
                      .optional(),
                  numbers("up", 2, {-1, 2}, "The range of the y of the ground's normal").ascending().or_else("[0, 1]"),
                  biome,
                  object("relax",
                         {number("strength", {0, 4}, "The share of the shortfall that it moves").or_else(0.35),
                          integer("iterations", {0, 8}, "How many times").or_else(1)},
                         "Pushes each site from those that are nearer than a cell")
                      .optional()},
       .region = scatter});
  kinds.push_back(
      {.name = "scatter3",
       .description = "At most one site to a cell, anywhere in space.",
       .inputs = inputs,
       .output = "sites3",
       .fields = {chance, cell_field(128), cell_y_field(), Field(margin).or_else(24),
                  length("snap_y_m", {0, 1000}, "If positive, y is rounded to a multiple of it").or_else(0), biome},
       .region = scatter3});
}

}  // namespace talus::gen
