#include <gtest/gtest.h>

#include "talus/client/first_person_camera.hpp"
#include "talus/client/hud.hpp"
#include "talus/client/input_actions.hpp"

namespace talus {
namespace {

PlayerState standing_at(const DVec3& feet) { return {.position = feet, .previous = feet, .grounded = true}; }

TEST(FirstPersonCamera, StartsWithTheGivenViewAndTurnsWithTheMouse) {
  const Vec3 look = glm::normalize(Vec3(1, 0.5F, 0));
  FirstPersonCamera camera({DVec3(0), look});
  EXPECT_LT(glm::distance(camera.view().look, look), 1e-6);
  const Vec3 right = camera.right();
  EXPECT_LT(glm::distance(right, Vec3(0, 0, 1)), 1e-6);
  camera.turn({glm::radians(90.0F) / FirstPersonCamera::radians_per_count, 1e6});
  EXPECT_LT(glm::distance(camera.ahead(), right), 1e-5);
  EXPECT_LT(camera.view().look.y, -0.99F);
  EXPECT_GT(glm::dot(camera.view().look, right), 0) << "it tipped over backwards";
}

TEST(FirstPersonCamera, InterpolatesBetweenTicksFarFromTheOrigin) {
  FirstPersonCamera camera({});
  camera.follow({.position = {900'000.04, 3, 0}, .previous = {900'000, 2, 0}}, 0.25, tick_seconds);
  EXPECT_LT(glm::distance(camera.view().position, DVec3(900'000.01, 2.25 + player_eye_height, 0)), 1e-6);
}

TEST(FirstPersonCamera, GlidesUpAStep) {
  FirstPersonCamera camera({});
  camera.follow(standing_at(DVec3(0)), 1, tick_seconds);
  for (int frame = 0; frame < 40; ++frame) {
    const double before = camera.view().position.y;
    camera.follow(standing_at({0, 0.5, 0}), 1, tick_seconds);
    EXPECT_GT(camera.view().position.y, before);
    EXPECT_LT(camera.view().position.y, before + 0.15);
  }
  EXPECT_NEAR(camera.view().position.y, 0.5 + player_eye_height, 1e-3);
}

TEST(InputActions, AnActionIsHeldWhileAnyOfItsButtonsIs) {
  InputActions actions;
  int presses = 0;
  actions.define("down", {Button::left_shift, Button::right_shift}, [&] { ++presses; });
  actions.define("up", {Button::space});
  EXPECT_FALSE(actions.handle(ButtonEvent{Button::q, true}));
  EXPECT_TRUE(actions.handle(ButtonEvent{Button::left_shift, true}));
  actions.handle(ButtonEvent{Button::right_shift, true});
  actions.handle(ButtonEvent{Button::left_shift, false});
  EXPECT_EQ(presses, 2);
  EXPECT_EQ(actions.axis("up", "down"), -1);
  actions.handle(ButtonEvent{Button::space, true});
  EXPECT_EQ(actions.axis("up", "down"), 0);
  actions.handle(FocusLostEvent{});
  EXPECT_FALSE(actions.held("up") || actions.held("down"));
}

struct CountedTextures final : OverlayTextures {
  int uploads = 0;
  int alive = 0;

  OverlayTexture create(IVec2, std::span<const std::uint8_t>, Alpha) override {
    ++alive;
    return ++uploads;
  }
  void update(OverlayTexture, IVec2, IVec2, std::span<const std::uint8_t>) override { ++uploads; }
  void destroy(OverlayTexture) override { --alive; }
};

HudContent full_hud() {
  return {std::vector<HotbarSlot>(5, {"1", "a rather long name"}), std::vector<KeyHint>(12, {"Key", "does this"}),
          "Go"};
}

TEST(Hud, OnlyWhatChangesIsDrawnAgain) {
  CountedTextures textures;
  {
    Hud hud(textures);
    HudContent content = full_hud();
    const std::size_t plain = hud.draw(content, {1280, 720}, 0).batches.size();
    const int at_first = textures.uploads;
    hud.draw(content, {1280, 720}, 1);
    EXPECT_EQ(textures.uploads, at_first);
    content.hotbar[2].selected = true;
    hud.draw(content, {1280, 720}, 2);
    EXPECT_EQ(textures.uploads, at_first + 1);

    hud.notify("Too close", 2);
    EXPECT_EQ(hud.draw(content, {1280, 720}, 3).batches.size(), plain + 1);
    EXPECT_EQ(hud.draw(content, {1280, 720}, 3 + Hud::notice_seconds).batches.size(), plain);
  }
  EXPECT_EQ(textures.alive, 0);
}

TEST(Hud, FitsEveryWindow) {
  CountedTextures textures;
  Hud hud(textures);
  hud.notify("A long notice, such as an error that lists all of the names that would have been right", 0);
  for (const IVec2 size : {IVec2(320, 240), IVec2(640, 480), IVec2(400, 1200), IVec2(3840, 2160)}) {
    for (const OverlayVertex& vertex : hud.draw(full_hud(), size, 0).vertices) {
      EXPECT_EQ(glm::clamp(vertex.position, Vec2(0), Vec2(size)), vertex.position) << size.x;
    }
  }
}

}  // namespace
}  // namespace talus
