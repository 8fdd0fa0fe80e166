#include "support.hpp"
#include "talus/world/detail/components.hpp"

namespace talus {
namespace {

constexpr std::string_view start_nodes =
    R"({"kind": "height_zero", "name": "h"}, {"kind": "warp_none", "name": "w"}, {"kind": "sdf_void", "name": "s"})";

std::string with_nodes(std::string_view nodes) {
  return level_with(format_text(R"("nodes": [{}, {}])", start_nodes, nodes));
}

std::string with_ops(std::string_view ops) {
  return level_with(format_text(R"("nodes": [], "placements": [{{"position": [0, 0, 0], "ops": [{}]}}])", ops));
}

std::string manual() { return read_file(TALUS_SOURCE_DIR "/docs/levels.md", 1 << 20).value(); }

std::string manual_example() {
  const std::string page = manual();
  const std::size_t begin = page.find("```json\n") + 8;
  return page.substr(begin, page.find("```", begin) - begin);
}

TEST(BuiltInLevels, OpenWithoutWarnings) {
  EXPECT_EQ(built_in_levels(), (std::vector<std::string>{"arcology", "citadel", "coast", "continent", "flat", "isle",
                                                         "lawn", "valley", "void"}));
  for (const std::string& name : built_in_levels())
    EXPECT_EQ(OpenLevel(name, 0.1).warnings, std::vector<std::string>());
}

TEST(BuiltInLevels, FlatIsPlainStoneBelowZeroAndVoidIsEmpty) {
  for (const double size : {0.05, 0.1, 0.3, 1.0, 2.0}) {
    OpenLevel flat("flat", size);
    EXPECT_EQ(flat.palette.entries().size(), flat.palette.materials().all().size());
    EXPECT_EQ(flat.generator->start().position, DVec3(0, 1.62, 0));
    for (const HeightBounds bounds : {flat.generator->everywhere(), flat.generator->column({-9000, 4}, 3)}) {
      EXPECT_EQ(bounds.solid_below, 0);
      EXPECT_EQ(bounds.air_from, 0);
    }
    for (const IVec3 below : {IVec3(0, -1, 0), IVec3(14'000, -1, -14'000), IVec3(3, -15'000, 3)}) {
      EXPECT_TRUE(flat.chunk(below).is_uniform());
      EXPECT_EQ(flat.voxel(chunk_origin(below)), flat.palette.plain("stone"));
      EXPECT_TRUE(flat.chunk({below.x, 0, below.z}).empty());
    }
    OpenLevel nothing("void", size);
    EXPECT_EQ(nothing.generator->everywhere().air_from, -HeightBounds::endless);
    EXPECT_TRUE(nothing.chunk({0, -1, 0}).empty());
  }
}

TEST(BuiltInLevels, AMistakenNameOrSizeIsExplained) {
  Palette palette(MaterialTable::built_in());
  EXPECT_EQ(open_level("valey", palette, 0.1, 0).error().message, R"(unknown level "valey" (did you mean "valley"?))");
  EXPECT_TRUE(open_level("no/such.json", palette, 0.1, 0).error().message.starts_with("cannot read no/such.json: "));
  EXPECT_EQ(open_level("flat", palette, 0, 0).error().message, "the voxel size must be from 0.05 to 2 m, not 0");
}

void expect_refusal(const std::string& text, std::string_view message, int line = 0) {
  SourceFiles files{{{"bad.json", text}}, true};
  Palette palette(MaterialTable::built_in());
  const auto opened = open_level("bad.json", palette, 0.1, 0, {.files = &files});
  ASSERT_FALSE(opened) << message;
  const std::string& error = opened.error().message;
  EXPECT_TRUE(error.starts_with(line > 0 ? format_text("bad.json:{}: ", line) : "bad.json:")) << error;
  EXPECT_TRUE(error.substr(error.find(' ') + 1).starts_with(message)) << error << "\nis not\n" << message;
  EXPECT_EQ(palette.entries().size(), palette.materials().all().size());
}

std::string offset_node(std::string_view name, std::string_view wires) {
  return format_text(R"({{"kind": "height_offset", "name": "{}", "value": 1, "in": {{{}}}}})", name, wires);
}

TEST(LevelFile, WiringErrorsNameTheLineTheNodeAndTheCause) {
  const std::string from_start = R"("height": "h")";
  expect_refusal(with_nodes("\n\n" + offset_node("h", "")), R"(node 4 "h": duplicate name: node 1 "h" has it too)", 3);
  expect_refusal(with_nodes(offset_node("a", "")), R"(node 4 "a": missing port "height")");
  expect_refusal(with_nodes(offset_node("a", "\r\n\"hieght\": \"h\"")),
                 R"(node 4 "a": unknown port "hieght" (did you mean "height"?))", 2);
  expect_refusal(with_nodes(offset_node("a", R"("height": "x")")),
                 R"(node 4 "a": unknown node: port "height" names "x" (known: h))");
  expect_refusal(with_nodes(offset_node("a", R"("height": "a")")), R"(node 4 "a": forward reference)");
  expect_refusal(with_nodes(offset_node("a", R"("height": "w")")),
                 R"(node 4 "a": wrong type: port "height" names "w", which gives warp)");
  expect_refusal(with_nodes(offset_node("a", from_start) + "," + offset_node("b", R"("height": ["h"])")),
                 R"(node 5 "b": stale read: port "height" names "h", but here the height was last written by "a")");
  expect_refusal(
      with_nodes(R"({"kind": "height_surface", "in": {"height": "h", "sdf": "s"}},)" + offset_node("a", from_start)),
      R"(node 5 "a": write after hoisted read: it changes the height that node 4 (height_surface) has already used)");
  const auto field = [](std::string_view name) {
    return format_text(
        R"({{"kind": "field", "name": "{}", "in": {{"warp": "w"}}, "scale": 1, "amp": 1, "octaves": 1}})", name);
  };
  expect_refusal(with_nodes(field("")), "node 4 (field): unnamed field");
  expect_refusal(
      with_nodes(format_text("{}, {}, {}, {}, {}", field("1"), field("2"), field("3"), field("4"), field("5"))),
      R"(node 8 "5": too many fields)");
}

TEST(LevelFile, ScopesDecideWhichWritersAWireMustList) {
  const auto scope = [](std::string_view axes, std::string_view name, std::string_view source) {
    return format_text(R"({{"kind": "region", "name": "scope", "axes": [{}], "nodes": [{}]}})", axes,
                       offset_node(name, format_text(R"("height": {})", source)));
  };
  const std::string axes = R"({"kind": "region_xz", "origin": [0, 0], "span": [9, 9]},)";
  // Scopes that only touch do not overlap.
  const std::string halves =
      axes + scope("0, 0.5, 0, 1", "west", R"("h")") + ',' + scope("0.5, 1, 0, 1", "east", R"("h")") + ',';
  EXPECT_NO_THROW(open_text(with_nodes(halves + offset_node("all", R"("height": ["east", "h", "west"])"))));
  EXPECT_NO_THROW(open_text(with_nodes(halves + scope("0.1, 0.2, 0, 1", "strip", R"("west")"))));
  expect_refusal(with_nodes(halves + offset_node("all", R"("height": ["east", "west"])")),
                 R"(node 7 "all": stale read)");
  expect_refusal(with_nodes(halves + offset_node("all", R"("height": "scope")")), R"(node 7 "all": unknown node)");
  expect_refusal(with_nodes(scope("0, 1, 0, 1", "a", R"("h")")), R"(node 4 "scope": node 1 "a": no axes)");
}

TEST(LevelFile, BadValuesNameThePlaceAndTheCause) {
  const auto warp = [](std::string_view fields) {
    return with_nodes(format_text(R"({{"kind": "warp_xz", "in": {{"warp": "w"}}, "scale": 1, "amp": 1, {}}})", fields));
  };
  expect_refusal("", "it is empty", 1);
  expect_refusal("{\n\"lod\": {,}}", "syntax error", 2);
  expect_refusal("[]", "expected an object, not a list of 0");
  expect_refusal(R"({"nodes": []})", R"("lod" is missing)");
  expect_refusal(with_nodes(R"({"kind": "height_fmb"})"),
                 R"(node 4 (height_fmb): unknown kind "height_fmb" (did you mean "height_fbm"?))");
  expect_refusal(warp(R"("octave": 2)"),
                 R"(node 4 (warp_xz): "octaves" is missing (did you mean "octaves" for "octave"?))");
  expect_refusal(warp(R"("octaves": 2.5)"), R"(node 4 (warp_xz): "octaves" must be a whole number, not 2.5)");
  expect_refusal(warp(R"("octaves": "2")"), R"(node 4 (warp_xz): "octaves" takes a number, not the text "2")");
  expect_refusal(warp(R"("octaves": 2, "offset": [1])"), R"(node 4 (warp_xz): "offset" must be a list of 2)");
  expect_refusal(with_nodes(R"({"kind": "biomes", "name": "b", "table": [["forest", 1]]},
                               {"kind": "scatter", "chance": 1, "in": {"biome": "b"}, "biome": "forst"})"),
                 R"(node 5 (scatter): unknown biome "forst" (did you mean "forest"?))", 2);
  expect_refusal(level_with(R"("nodes": [], "materials": [{"id": 0, "type": "surface", "base": [1, 0, 0]},
                               {"id": 1, "type": "plain", "physical": "stoen"}])"),
                 R"(material 2: unknown material "stoen" (did you mean "stone"?))", 2);
  expect_refusal(with_ops(R"({"shape": "box", "min": [1, 0, 0], "max": [0, 1, 1]})"),
                 R"(placement 1: op 1: "min" is above "max")");
  expect_refusal(level_with(R"("nodes": [], "prefabs": [{"name": "a", "ops": [{"shape": "prefab", "prefab": "a"}]}])"),
                 R"(prefab 1 "a": op 1: no earlier prefab is called "a")");
}

TEST(LevelFile, WhatPassesALimitIsRefused) {
  expect_refusal(level_with(R"("nodes": )" + std::string(100'000, '[') + std::string(100'000, ']')),
                 "it is nested deeper than the limit of 64");
  std::string many = R"({"kind": "sdf_void"})";
  for (int doubling = 0; doubling < 11; ++doubling) many += ',' + many;
  expect_refusal(with_nodes(many), "node 1025 (sdf_void): the level has more than the limit of 1024 nodes");
  expect_refusal(with_nodes(R"({"kind": "warp_xz", "in": {"warp": "w"}, "scale": 1, "amp": 1, "octaves": 1000})"),
                 R"(node 4 (warp_xz): "octaves" must be from 0 to 16, not 1000)");
  expect_refusal(level_with(R"("nodes": [], "prefabs": [
                   {"name": "a", "ops": [{"shape": "box", "repeat": 10000, "step": [0, 0, 0]}]},
                   {"name": "b", "ops": [{"shape": "prefab", "prefab": "a", "repeat": 10000, "step": [0, 0, 0]}]}])"),
                 R"(prefab 2 "b": op 1: the level expands to more than the limit of 500000 ops)");
  expect_refusal(with_nodes(R"({"kind": "structure", "size": [9, 90], "variants": [{"parts": [
                   {"arrange": {"type": "ring", "count": [4, 4]}, "shape": {"type": "sphere", "radius": [1, 1]}}]}]})"),
                 "node 4 (structure): variant 1: part 1: it could reach 91 m from its site");
  expect_refusal(
      with_nodes(
          R"({"kind": "scatter3", "name": "a", "chance": 1, "cell_m": 8}, {"kind": "connect3", "in": {"source": "a"}, "reach_m": 9000})"),
      "node 5 (connect3): a cell would reach");
  const auto props = [](double step, int per_tile) {
    return level_with(format_text(
        R"("nodes": [{{"kind": "population", "name": "p", "tile_m": 4, "per_tile": {}, "altitude": [0, 1], "variants": [{{"prefab": "a"}}]}}],
      "prefabs": [{{"name": "a", "ops": [{{"shape": "box", "repeat": 100, "step": [{}, 0, 0]}}]}}])",
        per_tile, step));
  };
  expect_refusal(props(1, 1), R"(node 1 "p": the props of "p" could reach 99 m)");
  expect_refusal(props(0, 32), R"(node 1 "p": the props of "p" could take 200 ops a square metre)");
}

TEST(LevelFile, WhatHasNoEffectIsAWarning) {
  const OpenLevel level = open_text(level_with(R"("nodes": [], "note": "silent", "placements": [
    {"position": [0, 0, 0], "prefab": "hut"}, {"position": [0, 0, 0], "ops": [{"shape": "box", "centre": [0, 0, 0]}]}])"));
  ASSERT_EQ(level.warnings.size(), 2);
  EXPECT_TRUE(level.warnings[1].ends_with(R"(placement 1: skipped: unknown prefab "hut")"));
  EXPECT_TRUE(level.warnings[0].ends_with(R"(op 1: the key "centre" is ignored (did you mean "center"?))"));
}

TEST(LevelFile, ARangeTheWrongWayRoundIsAWarning) {
  const auto warnings_for = [](std::string_view range) {
    return open_text(
               level_with(format_text(
                   R"("nodes": [{{"kind": "scatter", "name": "s", "cell_m": 64, "chance": 1, "up": {}}}])", range)))
        .warnings;
  };
  EXPECT_TRUE(warnings_for("[0.5, 0.5]").empty());
  ASSERT_EQ(warnings_for("[1, 0.5]").size(), 1);
  EXPECT_TRUE(warnings_for("[1, 0.5]")[0].contains(R"("up" goes from 1 down to 0.5)"));
}

TEST(LevelFile, SpellingDoesNotChangeTheLevelButContentsAndSeedDo) {
  const std::string clean = manual_example();
  const auto digest = [](const std::string& text, int seed = 0) {
    return open_text(text, 0.1, seed).generator->digest();
  };
  EXPECT_EQ(digest("\xEF\xBB\xBF// saved on Windows\r\n" + replaced(clean, "\n", "\r\n")), digest(clean));
  EXPECT_EQ(digest(replaced(clean, R"("octaves": 4)", R"("octaves": 4.0)")), digest(clean));
  const auto voxels = [](const std::string& text) {
    OpenLevel level = open_text(text, 1);
    return digest_of(level.chunk({1, 0, -1}), level.palette);
  };
  EXPECT_EQ(voxels(replaced(replaced(clean, "hills", "côteaux 丘"), "beech", "hêtre")), voxels(clean));
  EXPECT_NE(digest(replaced(clean, R"("octaves": 4)", R"("octaves": 3)")), digest(clean));
  EXPECT_NE(digest(clean, 1), digest(clean));
}

TEST(LevelFile, DamagedFilesAreRefusedOrGenerate) {
  const std::string clean = manual_example();
  const std::vector<std::string> values{"0",    "-1", "1e-30", "9999", "-1e6", "1e300",
                                        "null", "[]", "{}",    "\"\"", "true"};
  Random random(5);
  const ScratchFolder folder;
  int opened_count = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string text = clean;
    const std::size_t begin = text.find_first_of("-0123456789", random.below(static_cast<int>(text.size())));
    if (begin == std::string::npos) continue;
    text.replace(begin, text.find_first_not_of("-.0123456789", begin) - begin, values[trial % values.size()]);
    const std::string path = folder.write("damaged.json", text);
    Palette palette(MaterialTable::built_in());
    if (const auto opened = open_level(path, palette, 0.1, 0)) {
      ++opened_count;
      EXPECT_NE((*opened)->generate({0, 0, -3}, trial % 3), nullptr);
    } else {
      EXPECT_TRUE(opened.error().message.starts_with(path));
    }
  }
  EXPECT_GT(opened_count, 50);
}

TEST(Manual, ItsExampleLoads) {
  OpenLevel level = open_text(manual_example());
  EXPECT_TRUE(level.warnings.empty());
  EXPECT_EQ(level.material_at({0, -0.05, 0}), "grass");
  EXPECT_EQ(level.material_at({0, -5, 0}), "stone");
  EXPECT_EQ(level.material_at({1.5, 1, -6.1}), "brick");
  EXPECT_EQ(level.material_at({0, 1, -6.1}), "air");
}

TEST(Ops, ShapesHoldTheVoxelsWhoseCentresAreInside) {
  const auto expect_shape = [](std::string_view op, const std::function<bool(const DVec3&)>& inside) {
    OpenLevel level = open_text(with_ops(op));
    int wrong = 0;
    for_each_cell({IVec3(-20), IVec3(20)}, [&](const IVec3& cell) {
      wrong += (level.voxel(cell) != air) != inside((DVec3(cell) + 0.5) * 0.1) ? 1 : 0;
    });
    EXPECT_EQ(wrong, 0) << op;
  };
  expect_shape(R"({"shape": "box", "center": [0.2, 0, 0], "half": [1.5, 0.3, 0.4], "yaw_deg": 30})", [](DVec3 p) {
    p.x -= 0.2;
    const double cos = std::sqrt(0.75);
    return std::abs(p.x * cos + p.z * 0.5) < 1.5 && std::abs(p.y) < 0.3 && std::abs(p.z * cos - p.x * 0.5) < 0.4;
  });
  expect_shape(R"({"shape": "box", "half": [1, 1, 0.5], "thickness": 0.2, "yaw_deg": -90})", [](const DVec3& p) {
    const DVec3 q = glm::abs(p);
    return q.x < 0.5 && q.y < 1 && q.z < 1 && (q.x > 0.3 || q.z > 0.8);
  });
  expect_shape(R"({"shape": "cylinder", "radius": 1.23, "half_height": 0.7})",
               [](const DVec3& p) { return p.x * p.x + p.z * p.z < 1.23 * 1.23 && std::abs(p.y) < 0.7; });
  expect_shape(R"({"shape": "sphere", "center": [0.01, 0.02, 0.03], "radius": 1.5})",
               [](const DVec3& p) { return glm::distance(p, DVec3(0.01, 0.02, 0.03)) < 1.5; });
  expect_shape(R"({"shape": "gable", "half": [0.7, 0.4, 1.6]})",
               [](const DVec3& p) { return std::abs(p.x) < 0.7 && p.y > -0.4 && std::abs(p.z) < (0.4 - p.y) * 2; });
}

TEST(Ops, AnAddedOpIsOnePieceHoweverThin) {
  Random random(3);
  const auto triple = [&](float low, float high) {
    const Vec3 v{random.between(low, high), random.between(low, high), random.between(low, high)};
    return format_text("[{}, {}, {}]", v.x, v.y, v.z);
  };
  for (int trial = 0; trial < 300; ++trial) {
    const std::array<std::string_view, 5> shapes{"box", "cylinder", "sphere", "capsule", "gable"};
    const Vec3 sizes{random.between(0, 3), random.between(0, 6), random.between(0, 360)};
    std::string op = format_text(
        R"({{"shape": "{}", "radius": {}, "half_height": {}, "yaw_deg": {}, "thickness": 0.01, "end_radius": 0)",
        shapes[trial % shapes.size()], sizes.x, sizes.y, sizes.z);
    for (const char* key : {"center", "from", "to"}) op += format_text(R"(, "{}": {})", key, triple(10, 22));
    op += format_text(R"(, "half": {}}})", triple(0, trial % 2 == 0 ? 6 : 1));
    EXPECT_EQ(open_text(with_ops(op), 1).chunk({0, 0, 0}).components().count(), 1) << op;
  }
}

TEST(Placements, AreScaledTurnedSnappedAndOrderedByPriority) {
  const ScratchFolder folder;
  folder.write("beam.json",
               R"({"name": "beam", "ops": [{"shape": "box", "center": [1, 0.5, 0], "half": [1, 0.5, 0.5]}]})");
  const std::string text = level_with(format_text(R"("nodes": [{},
    {{"kind": "height_offset", "name": "raised", "in": {{"height": "h"}}, "value": 10}}],
    "prefabs": [{{"use": "beam.json"}}], "placements": [
    {{"position": [5, 10, 0], "priority": 1, "ops": [{{"shape": "box", "op": "cut", "half": [9, 9, 1]}}]}},
    {{"prefab": "beam", "position": [5, 0, 0], "yaw_deg": 90, "scale": 2, "snap_to_terrain": true}}])",
                                                  start_nodes));
  OpenLevel level(folder.write("level.json", text), 1);
  EXPECT_EQ(level.count({{4, 10, 1}, {6, 12, 4}}), 12);
  EXPECT_EQ(level.count({IVec3(-20), IVec3(20)}), 12);
  EXPECT_EQ(level.palette[level.voxel({5, 10, 2})].look.color, Vec3(0.5F)) << "an id without a recipe is grey";
}

TEST(Placements, MayBeNodesAndMayLeaveAMarker) {
  OpenLevel level =
      open_text(with_nodes(R"({"kind": "prefab", "name": "cube", "ops": [{"shape": "box", "half": [1, 1, 1]}]},
    {"kind": "place", "in": {"prefab": "cube"}, "position": [5, 0, 0], "marker": "goal"},
    {"kind": "place", "position": [5, 1, 0], "ops": [{"shape": "box", "op": "cut", "half": [1, 1, 1]}]})"),
                1);
  EXPECT_EQ(level.count({IVec3(-9), IVec3(9)}), 4);
  EXPECT_TRUE(level.generator->markers(DVec3(0), 4).empty());
  EXPECT_EQ(level.generator->markers(DVec3(0), 6).at(0).kind, "goal");
}

TEST(Ops, ABlendFillsTheCornerBetweenAnOpAndWhatIsThere) {
  const auto filled = [](double blend, const DVec3& at) {
    return open_text(with_ops(format_text(R"({{"shape": "box", "min": [-9, -2, -9], "max": [9, 0, 9]}},
      {{"shape": "box", "half": [1, 4, 1], "blend": {}}})",
                                          blend)))
               .material_at(at) != "air";
  };
  EXPECT_FALSE(filled(0, {1.25, 0.25, 0}));
  EXPECT_TRUE(filled(2, {1.25, 0.25, 0}));
  EXPECT_TRUE(filled(2, {-0.5, 0.45, -1.45})) << "a quarter of the blend from both";
  EXPECT_FALSE(filled(2, {1.65, 0.65, 0}));
}

TEST(Recipes, ColourFollowsHeightAndSlope) {
  OpenLevel level = open_text(level_with(R"("nodes": [], "materials": [
    {"id": 1, "type": "zoned", "physical": "dirt", "low": [1, 0, 0], "mid": [[0, 1, 0], [1, 1, 1]], "high": [[0, 0, 1], [1, 1, 1]],
     "peak": [1, 1, 0], "zones": {"mid": [10, 10], "high": [50, 10], "peak": [90, 10]}},
    {"id": 2, "type": "canopy", "low": [1, 0, 0], "canopy": [[0, 1, 0], [0, 0, 0]], "rock": [0, 0, 1], "patch": [1, 1, 1],
     "zones": {"canopy": [0, 2], "rock": [100, 10]}}])"));
  const std::vector<gen::Recipe>& recipes = level.generator->appearance().recipes;
  EXPECT_EQ(recipes[1].color(15, 1), Vec3(0.5, 0.5, 0));
  EXPECT_EQ(recipes[1].color(200, 1), Vec3(1, 1, 0));
  EXPECT_EQ(recipes[1].color(200, 0.4F), Vec3(0, 0, 1));
  EXPECT_EQ(recipes[2].color(50, 1), Vec3(0, 0.5, 0));
  EXPECT_EQ(level.palette[level.generator->voxel(2, 0.2F)].look.color, Vec3(0, 0, 1));
  EXPECT_EQ(level.palette.material(level.generator->voxel(1, 1)).name, "dirt");
  EXPECT_EQ(level.palette.material(level.generator->voxel(2, 1)).name, "stone");
}

}  // namespace
}  // namespace talus
