#include "talus/audio/soundscape.hpp"

#include "audio/listening.hpp"
#include "audio/timbre.hpp"
#include "support/scripted.hpp"

namespace talus::test {
namespace {

// From 3 m before the origin of flat stone.
Heard listen_to(const std::string& script, int ticks) {
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"})"
             "\n" +
                 script);
  Mixer mixer;
  Soundscape soundscape(mixer);
  Heard heard;
  for (int tick = 0; tick < ticks; ++tick) {
    const Events& events = host.step().events;
    soundscape.follow(*host.snapshot(), {&events, 1}, {{0, 1.6, 3}});
    heard.record(mixer, tick_seconds);
  }
  return heard;
}

std::string filled(const DBox& box, const char* material) {
  return Message::command("fill").add(box).add("material", material).json() + '\n';
}

std::string dropped(const char* material, double edge) {
  const Message body = Message::command("body").add("boxes", std::vector{DBox{DVec3(0), DVec3(edge)}});
  return R"({"do": "set", "fracture": false})"
         "\n" +
         Message(body).add("material", material).add("at", DVec3(0, 1.2, 0)).json() + '\n';
}

TEST(WorldSounds, AWorldAtRestIsSilent) {
  EXPECT_LT(listen_to(R"({"do": "player", "at": [0, 0, 3]})", 30).peak(), 1e-9);
}

TEST(WorldSounds, AnImpactIsHeardWhenItHappensAndByItsMaterialAndSize) {
  const Heard wood = listen_to(dropped("wood", 0.3), 60);
  EXPECT_NEAR(wood.onset(), std::sqrt(2 * 1.2 / 9.81), 0.05);
  EXPECT_GT(listen_to(dropped("glass", 0.3), 60).brightness(), 1.5 * wood.brightness());
  const Heard log = listen_to(dropped("wood", 1.5), 60);
  EXPECT_GT(log.level(), 2 * wood.level());
  EXPECT_LT(log.brightness(), wood.brightness());
}

TEST(WorldSounds, StepsSoundOfTheGround) {
  const auto walk_on = [](const char* material) {
    return listen_to(
        filled({{-1, -0.2, -5}, {1, 0, 4}}, material) + R"({"do": "player", "at": [0, 0, 3], "walk": [0, -4]})", 60);
  };
  const Heard planks = walk_on("planks");
  EXPECT_GT(planks.peak(), 0.03);
  EXPECT_GT(walk_on("leaves").brightness(), 1.5 * planks.brightness());
}

TEST(WorldSounds, BreakingFireAndWaterAreEachHeard) {
  const DBox block{{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
  for (const std::string& script :
       {filled(block, "glass") + Message::command("carve").add(block).json(),
        filled(block, "wood") + Message::command("ignite").add(block).json(), filled(block, "water")}) {
    EXPECT_GT(listen_to(script, 45).peak(), 0.02) << script;
  }
}

TEST(WorldSounds, MaterialsSoundLikeWhatTheyAreUnlessTheySayOtherwise) {
  const MaterialTable table = MaterialTable::built_in();
  for (const auto& [material, timbre] : {std::pair("brick", "stone"),
                                         {"planks", "wood"},
                                         {"metal", "metal"},
                                         {"glass", "glass"},
                                         {"dirt", "soil"},
                                         {"grass", "grass"},
                                         {"sand", "sand"},
                                         {"gravel", "gravel"},
                                         {"thatch", "leaves"},
                                         {"mud", "mud"},
                                         {"rope", "cloth"},
                                         {"water", "water"}}) {
    EXPECT_EQ(timbre_of(table[table.find(material).value()]).name, timbre) << material;
    const std::string gong =
        "[[material]]\nname='gong'\ncolor=[1,1,1]\ndensity=1\nstrength=1\nsound='" + std::string(timbre);
    const Result<MaterialTable> own = MaterialTable::from_files({table.files()[0], {"a.toml", gong + "'"}});
    ASSERT_TRUE(own) << own.error().message;
    EXPECT_EQ(timbre_of(own->all().back()).name, timbre);
    EXPECT_TRUE(MaterialTable::from_files({{"a.toml", gong + "y'"}}).error().message.contains("unknown sound"));
  }
}

}  // namespace
}  // namespace talus::test
