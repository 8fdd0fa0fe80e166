#include <filesystem>

#include "talus/core/files.hpp"
#include "window_fixture.hpp"

namespace talus {
namespace {

class SandboxMenuInWindow : public WindowFixture {
 protected:
  void go_to(const std::string& item) {
    for (int tries = 0; tries < 10 && text("menu_item") != item; ++tries) {
      const std::string before = text("menu_item");
      send({"key", "Down"});
      AWAIT(text("menu_item") != before);
    }
    ASSERT_EQ(text("menu_item"), item);
  }

  void open(const std::string& item, const std::string& page, const std::string& first) {
    send({"key", "Tab"});
    AWAIT(text("menu") == "main" && text("menu_item") == "Resume");
    go_to(item);
    send({"key", "Return"});
    AWAIT(text("menu") == page && text("menu_item").starts_with(first));
  }
};

TEST_F(SandboxMenuInWindow, ANewWorldSavesTheOldWhichLoadsAgain) {
  ASSERT_NO_FATAL_FAILURE(start({"flat"}));
  look_along({0, -1, -1});
  send({"click", "1"});
  AWAIT(number("terrain_change") == -1);

  ASSERT_NO_FATAL_FAILURE(open("New world", "world", "Level"));
  const double paused_at = number("tick");
  send({"key", "Right", "key", "Right"});
  go_to("Voxels");
  send({"key", "Left"});
  go_to("Start");
  EXPECT_EQ(number("tick"), paused_at);
  send({"key", "Return"});
  AWAIT(text("level") == "lawn" && number("voxel_size") == 1 && flag("grounded") && flag("captured"));
  EXPECT_EQ(number("terrain_change"), 0);

  ASSERT_NO_FATAL_FAILURE(open("Load", "load", "flat-"));
  send({"key", "Return"});
  AWAIT(text("level") == "flat" && number("terrain_change") == -1 && number("voxel_size") == 0.1);
  EXPECT_EQ(std::ranges::count(std::filesystem::directory_iterator(saves.path()), ".talus",
                               [](const auto& file) { return file.path().extension(); }),
            2);
}

TEST_F(SandboxMenuInWindow, SettingsAndKeysAreKeptForNextTime) {
  ASSERT_NO_FATAL_FAILURE(start({"flat", "--autosave", "0"}));
  ASSERT_NO_FATAL_FAILURE(open("Settings", "settings", "Quality"));
  send({"key", "Right"});
  AWAIT(text("settings/quality") == "low");
  send({"key", "Tab"});
  ASSERT_NO_FATAL_FAILURE(open("Controls", "controls", ""));
  send({"key", "Return"});
  const double asked_at = number("time");
  AWAIT(number("time") > asked_at + 1);
  send({"key", "i"});
  AWAIT(read_file(config.path() + "/talus/settings.json", 9999).value_or("").contains(R"("forward": "I")"));

  ASSERT_NO_FATAL_FAILURE(start({"flat", "--autosave", "0"}));
  EXPECT_EQ(text("settings/quality"), "low");
  send({"keydown", "w", "keydown", "d"});
  AWAIT(moves_at({4.3, 0, 0}));
  send({"keyup", "w", "keyup", "d", "keydown", "i"});
  AWAIT(moves_at({0, 0, -4.3}));
}

TEST_F(SandboxMenuInWindow, AGamepadWalksLooksBlastsAndQuits) {
  has_gamepad = true;
  launch({"play", "flat", "--autosave", "0"});
  AWAIT(!flag("loading") && flag("grounded"));
  push("lefty", -0.6);
  AWAIT(moves_at({0, 0, -4.3 / 2}));
  push("lefty", -0.1);
  push("righty", 0.7);
  AWAIT(moves_at({0, 0, 0}) && vector("look").y < -0.4);
  push("righty", 0);
  tap("rightshoulder");
  tap("rightshoulder");
  tap("righttrigger");
  AWAIT(text("tool") == "bomb" && number("terrain_change") < -100);
  tap("start");
  tap("dpup");
  AWAIT(text("menu_item") == "Quit");
  tap("a");
  while (game->read_line());
  EXPECT_EQ(game->finish().status, 0);
}

}  // namespace
}  // namespace talus
