#include <filesystem>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/gen/level.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/save_file.hpp"

namespace talus::test {
namespace {

class Saving : public testing::Test {
 protected:
  void rewrite(const std::function<void(SavedGame&)>& change) const {
    SavedGame game = SaveFile(file).load().value().game;
    change(game);
    ASSERT_TRUE(SaveFile(file).save(game));
  }

  void save_busy_world() const {
    Host host(1);
    must(host, busy_world());
    must(host, on_file("save", file));
  }

  ScratchFolder folder;
  std::string file = folder.file("world.talus");
};

// A game's system, in the release that added `lives` or in the one before.
class Scoreboard final : public System {
 public:
  explicit Scoreboard(int release) : release_(release) {}
  std::string_view name() const override { return "scoreboard"; }
  int version() const override { return release_; }
  void step() override { ++score; }
  void visit(StateVisitor& visitor) override {
    visitor(score);
    if (release_ >= 2 && !visitor.older_than(2)) visitor(lives);
  }

  static void add_to(Host& host, int release) {
    host.add_system([release](Simulation&) { return std::make_unique<Scoreboard>(release); });
  }

  std::int32_t score = 0;
  std::int32_t lives = 3;

 private:
  int release_;
};

TEST_F(Saving, TheBusySceneGivesEverySystemSomethingToSave) {
  Host idle(1);
  must(idle, R"({"do": "world", "level": "flat"})");
  Host busy(1);
  must(busy, busy_world());
  must(idle, steps(static_cast<int>(busy.simulation().tick())));
  const Checkpoint little = idle.simulation().checkpoint();
  const Checkpoint much = busy.simulation().checkpoint();
  for (std::size_t i = 0; i < much.systems.size(); ++i)
    EXPECT_NE(much.systems[i].lasting, little.systems[i].lasting)
        << "add " << much.systems[i].name << " to busy-scene.jsonl";
  const auto status = must(busy, Message::command("status"));
  EXPECT_GT(status["awake"], 10);
  EXPECT_GT(status["active_cells"], 0);
  EXPECT_GT(status["burning"], 0);
}

TEST_F(Saving, TheDocumentedExampleRuns) {
  const std::string text = bytes_of(TALUS_SOURCE_DIR "/docs/saves.md");
  const std::size_t first = text.find("{\"do\"");
  const std::filesystem::path here = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  Host host(1);
  EXPECT_EQ(must(host, text.substr(first, text.find("```", first) - first))["ticks"], 20);
  std::filesystem::current_path(here);
}

TEST_F(Saving, EachOfManySavesToOneFileGoesOnAsTheOriginalDoes) {
  Host host(1);
  must(host, busy_world());
  for (int round = 0; round < 5; ++round) {
    must(host, on_file("save", file));
    Host copy(1);
    must(copy, on_file("load", file));
    ASSERT_EQ(copy.hash(), host.hash()) << round;
    must(host, steps(23));
    must(copy, steps(23));
    ASSERT_EQ(copy.hash(), host.hash()) << round;
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1) << "more than the one file";
}

TEST_F(Saving, AnEditStraightAfterALoadDoesWhatItWouldHaveDoneFarFromTheStart) {
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"}
                {"do": "camera", "at": [900, 2, 0]}
                {"do": "fill", "box": [[900, 0, 0], [902, 1, 2]], "material": "water"}
                {"do": "step", "ticks": 10})");
  must(host, on_file("save", file));
  Host copy(1);
  must(copy, on_file("load", file));
  for (Host* each : {&host, &copy}) {
    EXPECT_GT(must(*each, Message::command("status"))["active_cells"], 0);
    must(*each, R"({"do": "fill", "box": [[901, 0, 1], [903, 0.3, 3]], "material": "stone"}
                   {"do": "step", "ticks": 10})");
  }
  EXPECT_EQ(copy.hash(), host.hash());
}

TEST_F(Saving, ItOpensWithoutTheFilesThatTheWorldWasMadeFrom) {
  Host host(1);
  {
    const ScratchFolder sources;
    sources.write("mine.toml", "[[material]]\nname = \"cheese\"\ncolor = [1, 1, 0]\ndensity = 900\nstrength = 1\n");
    sources.write(
        "post.json",
        R"({"name": "post", "ops": [{"shape": "box", "min": [-1, 0, -1], "max": [1, 2, 1], "material": 1}]})");
    const std::string level = sources.write("level.json", R"({
      "lod": {"max_level": 4, "top_radius": 2, "top_y": [-1, 0], "split_k": 2, "merge_k": 3},
      "materials": [{"id": 1, "type": "surface", "base": [0.9, 0.1, 0.5], "physical": "cheese"}], "nodes": [],
      "prefabs": [{"use": "post.json"}], "placements": [{"prefab": "post", "position": [0, 0, 0]}]})");
    must(host, Message::command("world")
                   .add("level", level)
                   .add("materials", sources.path())
                   .add("seed", 5)
                   .add("extent", DVec3(40)));
    must(host, R"({"do": "fill", "box": [[5, 5, 5], [6, 6, 6]], "material": "cheese"}
                  {"do": "set", "gravity": 3}
                  {"do": "camera", "at": [1, 2, 3]})");
    host.game_data()["inventory"] = std::string("\0\1\2", 3);
    must(host, on_file("save", file));
  }
  Host other(1);
  must(other, on_file("load", file));
  const std::string count = R"({"do": "count", "box": [[-9, -9, -9], [9, 9, 9]]})";
  EXPECT_GT(must(other, count)["voxels"]["cheese"], 1000);
  EXPECT_EQ(must(other, count), must(host, count));
  EXPECT_EQ(other.hash(), host.hash());
  EXPECT_EQ(other.camera().position, DVec3(1, 2, 3));
  EXPECT_EQ(other.settings().number("gravity"), 3);
  EXPECT_EQ(other.game_data(), host.game_data());
}

TEST_F(Saving, AnUntouchedWorldIsSmallHoweverFarItWasExplored) {
  Host host(1);
  for (int i = 0; i < 60; ++i) {
    const DVec3 above(i * 997, 300, i * -463);
    must(host, Message::command("camera").add("at", above));
    EXPECT_EQ(must(host, Message::command("raycast").add("from", above).add("direction", DVec3(0, -1, 0)))["hit"],
              true);
    must(host, steps(1));
  }
  must(host, on_file("save", file));
  EXPECT_LT(std::filesystem::file_size(file), 100'000U);
}

TEST_F(Saving, AFileChangesOnlyWhenItIsSavedTo) {
  save_busy_world();
  const std::string before = bytes_of(file);
  const std::string copy = folder.file("copy.talus");
  Host host(1);
  must(host, on_file("load", file));
  must(host, steps(10));
  must(host, on_file("save", copy));
  EXPECT_EQ(bytes_of(file), before);
  std::filesystem::remove(file);
  Host other(1);
  must(other, on_file("load", copy));
  EXPECT_EQ(other.hash(), host.hash());
}

TEST_F(Saving, ASaveThatDoesNotWaitHoldsTheMomentThatItWasAskedFor) {
  Host host(1);
  must(host, busy_world());
  const std::uint64_t hash = host.hash();
  must(host, on_file("save", file).add("wait", false));
  must(host, steps(10));
  must(host, on_file("save", folder.file("no/such/folder.talus")).add("wait", false));
  must(host, on_file("load", file));
  EXPECT_EQ(host.hash(), hash);
  EXPECT_EQ(host.session().saves.written, 1U);
  EXPECT_TRUE(must(host, Message::command("status"))["save_error"].get<std::string>().contains("folder.talus"));
}

TEST_F(Saving, ASecondWriterIsRefusedWhileTheFirstHasTheWorld) {
  Host first(1);
  Host second(1);
  must(first, R"({"do": "world", "level": "flat"})");
  must(first, on_file("save", file));
  must(second, on_file("load", file));
  must(second, steps(1));
  EXPECT_TRUE(refusal(second, on_file("save", file)).contains("another writer"));
  must(first, on_file("save", folder.file("elsewhere.talus")));
  must(second, on_file("save", file));
  EXPECT_TRUE(refusal(first, on_file("save", file)).contains("another writer"));
  must(second, R"({"do": "world", "level": "void"})");
  must(first, on_file("save", file));
  must(second, on_file("load", file));
  EXPECT_EQ(second.hash(), first.hash());
}

TEST_F(Saving, SystemsComeAndGoAndGrowBetweenReleases) {
  save_busy_world();
  const auto board = [](Host& host) { return host.simulation().find_system<Scoreboard>(); };
  const auto open = [&](Host& host, int release) {
    if (release > 0) Scoreboard::add_to(host, release);
    must(host, on_file("load", file));
  };
  for (const auto& [release, score] : {std::pair{1, 0}, {0, 0}, {2, 4}}) {
    Host host(1);
    open(host, release);
    if (release > 0) {
      EXPECT_EQ(board(host)->score, score);
      EXPECT_EQ(board(host)->lives, 3);
    }
    must(host, steps(4));
    must(host, on_file("save", file));
  }
  Host old(1);
  Scoreboard::add_to(old, 1);
  const std::string error = refusal(old, on_file("load", file));
  EXPECT_TRUE(error.contains("scoreboard") && error.contains("newer")) << error;
}

TEST_F(Saving, RecordsAndSettingsThatAreUnknownAreKept) {
  save_busy_world();
  rewrite([](SavedGame& game) {
    game.unknown["world/1/origin"] = "another world";
    game.settings = R"({"difficulty": "hard", "gravity": 2})";
  });
  Host host(1);
  must(host, on_file("load", file));
  must(host, on_file("save", folder.file("copy.talus")));
  const SavedGame game = SaveFile(folder.file("copy.talus")).load().value().game;
  EXPECT_EQ(game.unknown.at("world/1/origin"), "another world");
  EXPECT_EQ(nlohmann::json::parse(game.settings)["difficulty"], "hard");
  EXPECT_EQ(host.simulation().physics().settings().gravity, 2);
}

TEST_F(Saving, AnUpgradeThatDropsTheCachesKeepsBodiesJointsAndVoxels) {
  Host host(1);
  must(host, busy_world());
  must(host, on_file("save", folder.file("exact.talus")));
  std::filesystem::copy_file(folder.file("exact.talus"), file);
  rewrite([](SavedGame& game) {
    for (SystemState& system : game.simulation.systems) system.cache_version += 1;
  });
  Host upgraded(1);
  must(upgraded, on_file("load", file));
  const std::vector<BodyState> bodies = host.simulation().physics().bodies();
  ASSERT_EQ(upgraded.simulation().physics().body_count(), bodies.size());
  for (const BodyState& body : bodies) {
    const BodyState loaded = upgraded.simulation().physics().body(body.id).value();
    EXPECT_TRUE(loaded.position == body.position && loaded.velocity == body.velocity && loaded.voxels == body.voxels);
  }
  EXPECT_EQ(upgraded.simulation().physics().joints().size(), host.simulation().physics().joints().size());
  must(upgraded, steps(40));
  for (const BodyState& body : upgraded.simulation().physics().bodies())
    EXPECT_GT(body.position.y, -1.5) << "it fell through";
}

TEST_F(Saving, AnOlderGeneratorIsAWarningAndANewerOneIsRefused) {
  save_busy_world();
  const auto set_generator = [&](int version) {
    rewrite([&](SavedGame& game) {
      auto origin = std::make_shared<WorldOrigin>(*game.origin);
      origin->generator_version = version;
      game.origin = origin;
    });
  };
  Host host(1);
  set_generator(generator_version - 1);
  EXPECT_TRUE(must(host, on_file("load", file))["warnings"][0].get<std::string>().contains("generator"));
  set_generator(generator_version + 1);
  EXPECT_TRUE(refusal(host, on_file("load", file)).contains("newer"));
}

// Checksums stop accidents before they get this far. This is what a fault in a writer would leave.
TEST_F(Saving, StateThatIsCutOrScrambledFailsCleanlyOrLoads) {
  Host host(1);
  must(host, busy_world(1));
  const std::uint64_t hash = host.hash();
  const Checkpoint sound = host.simulation().checkpoint();
  Random random(5);
  int failures = 0;
  for (int round = 0; round < 1500; ++round) {
    Checkpoint broken = sound;
    SystemState& system = broken.systems[random.below(static_cast<int>(broken.systems.size()))];
    std::string& bytes = system.cache->empty() || random.below(2) == 0 ? system.lasting : *system.cache;
    const int at = random.below(static_cast<int>(bytes.size()));
    if (round % 4 == 0) {
      bytes.resize(at);
    } else {
      bytes[at] = static_cast<char>(round % 4 == 1 ? 255 : random.bits());
    }
    if (host.simulation().restore(broken)) {
      ASSERT_NE(round % 4, 0) << "it loaded though it was cut";
      ASSERT_TRUE(host.simulation().restore(sound));
    } else {
      ++failures;
    }
    ASSERT_EQ(host.hash(), hash);
  }
  EXPECT_GT(failures, 400);
}

TEST_F(Saving, ADamagedFileIsRefusedOrLoadsRightAndRecoveryListsWhatIsLost) {
  Host host(1);
  must(host, busy_world());
  const std::uint64_t saved_hash = host.hash();
  must(host, on_file("save", file));
  const std::string sound = bytes_of(file);
  const std::string broken = folder.file("broken.talus");
  Random random(31);
  int refused = 0;
  int recovered = 0;
  for (int round = 0; round < 90; ++round) {
    std::string bytes = sound;
    const int at = round < 6 ? round * 7 + 1 : random.below(static_cast<int>(bytes.size()));
    if (round % 3 == 0) bytes.resize(at);
    if (round % 3 == 1) bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
    if (round % 3 == 2) std::fill_n(bytes.begin() + at, std::min<std::size_t>(3000, bytes.size() - at), 0);
    folder.write("broken.talus", bytes);
    must(host, R"({"do": "world", "level": "void"})");
    const std::uint64_t before = host.hash();
    const Reply reply = host.execute(on_file("load", broken));
    ASSERT_EQ(host.hash(), reply.error ? before : saved_hash) << round;
    if (!reply.error) continue;
    ++refused;
    EXPECT_TRUE(reply.error->message.contains("broken.talus")) << reply.error->message;
    const Reply recovery = host.execute(on_file("load", broken).add("recover", true));
    EXPECT_EQ(bytes_of(broken), bytes);
    EXPECT_TRUE(!recovery.error || (round % 3 == 0 && at < 40'000)) << round << recovery.json;
    if (recovery.error) continue;
    ++recovered;
    EXPECT_TRUE(host.hash() == saved_hash || !nlohmann::json::parse(recovery.json)["lost"].empty()) << round;
    must(host, steps(1));
  }
  EXPECT_GT(refused, 60);
  EXPECT_GT(recovered, 50);
}

TEST_F(Saving, BadNamesAreErrorsAndOtherFilesAreLeftAlone) {
  Host host(1);
  must(host, R"({"do": "world", "level": "void"})");
  const std::string notes = folder.write("notes.txt", "Dear diary");
  EXPECT_TRUE(refusal(host, on_file("save", notes)).contains("not a Talus save"));
  EXPECT_TRUE(refusal(host, on_file("load", notes)).contains("not a Talus save"));
  EXPECT_EQ(bytes_of(notes), "Dear diary");
  EXPECT_TRUE(refusal(host, on_file("load", file)).contains("No such file"));
  EXPECT_TRUE(refusal(host, on_file("save", folder.file("a/b.talus"))).contains("No such file"));
  EXPECT_TRUE(refusal(host, on_file("save", folder.path())).contains("directory"));
  EXPECT_TRUE(refusal(host, on_file("save", "")).contains("must name a file"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  const std::string link = folder.file("link ü?.talus");
  must(host, on_file("save", folder.write("empty", "")));
  std::filesystem::create_symlink("empty", link);
  must(host, R"({"do": "world", "level": "flat"})");
  must(host, on_file("save", link));
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_EQ(SaveFile(folder.file("empty")).load().value().game.origin->level, "flat");
}

}  // namespace
}  // namespace talus::test
