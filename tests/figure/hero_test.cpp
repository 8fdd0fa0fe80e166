#include "talus/figure/hero.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "talus/figure/portrait.hpp"

namespace talus::test {
namespace {

class Heroes : public testing::Test {
 protected:
  // The later slots change only colours.
  template <class Visit>
  void for_each_look(const Visit& visit) const {
    const std::size_t shaped = wardrobe.index_of("skin");
    HeroLook look(wardrobe.slots().size());
    for (std::size_t slot = 0; slot < shaped && !HasFailure();) {
      SCOPED_TRACE(wardrobe.describe(look));
      visit(look);
      for (slot = 0; slot < shaped && ++look[slot] == wardrobe.slots()[slot].items.size(); ++slot) look[slot] = 0;
    }
  }
  BoxModel build(std::string_view words) const { return wardrobe.build(wardrobe.parse(words).value()); }

  Wardrobe wardrobe;
};

using SlowHeroes = Heroes;

TEST_F(Heroes, TheHeadIsChamferedWithinItsBoundsWithItsFacePaintedOnTheFront) {
  const BoxModel hero = build("");
  Bounds<float> skull;
  for (const FigureBox& box : std::span(hero.parts[0].boxes).first(3)) {
    skull = skull.merged({box.min, box.max});
    EXPECT_FALSE(box.max.x == 3.5F && box.max.z == 3.5F);
  }
  EXPECT_EQ(skull, (Bounds<float>{{-3.5, 8, -3.5}, {3.5, 15, 3.5}}));
  EXPECT_EQ(hero.bounds().min.y, 0);
  EXPECT_LT(mesh_figure(hero).quad_count(), 1200U);
  for (const char* slot : {"face", "hair", "hat", "outfit", "held"})
    EXPECT_GE(wardrobe.slots()[wardrobe.index_of(slot)].items.size(), 5U);
  for (const Wardrobe::Item& face : wardrobe.slots()[wardrobe.index_of("face")].items) {
    for (const Wardrobe::Piece& piece : face.pieces)
      EXPECT_TRUE(piece.box.min.z >= 3.5F && piece.box.max.z <= 3.75F) << face.name;
  }
}

TEST_F(Heroes, EveryLookKeepsToItsBoundsTheHalfUnitAndItsHat) {
  const Bounds<float> allowed{{-6.5, 0, -6.5}, {6.5, 21, 10}};
  for_each_look([&](const HeroLook& look) {
    const BoxModel model = wardrobe.build(look);
    const auto colors = wardrobe.colors(look);
    const Wardrobe::Item& hat = wardrobe.chosen(look, "hat");
    float brim = 99;  // The underside of what covers the crown.
    for (const Wardrobe::Piece& piece : hat.pieces) {
      if (piece.box.min.x < 0 && piece.box.max.x > 0 && piece.box.min.z < 0 && piece.box.max.z > 0)
        brim = std::min(brim, piece.box.min.y);
    }
    EXPECT_TRUE(allowed.contains(model.bounds()));
    for (const BoxModel::Part& part : model.parts) {
      for (const FigureBox& box : part.boxes) {
        std::array sides{box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
        std::ranges::sort(sides);
        EXPECT_TRUE(sides[1] >= 0.5F && (sides[0] >= 0.5F || sides[0] <= 0.25F)) << part.name;
        EXPECT_FALSE((box.color == colors.at("hair") || box.color == colors.at("shine")) && box.max.y > brim);
      }
    }
  });
}

TEST_F(Heroes, AHoodHoldsTheHairInAndGivesWayToAHat) {
  const auto head_of = [&](const char* words) { return BoxModel{{build(words).parts[0]}}; };
  EXPECT_EQ(head_of("cloak spiky").bounds(), head_of("cloak buns").bounds());
  EXPECT_TRUE(mesh_figure(head_of("cloak cap")) == mesh_figure(head_of("cap")));
  EXPECT_FALSE(mesh_figure(head_of("cloak")) == mesh_figure(head_of("")));
}

TEST_F(SlowHeroes, EveryLookHasUnderTwoThousandQuads) {
  std::size_t most = 0;
  for_each_look([&](const HeroLook& look) { most = std::max(most, mesh_figure(wardrobe.build(look)).quad_count()); });
  EXPECT_LT(most, 2000U);
  RecordProperty("most_quads", static_cast<int>(most));
}

TEST_F(Heroes, ALookIsItsWordsInAnyOrderAndIsMeshedOnce) {
  const HeroLook look = wardrobe.parse(" staff  wizard").value();
  EXPECT_EQ(wardrobe.describe(look), "wizard staff");
  EXPECT_TRUE(wardrobe.parse("wizzard").error().message.contains("did you mean \"wizard\""));
  EXPECT_TRUE(wardrobe.parse("cap helm").error().message.contains("one hat"));
  HeroMeshes meshes(wardrobe);
  EXPECT_EQ(meshes.of(look), meshes.of(wardrobe.parse("wizard staff").value()));
  EXPECT_NE(meshes.of(look), meshes.of(wardrobe.parse("wizard").value()));
}

TEST_F(Heroes, LegsSwingAgainstEachOtherAndWhatIsHeldStaysInTheHand) {
  using enum HeroPart;
  const auto at = [](const HeroMotion& motion, HeroPart part, const DVec3& point) {
    return pose_hero(motion)[std::to_underlying(part)].to_world(point);
  };
  const HeroMotion walking{.walked = 0.6, .pace = 1};
  EXPECT_GT(at(walking, left_leg, DVec3(0)).z, 2);
  EXPECT_LT(at(walking, right_leg, DVec3(0)).z, -2);
  EXPECT_NE(at({.time = 1}, head, DVec3(0)), at({.time = 2}, head, DVec3(0)));
  EXPECT_GT(at({.stance = HeroMotion::Stance::jumping}, left_arm, {3.25, 4, 0}).y, 6);
  const DVec3 tip = DVec3(hero_grip) + DVec3(0, 0, 7);
  EXPECT_GT(at({.swing = 0.2F}, held, tip).y, at({.swing = 0.5F}, held, tip).y + 6);
  EXPECT_LT(glm::distance(at({.swing = 0.3F}, held, hero_grip), at({.swing = 0.3F}, right_arm, hero_grip)), 1e-5);
}

TEST(Portraits, ShowWhatIsNearestWhereItIs) {
  const FigureMesh mesh = mesh_figure({{{"", {{{0, 0, 1}, {4, 4, 2}, 0xff0000}, {{-4, 0, 0}, {4, 4, 1}, 0x0000ff}}}}});
  const std::vector<std::uint8_t> pixels = draw_portrait(mesh, {}, {8, Vec3(0), 8, 0, 0});
  const auto at = [&](int x, int y, int channel) { return pixels[4 * (8 * y + x) + channel]; };
  EXPECT_TRUE(at(6, 2, 0) > 200 && at(6, 2, 2) == 0);
  EXPECT_TRUE(at(1, 2, 2) > 200 && at(1, 2, 3) == 255);
  EXPECT_EQ(at(4, 6, 3), 0);
}

}  // namespace
}  // namespace talus::test
