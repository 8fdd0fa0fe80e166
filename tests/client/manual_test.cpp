// The code that the manual quotes, to the letter.
#include <gtest/gtest.h>

#include "support/scripted.hpp"
#include "talus/client/sound_layer.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/saved_game.hpp"

namespace talus::test {
namespace {

// clang-format off
TEST(Manual, ACommandOfOnesOwn) {
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"})");
  host.commands().add({"height", {"at"}, [&](talus::Fields& fields) -> talus::Result<talus::Message> {
    const talus::DVec3 at = fields.position("at");
    TALUS_TRY(fields.check());
    const auto hit = host.simulation().raycast(at, {0, -1, 0}, 1000);
    if (!hit) return talus::fail("there is no ground below");
    return talus::Message().add("height", hit->distance);
  }, talus::CommandKind::query});
  EXPECT_NEAR(must(host, R"({"do": "height", "at": [0, 7, 0]})")["height"].get<double>(), 7, 1e-6);
}

TEST(Manual, ASystemOfOnesOwn) {
  Host host(1);
  struct Score final : talus::System {
    std::string_view name() const override { return "score"; }
    int version() const override { return 2; }
    void step() override {}
    void visit(talus::StateVisitor& visitor) override {
      visitor(points);
      if (!visitor.older_than(2)) visitor(lives);  // Version 2 added it.
      visitor.expect(lives <= 9, "there are too many lives");
    }
    std::int64_t points = 0;
    std::uint8_t lives = 3;
  };
  host.add_system([](talus::Simulation&) { return std::make_unique<Score>(); });
  must(host, R"({"do": "world", "level": "flat"})");
  host.simulation().find_system<Score>()->points = 12;
  const SavedGame saved = host.capture();
  host.simulation().find_system<Score>()->points = 0;
  ASSERT_TRUE(host.resume(saved));
  EXPECT_EQ(host.simulation().find_system<Score>()->points, 12);
}

TEST(Manual, ASoundOfOnesOwn) {
  Host host(1);
  must(host, R"({"do": "world", "level": "void"})");
  const ClientFrame frame{.snapshot = host.snapshot()};
  const DVec3 bell(2, 0, 0);
  talus::Mixer mixer;
  talus::Soundscape soundscape(mixer);
  auto speakers = talus::Speakers::open(talus::sample_rate, [&](std::span<float> stereo) { mixer.mix(stereo); });

  soundscape.follow(*frame.snapshot, frame.events, frame.camera);        // In each frame.
  mixer.play(talus::Sound{{{.hertz = 880, .decay = 0.2F}}}, {.at = bell});  // A game's own.
  if (speakers) speakers->reset();
  std::vector<float> stereo(2048);
  mixer.mix(stereo);
  EXPECT_GT(std::ranges::max(stereo), 0.01);
}
// clang-format on

}  // namespace
}  // namespace talus::test
