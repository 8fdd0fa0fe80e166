#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "process.hpp"
#include "support/scratch_folder.hpp"
#include "talus/client/first_person_camera.hpp"
#include "talus/core/text.hpp"

namespace talus {

using Json = nlohmann::json;

/// Reads status lines until `condition` holds, and otherwise ends the test.
#define AWAIT(condition) \
  ASSERT_TRUE(await([&] { return (condition); })) << "never saw " #condition "\n" << status.dump()

/// The real program on an X server of its own, with real key and mouse events.
class WindowFixture : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* tool : {"Xvfb", "xdotool"}) {
      if (!is_installed(tool)) GTEST_SKIP() << tool << " is not installed";
    }
    server.emplace(
        Process::Options{{"Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"}});
    const std::optional<std::string> number = server->read_line();
    ASSERT_TRUE(number) << "Xvfb did not start";
    display = ':' + *number;
  }

  /// With folders of its own, and with a gamepad if `has_gamepad`.
  void launch(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "XDG_CONFIG_HOME=" + config.path(),
                      has_gamepad ? "LD_PRELOAD=" TALUS_GAMEPAD_DOUBLE : "LD_PRELOAD=", TALUS_PROGRAM});
    arguments.insert(arguments.end(), {"--status", "-", "--saves", saves.path()});
    game.emplace(Process::Options{arguments, display});
  }

  /// By SDL's names, such as "a" and "leftx".
  void push(const std::string& control, double amount) { game->write(format_text("{} {}\n", control, amount)); }
  void tap(const std::string& control) {
    push(control, 1);
    push(control, 0);
  }

  void start(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "play");
    launch(std::move(arguments));
    AWAIT(!flag("loading") && flag("grounded"));
    ASSERT_FALSE(flag("captured"));
    send({"mousemove", "500", "200", "click", "1"});
    AWAIT(flag("captured"));
  }

  void send(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    EXPECT_EQ(Process({arguments, display}).finish().status, 0);
  }

  bool await(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (std::chrono::steady_clock::now() < deadline) {
      std::optional<std::string> line = game->read_line();
      if (!line) return false;
      // Only the newest line says what is true now.
      while (auto newer = game->read_line(std::chrono::milliseconds(0))) line = std::move(newer);
      status = Json::parse(*line);
      if (condition()) return true;
    }
    return false;
  }

  // Each takes a path into the latest status line, such as "largest/voxels".
  const Json& field(const std::string& path) const { return status.at(Json::json_pointer('/' + path)); }
  bool flag(const std::string& path) const { return field(path).get<bool>(); }
  double number(const std::string& path) const { return field(path).get<double>(); }
  std::string text(const std::string& path) const { return field(path).get<std::string>(); }
  DVec3 vector(const std::string& path) const {
    return {number(path + "/0"), number(path + "/1"), number(path + "/2")};
  }

  bool moves_at(const DVec3& velocity) const { return glm::distance(vector("velocity"), velocity) < 0.05; }

  void look_along(const DVec3& direction) {
    const auto angles = [](const DVec3& way) { return DVec2(std::atan2(way.x, -way.z), -std::asin(way.y)); };
    const DVec3 wanted = glm::normalize(direction);
    const IVec2 counts =
        glm::round((angles(wanted) - angles(vector("look"))) / double{FirstPersonCamera::radians_per_count});
    send({"mousemove_relative", "--", std::to_string(counts.x), std::to_string(counts.y)});
    AWAIT(glm::distance(vector("look"), wanted) < 0.003);
  }

  void aim_at(const DVec3& target) { look_along(target - vector("position") - DVec3(0, player_eye_height, 0)); }

  std::string screen = "640x480x24";
  bool has_gamepad = false;
  test::ScratchFolder saves;
  test::ScratchFolder config;
  std::optional<Process> server;
  std::string display;
  std::optional<Process> game;
  Json status;
};

}  // namespace talus
