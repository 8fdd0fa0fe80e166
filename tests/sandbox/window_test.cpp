// Plays the real program on an X server of its own, with real key and mouse events, and watches its status lines.
#include <cmath>
#include <filesystem>
#include <numbers>
#include <set>

#include "valley_tower.hpp"
#include "window_fixture.hpp"

namespace talus {
namespace {

using Sandbox = WindowFixture;

TEST_F(Sandbox, WalkUpAndBombTheTowersLegsAndItTopplesAndSleeps) {
  ASSERT_NO_FATAL_FAILURE(start({}));
  EXPECT_EQ(number("bodies"), 1) << "the truck";
  send({"keydown", "w"});
  AWAIT(vector("position").z < -1);
  send({"keyup", "w", "key", "3"});
  AWAIT(moves_at(DVec3(0)) && text("tool") == "bomb");

  for (const Blast& charge : valley_tower::charges) {
    const double notches = (charge.radius - number("radius")) / 0.25;
    for (int notch = 0; notch < std::abs(notches); ++notch) send({"click", notches > 0 ? "4" : "5"});
    AWAIT(number("radius") == charge.radius && number("awake") == 0);
    ASSERT_NO_FATAL_FAILURE(aim_at(charge.at));
    const double standing = number("terrain_change");
    send({"click", "1"});
    AWAIT(number("terrain_change") < standing);
  }
  AWAIT(number("largest/id") != 1 && number("largest/voxels") > 1000);
  AWAIT(flag("largest/asleep") && number("awake") == 0 && number("active_cells") == 0);
  // These hold whether or not it broke as it landed.
  EXPECT_LT(vector("largest/position").x, valley_tower::charges.back().at.x - 2) << "it did not fall to the left";
  EXPECT_LT(vector("largest/position").y, 0.3 * valley_tower::height);
  EXPECT_GT(vector("largest/position").y, -1);

  const DVec3 resting_place = vector("largest/position");
  const double a_second_later = number("tick") + ticks_per_second;
  AWAIT(number("tick") > a_second_later);
  EXPECT_EQ(vector("largest/position"), resting_place);
}

TEST_F(Sandbox, TheFreeCameraFliesThroughAPortalAndEachWorldGetsItsOwnSave) {
  const std::string frames = saves.file("frames");
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--at", "300,1.62,0", "--look", "1,0,0", "--set", "view_distance=60",
                                 "--screenshots", frames, "--screenshot-every", "1000"}));
  EXPECT_NEAR(vector("position").x, 300, 0.01);
  send({"key", "F1", "key", "v", "click", "5", "click", "5"});
  AWAIT(number("portal") == 2 && flag("free_camera") && number("speed") == 15);
  send({"keydown", "w"});
  AWAIT(number("world") == 2);
  send({"keyup", "w", "key", "F7"});
  AWAIT(text("settings/overlay") == "chunks" && std::abs(vector("eye").x) < 20);
  send({"key", "Escape"});
  AWAIT(!flag("captured"));
  send({"key", "Escape"});
  EXPECT_EQ(game->finish().status, 0);
  EXPECT_TRUE(std::filesystem::exists(frames + "/frame-00001.png"));
  const auto is_save = [](const std::filesystem::path& path) { return path.extension() == ".talus"; };
  EXPECT_EQ(std::ranges::count_if(std::filesystem::directory_iterator(saves.path()), is_save), 2);
}

TEST_F(Sandbox, KeysWalkJumpAndFly) {
  ASSERT_NO_FATAL_FAILURE(start({"flat"}));
  ASSERT_NO_FATAL_FAILURE(look_along({1, -0.3, 0}));
  for (const auto& [key, way] :
       {std::pair{"w", DVec3(1, 0, 0)}, {"s", {-1, 0, 0}}, {"a", {0, 0, -1}}, {"d", {0, 0, 1}}}) {
    send({"keydown", key});
    AWAIT(moves_at(way * 4.3));
    send({"keyup", key});
  }
  send({"keydown", "space"});
  AWAIT(vector("position").y > 0.5);
  send({"keyup", "space"});
  AWAIT(flag("grounded") && moves_at(DVec3(0)));

  send({"key", "f", "keydown", "Shift_L"});
  AWAIT(flag("flying") && moves_at({0, -12, 0}) && vector("position").y < -2);
  send({"keyup", "Shift_L", "keydown", "space"});
  AWAIT(moves_at({0, 12, 0}) && vector("position").y > 1);
  send({"keyup", "space", "keydown", "Control_L", "keydown", "w"});
  AWAIT(std::abs(glm::length(vector("velocity")) - 60) < 0.1);
  send({"keyup", "w", "keyup", "Control_L", "key", "f"});
  AWAIT(!flag("flying") && flag("grounded"));
}

TEST_F(Sandbox, TheHotbarDigsBuildsAndCuts) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--extent", "64,32,64"}));
  EXPECT_EQ(number("terrain_change"), 0) << "the click that captured the mouse also dug";
  ASSERT_NO_FATAL_FAILURE(aim_at({0, 0, -5}));
  send({"click", "1"});
  AWAIT(number("terrain_change") == -1);
  const std::string first_material = text("material");
  send({"click", "4", "click", "3"});
  AWAIT(number("terrain_change") == 0 && text("material") != first_material);
  send({"click", "5"});
  AWAIT(text("material") == first_material && number("radius") == 1.5);

  send({"key", "2", "key", "bracketright", "click", "4"});
  AWAIT(text("tool") == "scoop" && number("radius") == 2 && text("material") == first_material);
  send({"key", "bracketleft", "key", "bracketleft", "click", "5", "click", "5", "click", "1"});
  AWAIT(number("radius") == 1 && number("terrain_change") < 0);
  const double scooped = -number("terrain_change");
  EXPECT_NEAR(scooped, 2 * std::numbers::pi / 3 * 1000, 250) << "half a ball of 1 m";
  EXPECT_EQ(number("bodies"), 0);

  ASSERT_NO_FATAL_FAILURE(look_along({0, -10, -1}));
  send({"click", "3"});
  AWAIT(text("notice").contains("too close"));
  EXPECT_EQ(number("terrain_change"), -scooped);

  ASSERT_NO_FATAL_FAILURE(look_along({1, -0.2, 0}));
  send({"key", "4", "click", "1"});
  AWAIT(text("tool") == "laser" && number("terrain_change") < -scooped - 30'000);
}

TEST_F(Sandbox, CratesSleepAndAreCleared) {
  ASSERT_NO_FATAL_FAILURE(start({"flat"}));
  send({"key", "b"});
  AWAIT(number("bodies") == 1 && number("awake") == 0);
  EXPECT_EQ(number("largest/voxels"), 512);
  send({"key", "x"});
  AWAIT(number("bodies") == 0);
}

TEST_F(Sandbox, AnEmberLightsACrateAndWaterPutsItOut) {
  ASSERT_NO_FATAL_FAILURE(start({"flat"}));
  send({"key", "b"});
  AWAIT(number("bodies") == 1 && number("awake") == 0);
  ASSERT_NO_FATAL_FAILURE(aim_at(vector("largest/position")));
  send({"key", "6", "click", "1"});
  AWAIT(text("tool") == "ember" && number("burning") > 0 && number("particles") > 0);
  EXPECT_EQ(number("fluid_quads"), 0);

  send({"key", "5", "click", "4", "click", "4"});
  AWAIT(text("tool") == "pour" && number("radius") == 1);
  send({"click", "1"});
  AWAIT(number("active_cells") > 0 && number("fluid_quads") > 0);
  const double burning = number("burning");
  send({"click", "1"});
  AWAIT(number("burning") < burning || burning == 0);
  // Some ash may have fallen by now, but the thousands of voxels of water are not terrain.
  EXPECT_LT(number("terrain_change"), 1000);
  send({"key", "3"});
  AWAIT(text("tool") == "bomb" && number("radius") == 1.5);
}

TEST_F(Sandbox, ThePlayerWalksIntoThePondSwimsAndDives) {
  ASSERT_NO_FATAL_FAILURE(start({"--set", "view_distance=30"}));
  ASSERT_NO_FATAL_FAILURE(look_along({-13, 0, -2.9}));
  send({"keydown", "w"});
  AWAIT(flag("swimming") && vector("position").x < -12.5);
  send({"keyup", "w", "keydown", "Shift_L"});
  AWAIT(vector("position").y < -2.4);
  send({"keyup", "Shift_L", "keydown", "space"});
  AWAIT(vector("position").y + player_eye_height > -0.6);
}

TEST_F(Sandbox, ACrateIsCarriedDroppedAndThrown) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--set", "fracture=false"}));
  send({"key", "7", "click", "1"});
  AWAIT(text("tool") == "grab" && text("notice").contains("othing loose"));
  send({"key", "b"});
  AWAIT(number("bodies") == 1 && number("awake") == 0);
  for (const bool thrown : {false, true}) {
    ASSERT_NO_FATAL_FAILURE(aim_at(vector("largest/position")));
    send({"click", "1"});
    ASSERT_NO_FATAL_FAILURE(look_along({1, 0.2, 0}));
    AWAIT(vector("largest/position").y > 1 && vector("largest/position").x > 1.5 &&
          std::abs(vector("largest/position").z) < 0.6);
    // Let go in mid-swing, it would fly out of reach.
    double tick = number("tick");
    DVec3 last = vector("largest/position");
    const auto hangs_still = [&] {
      if (number("tick") < tick + 20) return false;
      tick = number("tick");
      return glm::distance(std::exchange(last, vector("largest/position")), vector("largest/position")) < 0.05;
    };
    AWAIT(hangs_still());
    send({"click", thrown ? "1" : "3"});
    AWAIT(vector("largest/position").y < 0.5 && number("awake") == 0);
    EXPECT_EQ(vector("largest/position").x > 12, thrown);
  }
}

TEST_F(Sandbox, ARopeIsTiedToTheGroundAndCannotBeCarriedOff) {
  ASSERT_NO_FATAL_FAILURE(start({"flat"}));
  ASSERT_NO_FATAL_FAILURE(aim_at({0, 0, -4}));
  send({"key", "t"});
  AWAIT(number("bodies") == 8 && number("awake") == 0);
  const DVec3 knot = vector("largest/position");
  EXPECT_LT(glm::distance(knot, DVec3(0, 0, -4)), 0.5);
  ASSERT_NO_FATAL_FAILURE(aim_at({2.8, 0.15, -4}));
  send({"key", "7", "click", "1"});
  AWAIT(number("awake") == 8);
  ASSERT_NO_FATAL_FAILURE(look_along({0, 0.3, 1}));
  send({"click", "3"});
  AWAIT(number("awake") == 0);
  EXPECT_LT(glm::distance(vector("largest/position"), knot), 0.7);
}

TEST_F(Sandbox, KeysUndoSaveAndLoadAndLeavingSavesTheWorld) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--scale", "0.5"}));
  ASSERT_NO_FATAL_FAILURE(aim_at({2, 0, -4}));
  const DVec3 look = vector("look");
  send({"key", "F9"});
  AWAIT(text("notice").contains("Nothing is saved"));
  send({"click", "1", "key", "b"});
  AWAIT(number("terrain_change") == -1 && number("bodies") == 1);
  send({"key", "ctrl+z", "key", "ctrl+z"});
  AWAIT(number("terrain_change") == 0 && number("bodies") == 0);
  send({"key", "ctrl+y", "key", "F5"});
  AWAIT(number("terrain_change") == -1 && text("notice").starts_with("Saved flat-"));

  ASSERT_NO_FATAL_FAILURE(aim_at({-3, 0, -4}));
  send({"click", "1", "key", "f", "keydown", "space"});
  AWAIT(number("terrain_change") == -2 && vector("position").y > 2);
  send({"keyup", "space", "key", "F9"});
  AWAIT(number("terrain_change") == -1 && flag("grounded") && !flag("flying"));
  AWAIT(glm::distance(vector("look"), look) < 0.01);

  ASSERT_NO_FATAL_FAILURE(aim_at({0, 0, 4}));
  send({"click", "1"});
  AWAIT(number("terrain_change") == -2);
  send({"key", "Escape", "key", "Escape"});
  ASSERT_EQ(game->finish().status, 0);
  std::set<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(saves.path())) files.insert(file.path().string());
  ASSERT_EQ(files.size(), 2U);
  ASSERT_TRUE(files.begin()->ends_with(".quick.talus"));
  ASSERT_NO_FATAL_FAILURE(start({*files.rbegin(), "--autosave", "1"}));
  AWAIT(number("terrain_change") == -2 && vector("look").z > 0.5 && number("saves") > 0);
}

TEST_F(Sandbox, RRecordsAndPPlaysWithPauseSeekAndAFreeCamera) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--scale", "0.5"}));
  ASSERT_NO_FATAL_FAILURE(aim_at({2, 0, -4}));
  send({"key", "r"});
  AWAIT(flag("recording"));
  send({"key", "b"});
  AWAIT(number("bodies") == 1 && number("awake") == 0);
  send({"key", "r", "key", "x"});
  AWAIT(!flag("recording") && number("bodies") == 0);

  send({"key", "p"});
  AWAIT(status.contains("replay") && number("replay/position") == number("replay/length"));
  EXPECT_EQ(number("bodies"), 1);
  send({"key", "Down", "key", "Home"});
  AWAIT(flag("replay/paused") && number("replay/position") == 0 && number("bodies") == 0);
  const double height = vector("replay/camera").y;
  send({"keydown", "e"});
  AWAIT(flag("replay/free") && vector("replay/camera").y > height + 1);
  EXPECT_EQ(number("replay/position"), 0);
  send({"keyup", "e", "key", "space"});
  AWAIT(number("replay/position") == number("replay/length") && number("bodies") == 1);
  EXPECT_TRUE(flag("replay/exact"));
  send({"key", "p"});
  AWAIT(!status.contains("replay") && number("bodies") == 0);
  send({"keydown", "w"});
  AWAIT(glm::length(vector("velocity")) > 4);
}

TEST_F(Sandbox, TheWindowResizesAndEscFreesTheMouseThenQuits) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--scale", "1", "--seed", "-3", "--quality", "low", "--set", "gravity=3.5"}));
  EXPECT_EQ(text("settings/quality"), "low");
  EXPECT_EQ(number("settings/gravity"), 3.5);
  send({"key", "Escape"});
  AWAIT(!flag("captured"));
  const DVec3 look = vector("look");
  send({"mousemove_relative", "30", "30", "search", "--name", "^Talus$", "windowsize", "500", "333"});
  AWAIT(number("window/0") == 500 && number("window/1") == 333);
  EXPECT_EQ(vector("look"), look) << "a free mouse turned the view";
  send({"key", "Escape"});
  EXPECT_EQ(game->finish().status, 0);
}

#ifdef TALUS_HAS_EDITOR
TEST_F(Sandbox, F3ShowsSettingsThatTheMouseChanges) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--set", "day_length=0"}));
  const Json before = field("settings");
  send({"key", "F3", "key", "Escape"});
  AWAIT(flag("overlay") && !flag("captured"));
  // The settings are below the counts. Then up the column of sliders until one is hit.
  send({"mousemove", "60", "200", "click", "--repeat", "3", "--delay", "200", "5"});
  for (int y = 400; y > 300 && field("settings") == before; y -= 9) {
    for (const auto& step : {std::vector<std::string>{"mousemove", "300", std::to_string(y)}, {"click", "1"}}) {
      send(step);
      for (int line = 0; line < 3; ++line) AWAIT(true);
    }
  }
  EXPECT_NE(field("settings"), before);
  EXPECT_FALSE(flag("captured")) << "a click on the panel went through it";
  send({"key", "F3"});
  AWAIT(!flag("overlay"));
}

TEST_F(Sandbox, TheDayGoesOnThroughAHiddenWindowAndALostGpu) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--set", "view_distance=40"}));
  EXPECT_EQ(number("settings/day_length"), 120);
  send({"search", "--name", "^Talus$", "windowunmap", "--sync", "sleep", "0.3", "windowmap", "--sync", "windowfocus"});
  send({"key", "F3"});
  AWAIT(flag("overlay"));
  send({"key", "F12"});
  AWAIT(number("devices_lost") == 1);
  AWAIT(number("gpu_ms") > 0 && number("pending") == 0);
  EXPECT_NEAR(std::fmod(12 + number("tick") / 300, 24), number("settings/time_of_day"), 0.01);
}
#endif

TEST_F(Sandbox, DressAHeroPoundTheGroundAndDriveOff) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--set", "view_distance=30"}));
  send({"key", "h"});
  AWAIT(text("mode") == "builder");
  send({"key", "Down", "Down", "Right", "Return"});
  AWAIT(text("mode") == "platformer" && text("hero") == "wizard" && flag("captured"));
  send({"key", "space", "sleep", "0.15", "key", "shift"});
  AWAIT(number("terrain_change") < 0 && text("move") == "stand");
  send({"key", "g"});
  AWAIT(number("bodies") == 1 && number("awake") == 0);
  send({"key", "q"});
  AWAIT(text("mode") == "driving");
  const DVec3 parked = vector("position");
  send({"keydown", "w"});
  AWAIT(glm::distance(vector("position"), parked) > 4);
  send({"keyup", "w", "key", "q"});
  AWAIT(text("mode") == "platformer" && flag("grounded"));
  send({"key", "m"});
  AWAIT(text("mode") == "first_person");
}

}  // namespace
}  // namespace talus
