#include <filesystem>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/detail/recording.hpp"

namespace talus::test {
namespace {

// Stands for a solver that an upgrade has changed: from `changed_at` on, it does something else.
class Drifter final : public System {
 public:
  Drifter(const Simulation& simulation, std::uint64_t changed_at) : simulation_(simulation), changed_at_(changed_at) {}
  std::string_view name() const override { return "drifter"; }
  int version() const override { return 1; }
  void step() override { sum_ += simulation_.tick() + 1 == changed_at_ ? 2 : 1; }
  void visit(StateVisitor& visitor) override { visitor(sum_); }

  static void add_to(Host& host, std::uint64_t changed_at) {
    host.add_system([=](Simulation& simulation) { return std::make_unique<Drifter>(simulation, changed_at); });
  }

 private:
  const Simulation& simulation_;
  std::uint64_t changed_at_;
  std::uint64_t sum_ = 0;
};

class Replay : public testing::Test {
 protected:
  static nlohmann::json seek(Host& host, std::uint64_t position) {
    return must(host, Message::command("replay").add("seek", position));
  }
  static nlohmann::json stop_recording(Host& host) { return must(host, Message::command("record").add("stop", true)); }

  static void do_something(Host& host, Random& random, const DVec3& feet) {
    constexpr std::array materials{"brick", "planks", "water", "sand", "ember", "tnt", "stone", "wood"};
    const DVec3 at = feet + DVec3(random.between(-6, 6), random.between(0, 2), random.between(-6, 6));
    const std::array deeds{
        Message::command("player").add("walk", DVec2(random.between(-4, 4), random.between(-4, 4))).add("jump", true),
        Message::command("fill").add(DBox().grown(0.5).moved(at)).add("material", materials[random.below(8)]),
        Message::command("blast").add("at", at).add("radius", 1.5),
        Message::command("rope").add("from", at + DVec3(0, 3, 0)).add("to", at + DVec3(5, 3, 0)).add("pinned", true),
        Message::command("undo"),
        Message::command(random.below(2) == 0 ? "redo" : "clear_debris")};
    // A deed outside a bounded world is refused, as a player's would be.
    host.execute(deeds[random.below(deeds.size())]);
  }

  // Someone who walks, looks about and does something every few seconds. Returns the hash after each tick, if asked.
  static std::vector<std::uint64_t> play(Host& host, int ticks, bool with_hashes = true) {
    Random random(ticks);
    std::vector<std::uint64_t> hashes{0};
    for (int tick = 0; tick < ticks; ++tick) {
      const DVec3 feet = host.simulation().player().state()->position;
      must(host, Message::command("camera").add("at", feet + DVec3(0, 1.6, 0)));
      if (tick % 70 == 0) do_something(host, random, feet);
      host.step();
      if (with_hashes) hashes.push_back(host.hash());
    }
    return hashes;
  }

  ScratchFolder folder;
  std::string file = folder.file("play.replay");
};

using SlowReplay = Replay;

TEST_F(SlowReplay, MoreThanTenMinutesOfPlayVerifyOnAnotherThreadCount) {
  constexpr int ticks = 10 * 60 * ticks_per_second + 100;
  Host host(1);
  must(host, on_file("record", file));
  must(host, R"({"do": "world", "level": "flat", "voxel_size": 0.5, "extent": [48, 40, 48]}
                {"do": "player", "at": [0, 2, 0]})");
  play(host, ticks, false);
  const auto recorded = stop_recording(host);
  Host other(3);
  const auto verified = must(other, on_file("verify", file));
  EXPECT_EQ(verified["ticks"], ticks);
  EXPECT_EQ(verified["hash"], recorded["hash"]);
}

TEST_F(Replay, SeekingAnywhereGivesTheStateThatWasThereAndLeavesTheLiveWorldAlone) {
  Host host(1);
  must(host, busy_world(0.5));
  must(host, on_file("record", file));
  // It undoes an edit from before the recording began.
  must(host, Message::command("undo"));
  const std::vector<std::uint64_t> hashes = play(host, 1400);
  stop_recording(host);
  const auto history = must(host, Message::command("history"));

  EXPECT_EQ(must(host, on_file("replay", file))["length"], 1400);
  for (const std::uint64_t position : {1333, 7, 599, 601, 650, 1400, 1201, 1}) {
    EXPECT_FALSE(seek(host, position).contains("diverged_at"));
    ASSERT_EQ(host.hash(), hashes[position]) << position;
  }
  must(host, R"({"do": "camera", "at": [900, 0, 0]}
                {"do": "step", "ticks": 99}
                {"do": "replay", "pause": true}
                {"do": "step", "ticks": 50})");
  EXPECT_EQ(host.hash(), hashes[100]) << "the free camera or the pause made a difference";
  EXPECT_EQ(host.camera().position, DVec3(900, 0, 0));
  EXPECT_TRUE(refusal(host, Message::command("carve").add(Sphere{{}, 1})).contains("being played"));
  EXPECT_TRUE(refusal(host, Message::command("undo")).contains("being played"));
  must(host, Message::command("replay").add("stop", true));
  EXPECT_EQ(host.hash(), hashes.back());
  EXPECT_EQ(must(host, Message::command("history")), history);

  Host other(2);
  EXPECT_EQ(must(other, on_file("verify", file))["ticks"], 1400);
}

TEST_F(Replay, ItHoldsOtherWorldsLoadsAndRewindsAndWritesNoFile) {
  const std::string save = folder.file("save.talus");
  Host host(1);
  must(host, on_file("record", file));
  must(host, busy_world(1));
  must(host, on_file("save", save));
  must(host, R"({"do": "checkpoint"}
                {"do": "step", "ticks": 10}
                {"do": "rewind"}
                {"do": "step", "ticks": 5}
                {"do": "world", "level": "void", "seed": 3}
                {"do": "step", "ticks": 5})");
  must(host, on_file("load", save));
  must(host, R"({"do": "step", "ticks": 5}
                {"do": "carve", "sphere": [[0, 0, 0], 3]})");
  const auto recorded = stop_recording(host);
  std::filesystem::remove(save);
  Host other(1);
  EXPECT_EQ(must(other, on_file("verify", file))["hash"], recorded["hash"]);
  EXPECT_FALSE(std::filesystem::exists(save));
  EXPECT_TRUE(refusal(other, on_file("load", file)).contains("is a recording"));
}

TEST_F(Replay, VerifyNamesTheFirstTickThatDiffersAndPlayingGoesOnFromKeyframes) {
  Host host(1);
  Drifter::add_to(host, 0);
  must(host, R"({"do": "world", "level": "flat", "voxel_size": 1}
                {"do": "player", "at": [0, 0, 0]}
                {"do": "step", "ticks": 40})");
  must(host, on_file("record", file));
  const std::vector<std::uint64_t> hashes = play(host, 700);
  stop_recording(host);

  Host upgraded(1);
  Drifter::add_to(upgraded, 257);
  const std::string error = refusal(upgraded, on_file("verify", file));
  EXPECT_TRUE(error.contains("tick 257 differs, 217 ticks into")) << error;
  must(upgraded, on_file("replay", file));
  must(upgraded, steps(590));
  EXPECT_NE(upgraded.hash(), hashes[590]);
  must(upgraded, steps(20));
  EXPECT_EQ(upgraded.hash(), hashes[610]);
  EXPECT_EQ(must(upgraded, Message::command("replay"))["diverged_at"], 217);
}

TEST_F(Replay, ADamagedRecordingFailsToVerify) {
  Host host(1);
  must(host, on_file("record", file));
  must(host, busy_world(1));
  const auto recorded = stop_recording(host);
  const std::string sound = bytes_of(file);
  Random random(3);
  int refused = 0;
  for (int round = 0; round < 40; ++round) {
    std::string bytes = sound;
    const int at = random.below(static_cast<int>(bytes.size()));
    round % 2 == 0 ? bytes.resize(at) : void(bytes[at] = static_cast<char>(~bytes[at]));
    const Reply reply = host.execute(on_file("verify", folder.write("broken.replay", bytes)));
    refused += reply.error ? 1 : 0;
    EXPECT_TRUE(reply.error || nlohmann::json::parse(reply.json)["hash"] == recorded["hash"]);
    ASSERT_EQ(must(host, Message::command("hash"))["hash"], recorded["hash"]);
  }
  EXPECT_GT(refused, 20) << "each cut is damage, and so is each byte that is not padding";
}

TEST_F(Replay, ARecordingRunsOnlyCommandsThatAreRecorded) {
  Host host(1);
  must(host, R"({"do": "world", "level": "void"})");
  auto writer = RecordingWriter::create(file).value();
  writer->add_keyframe(host.capture(), true);
  writer->add(RecordedCommand{on_file("save", folder.file("planted.talus")).json()});
  ASSERT_TRUE(writer->finish());
  EXPECT_TRUE(refusal(host, on_file("verify", file)).contains("no recording holds"));
  EXPECT_FALSE(std::filesystem::exists(folder.file("planted.talus")));
}

}  // namespace
}  // namespace talus::test
