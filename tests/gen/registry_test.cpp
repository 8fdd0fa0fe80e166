#include "talus/gen/registry.hpp"

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace talus::gen {
namespace {

NodeKind ball_kind() {
  return {.name = "ball",
          .description = "A sphere at the origin.",
          .inputs = {{"sdf", "sdf"}},
          .output = "sdf",
          .fields = {field::length("radius", {0, 9}, "Its size").or_else(2)},
          .point = [](const Value& node, Point& point) {
            point.add(
                length(length(point.coordinate(0), point.coordinate(2)), point.coordinate(1)) - node["radius"].real(),
                7);
          }};
}

TEST(Registry, ARegisteredKindIsParsedEvaluatedProvedAndDocumented) {
  NodeRegistry kinds = NodeRegistry::built_in();
  ASSERT_TRUE(kinds.add(ball_kind()));
  EXPECT_EQ(kinds.add(ball_kind()).error().message, R"(there is a kind called "ball" already)");
  const auto open = [&](std::string_view fields) {
    SourceFiles files{
        {{"a.json", level_with(format_text(
                        R"("nodes": [{{"kind": "sdf_void", "name": "s"}}, {{"kind": "ball", "in": {{"sdf": "s"}}{}}}])",
                        fields))}}};
    Palette palette(MaterialTable::built_in());
    return open_level("a.json", palette, 1, 0, {.files = &files, .kinds = &kinds});
  };
  const std::shared_ptr<const Level> level = open("").value();
  EXPECT_EQ(level->sample(std::array{DVec3(3, 0, 4)}, 1)[0].distance, 3);
  EXPECT_EQ(level->generate(IVec3(0), 0)->solid().count(), 4);
  EXPECT_EQ(level->prove({DVec3(2), DVec3(9)}, 1), Level::Fill::empty);
  EXPECT_EQ(level->everywhere().air_from, 2);
  EXPECT_TRUE(open(R"(, "radius": 10)").error().message.ends_with(R"("radius" must be from 0 to 9, not 10)"));
  EXPECT_TRUE(kinds.reference_page().contains("| `radius` | 0 to 9 m | 2 | Its size |"));

  const nlohmann::json node = nlohmann::json::parse(kinds.json_schema())["definitions"]["node"];
  EXPECT_EQ(node["properties"]["kind"]["enum"].back(), "ball");
  EXPECT_EQ(node["allOf"].back()["then"]["properties"]["radius"],
            nlohmann::json::parse(
                R"j({"type": "number", "minimum": 0, "maximum": 9, "default": 2, "description": "Its size (m)"})j"));
}

TEST(Registry, TheReferencePageIsUpToDate) {
  EXPECT_TRUE(read_file(TALUS_SOURCE_DIR "/docs/level-reference.md", 1 << 20) ==
              NodeRegistry::built_in().reference_page())
      << "run: talus schema --markdown > docs/level-reference.md";
}

}  // namespace
}  // namespace talus::gen
