#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"

namespace talus {
namespace {

using test::must;
using test::refusal;

Message portal_to(const std::string& level) { return Message::command("portal").add("level", level); }

// In `flat`, far from where `lawn` starts and facing another way, with a wall behind the camera.
class Portals : public testing::Test {
 protected:
  Portals() {
    must(host, R"({"do": "world", "level": "flat"}
                  {"do": "fill", "box": [[490, 0, 0], [491, 1, 1]], "material": "brick"}
                  {"do": "camera", "at": [500, 1.62, 0], "look": [1, 0, 0]})");
  }

  int world() { return must(host, Message::command("status"))["world"]; }
  bool has_wall() {
    return must(host, R"({"do": "count", "box": [[490, 0, 0], [491, 1, 1]]})")["voxels"].contains("brick");
  }
  void move_camera(const DVec3& to) { must(host, Message::command("camera").add("at", to)); }

  Host host{1};
};

TEST_F(Portals, APlayerWalksThroughAndBackAndEachWorldKeepsItsOwn) {
  must(host, R"({"do": "player", "at": [500, 0, 0], "walk": [4, 0]})");
  const std::uint64_t hash = host.hash();
  EXPECT_EQ(must(host, portal_to("lawn"))["world"], 2);
  EXPECT_EQ(host.hash(), hash);
  EXPECT_LT(glm::distance(host.snapshot()->portal->here.eye, DVec3(514, 1.62, 0)), 1e-6);
  const Viewpoint start = host.snapshot()->beyond->camera;

  must(host, test::steps(200));
  EXPECT_EQ(world(), 1);
  must(host, test::steps(70));
  ASSERT_EQ(world(), 2);
  EXPECT_FALSE(has_wall());
  const DVec3 ahead = glm::normalize(DVec3(start.look) * DVec3(1, 0, 1));
  const DVec3 eye = host.snapshot()->player->position + DVec3(0, player_eye_height, 0);
  EXPECT_LT(glm::distance(eye, start.position + ahead * 4.0), 0.5);

  must(host, Message::command("player").add("walk", DVec2(ahead.x, ahead.z) * -4.0));
  must(host, test::steps(120));
  ASSERT_EQ(world(), 1);
  EXPECT_TRUE(has_wall());
  EXPECT_NEAR(host.snapshot()->player->position.x, 510, 0.5);
}

TEST_F(Portals, ItStandsOnTheGroundForSomeoneThereWhoLooksUp) {
  must(host, R"({"do": "camera", "look": [1, 0.6, 0]})");
  must(host, portal_to("lawn"));
  EXPECT_LT(glm::distance(host.snapshot()->portal->here.eye, DVec3(514, 1.62, 0)), 1e-6);
}

TEST_F(Portals, OnlyTheOpeningLeadsThroughAndClosingItKeepsTheWorld) {
  must(host, portal_to("lawn"));
  for (const DVec3& way : {DVec3(528, 1.62, 9), DVec3(528, 12, 0)}) {
    move_camera(way);
    move_camera({500, 1.62, 0});
    EXPECT_EQ(world(), 1);
  }
  move_camera({515, 1.62, 0});
  ASSERT_EQ(world(), 2);
  must(host, R"({"do": "fill", "box": [[490, 0, 0], [491, 1, 1]], "material": "brick"})");
  const std::uint64_t edited = host.hash();

  EXPECT_EQ(must(host, portal_to("flat").add("open", false))["world"], 1);
  EXPECT_FALSE(host.snapshot()->portal);
  must(host, Message::command("travel").add("world", 1));
  EXPECT_EQ(must(host, portal_to("void"))["world"], 3);
  EXPECT_EQ(must(host, portal_to("lawn"))["world"], 2);
  must(host, Message::command("travel"));
  EXPECT_EQ(host.hash(), edited);

  must(host, R"({"do": "world", "level": "void"})");
  EXPECT_EQ(host.snapshot()->world_count, 1);
  EXPECT_FALSE(host.snapshot()->beyond);
}

TEST_F(Portals, WhatCannotOpenIsRefusedAndChangesNothing) {
  EXPECT_TRUE(refusal(host, Message::command("travel")).contains("no portal"));
  EXPECT_TRUE(refusal(host, portal_to("lawn").add("open", false)).contains("lawn"));
  must(host, portal_to("lawn"));
  EXPECT_TRUE(refusal(host, portal_to("flat")).contains("already"));
  EXPECT_TRUE(refusal(host, portal_to("valey")).contains("valley"));
  EXPECT_TRUE(refusal(host, Message::command("portal")).contains("level"));
  EXPECT_TRUE(refusal(host, Message::command("travel").add("world", 3)).contains("world"));
  must(host, Message::command("set").add("terrain_memory", 100));
  EXPECT_TRUE(refusal(host, portal_to("coast")).contains("terrain_memory"));
  EXPECT_EQ(host.snapshot()->world_count, 2);
  EXPECT_EQ(host.snapshot()->beyond->level_name, "lawn");
}

TEST_F(Portals, ARecordingFollowsThePlayerThrough) {
  const test::ScratchFolder folder;
  must(host, test::on_file("record", folder.file("walk.replay")));
  must(host, R"({"do": "player", "at": [512, 0, 0], "walk": [4, 0]})");
  must(host, portal_to("lawn"));
  must(host, test::steps(90));
  ASSERT_EQ(world(), 2);
  must(host, Message::command("record").add("stop", true));

  Host viewer(1);
  must(viewer, test::on_file("replay", folder.file("walk.replay")));
  must(viewer, test::steps(90));
  EXPECT_FALSE(viewer.session().replay->diverged_at);
  EXPECT_EQ(viewer.hash(), host.hash());
}

}  // namespace
}  // namespace talus
