#include <algorithm>
#include <numbers>

#include "gen/plan/region_kinds.hpp"
#include "gen/plan/structure.hpp"

namespace talus::gen {
namespace {

constexpr double max_structure_reach = 64;  // Metres.
constexpr double max_structure_ops = 20'000;
constexpr double max_trees = 32;  // In a variant: each is a search.

double greater(const DVec2& range) { return std::max(std::abs(range.x), std::abs(range.y)); }

Arrangement read_arrangement(const Value& given) {
  const std::string& type = given.chosen();
  if (type == "single") return {};
  Arrangement arrangement{.type = type == "ring" ? Arrangement::Type::ring : Arrangement::Type::scatter,
                          .count = IVec2(given["count"].pair()),
                          .radius = given["radius_frac"].pair()};
  if (type != "chain") return arrangement;
  arrangement.type = Arrangement::Type::chain;
  arrangement.step = given["step"].pair();
  arrangement.turn = given["turn_deg"].number();
  arrangement.descend = given["descend"].pair();
  arrangement.orthogonal = given["orthogonal"].flag();
  arrangement.from_surface = given["from_surface"].flag();
  return arrangement;
}

Branching read_branching(const Value& given) {
  Branching rules{given["trunk"].pair(),    given["crown"].triple(),   given["conical"].flag(),
                  given["inverted"].flag(), given["spacing"].number(), given["step"].number(),
                  given["tip_r"].number(),  given["droop"].number(),   given["max_limbs"].integer()};
  if (const Value leaf = given["leaf"]; leaf.given()) {
    rules.leaf = {leaf["radius"].number(), static_cast<std::uint8_t>(leaf["material"].material()),
                  leaf["from"].integer(), leaf["blend"].number(), leaf["jitter"].number()};
  }
  return rules;
}

PartShape read_part_shape(const Value& given) {
  const std::string& type = given.chosen();
  const DVec2 none(0);
  if (type == "sphere") return {PartShape::Type::sphere, {given["radius"].pair(), given["radius"].pair(), none}};
  if (type == "cylinder")
    return {PartShape::Type::cylinder, {given["radius"].pair(), given["half_height"].pair(), none}};
  if (type == "branches")
    return {PartShape::Type::branches, {none, given["trunk"].pair(), none}, read_branching(given)};
  PartShape shape;
  for (int axis = 0; const Value& half : given["half"].items()) {
    if (!half.is_text()) shape.half[axis] = half.pair();
    ++axis;
  }
  return shape;
}

Part read_part(const Value& given) {
  Part part{.arrangement = read_arrangement(given["arrange"]),
            .shape = read_part_shape(given["shape"]),
            .cut = given["cut"].flag(),
            .skip = given["skip"].number(),
            .on_terrain = given["seat"].word() == 0,
            .y_offset = given["y_offset"].pair(),
            .on_base = given["anchor"].word() == 0,
            .turn = static_cast<Part::Turn>(given["yaw"].word()),
            .hollow = given["hollow"].given() ? given["hollow"].number() : 0};
  if (!part.cut) part.material = given["material"].material();
  if (const Value link = given["link"]; link.given()) {
    part.link = {link["half_w"].number(), link["half_h"].number(), link["step_m"].number(),
                 static_cast<std::uint8_t>(link["material"].material()), link["cut"].flag()};
    // Steps between hollow rooms are of the rooms' own stuff.
    if (!link["material"].given() && !part.cut && part.link->cut) part.link->material = part.material;
  }
  return part;
}

// Widens the structure's bounds, and returns about how many ops the part can have.
double measure_part(const Value& given, const Part& part, Structure& structure) {
  const Arrangement& arrangement = part.arrangement;
  const double radius = greater(structure.size) * greater(arrangement.radius);
  DVec3 half(0);
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<DVec2>& range = part.shape.half[axis];
    half[axis] = range ? greater(*range) : 0.95 * std::numbers::pi * radius / std::max(1, arrangement.count.x);
  }
  const bool is_tree = part.shape.type == PartShape::Type::branches;
  if (is_tree) half = DVec3(0, half.y + part.shape.branching.crown.y, 0) + part.shape.branching.reach();
  if (part.link) half = glm::max(half, DVec3(part.link->half_width, part.link->half_height, part.link->half_width));
  if (const double reach = radius + std::max(half.x, half.z); reach > max_structure_reach) {
    given.refuse(
        format_text("it could reach {:.4g} m from its site, more than the limit of {} m", reach, max_structure_reach));
  }
  const double most = arrangement.most();
  structure.reach = std::max(structure.reach, radius + glm::length(on_map(half)));
  structure.height = std::max(
      structure.height, greater(part.y_offset) + most * greater(arrangement.descend) + 4 * half.y + part.hollow + 1);
  const double link_boxes = part.link ? 2 * radius / part.link->step + 1 : 0;
  return most * ((is_tree ? 2 * part.shape.branching.max_limbs : 5) + link_boxes);
}

void structure(const Value& node, Region& region) {
  auto built = std::make_shared<Structure>(node["size"].pair());
  for (const Value& given : node["variants"].items()) {
    Structure::Variant& variant = built->variants.emplace_back(given["weight"].number());
    double ops = 0;
    double trees = 0;
    for (const Value& recipe : given["parts"].items()) {
      const Part& part = variant.parts.emplace_back(read_part(recipe));
      ops += measure_part(recipe, part, *built);
      if (part.shape.type == PartShape::Type::branches) trees += part.arrangement.most();
    }
    if (ops > max_structure_ops)
      given.refuse(format_text("it could have {:.0f} ops, more than the limit of {}", ops, max_structure_ops));
    if (trees > max_trees)
      given.refuse(format_text("it could have {} trees, more than the limit of {}", trees, max_trees));
  }
  region.output(StructureRef(std::move(built)));
}

Field sizes(const char* name, const char* about) { return field::numbers(name, 2, {0, 1000}, about).in("m"); }

Field arrangement_schema() {
  using namespace field;
  const Field count =
      list("count", {2, 2}, integer("", {0, 1024}, ""), "How many: a range without its upper end; at least 1");
  const Field radius =
      numbers("radius_frac", 2, {0, 100}, "The distance from the site, as a share of the size").or_else("[1, 1]");
  return choice(
      "arrange", "type",
      {object("single", {}, "One, at the site"), object("ring", {count, radius}, "Evenly spaced on one circle"),
       object("scatter", {count, radius}, "Each at its own bearing and distance"),
       object("chain",
              {count, Field(radius), sizes("step", "From one to the next"),
               number("turn_deg", {0, 360}, "The greatest turn at each step").in("°").or_else(45),
               numbers("descend", 2, {-1000, 1000}, "How far each is below the last").in("m").or_else("[0, 0]"),
               flag("orthogonal", false, "Makes only quarter turns"),
               flag("from_surface", false, "Starts with an entrance on the ground, which has a link but no shape")},
              "A walk from the site, which stays within the second `radius_frac`")},
      "Where its instances stand");
}

Field shape_schema() {
  using namespace field;
  const Field half = either("", {sizes("", ""), word("half", {"arc"}, "")}, "");
  const Field leaf = object("leaf",
                            {length("radius", {0, 32}, "Of each"), material("material"),
                             integer("from", {0, 1e6}, "The fewest steps from the foot").or_else(3),
                             length("blend", {0, 8}, "The width of its fillet").or_else(0.35),
                             number("jitter", any_fraction, "The share by which the radius varies").or_else(0.22)},
                            "A sphere at each tip")
                         .optional();
  return choice(
      "shape", "type",
      {object("boxy", {list("half", {3, 3}, half, "Three ranges. \"arc\" for one of them nearly closes a ring")},
              "A box"),
       object("cylinder", {sizes("radius", "A range"), sizes("half_height", "A range")}, "An upright cylinder"),
       object("sphere", {sizes("radius", "A range")}, "A sphere"),
       object("branches",
              {sizes("trunk", "The range of half its height below the crown"),
               numbers("crown", 3, {0, 64}, "Half the size of the crown").in("m"),
               flag("conical", false, "The crown is a cone, not an ellipsoid"),
               flag("inverted", false, "It grows downwards"),
               length("spacing", {0.05, 100}, "Between the points that limbs grow towards").or_else(0.9),
               length("step", {0.05, 16}, "By which limbs grow").or_else(0.55),
               length("tip_r", {0, 8}, "The radius of a twig").or_else(0.06),
               number("droop", {-10, 10}, "How far limbs sag; up to 0.3 counts").or_else(0),
               integer("max_limbs", {1, 1024}, "The crown is thinned to so many").or_else(60), leaf},
              "A tree of tapered capsules")},
      "What stands at each");
}

}  // namespace

NodeKind structure_kind() {
  using namespace field;
  const Field link =
      object("link",
             {length("half_w", {0, 64}, "Half the width"), length("half_h", {0, 1000}, "Half the height"),
              length("step_m", {0.1, 1000}, "Between boxes").or_else(3),
              material("material", "Of the boxes, or of a passage's steps").or_else(0),
              flag("cut", true, "Between cut or hollow shapes, that makes a passage from floor to floor")},
             "Boxes from each instance to the next")
          .optional();
  const Field part = object(
      "part",
      {arrangement_schema(), shape_schema(), material("material").or_else(3),
       flag("cut", false, "Cuts instead of adding"),
       number("skip", any_fraction, "The chance that an instance is left out").or_else(0),
       word("seat", {"terrain", "site"}, "Stands on the ground under it, or at the site's height"),
       numbers("y_offset", 2, {-1000, 1000}, "A range that is added to that height").in("m").or_else("[0, 0]"),
       word("anchor", {"base", "center"}, "The point of the shape that is at that height"),
       word("yaw", {"zero", "random", "tangent"}, "`tangent` follows the ring or chain"),
       length("hollow", {0, 1000}, "Leaves only walls this thick; a cylinder is open at the top").optional(), link},
      "");
  const Field variant = object(
      "variant",
      {number("weight", {0, 1e9}, "Its odds against the others").or_else(1),
       list("parts", {0, 64}, part, "Built in order")
           .like(
               R"([{"arrange": {"type": "ring", "count": [6, 9]}, "shape": {"type": "boxy", "half": [[0.6, 1], [1, 3], [0.4, 0.6]]}, "yaw": "tangent"}])")},
      "");
  return {.name = "structure",
          .description = "A recipe that `emit` builds. Ranges are drawn from uniformly.",
          .output = "structure",
          .fields = {sizes("size", "The range of its size").like("[6, 9]"),
                     list("variants", {1, 32}, variant, "Each site draws one")},
          .region = structure};
}

}  // namespace talus::gen
