#include <algorithm>
#include <atomic>
#include <future>

#include "support/scratch_folder.hpp"
#include "talus/core/jobs.hpp"
#include "talus/core/materials.hpp"

namespace talus::test {
namespace {

std::string declare(const std::string& name, const std::string& more = "") {
  return "[[material]]\nname = \"" + name + "\"\ncolor = [1, 0.5, 0]\ndensity = 1000\nstrength = 2.5\n" + more + "\n";
}

std::string error_of(const std::string& contents) {
  const ScratchFolder folder;
  folder.write("bad.toml", contents);
  const auto table = MaterialTable::from_folder(folder.path());
  return table ? "no error" : table.error().message.substr(folder.path().size() + 1);
}

TEST(Materials, TheBuiltInOnesHaveTheirDocumentedFigures) {
  const MaterialTable table = MaterialTable::built_in();
  for (const auto& [name, density, strength] :
       std::initializer_list<std::tuple<const char*, float, float>>{{"stone", 2600, 8},
                                                                    {"dirt", 1500, 2},
                                                                    {"grass", 1400, 2},
                                                                    {"sand", 1600, 1},
                                                                    {"mud", 1700, 1},
                                                                    {"wood", 700, 4},
                                                                    {"planks", 600, 4},
                                                                    {"leaves", 200, 0.5F},
                                                                    {"brick", 1900, 6},
                                                                    {"metal", 7800, 15},
                                                                    {"glass", 2500, 0.5F},
                                                                    {"rope", 400, 50},
                                                                    {"tnt", 850, 1},
                                                                    {"water", 1000, 0},
                                                                    {"muddy_water", 1100, 0},
                                                                    {"ember", 600, 2},
                                                                    {"char", 300, 0.5F},
                                                                    {"ash", 200, 0.3F}}) {
    const Material& material = table[table.find(name).value()];
    EXPECT_EQ(material.density, density) << name;
    EXPECT_EQ(material.strength, strength) << name;
    EXPECT_EQ(material.solid, strength > 0) << name;
  }
  EXPECT_EQ(table.find("air").value(), 0);
  EXPECT_EQ(table.find("stne").error().message, R"(unknown material "stne" (did you mean "stone"?))");
}

TEST(Materials, AFolderLoadsInCaseInsensitiveOrderOverTheBuiltInOnes) {
  const ScratchFolder folder;
  folder.write("B.toml", declare("second") + declare("stone"));
  folder.write("a.toml", "\xEF\xBB\xBF" + declare("first", "solid = false\r"));
  folder.write("c.TOML", declare("third"));
  folder.write("notes.txt", "not a material");
  const MaterialTable table = MaterialTable::from_folder(folder.path()).value();
  const std::size_t first = MaterialTable::built_in().all().size();
  ASSERT_EQ(table.all().size(), first + 3);
  EXPECT_EQ(table[first].name, "first");
  EXPECT_FALSE(table[first].solid);
  EXPECT_EQ(table[first + 1].name, "second");
  EXPECT_EQ(table[table.find("stone").value()].density, 1000);
}

TEST(Materials, ErrorsNameTheFileTheLineAndTheCause) {
  EXPECT_EQ(error_of(declare("x", "jiter = 0.1")),
            R"(bad.toml:6: material "x": unknown key "jiter" (did you mean "jitter"?))");
  EXPECT_EQ(error_of(declare("x", "jitter = 2")), R"(bad.toml:6: material "x": "jitter" must be a number from 0 to 1)");
  EXPECT_EQ(error_of(declare("x", "jitter = nan")),
            R"(bad.toml:6: material "x": "jitter" must be a number from 0 to 1)");
  EXPECT_EQ(error_of(declare("x", "solid = 1")), R"(bad.toml:6: material "x": "solid" must be true or false)");
  EXPECT_EQ(error_of("[[material]]\nname = \"x\""), R"(bad.toml:1: material "x": "color" is missing)");
  EXPECT_EQ(error_of(declare("air")), R"(bad.toml:2: material "air": the name "air" is reserved)");
  EXPECT_TRUE(
      error_of(declare("x") + declare("x")).starts_with(R"(bad.toml:7: duplicate material "x", first declared at)"));
  EXPECT_TRUE(error_of("[material]\nname = 1").contains("only [[material]] tables"));
  EXPECT_TRUE(error_of("\n[[material").starts_with("bad.toml:2: "));
  EXPECT_TRUE(MaterialTable::from_folder("no/such/folder").error().message.contains("no/such/folder"));
}

TEST(Materials, VoxelenginesOwnFilesLoad) {
  const char* data = std::getenv("TALUS_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "TALUS_TEST_DATA does not name the folder of other projects' files";
  for (const std::string name : {"voxelengine.toml", "voxelengine-fork.toml"}) {
    const ScratchFolder folder;
    folder.write(name, read_file(std::string(data) + "/materials/" + name, 1 << 20).value());
    const MaterialTable table = MaterialTable::from_folder(folder.path()).value();
    EXPECT_EQ(table[table.find("dark_ash").value()].density, 400);
    EXPECT_EQ(table[table.find("leaves").value()].solid, name.contains("fork"));
  }
}

TEST(Files, AFailedWriteKeepsTheOldContents) {
  const ScratchFolder folder;
  const std::string path = folder.write("kept", "old");
  std::filesystem::create_directory(path + ".partial");
  EXPECT_TRUE(write_file(path, "new").error().message.contains(path));
  EXPECT_EQ(read_file(path, 3).value(), "old");
  EXPECT_TRUE(read_file(path, 2).error().message.contains("larger than the limit"));
}

TEST(Jobs, ALoopCoversEachIndexOnce) {
  for (const int threads : {1, 2, 8}) {
    JobSystem jobs(threads);
    for (const std::size_t count : {0U, 1U, 7U, 1000U}) {
      std::vector<std::atomic<int>> visits(count);
      jobs.parallel_for(count, 7, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) ++visits[i];
      });
      EXPECT_TRUE(std::ranges::all_of(visits, [](const std::atomic<int>& times) { return times == 1; }));
    }
  }
}

TEST(Jobs, ALoopDoesNotWaitForABusyWorker) {
  std::promise<void> release;
  JobSystem jobs(2);
  jobs.submit([blocked = release.get_future().share()] { blocked.wait(); });
  std::atomic<std::size_t> done = 0;
  jobs.parallel_for(100, 1, [&](std::size_t begin, std::size_t end) { done += end - begin; });
  release.set_value();
  EXPECT_EQ(done, 100U);
}

TEST(Layers, TheCheckRejectsEachKindOfWrongInclude) {
  const auto passes = [](const std::string& file, const std::string& header) {
    const ScratchFolder tree;
    for (const char* folder : {"include/talus/world", "src/world", "src/mesh", "apps/talus", "examples"}) {
      std::filesystem::create_directories(tree.file(folder));
    }
    tree.write(file, "#include " + header + "\n");
    const std::string command = "'" TALUS_SOURCE_DIR "/scripts/check-layers.sh' '" + tree.path() + "' >/dev/null";
    return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): the check is a shell script.
  };
  EXPECT_TRUE(passes("src/mesh/a.cpp", R"("talus/world/chunk.hpp")"));
  EXPECT_TRUE(passes("src/mesh/a.cpp", R"("mesh/detail.hpp")"));
  EXPECT_FALSE(passes("src/world/a.cpp", R"("talus/mesh/mesher.hpp")"));
  EXPECT_FALSE(passes("src/mesh/a.cpp", R"("talus/gen/level.hpp")"));
  EXPECT_FALSE(passes("apps/talus/a.cpp", R"("world/detail.hpp")"));
  EXPECT_FALSE(passes("include/talus/world/a.hpp", R"("world/detail.hpp")"));
  EXPECT_FALSE(passes("src/mesh/a.cpp", "<webgpu.h>"));
  EXPECT_FALSE(passes("examples/a.cpp", R"("talus/core/detail/toml.hpp")"));
}

}  // namespace
}  // namespace talus::test
