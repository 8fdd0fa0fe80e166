#include <gtest/gtest.h>

#include "platform/gamepad.hpp"
#include "support/scratch_folder.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/preferences.hpp"
#include "talus/core/files.hpp"
#include "talus/core/hash.hpp"

namespace talus {
namespace {

Bindings some_bindings() {
  using enum Button;
  Bindings bindings;
  bindings.add({"ahead", "Ahead", w, left_stick_up});
  bindings.add({"aside", "Aside", d, left_stick_right});
  bindings.add({"jump", "Jump", space, pad_south});
  bindings.add({"dash", "Dash", left_shift, pad_east});
  return bindings;
}

std::vector<Choice> some_choices() { return {{"volume", "Volume", {"0", "50", "100"}, 2}}; }

TEST(Bindings, EveryButtonHasANameOfItsOwn) {
  for (Button button{}; button <= Button::right_stick_down; button = button_after(button, 1))
    EXPECT_EQ(button_named(name_of(button)), button);
  EXPECT_EQ(name_of(Button::digit0), "0");
  EXPECT_EQ(name_of(Button::f12), "F12");
  EXPECT_EQ(name_of(Button::left_trigger), "LT");
}

TEST(Bindings, TakingAButtonSwapsItAndSilencesASpare) {
  Bindings bindings = some_bindings();
  InputActions actions(bindings);
  actions.define("ahead", {Button::up});
  actions.define("jump");
  actions.define("dash");
  bindings.rebind("jump", Button::right_shift);
  actions.handle(ButtonEvent{Button::left_shift, true});
  actions.handle(ButtonEvent{Button::up, true});
  EXPECT_TRUE(actions.held("jump") && actions.held("ahead") && !actions.held("dash"));
  EXPECT_EQ(bindings.hint({"jump", "dash"}), "Shift/Space");
  bindings.rebind("dash", Button::up);
  EXPECT_TRUE(actions.held("dash") && !actions.held("ahead"));
  bindings.notice(ButtonEvent{Button::pad_north, true});
  EXPECT_EQ(bindings.hint({"ahead", "aside"}), "Left stick");
}

TEST(Gamepad, AStickHasARoundDeadZoneAndPressesOnce) {
  const Bindings bindings = some_bindings();
  InputActions actions(bindings);
  int presses = 0;
  actions.define("ahead", [&] { ++presses; });
  actions.define("aside");
  Gamepad gamepad;
  const auto tilt = [&](float right, float down) {
    gamepad.move_stick(0, right);
    gamepad.move_stick(1, down);
    while (const auto event = gamepad.next_event()) actions.handle(*event);
    return Vec2(actions.amount("aside"), actions.amount("ahead"));
  };
  EXPECT_EQ(tilt(0.12F, -0.12F), Vec2(0));
  EXPECT_LT(glm::distance(tilt(0.36F, -0.48F), Vec2(0.3, 0.4)), 1e-5);
  for (const float down : {-0.62F, -0.58F, -0.62F, -0.58F}) tilt(0, down);
  EXPECT_EQ(presses, 1);
  gamepad.release();
  while (const auto event = gamepad.next_event()) actions.handle(*event);
  EXPECT_FALSE(actions.held("ahead"));
}

TEST(Preferences, AnyRebindingComesBackFromTheFile) {
  using enum Button;
  const test::ScratchFolder folder;
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const std::string file = format_text("{}/{}/settings.json", folder.path(), trial);
    Bindings written = some_bindings();
    Preferences preferences(file, some_choices(), written);
    for (int change = 0; change < 6; ++change) {
      const Button button = std::array{w, d, space, left_shift, k, pad_south, pad_east, left_trigger}[random.below(8)];
      written.rebind(written.all()[random.below(4)].action, button);
    }
    preferences.items([](const std::string&) {}).front().choose(-1);
    ASSERT_TRUE(preferences.write());
    Bindings read = some_bindings();
    EXPECT_EQ(Preferences(file, some_choices(), read)["volume"], "50");
    EXPECT_TRUE(std::ranges::equal(read.all(), written.all())) << trial;
  }
}

TEST(Preferences, AFaultIsNamedAndItsFileKept) {
  const test::ScratchFolder folder;
  const std::string file = folder.path() + "/settings.json";
  for (const auto& [text, cause] :
       {std::pair{R"({"volume": 50, "keys": {"jump": "Pad A"}})", R"("Pad A" is not a key)"},
        {R"({"volume": 50, "keys": {"hop": "H"}})", R"(no action "hop")"},
        {R"({"volume": 7})", R"("volume" is one of)"},
        {R"({"volume": )", "not a JSON object"}}) {
    ASSERT_TRUE(write_file(file, text));
    Bindings bindings = some_bindings();
    Preferences preferences(file, some_choices(), bindings);
    EXPECT_TRUE(preferences.problem().value_or(Error()).message.contains(cause)) << text;
    EXPECT_EQ(preferences["volume"], std::string_view(text).contains("50") ? "50" : "100");
    ASSERT_TRUE(preferences.write());
    EXPECT_EQ(read_file(file + ".old", 999), text);
  }
}

}  // namespace
}  // namespace talus
