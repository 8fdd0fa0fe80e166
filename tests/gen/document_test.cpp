#include "talus/gen/document.hpp"

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace talus::gen {
namespace {

constexpr std::string_view written_level =
    "\xEF\xBB\xBF{\r\n  \"zebra\": 1.50, // mine\r\n  \"nodes\": [\r\n    {\"kind\": \"sdf_void\"},\r\n    {\"kind\": "
    "\"height_zero\"}\r\n  ],\r\n"
    "  \"prefabs\": [{\"use\": \"hut.json\"}]\r\n}\r\n";
constexpr std::string_view written_prefab =
    R"({"ops": [{"shape": "box", "half": [1, 2, 3]}], "name": "hut", "by": "me"})";

TEST(LevelDocument, WritesEachPartBackWhereItCameFromAndChangesNothingElse) {
  const ScratchFolder folder;
  const std::string prefab = folder.write("hut.json", written_prefab);
  const std::string level = folder.write("level.json", written_level);
  LevelDocument document = LevelDocument::open(level).value();
  ASSERT_TRUE(document.set("/prefabs/0/ops/0/half/1", "2.5"));
  EXPECT_EQ(document.changed(), std::vector{prefab});
  ASSERT_TRUE(document.set("/nodes/0/name", R"("s")"));
  ASSERT_TRUE(document.insert("/nodes/1", R"({"kind": "warp_none"})"));
  ASSERT_TRUE(document.erase("/nodes/2"));
  ASSERT_TRUE(document.save());
  EXPECT_EQ(read_file(prefab, 999), replaced(std::string(written_prefab), "2,", "2.5,"));
  EXPECT_EQ(read_file(level, 999), replaced(replaced(std::string(written_level), "height_zero", "warp_none"),
                                            R"("sdf_void")", R"("sdf_void", "name": "s")"));
  EXPECT_TRUE(document.changed().empty());

  const ScratchFolder elsewhere;
  const std::string copy = elsewhere.write("copy.json", "");
  ASSERT_TRUE(document.save_as(copy));
  EXPECT_EQ(LevelDocument::open(copy)->find("/prefabs/0/ops/0/half")->text, "[1, 2.5, 3]");

  ASSERT_TRUE(document.set("/prefabs/0/ops/0/half/1", "7"));
  const std::string twin = elsewhere.file("twin.json");
  EXPECT_TRUE(document.save_as(twin).error().message.contains("would get too"));
  EXPECT_EQ(LevelDocument::open(copy)->find("/prefabs/0/ops/0/half")->text, "[1, 2.5, 3]");
  EXPECT_EQ(document.save_as(twin, true)->size(), 2U);
}

TEST(LevelDocument, AChangeThatFailsChangesNothing) {
  LevelDocument document = LevelDocument::open("flat").value();
  EXPECT_TRUE(document.set("/nodes/0/name", "{").error().message.contains("syntax error"));
  EXPECT_TRUE(document.set("/nodes/9/name", "1").error().message.contains(R"(no list or object at "/nodes/9")"));
  EXPECT_FALSE(document.insert("/lod/0", "1"));
  EXPECT_FALSE(document.erase(""));
  EXPECT_TRUE(document.changed().empty());
  EXPECT_TRUE(document.save().error().message.contains("built in"));
}

TEST(LevelDocument, RandomChangesGiveWhatAJsonPatchGives) {
  LevelDocument document = LevelDocument::open("coast").value();
  nlohmann::json expected = nlohmann::json::parse(document.find("")->text);
  Random random(7);
  for (int change = 0; change < 200; ++change) {
    std::string path;
    const Json* holder = document.find("")->value;
    for (const Json* value = holder; !value->items.empty() && (path.size() < 12 || random.below(3) > 0);) {
      const int index = random.below(static_cast<int>(value->items.size()));
      holder = std::exchange(value, &value->items[index]);
      path += '/' + (holder->type == Json::Type::list ? std::to_string(index) : value->key);
    }
    const std::string value = format_text(R"({{"é": [{}, "a,]"]}})", change);
    const bool erases = change % 3 == 0;
    ASSERT_TRUE(erases                             ? document.erase(path)
                : holder->type == Json::Type::list ? document.insert(path, value)
                                                   : document.set(path, value))
        << path;
    expected.patch_inplace(nlohmann::json::array(
        {{{"op", erases ? "remove" : "add"}, {"path", path}, {"value", nlohmann::json::parse(value)}}}));
    ASSERT_EQ(nlohmann::json::parse(document.find("")->text), expected) << path;
  }
}

}  // namespace
}  // namespace talus::gen
