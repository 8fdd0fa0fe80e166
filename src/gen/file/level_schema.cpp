#include "gen/file/prefab_reader.hpp"
#include "gen/file/recipes.hpp"
#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

Field lod_field() {
  using namespace field;
  const Field focus = object(
      "detail",
      {numbers("min", 3, any_number, "A corner of the box").in("m"), numbers("max", 3, any_number, "The other").in("m"),
       integer("levels", {0, 30}, "The split distance near it is multiplied by up to 2 to this power")},
      "");
  return object("lod",
                {integer("max_level", {0, 30}, "The coarsest voxels are 0.1 m × 2 to this power"),
                 integer("top_radius", {0, 1e9}, "How many of the coarsest chunks are kept around the camera"),
                 list("top_y", {2, 2}, integer("", any_number, ""), "Their inclusive range of y indices"),
                 number("split_k", any_number, "A chunk splits when the camera is within so many of its edges"),
                 number("merge_k", any_number, "Has no effect"), flag("gated_finest_first", false, "Has no effect"),
                 list("detail", {0, 256}, focus, "Boxes that are seen in more detail from afar").optional()},
                "How far the level is seen, and in what detail");
}

Field atmosphere_field() {
  using namespace field;
  return object(
      "atmosphere",
      {number("time_of_day", {0, 24}, "At the start").in("h").optional(),
       flag("indoors", false, "There is no sky. By default, so it is in a level with no top").needed().optional(),
       length("haze_distance", {0, 1e7}, "At which haze hides two thirds of a thing; 0 leaves it to the renderer")
           .or_else(0),
       color("haze_tint", "Multiplies the haze's colour", 16).or_else("[1, 1, 1]"),
       color("ambient", "Light that reaches everywhere", 16).or_else("[0, 0, 0]"),
       number("exposure", {-16, 16}, "Stops").or_else(0),
       number("clouds", any_fraction, "The share of the sky that they cover").or_else(0.5)},
      "Light and air");
}

}  // namespace

std::vector<Field> water_fields() {
  return {field::length("level", any_height, "The height of its surface"),
          field::text("fluid", "A fluid material's name").means(Field::Meaning::physical).or_else(R"("water")")};
}

const Field& level_schema() {
  using namespace field;
  static const Field level = [] {
    Field placement = object(
        "placement",
        {text("prefab", "Its name, unless the placement has `ops`").means(Field::Meaning::prefab).optional()}, "");
    placement.members.append_range(placement_fields());
    placement.like(R"({"position": [0, 0, 0], "ops": []})");
    Field sea = object("sea", water_fields(), "An endless sea, over all ground that is below it");
    sea.members[0].or_else(0);
    return object(
        "level",
        {lod_field(), Field(Field::Type::nodes, "nodes", "The land, in the order in which its nodes run"),
         materials_field(), list("prefabs", {0, 1024}, prefab_schema(), "Objects").optional(),
         list("placements", {0, 16'384}, placement, "Where they stand").optional(),
         object("environment", {numbers("sun_direction", 3, any_number, "Towards the sun at the start").optional()}, "")
             .optional(),
         object("start",
                {numbers("position", 3, any_position, "Of the feet. By default, the nearest open, dry and level place")
                     .in("m")
                     .optional(),
                 numbers("look", 3, any_number, "A direction").optional(),
                 flag("snap_to_terrain", false, "Adds the ground's height to y")},
                "Where a player starts")
             .optional()
             .own(),
         sea.optional().own(),
         word("style", {"cubes", "smooth"},
              "How the nearest ground is drawn. A level whose materials all lack `physical` is `smooth` unless it says "
              "otherwise")
             .own(),
         atmosphere_field().optional().own()},
        "A level file");
  }();
  return level;
}

}  // namespace talus::gen
