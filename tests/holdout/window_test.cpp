#include <filesystem>

#include "game_host.hpp"
#include "sandbox/window_fixture.hpp"
#include "talus/core/files.hpp"

namespace holdout {
namespace {

class SlowHoldoutWindow : public WindowFixture {
 protected:
  // A short first night, with one walker that cannot kill.
  void show_title() {
    nlohmann::json rules = built_in_rules();
    rules["hero"]["health"] = 10'000;
    rules["enemies"][0]["health"] = 20;
    rules["waves"].update({{"at_start", 1}, {"day_most", 0}, {"night", 3}, {"at_dusk", {0, 0}}, {"distance", {5, 6}}});
    launch({"--rules", config.write("rules.json", rules.dump())});
    AWAIT(text("page") == "title" && !flag("loading"));
  }

  void shoot_the_first_enemy() {
    AWAIT(!field("enemies").empty());
    send({"mousedown", "1"});
    AWAIT(number("kills") > 0 || (point_at_an_enemy(), false));
    send({"mouseup", "1"});
  }

 private:
  void point_at_an_enemy() {
    if (field("enemies").empty()) return;
    const IVec2 pixel = glm::clamp(IVec2(number("enemies/0/pixel/0"), number("enemies/0/pixel/1")), 0, 479);
    send({"mousemove", std::to_string(pixel.x), std::to_string(pixel.y)});
  }
};

TEST_F(SlowHoldoutWindow, KeysAndMouseGoFromTheTitleToTheFirstDawnAndContinueThere) {
  ASSERT_NO_FATAL_FAILURE(show_title());
  EXPECT_FALSE(flag("can_continue"));
  send({"key", "Return"});
  AWAIT(text("page") == "play" && status.contains("position"));
  const DVec3 start = vector("position");
  send({"keydown", "d"});
  AWAIT(vector("position").x > start.x + 1);
  send({"keyup", "d"});
  ASSERT_NO_FATAL_FAILURE(shoot_the_first_enemy());

  const double rounds = number("stock/rounds");
  send({"key", "Tab"});
  AWAIT(text("page") == "craft");
  send({"key", "Return"});
  AWAIT(number("stock/rounds") == rounds + 30);
  send({"key", "Tab", "key", "n"});
  AWAIT(text("page") == "dawn");
  AWAIT(number("offers") == 0 || (send({"key", "Return"}), false));
  AWAIT(number("saves") > 0);

  ASSERT_NO_FATAL_FAILURE(show_title());
  ASSERT_TRUE(flag("can_continue"));
  send({"key", "Return"});
  AWAIT(text("page") == "play" && number("night") == 2 && number("kills") > 0);
}

TEST_F(SlowHoldoutWindow, AGamepadStartsMovesShootsAndOpensPages) {
  has_gamepad = true;
  ASSERT_NO_FATAL_FAILURE(show_title());
  tap("a");
  AWAIT(text("page") == "play" && status.contains("position"));
  const DVec3 start = vector("position");
  push("leftx", -1);
  AWAIT(vector("position").x < start.x - 1);
  push("leftx", 0);
  tap("rightshoulder");
  AWAIT(number("slot") == 2 && !field("enemies").empty());
  push("righttrigger", 1);
  const auto aim = [&] {
    if (field("enemies").empty()) return false;
    const DVec3 way = glm::normalize(vector("enemies/0/position") - vector("position"));
    push("rightx", way.x);
    push("righty", way.z);
    return false;
  };
  AWAIT(number("kills") > 0 || aim());
  tap("x");
  AWAIT(text("page") == "craft");
  tap("b");
  tap("start");
  AWAIT(text("page") == "pause");
}

TEST(SlowHoldoutProgram, WithNoDisplayItPicturesANight) {
  const test::ScratchFolder folder;
  const Process::Outcome outcome = Process({{TALUS_PROGRAM, "--saves", folder.path(), "--height", "45"}}).finish();
  ASSERT_EQ(outcome.status, 0);
  const auto picture = [&](const char* name) {
    const std::string path = format_text("{}/pictures/{}.png", folder.path(), name);
    EXPECT_TRUE(outcome.output.contains(path));
    return read_file(path, 1 << 20).value_or("");
  };
  EXPECT_GT(picture("2-night").size(), 3000U) << "a blank picture is far smaller";
  EXPECT_NE(picture("1-evening"), picture("3-dawn"));
}

}  // namespace
}  // namespace holdout
