#include <algorithm>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

constexpr double max_attempts_per_square_metre = 64;
constexpr double max_floor_samples = 4e6;  // In a tile.

Real keep_odds(const Value& node, const Draft& draft) {
  Real odds = draft.point().weight * node["chance"].real();
  if (const Value density = node["density"]; density.given())
    odds = odds * clamp(draft.input<Real>("density") * density["scale"].real() + density["offset"].real(), 0, 1);
  const std::vector<Value> names = node["region"].items();
  Real in_biomes = names.empty() ? 1 : 0;
  for (const Value& name : names) in_biomes = in_biomes + draft.input<Biomes>("gate").weight(name);
  return odds * in_biomes;
}

void read_variants(const Value& node, Draft& draft, Population& population) {
  Population::Look look{.max_voxel = node["max_voxel"].number()};
  for (const Value& given : node["variants"].items()) {
    Population::Variant& variant = population.variants.emplace_back(given["weight"].number());
    if (given["altitude"].given()) variant.altitude = given["altitude"].pair();
    variant.scale = given["scale"].pair();
    if (!given["prefab"].given()) continue;
    look.starts.push_back(look.models.size());
    if (const Prefab* prefab = draft.prefabs.require(given["prefab"])) {
      for (const Model& model : prefab->variants) look.models.push_back(&model);
    }
  }
  if (population.variants.empty()) {
    if (!population.bulk) node["variants"].refuse(R"("variants" must not be empty unless "output" is "points")");
    population.variants.emplace_back();
  }
  if (look.starts.empty() || !node.ok()) return;
  if (look.starts.size() < population.variants.size())
    return node["variants"].refuse(R"(give every variant a "prefab", or none)");
  look.is_solid = look.max_voxel > 0;
  if (const Result<> added = population.add_look(std::move(look)); !added) node.refuse(added.error().message);
}

void check_workload(const Value& node, const Population& population) {
  const double tile = population.spec.grid.cell;
  if (population.per_tile > max_attempts_per_square_metre * tile * tile)
    node["per_tile"].refuse(
        format_text(R"("per_tile" is more than the limit of {} a square metre)", max_attempts_per_square_metre));
  if (!population.on_floors) return;
  if (population.detail >= 4) node["detail_vs"].refuse(R"(on floors, "detail_vs" must be below 4)");
  const double samples =
      std::max(1, population.per_tile) * (population.altitude.y - population.altitude.x) / population.floor_step;
  if (samples > max_floor_samples) {
    node.refuse(
        format_text(R"(a tile would take {:.0f} samples to find floors, more than the limit of {}; narrow "altitude")",
                    samples, max_floor_samples));
  }
}

void population(const Value& node, Draft& draft) {
  const Value placement = node["placement"];
  const Real odds = keep_odds(node, draft);
  Population& made = draft.data.populations.emplace_back(
      Population{.spec = draft.layer({node["tile_m"].number()}),
                 .radius = node["tile_m"].number() * node["radius_tiles"].number(),
                 .bulk = node["output"].word() == 1,
                 .per_tile = node["per_tile"].integer(),
                 .even = node["even"].flag(),
                 .odds = draft.point().sampler({&odds, 1}),
                 .on_floors = node["surface"].word() == 1,
                 .floor_step = node["floor_step"].number(),
                 .detail = node["detail_vs"].number(),
                 .altitude = node["altitude"].pair(),
                 .falloff = placement["altitude_falloff"].number(),
                 .up = {node["min_up"].number(), placement["max_up"].number() + 1e-6},
                 .keeps_clear = node["clearance"].flag(),
                 .follows_normal = placement["align"].word() == 1,
                 .tilt = placement["tilt_deg"].number(),
                 .sink = (placement["sink"].given() ? placement["sink"] : node["sink_m"]).number(),
                 .sink_scaled = placement["sink"].given() ? 0 : node["sink_scaled"].number(),
                 .scale_bias = node["scale_bias"].number()});
  if (const Value patch = node["patch"]; patch.given()) {
    const DVec2 offset = patch["offset"].pair();
    const Real noise =
        draft.point().noise_2d({.scale = patch["scale"].real(), .octaves = 3, .offset = {offset.x, 0, offset.y}});
    made.patches = {draft.point().sampler({&noise, 1}), patch["contrast"].number(), patch["bias"].number()};
  }
  check_workload(node, made);
  read_variants(node, draft, made);
  if (const Value cover = node["cover"]; cover.given()) {
    const Point& point = draft.point();
    const auto least_up = static_cast<float>(made.up.x);
    const Real suits = within(point.height, static_cast<float>(made.altitude.x), static_cast<float>(made.altitude.y)) *
                       smooth_step(least_up - 0.05F, least_up + 0.05F, point.up());
    draft.add_cover(min(odds / cover["full_at"].real(), 1) * suits, cover["material"].material(),
                    cover["from_m"].real());
  }
  draft.output(&made);
}

}  // namespace

NodeKind population_kind() {
  using namespace field;
  const Field variant =
      object("variant",
             {number("weight", {0, 1e9}, "Its odds against the others").or_else(1),
              numbers("altitude", 2, any_number, "Where it may be chosen").ascending().in("m").optional(),
              numbers("scale", 2, {0.001, 1000}, "A range").or_else("[1, 1]"),
              text("prefab", "What it is made of").means(Field::Meaning::prefab).optional().own()},
             "");
  return {.name = "population",
          .description =
              "Strews props, whose class is the node's name. Each tile tries random points, and keeps those that pass "
              "every test.",
          .inputs = with_masks(
              {{"gate", "biomes", [](const Value& node) { return node["region"].items().empty() ? "" : "biomes"; }},
               {"density", "field", [](const Value& node) { return node["density"].given() ? "field" : ""; }}}),
          .output = "population",
          .fields =
              {integer("per_tile", {0, 65'536}, "Attempts in a tile").like("16"),
               length("tile_m", {2, 1e5}, "The edge of a tile").or_else(64),
               integer("radius_tiles", {0, 4096}, "How far away props are shown").or_else(6),
               flag("even", false, "Tries one point in each square of a grid, which keeps props apart").own(),
               word("output", {"entities", "points"}, "A game's objects, or bulk such as grass"),
               object("patch",
                      {number("scale", {-100, 100}, "Of the noise").in("1/m"),
                       number("contrast", any_number, "Multiplies the noise + 0.5"),
                       number("bias", any_number, "Is then added"),
                       numbers("offset", 2, {-1e7, 1e7}, "Moves the noise").in("m").or_else("[0, 0]")},
                      "Noise that thins whole tiles")
                   .optional(),
               object("density",
                      {number("scale", any_number, "Multiplies the field").or_else(1),
                       number("offset", any_number, "Is then added").or_else(0)},
                      "Keeps props with the odds of the field at the port `density`")
                   .optional(),
               list("region", {0, 256}, text("", "").means(Field::Meaning::biome),
                    "Keeps props with the odds of these biomes' weights")
                   .optional(),
               number("chance", any_fraction, "Keeps props with these odds too").or_else(1),
               word("surface", {"heightfield", "floors"}, "The ground, or any one place where air lies on a solid"),
               length("floor_step", {0.01, 1000}, "In which floors are sought").or_else(0.5),
               length("detail_vs", {0.001, 1e4}, "The voxel size at which floors are sought").or_else(4),
               numbers("altitude", 2, {-1e7, 1e7}, "The range of heights").ascending().like("[1, 500]").in("m"),
               number("min_up", {-1, 1}, "The least y of the surface's normal").or_else(0),
               flag("clearance", true, "Keeps 4.5 m from roads and rivers"),
               length("gate_y_m", any_number, "Has no effect: all that is emitted is consulted").optional(),
               object("placement",
                      {number("max_up", {-1, 2}, "The greatest y of the surface's normal").or_else(1),
                       length("altitude_falloff", {0, 1e6}, "Props thin out over this, inside the range of heights")
                           .or_else(0),
                       word("align", {"up", "normal"}, "Their axis"),
                       number("tilt_deg", {0, 90}, "The greatest random tilt").in("°").or_else(0),
                       length("sink", {-1000, 1000}, "Replaces `sink_m` and `sink_scaled`").optional()},
                      "How props stand")
                   .optional(),
               list("variants", {0, 256}, variant, "Each prop draws one").like(R"([{"scale": [0.8, 1.2]}])").optional(),
               number("scale_bias", {0, 64}, "Above 1, small props are commoner").or_else(1),
               length("sink_m", {-1000, 1000}, "Lowers each prop").or_else(0),
               length("sink_scaled", {-1000, 1000}, "Lowers it by this times its scale").or_else(0),
               length("max_voxel", {0, 32},
                      "Prefabs are part of the world in far voxels up to this. With 0 they are only drawn")
                   .or_else(4)
                   .own(),
               object("cover",
                      {material("material"), length("from_m", {0, 1e7}, "From the camera"),
                       number("full_at", {1e-6, 1e6}, "The odds at which the paint is solid").or_else(1)},
                      "Paint that stands in for distant props")
                   .optional()},
          .region = drafted(population)};
}

}  // namespace talus::gen
