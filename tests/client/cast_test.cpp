#include <gtest/gtest.h>

#include <set>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/client/inked_sprites.hpp"
#include "talus/client/pictures.hpp"
#include "talus/client/third_person_camera.hpp"
#include "talus/render/figures.hpp"

namespace talus::test {
namespace {

TEST(Sprites, EachHasAnOutlineFitsItsCardAndDiffersInEachViewAndStride) {
  const Wardrobe wardrobe;
  for (const Wardrobe::Item& form : std::span(wardrobe.slots()[wardrobe.index_of("form")].items).subspan(1)) {
    std::set<std::vector<std::uint8_t>> pictures;
    for (int i = 0; i < 3 * SpriteFrame::steps; ++i) {
      Canvas canvas(Vec2(SpriteFrame::side + 4), 2);
      canvas.set_origin(Vec2(2));
      draw_sprite(canvas, wardrobe, wardrobe.parse(form.name).value(), {static_cast<SpriteFrame::View>(i % 3), i / 3});
      const std::vector<std::uint8_t>& pixels = *pictures.insert(canvas.pixels()).first;
      const std::size_t row = 4 * canvas.pixel_size().x;
      EXPECT_TRUE(std::all_of(pixels.begin(), pixels.begin() + 3 * row, std::logical_not())) << form.name;
      std::size_t edge = 70 * row;
      while (pixels.at(edge + 3) < 255) edge += 4;
      EXPECT_LT(pixels[edge] + pixels[edge + 1] + pixels[edge + 2], 120) << form.name;
    }
    EXPECT_EQ(pictures.size(), 9U) << "it stands twice in a walk";
  }
}

TEST(Sprites, MipmapsKeepTheCoverageOfThinLines) {
  Canvas canvas(Vec2(128), 1);
  for (int i = 0; i < 9; ++i) canvas.line({{i * i + 4 * i, 0}, {127 - 11 * i, 128}}).stroke(Color(), 1.5F);
  const Cutout cutout({canvas.pixel_size(), canvas.pixels()});
  ASSERT_EQ(cutout.levels, 8);
  std::vector<double> covered;
  std::span<const std::uint32_t> left = cutout.texels;
  for (std::size_t count = 128 * 128; count >= 64; left = left.subspan(count), count /= 4) {
    const auto opaque = std::ranges::count_if(left.first(count), [](std::uint32_t texel) { return texel >> 31 != 0; });
    covered.push_back(static_cast<double>(opaque) / count);
    EXPECT_NEAR(covered.back(), covered[0], 0.02) << count;
  }
  EXPECT_GT(covered[0], 0.08);
}

TEST(ThirdPerson, TheCameraComesInBeforeAWallAndEasesBackOut) {
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"}
{"do": "fill", "box": [[-3, 0, 2], [3, 4, 2.1]], "material": "brick"})");
  ThirdPersonCamera camera;
  const auto eye = [&](const Vec3& look) {
    return camera.follow(*host.snapshot(), {0, 1.5, 0}, look, 5, 0.1).position;
  };
  EXPECT_NEAR(eye({0, 0, 1}).z, -5, 1e-6);
  EXPECT_NEAR(eye({0, 0, -1}).z, 1.8, 0.06);
  EXPECT_NEAR(eye({0, 0, 1}).z, -2.6, 0.3);
  EXPECT_GT(eye(glm::normalize(Vec3(1, 1, 0))).y, 0.1);
}

// From above, with the sun low in the west.
TEST(SlowCastPictures, SceneryAndSpritesShowInTheirColoursAndCastShadowsThatGoWithThem) {
  const ScratchFolder folder;
  const std::string post = folder.write(
      "post.boxes.json", R"({"parts": [{"boxes": [{"min": [-4, 0, -4], "max": [4, 20, 4], "color": "#e02020"}]}]})");
  Host host(1);
  add_picture_commands(host);
  must(host, R"({"do": "world", "level": "flat"}
{"do": "set", "time_of_day": 15.5, "view_distance": 40, "quality": "low"}
{"do": "camera", "at": [0, 7, 2], "look": [0, -7, -2]})");
  Photographer photographer(host);
  const auto picture = [&] { return photographer.take({{96, 72}}).value().image.rgba; };
  const std::vector<std::uint8_t> bare = picture();
  // Pixels that are mostly of that channel, and pixels of ground that have become darker.
  const auto changes = [&](int channel) {
    const std::vector<std::uint8_t> now = picture();
    IVec2 counts(0);
    for (std::size_t i = 0; i < now.size(); i += 4) {
      const bool coloured = now[i + channel] > 1.3 * now[i + 1 - channel] && now[i + channel] > 1.3 * now[i + 2];
      counts += IVec2(coloured, !coloured && now[i] < 0.8 * bare[i] && now[i] > 0.3 * bare[i]);
    }
    return counts;
  };
  must(host, on_file("scenery", post).add("at", DVec3(0)));
  const IVec2 with_post = changes(0);
  EXPECT_TRUE(with_post.x > 80 && with_post.y > 100) << with_post.x << ' ' << with_post.y;
  must(host, R"({"do": "scenery", "remove": 1})");
  EXPECT_EQ(changes(0), IVec2(0));
  must(host, R"({"do": "actor", "at": [0, 0, 0], "look": "goblin unarmed"})");
  const IVec2 with_goblin = changes(1);
  EXPECT_TRUE(with_goblin.x > 15 && with_goblin.y > 80) << with_goblin.x << ' ' << with_goblin.y;
}

}  // namespace
}  // namespace talus::test
