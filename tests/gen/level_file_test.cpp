#include "gen/node_table.hpp"
#include "support.hpp"
#include "talus/world/components.hpp"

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

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(BuiltInLevels, OpenWithoutWarnings) {
  EXPECT_EQ(built_in_levels(), (std::vector<std::string>{"coast", "flat", "lawn", "valley", "void"}));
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

void expect_refusal(const std::string& text, std::string_view message) {
  const ScratchFolder folder;
  const std::string path = folder.write("bad.json", text);
  Palette palette(MaterialTable::built_in());
  const auto opened = open_level(path, palette, 0.1, 0);
  ASSERT_FALSE(opened) << message;
  EXPECT_TRUE(opened.error().message.starts_with(path + ": " + std::string(message))) << opened.error().message;
  EXPECT_EQ(palette.entries().size(), palette.materials().all().size());
}

TEST(LevelFile, WiringErrorsNameTheNodeAndTheCause) {
  const auto offset = [](std::string_view name, std::string_view wires) {
    return format_text(R"({{"kind": "height_offset", "name": "{}", "value": 1, "in": {{{}}}}})", name, wires);
  };
  expect_refusal(with_nodes(offset("h", "")), R"(node 4 "h": duplicate name: node 1 has it too)");
  expect_refusal(with_nodes(offset("a", "")), R"(node 4 "a": missing port "height")");
  expect_refusal(with_nodes(offset("a", R"("hieght": "h")")),
                 R"(node 4 "a": unknown port "hieght" (did you mean "height"?))");
  expect_refusal(with_nodes(offset("a", R"("height": "x")")),
                 R"(node 4 "a": unknown node: port "height" names "x" (known: h))");
  expect_refusal(with_nodes(offset("a", R"("height": "a")")), R"(node 4 "a": forward reference)");
  expect_refusal(with_nodes(offset("a", R"("height": "w")")),
                 R"(node 4 "a": wrong type: port "height" names "w", which gives warp)");
  expect_refusal(with_nodes(offset("a", R"("height": "h")") + "," + offset("b", R"("height": ["h"])")),
                 R"(node 5 "b": stale read: port "height" names "h", but "a" has written height since)");
  expect_refusal(
      with_nodes(R"({"kind": "height_surface", "in": {"height": "h", "sdf": "s"}},)" + offset("a", R"("height": "h")")),
      R"(node 5 "a": write after hoisted read: it changes the height that node 4 has already used)");
}

TEST(LevelFile, BadValuesNameThePlaceAndTheCause) {
  const auto warp = [](std::string_view fields) {
    return with_nodes(format_text(R"({{"kind": "warp_xz", "in": {{"warp": "w"}}, "scale": 1, "amp": 1, {}}})", fields));
  };
  expect_refusal("", "parse error at line 1");
  expect_refusal("{\n\"lod\": {,}}", "parse error at line 2");
  expect_refusal("[]", "expected an object, not a list of 0");
  expect_refusal(R"({"nodes": []})", R"("lod" is missing)");
  expect_refusal(level_with(R"("nodes": )" + std::string(100'000, '[') + std::string(100'000, ']')),
                 "node 1: expected an object");
  expect_refusal(with_nodes(R"({"kind": "height_fmb"})"),
                 R"(node 4: unknown kind "height_fmb" (did you mean "height_fbm"?))");
  expect_refusal(with_nodes(R"({"kind": "walls"})"), R"(node 4: the kind "walls" belongs to the level format, but)");
  expect_refusal(warp(R"("octave": 2)"), R"(node 4: "octaves" is missing (found "octave"))");
  expect_refusal(warp(R"("octaves": 1000)"), R"(node 4: "octaves" must be from 0 to 16, not 1000)");
  expect_refusal(warp(R"("octaves": 2.5)"), R"(node 4: "octaves" must be a whole number, not 2.5)");
  expect_refusal(warp(R"("octaves": "2")"), R"(node 4: "octaves" takes numbers, not the text "2")");
  expect_refusal(warp(R"("octaves": 2, "offset": [1])"), R"(node 4: "offset" must be a list of 2 numbers)");
  expect_refusal(with_nodes(R"({"kind": "grove", "prefabs": "oak", "cell": 5})"), R"(node 4: unknown prefab "oak")");
  expect_refusal(level_with(R"("nodes": [], "materials": [{"id": 0, "type": "surface", "base": [1, 0, 0]},
                               {"id": 1, "type": "plain", "physical": "stoen"}])"),
                 R"(material 2: unknown material "stoen" (did you mean "stone"?))");
  expect_refusal(with_ops(R"({"shape": "box", "min": [1, 0, 0], "max": [0, 1, 1]})"),
                 R"(placement 1: op 1: "min" is above "max")");
  expect_refusal(level_with(R"("nodes": [], "prefabs": [{"name": "a", "ops": [{"shape": "prefab", "prefab": "a"}]}])"),
                 R"(prefab 1 "a": op 1: no earlier prefab is called "a")");
  expect_refusal(level_with(R"("nodes": [], "prefabs": [
                   {"name": "a", "ops": [{"shape": "box", "repeat": 10000, "step": [0, 0, 0]}]},
                   {"name": "b", "ops": [{"shape": "prefab", "prefab": "a", "repeat": 10000, "step": [0, 0, 0]}]}])"),
                 R"(prefab 2 "b": op 1: the level expands to more than the limit of 500000 ops)");
}

TEST(LevelFile, GrovesThatWouldSwampAChunkAreRefused) {
  const auto grove = [](double step) {
    return level_with(format_text(R"("nodes": [{{"kind": "grove", "prefabs": "a", "cell": 1}}],
      "prefabs": [{{"name": "a", "ops": [{{"shape": "box", "repeat": 100, "step": [{}, 0, 0]}}]}}])",
                                  step));
  };
  expect_refusal(grove(1), "grove 1: its prefabs reach 99 m");
  expect_refusal(grove(0), "grove 1: the groves could put 108900 ops in a column of chunks");
}

TEST(LevelFile, WhatHasNoEffectIsAWarning) {
  const OpenLevel level = open_text(level_with(R"("nodes": [], "note": "silent", "placements": [
    {"position": [0, 0, 0], "prefab": "hut"}, {"position": [0, 0, 0], "ops": [{"shape": "box", "centre": [0, 0, 0]}]}])"));
  ASSERT_EQ(level.warnings.size(), 2);
  EXPECT_TRUE(level.warnings[0].ends_with(R"(placement 1: skipped: unknown prefab "hut")"));
  EXPECT_TRUE(level.warnings[1].ends_with(R"(op 1: the key "centre" is ignored (did you mean "center"?))"));
}

TEST(LevelFile, SpellingDoesNotChangeTheLevelButContentsAndSeedDo) {
  const std::string clean = manual_example();
  const auto digest = [](const std::string& text, int seed = 0) {
    return open_text(text, 0.1, seed).generator->digest();
  };
  EXPECT_EQ(digest("\xEF\xBB\xBF// saved on Windows\r\n" + replaced(clean, "\n", "\r\n")), digest(clean));
  EXPECT_EQ(digest(replaced(clean, R"("octaves": 4)", R"("octaves": 4.0)")), digest(clean));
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

TEST(Manual, ItsExampleLoadsAndItNamesEveryKindAndField) {
  OpenLevel level = open_text(manual_example());
  EXPECT_TRUE(level.warnings.empty());
  EXPECT_EQ(level.material_at({0, -0.05, 0}), "grass");
  EXPECT_EQ(level.material_at({0, -5, 0}), "stone");
  EXPECT_EQ(level.material_at({1.5, 1, -6.1}), "brick");
  EXPECT_EQ(level.material_at({0, 1, -6.1}), "air");
  const std::string page = manual();
  for (const gen::NodeKind& kind : gen::node_kinds()) {
    const std::size_t row = page.find("`" + kind.name + "`", page.find("| kind |"));
    ASSERT_NE(row, std::string::npos) << kind.name;
    const std::string line = page.substr(row, page.find('\n', row) - row);
    for (const gen::FieldSpec& field : kind.fields)
      EXPECT_TRUE(line.contains(field.name)) << kind.name << ' ' << field.name;
  }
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

}  // namespace
}  // namespace talus
