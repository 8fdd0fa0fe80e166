#include <gtest/gtest.h>

#include <algorithm>

#include "process.hpp"
#include "support/scratch_folder.hpp"

namespace talus {
namespace {

class CommandLine : public testing::Test {
 protected:
  Process::Outcome talus(std::vector<std::string> arguments, bool with_errors = true) {
    arguments.insert(arguments.begin(), TALUS_PROGRAM);
    return Process({.arguments = arguments, .folder = folder.path(), .merge_errors = with_errors}).finish();
  }

  void expect_exit(int status, const std::vector<std::string>& arguments, std::string_view mentioning) {
    const Process::Outcome outcome = talus(arguments);
    EXPECT_EQ(outcome.status, status) << testing::PrintToString(arguments);
    EXPECT_TRUE(outcome.output.contains(mentioning)) << "no \"" << mentioning << "\" in: " << outcome.output;
  }

  void expect_demolition(const std::vector<std::string>& arguments) {
    const Process::Outcome outcome = talus(arguments, false);
    ASSERT_EQ(outcome.status, 0);
    ASSERT_TRUE(outcome.output.starts_with('/') && outcome.output.ends_with(".png\n")) << outcome.output;
    const Result<std::string> picture = read_file(outcome.output.substr(0, outcome.output.size() - 1), 1 << 24);
    ASSERT_TRUE(picture);
    EXPECT_EQ(picture->substr(1, 3), "PNG");
    EXPECT_GT(picture->size(), 50'000U) << "too plain to show a world";
  }

  test::ScratchFolder folder;
};

TEST_F(CommandLine, HelpAndVersionSucceed) {
  expect_exit(0, {"--help"}, "play");
  expect_exit(0, {"play", "--help"}, "--extent");
  expect_exit(0, {"run", "--help"}, "--threads");
  expect_exit(0, {"--version"}, "talus 0.");
}

TEST_F(CommandLine, CheckValidatesLevelsPrefabsAndMaterials) {
  expect_exit(0, {"check", "continent"}, "a valid level");
  folder.write("hut.json", R"({"name": "hut", "ops": [{"shape": "box", "halve": [1, 1, 1]}]})");
  expect_exit(0, {"check", "hut.json"}, R"(hut.json:1: op 1: the key "halve" is ignored (did you mean "half"?))");
  folder.write("bad.json", "{\"nodes\": [\n{]}");
  expect_exit(1, {"check", "bad.json"}, "bad.json:2: ");
  folder.write("jelly.toml", "[[material]]\nname = \"jelly\"\ncolor = [1, 0, 0]\ndensity = 900\nstrength = 1\n");
  expect_exit(0, {"check", "jelly.toml"}, "a valid material file");
  folder.write("jelly.toml", "[[material]]\nname = \"jelly\"\n");
  expect_exit(1, {"check", "jelly.toml"}, "jelly.toml:1");
  expect_exit(1, {"check", "missing.json"}, "cannot read missing.json");
  expect_exit(0, {"schema"}, R"("$schema")");
}

TEST_F(CommandLine, BadUsageIsStatus2) {
  expect_exit(2, {}, "play");
  expect_exit(2, {"dance"}, "dance");
  expect_exit(2, {"run"}, "SCRIPT");
  expect_exit(2, {"run", "-", "--threads", "0"}, "--threads");
  expect_exit(2, {"play", "--colour"}, "--colour");
  expect_exit(2, {"play", "--scale", "big"}, "--scale");
  expect_exit(2, {"play", "--seed", "1.5"}, "--seed");
  expect_exit(2, {"play", "--extent", "10,10"}, "--extent");
  expect_exit(2, {"play", "--quality", "ultra"}, "ultra");
  expect_exit(2, {"play", "--set", "gravity"}, "NAME=VALUE");
}

TEST_F(CommandLine, BadInputIsStatus1) {
  expect_exit(1, {"run", "missing.jsonl"}, "missing.jsonl");
  expect_exit(1, {"run", "."}, "directory");
  expect_exit(1, {"run", "-", "--simd", "MMX"}, "MMX");
  expect_exit(1, {"play", "--set", "gravty=1", "void"}, "gravity");
  expect_exit(1, {"play", "valey"}, "valley");
  expect_exit(1, {"play", "--scale", "9"}, "voxel");
  expect_exit(1, {"play", "--scale", "nan"}, "voxel");
  expect_exit(1, {"play", "--extent", "10,-1,10"}, "extent");
}

TEST_F(CommandLine, AScriptGoesOnAfterAFailureAndEndsWithStatus1) {
  folder.write("good.jsonl", "# a comment\n\n{\"do\": \"world\", \"level\": \"void\"}");
  folder.write("bad.jsonl", "{\"do\": \"dance\"}\n{\"do\": \"world\", \"level\": \"void\"}\n");
  folder.write("empty.jsonl", "");
  expect_exit(0, {"run", "good.jsonl", "--threads", "1"}, "true");
  expect_exit(0, {"run", "empty.jsonl"}, "");
  expect_exit(1, {"run", "bad.jsonl"}, "bad.jsonl:1");
  const std::string replies = talus({"run", "bad.jsonl"}, false).output;
  EXPECT_EQ(std::ranges::count(replies, '\n'), 2);
  EXPECT_LT(replies.find("false"), replies.find("true"));
}

TEST_F(CommandLine, StandardInputIsAnsweredLineByLine) {
  Process talus({.arguments = {TALUS_PROGRAM, "run", "-"}});
  talus.write("{\"do\": \"world\", \"level\": \"void\"}\n");
  EXPECT_TRUE(talus.read_line().value_or("").contains("true"));
  talus.write("{\"do\": \"hash\"}\n");
  EXPECT_TRUE(talus.read_line().value_or("").contains("hash"));
  EXPECT_EQ(talus.finish().status, 0);
}

TEST_F(CommandLine, WithNoDisplayPlayPicturesADemolition) { expect_demolition({"play"}); }

TEST_F(CommandLine, WithNoDisplayAnotherLevelIsBlastedAhead) { expect_demolition({"play", "flat", "--scale", "0.2"}); }

}  // namespace
}  // namespace talus
