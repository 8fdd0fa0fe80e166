#include "gen/file/recipes.hpp"

#include <algorithm>

#include "gen/point/noise.hpp"
#include "gen/point/point_kinds.hpp"

namespace talus::gen {
namespace {

constexpr double brightest_color = 16;

float eased(float from, float to, float value) {
  if (from == to) return value < from ? 0 : 1;
  const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

std::array<Vec3, 2> two_colors(const Value& list) {
  return {Vec3(list.items()[0].triple()), Vec3(list.items()[1].triple())};
}

Recipe::Zone read_zone(const Value& zone) { return {static_cast<float>(zone.at(0)), static_cast<float>(zone.at(1))}; }

void read_surface(const Value& given, Recipe& recipe) {
  recipe.base = given["base"].triple();
  recipe.grain = given["grain"].real();
  recipe.streaks = given["streaks"].real();
  if (const Value band = given["band"]; band.given())
    recipe.band = {band["freq"].real(), band["amp"].real(), band["lo"].real(), band["hi"].real(), band["warp"].real()};
  if (const Value grime = given["grime"]; grime.given())
    recipe.grime = {grime["tint"].triple(), grime["amount"].real()};
  if (const Value moss = given["moss"]; moss.given()) recipe.moss = {moss["color"].triple(), moss["amount"].real()};
  if (const Value strips = given["emissive"]; strips.given()) {
    recipe.emissive = {strips["color"].triple(), strips["spacing"].real(),   strips["level_spacing"].real(),
                       strips["chance"].real(),  strips["intensity"].real(), strips["glow"].real()};
  }
}

void read_zoned(const Value& given, Recipe& recipe) {
  const Value zones = given["zones"];
  recipe.base = given["low"].triple();
  recipe.border = zones["border"].real();
  recipe.steep = given["steep"].pair();
  if (recipe.type == Recipe::Type::zoned) {
    recipe.mid = two_colors(given["mid"]);
    recipe.high = two_colors(given["high"]);
    recipe.peak = given["peak"].triple();
    recipe.mid_zone = read_zone(zones["mid"]);
    recipe.high_zone = read_zone(zones["high"]);
    recipe.peak_zone = read_zone(zones["peak"]);
    return;
  }
  recipe.mid = two_colors(given["canopy"]);
  recipe.high.fill(given["rock"].triple());
  recipe.peak = given["patch"].triple();
  recipe.mid_zone = read_zone(zones["canopy"]);
  recipe.high_zone = read_zone(zones["rock"]);
  recipe.patch_amount = given["patch_amount"].real();
  recipe.crowns = given["crowns"].pair();
  recipe.strata = given["strata"].pair();
}

// The palette holds one colour, for debris, particles and export. Renderers work the recipe out for each pixel.
Look look_of(const Value& given, int id, const Recipe& recipe, Look look, float up) {
  if (recipe.type == Recipe::Type::plain) return look;
  look.color = glm::min(recipe.color(recipe.mid_zone.start + recipe.mid_zone.width, up), 1.0F);
  if (given["jitter"].given()) look.jitter = given["jitter"].real();
  if (given["glow"].given()) look.emission = given["glow"].triple();
  if (given["pattern"].given()) look.pattern = static_cast<Pattern>(given["pattern"].word());
  look.recipe = id < level_material_ids ? id : -1;
  look.up = up;
  return look;
}

// A recipe keeps the entry that an earlier version of the level gave it, so that a new colour changes no voxel.
Result<Voxel> claim_entry(Palette& palette, MaterialId material, const Look& look) {
  const auto earlier = std::ranges::find_if(palette.entries(), [&](const PaletteEntry& entry) {
    return look.recipe >= 0 && entry.material == material && entry.look.recipe == look.recipe &&
           entry.look.up == look.up && entry.condition == Condition();
  });
  if (earlier != palette.entries().end()) palette.restyle(palette.add(material, earlier->look).value(), look);
  return palette.add(material, look);
}

}  // namespace

bool Recipe::Strips::lit(int strip, int storey) const {
  return lattice_hash(lattice_key({strip, storey, 7}, 0)) >= 1 - chance;
}

Vec3 Recipe::color(float height, float up) const {
  if (type < Type::zoned) return base;
  const auto zone = [&](const Zone& one) { return eased(one.start, one.start + one.width, height); };
  const float steepness = eased(steep.x, steep.y, up);
  if (type == Type::canopy)
    return glm::mix(glm::mix(base, (mid[0] + mid[1]) / 2.0F, zone(mid_zone)), high[0],
                    std::max(zone(high_zone), steepness));
  const Vec3 upland = glm::mix(glm::mix(base, mid[0], zone(mid_zone)), high[0], zone(high_zone));
  return glm::mix(glm::mix(upland, peak, zone(peak_zone)), high[0], steepness);
}

Field materials_field() {
  using namespace field;
  const auto hue = [](Text name, Text about) { return color(name, about, brightest_color); };
  const auto hues = [&](Text name, Text about) { return list(name, {2, 2}, hue("", ""), about); };
  const auto zone = [](Text name, Text about) { return numbers(name, 2, {-1e7, 1e7}, about).in("m"); };
  const auto amount = [](Text name, Text about) { return number(name, {-100, 100}, about); };
  const std::vector<Field> common{material("id", "What nodes and ops call it"),
                                  text("physical", "The material that gives it density, strength and rules")
                                      .means(Field::Meaning::physical)
                                      .or_else(R"("stone")")
                                      .own()};
  const auto recipe = [&](Text name, double fade, const std::vector<Field>& own, Text about) {
    Field result = object(name, common, about);
    result.members.append_range(own);
    result.members.append_range(std::vector{
        number("detail_fade", {0, 100}, "How quickly detail fades with distance").in("1/m").or_else(fade),
        number("jitter", any_fraction,
               "How far brightness varies from voxel to voxel; the physical material's by default")
            .optional()
            .own(),
        color("glow", "Light that it gives off; the physical material's by default", 1000).optional().own(),
        word("pattern", {"none", "bricks", "planks", "cobbles", "bark", "shingles", "ore", "foliage", "turf"},
             "Detail that is drawn on it; the physical material's by default")
            .needed()
            .optional()
            .own()});
    return result;
  };
  const Field steep =
      numbers("steep", 2, {-100, 100}, "The y of the normal at which rock starts to show, and has taken over")
          .or_else("[0.72, 0.45]");
  const Field border = length("border", {-1e6, 1e6}, "How ragged the zones' edges are").or_else(60);
  const Field surface = recipe(
      "surface", 0.004,
      {hue("base", "Its colour"), amount("grain", "Of fine noise").or_else(0.35),
       amount("streaks", "Of stains that run down").or_else(0),
       object("band",
              {number("freq", {-1000, 1000}, "Bands along y").in("1/m"), amount("amp", "Their strength"),
               amount("lo", "Where one starts"), amount("hi", "And ends"),
               amount("warp", "How far they wander").or_else(0)},
              "Strata, or the marks of formwork")
           .optional(),
       object("grime", {hue("tint", "Multiplies the colour"), amount("amount", "How much")}, "Patches of dirt")
           .optional(),
       object("moss", {hue("color", "Of the moss"), amount("amount", "How much")}, "Grows on what faces up").optional(),
       object(
           "emissive",
           {color("color", "Of the light", 1000), length("spacing", {0.001, 1e7}, "Between strips, along z"),
            length("level_spacing", {0.001, 1e7}, "The height of a storey"),
            number("chance", any_fraction, "That a strip is lit"),
            number("intensity", {0, 1e4}, "On ceilings").or_else(1), number("glow", {0, 1e4}, "On floors").or_else(0)},
           "Light strips that run along x")
           .optional()},
      "One colour, with stains");
  const Field zoned = recipe(
      "zoned", 0.002,
      {hue("low", "Of the lowest ground"), hues("mid", "Two colours"),
       hues("high", "Two colours, which steep ground has too"), hue("peak", "Of summits"),
       object("zones",
              {zone("mid", "[start, width]"), zone("high", "[start, width]"), zone("peak", "[start, width]"), border},
              "The heights at which each colour takes over"),
       steep},
      "Ground whose colour follows height and slope");
  const Field canopy = recipe(
      "canopy", 0.002,
      {hue("low", "Of the shore"), hues("canopy", "Two greens"), hue("rock", "Of high or steep ground"),
       hue("patch", "Of clearings"),
       object("zones", {zone("canopy", "[start, width]"), zone("rock", "[start, width]"), border},
              "The heights at which each colour takes over"),
       steep, amount("patch_amount", "How much of the ground is clearing").or_else(0.5),
       numbers("crowns", 2, {-100, 100}, "The frequency and relief of the green's mottling").or_else("[0.35, 0.9]"),
       numbers("strata", 2, {-100, 100}, "Those of the rock's layers").or_else("[0.15, 1.2]")},
      "Forested ground");
  const Field plain = object("plain", common, "The physical material in its own look").own();
  return list("materials", {0, level_material_ids}, choice("material", "type", {plain, surface, zoned, canopy}, ""),
              "What each id stands for. One that is not listed is grey stone")
      .optional();
}

void read_recipes(const Value& list, Appearance& appearance) {
  appearance.recipes.resize(material_ids);
  std::bitset<material_ids> declared;
  for (const Value& given : list.items()) {
    const int id = given["id"].integer() + list.source().first_material();
    if (declared[id]) given["id"].refuse(format_text("duplicate id {}", given["id"].integer()));
    declared.set(id);
    if (given.chosen() == "plain") continue;
    Recipe& recipe = appearance.recipes[id];
    recipe.type = given.chosen() == "surface" ? Recipe::Type::surface
                  : given.chosen() == "zoned" ? Recipe::Type::zoned
                                              : Recipe::Type::canopy;
    recipe.detail_fade = given["detail_fade"].real();
    recipe.type == Recipe::Type::surface ? read_surface(given, recipe) : read_zoned(given, recipe);
  }
}

void add_entries(const Value& list, const std::bitset<material_ids>& wanted, Palette& palette, LevelData& level) {
  const int first = list.source().first_material();
  const auto assign = [&](const Value& place, int id, const std::function<Result<Voxel>(float)>& entry) {
    for (int grade = -1; grade < (id < level_material_ids ? std::ssize(slope_grades) : 0); ++grade) {
      const bool is_graded = grade >= 0 && level.appearance.recipes[id].type >= Recipe::Type::zoned;
      const Result<Voxel> voxel = entry(is_graded ? slope_grades[grade].shown : 1);
      if (!voxel) return place.refuse(voxel.error().message);
      level.entries[1 + id + (grade < 0 ? 0 : grade_shift(grade))] = *voxel;
    }
  };
  std::bitset<material_ids> declared;
  for (const Value& given : list.items()) {
    const int id = given["id"].integer() + first;
    const Result<MaterialId> physical = palette.materials().find(given["physical"].text());
    if (!physical) return given["physical"].refuse(physical.error().message);
    if (!wanted[id]) continue;
    declared.set(id);
    const Look own = palette.materials()[*physical].look;
    Recipe& recipe = level.appearance.recipes[id];
    if (recipe.type == Recipe::Type::plain) recipe.base = own.color;
    assign(given, id, [&](float up) { return claim_entry(palette, *physical, look_of(given, id, recipe, own, up)); });
  }
  // A registered kind may write any id, so each has an entry; but only those that the file names add one.
  const Result<MaterialId> stone = palette.materials().find("stone");
  for (int id = first; id < first + level_material_ids && stone; ++id) {
    if (declared[id]) continue;
    assign(list, id, [&](float) {
      return list.source().reading().materials[id] && first == 0 ? palette.add(*stone, {}) : palette.plain(*stone);
    });
  }
}

}  // namespace talus::gen
