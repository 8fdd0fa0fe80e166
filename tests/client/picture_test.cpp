#include <gtest/gtest.h>

#include <cmath>

#include "client/view/studio.hpp"
#include "support/scratch_folder.hpp"
#include "talus/host/host.hpp"
#include "talus/render/detail/daylight.hpp"

namespace talus {
namespace {

constexpr IVec3 magenta(255, 0, 255);
constexpr IVec2 small(160, 120);

int count_magenta(const Image& image) {
  int count = 0;
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) count += image.at(x, y) == magenta ? 1 : 0;
  }
  return count;
}

// The share of bytes that differ by more than rounding and filtering explain.
double difference(const Image& a, const Image& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i) count += std::abs(a.rgba[i] - b.rgba[i]) > 6 ? 1 : 0;
  return static_cast<double>(count) / static_cast<double>(a.rgba.size());
}

class Pictures : public testing::Test {
 protected:
  Pictures() { add_picture_commands(host); }

  std::string run(const Message& command) {
    const Reply reply = host.execute(command);
    EXPECT_FALSE(reply.error) << reply.json;
    return reply.json;
  }
  template <class Value>
  void set(std::string_view name, const Value& value) {
    run(Message::command("set").add(name, value));
  }
  void open(const std::string& level, double view_distance, double voxel_size = 0.1) {
    host.open_world({.level = level, .voxel_size = voxel_size}).value();
    set("quality", "low");
    set("view_distance", view_distance);
  }
  void fill(const Shape& shape, std::string_view material = "brick") {
    run(Message::command("fill").add(shape).add("material", material));
  }
  Image take(const DVec3& at, const DVec3& look, const PictureOptions& options = {small}) {
    EXPECT_TRUE(host.set_camera({at, glm::normalize(look)}));
    Result<Picture> picture = photographer.take(options);
    if (!picture) throw std::runtime_error(picture.error().message);
    return std::move(picture->image);
  }
  Image coverage(const DVec3& at, const DVec3& look, IVec2 size = small) { return take(at, look, {size, true}); }
  // Of the ground at a point, seen from straight above.
  int brightness_at(const DVec3& point) {
    const IVec3 color = take(point + DVec3(0, 1, 0), {0, -1, 0}, {{9, 9}}).at(4, 4);
    return color.r + color.g + color.b;
  }

  Host host{2};
  Photographer photographer{host};
};

TEST_F(Pictures, AClosedRoomOfManyColoursHasNoPinholes) {
  open("void", 12);
  const DBox inside{{-4, -2, -4}, {4, 2.5, 4}};
  fill(inside.grown(0.1), "stone");
  Random random(1);
  const auto somewhere = [&] { return DVec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)); };
  for (int patch = 0; patch < 600; ++patch) {
    const DVec3 centre = inside.centre() + somewhere() * inside.size() * 0.55;
    const DVec3 half = glm::abs(somewhere()) * 0.8 + 0.1;
    const DBox box = DBox{centre - half, centre + half}.intersection(inside.grown(0.1));
    if (!box.empty()) fill(box, std::array{"brick", "wood", "metal", "planks", "leaves"}[patch % 5]);
  }
  fill(inside, "air");
  for (int angle = 0; angle < 100; ++angle) {
    const DVec3 at = inside.centre() + somewhere() * inside.size() * 0.48;
    EXPECT_EQ(count_magenta(coverage(at, somewhere(), {400, 300})), 0) << "angle " << angle;
  }
}

TEST_F(Pictures, DetailRingsMeetWithoutHoles) {
  for (const double voxel_size : {0.1, 0.5}) {
    open("valley", 400, voxel_size);
    set("detail_distance", 8);
    run(Message::command("carve").add(Capsule{{-30, -1, 20}, {60, -1, 20}, 2}));
    for (int step = 0; step < 6; ++step) {
      const DVec3 at(step * 9 - 20, 8 + step * 9, step * 4);
      EXPECT_EQ(count_magenta(coverage(at, {std::cos(step), -1.1, std::sin(step)}, {320, 240})), 0)
          << "voxels of " << voxel_size << ", step " << step;
    }
  }
}

TEST_F(Pictures, LevelGroundShowsNoSeamBetweenRings) {
  open("flat", 300);
  set("detail_distance", 12);
  const Image image = coverage({0, 12, 0}, {0.3, -0.9, -1}, {960, 540});
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) ASSERT_EQ(image.at(x, y), image.at(0, 0)) << x << ", " << y;
  }
}

TEST_F(Pictures, CoverageIsMagentaExactlyWhereNothingIs) {
  open("void", 30);
  EXPECT_EQ(count_magenta(coverage({0, 0, 0}, {0, 0, -1})), small.x * small.y);
  // Its face fills one quarter of the view.
  fill(DBox{{0, 0, -6}, {9, 9, -5}});
  const Image image = coverage({0, 0, 0}, {0, 0, -1});
  EXPECT_EQ(count_magenta(image), small.x * small.y * 3 / 4);
  EXPECT_NE(image.at(small.x - 1, 0), magenta);
}

TEST_F(Pictures, WhatWasHiddenAppearsInTheNextPicture) {
  open("void", 40);
  fill(DBox{{-1, -1, -20}, {1, 1, -19}});
  const Image alone = coverage({0, 0, 0}, {0, 0, -1});
  const DBox wall{{-9, -9, -4}, {9, 9, -3.5}};
  fill(wall);
  EXPECT_EQ(count_magenta(coverage({0, 0, 0}, {0, 0, -1})), 0);
  fill(wall, "air");
  EXPECT_EQ(coverage({0, 0, 0}, {0, 0, -1}).rgba, alone.rgba);
  EXPECT_LT(count_magenta(alone), small.x * small.y);
}

TEST_F(Pictures, EditsShowInTheCoarseRings) {
  open("flat", 500);
  const DVec3 eye(0, 5, 0);
  const int empty = count_magenta(coverage(eye, {0, 0.1, -1}, small * 4));
  fill(DBox{{0, 0, -300}, {0.5, 80, -299.5}});
  EXPECT_LT(count_magenta(coverage(eye, {0, 0.1, -1}, small * 4)), empty - 50);

  const Image level = coverage({0, 200, 0}, {0, -1, 0});
  run(Message::command("carve").add(Sphere{{40, 0, 0}, 6}));
  EXPECT_GT(difference(coverage({0, 200, 0}, {0, -1, 0}), level), 0);
}

TEST_F(Pictures, AreTheSame900KilometresOut) {
  const auto scene_at = [&](const DVec3& origin) {
    open("flat", 100);
    // The edges of shadows depend on where their texels fall, and each place has clouds and dust of its own.
    for (const char* effect : {"shadows", "clouds", "motes"}) set(effect, false);
    fill(DBox{{-2, 0, -6}, {0, 3, -5}}.moved(origin));
    run(Message::command("body")
            .add("boxes", std::vector{DBox{{0, 0, 0}, {1, 1, 2}}})
            .add("material", "wood")
            .add("at", origin + DVec3(1, 1, -4))
            .add("rotation", glm::angleAxis(0.7F, glm::normalize(Vec3(1, 2, 3)))));
    return take(origin + DVec3(0.013, 1.62, 0.027), {0.1, -0.1, -1});
  };
  const Image near = scene_at(DVec3(0));
  // A whole number of the 409.6 m after which the colour pattern repeats.
  EXPECT_LT(difference(scene_at(DVec3(2197, 0, -2197) * 409.6), near), 0.001);
  EXPECT_GT(difference(take({0, 1.62, 0}, {0.1, -0.1, -1}), near), 0.05);
}

TEST_F(Pictures, AShadowLiesWhereTheSunSays) {
  for (const auto& [quality, hours, x] : {std::tuple("low", 12.0, 0.0), {"low", 15.5, 9e5}, {"high", 9.0, -37.0}}) {
    open("flat", 40);
    set("quality", quality);
    set("time_of_day", hours);
    set("eye_adaptation", false);
    const DVec3 sun(daylight_at(hours).sun);
    const DVec3 block(x, 6, 0);
    const DVec3 shadow = block - sun * (block.y / sun.y);
    const DVec3 aside = glm::normalize(glm::cross(sun, DVec3(0, 1, 0))) * 1.5;
    const int open_ground = brightness_at(shadow);
    fill(DBox().grown(0.5).moved(block));
    EXPECT_LT(brightness_at(shadow), open_ground * 0.8) << quality << " at " << hours;
    EXPECT_GT(brightness_at(shadow + aside), open_ground * 0.85);
    EXPECT_GT(brightness_at(shadow - aside), open_ground * 0.85);
    fill(DBox().grown(0.5).moved(block), "air");
    EXPECT_NEAR(brightness_at(shadow), open_ground, 3);
  }
}

TEST_F(Pictures, WaterShowsItsBedLessWithDepthAndMudAndIsGeometry) {
  open("flat", 30);
  // How much a white bed differs from a black one.
  const auto bed_contrast = [&](double depth, std::string_view fluid) {
    std::array<IVec3, 2> colors{};
    for (const int i : {0, 1}) {
      fill(DBox{{-3, -5, -3}, {3, 0, 3}}, i == 0 ? "plaster" : "char");
      fill(DBox{{-3, -depth, -3}, {3, 0, 3}}, fluid);
      colors[i] = take({0, 2, 0}, {0, -1, 0}, {{9, 9}}).at(4, 4);
    }
    return colors[0].g - colors[1].g;
  };
  const int shallow = bed_contrast(0.2, "water");
  const int deep = bed_contrast(2, "water");
  EXPECT_GT(shallow, 90);
  EXPECT_GT(deep, 15);
  EXPECT_LT(deep, shallow - 30);
  EXPECT_LT(bed_contrast(2, "muddy_water"), 3);

  open("void", 30);
  fill(DBox{{-3, -1, -3}, {3, 0, 3}}, "water");
  EXPECT_EQ(count_magenta(coverage({0.3, 2, 0.2}, {0, -1, 0})), 0);
  EXPECT_EQ(count_magenta(coverage({0.3, -0.5, 0.2}, {0, 1, 0})), 0) << "from within";
}

TEST_F(Pictures, WaterMirrorsWhatStandsByItAndTintsTheViewFromUnderIt) {
  open("flat", 40);
  set("water_reflections", true);
  fill(DBox{{-8, -3, -12}, {8, 0, 4}}, "water");
  const auto redness = [&](const DVec3& at, const DVec3& look) {
    const IVec3 color = take(at, look, {{48, 48}}).at(24, 24);
    return color.r - color.b;
  };
  const int bare = redness({0, 1, 0}, {0, -1, -6});
  fill(DBox{{-8, -3, -12}, {8, 4, -11}});
  EXPECT_GT(redness({0, 1, 0}, {0, -1, -6}), bare + 40);
  EXPECT_GT(redness({0, 1, 0}, {0, 0, -1}), 40);
  EXPECT_LT(redness({0, -1, 0}, {0, 0, -1}), -20);
}

TEST_F(Pictures, TheSeaIsWholeThroughEveryRing) {
  for (const double voxel_size : {0.1, 1.0}) {
    open("coast", 500, voxel_size);
    set("detail_distance", 12);
    // A hole would show the sand.
    const Image image = take({22, 14, -50}, {0.2, -0.65, -1});
    int dry = 0;
    for (int y = 12; y < small.y; ++y) {
      for (int x = small.x / 2; x < small.x; ++x) dry += image.at(x, y).r > image.at(x, y).b ? 1 : 0;
    }
    EXPECT_EQ(dry, 0) << voxel_size;
  }
}

TEST_F(Pictures, AFireGlowsAndLightsTheGroundAtNightOnABodyToo) {
  for (const bool loose : {false, true}) {
    open("flat", 30);
    set("time_of_day", 0);
    const DBox log{{0, 0, 0}, {1, 0.5, 1}};
    loose ? void(run(Message::command("body").add("boxes", std::vector{log}).add("material", "wood")))
          : fill(log, "wood");
    const int dark = brightness_at({-1.5, 0, 0.5});
    run(Message::command("ignite").add(log));
    run(Message::command("step").add("ticks", 30));
    const std::string hash = run(Message::command("hash"));
    EXPECT_GT(brightness_at({-1.5, 0, 0.5}), dark + 40);
    EXPECT_NEAR(brightness_at({-20, 0, 0.5}), dark, 25);
    const auto fiery_pixels = [&] {
      const Image image = take({0.5, 0.4, 3}, {0, 0, -1});
      int count = 0;
      for (std::size_t i = 0; i < image.rgba.size(); i += 4)
        count += image.rgba[i] > 200 && image.rgba[i + 2] < 140 ? 1 : 0;
      return count;
    };
    const int with_flames = fiery_pixels();
    set("particles", false);
    EXPECT_GT(fiery_pixels(), 100);
    EXPECT_GT(with_flames, fiery_pixels() + 200);
    EXPECT_EQ(run(Message::command("hash")), hash);
  }
}

TEST_F(Pictures, CachedShadowsMatchFreshOnesAfterTravelAndAFall) {
  open("flat", 60);
  set("particles", false);  // A new photographer knows of no dust.
  for (int i = 0; i < 12; ++i) fill(DBox{{i * 5, 0, -6}, {i * 5 + 1, 4, -5}});
  run(Message::command("carve").add(DBox{{39, 0, -7}, {47, 2, -4}}));
  Image travelled;
  for (int step = 0; step <= 10; ++step) {
    run(Message::command("step").add("ticks", 4));
    travelled = take({step * 4.0, 8, 4}, {0.2, -0.8, -1});
  }
  EXPECT_LT(difference(travelled, Photographer(host).take({small}).value().image), 0.002);
}

TEST_F(Pictures, AFragmentKeepsItsColours) {
  open("flat", 30);
  fill(DBox{{3.3, 0, -3}, {3.6, 3, -2.7}}, "leaves");
  fill(DBox{{1.7, 3, -3}, {5.1, 6, -2.7}}, "leaves");
  const auto close_up = [&] { return take({3.4, 4.6, -1.2}, {0, 0, -1}); };
  const Image attached = close_up();
  run(Message::command("carve").add(DBox{{3, 1, -4}, {4, 2, -2}}));
  ASSERT_EQ(host.snapshot()->bodies.size(), 1U);
  EXPECT_LT(difference(close_up(), attached), 0.002);
  EXPECT_GT(difference(take({3.5, 4.6, -1.2}, {0, 0, -1}), attached), 0.1);
}

TEST_F(Pictures, AFullPoolCostsDetailAndLeavesNoHole) {
  open("valley", 200);
  EXPECT_TRUE(host.set_camera({{0, 30, 10}, glm::normalize(Vec3(0, -1.5F, -1))}));
  Studio cramped(gpu::Device::open().value(), host.jobs(), 120'000);
  const Picture picture = cramped.take(host.snapshot(), {small, true}).value();
  EXPECT_TRUE(picture.pool_full);
  EXPECT_EQ(count_magenta(picture.image), 0);
}

TEST_F(Pictures, ShotWritesAPngAndLeavesTheHashAlone) {
  const test::ScratchFolder folder;
  const auto demolish = [&](bool shooting) {
    open("flat", 30);
    fill(DBox{{0, 0, -4}, {1, 6, -3}});
    run(Message::command("blast").add("at", DVec3(0.5, 1, -3.5)).add("radius", 1.5));
    for (int i = 0; i < 3; ++i) {
      if (shooting) run(Message::command("shot").add("file", folder.file("shot.png")).add("size", IVec2(67, 33)));
      run(Message::command("step").add("ticks", 20));
    }
    return run(Message::command("hash"));
  };
  EXPECT_EQ(demolish(true), demolish(false));
  const std::string png = read_file(folder.file("shot.png"), 1 << 20).value();
  EXPECT_EQ(png.substr(1, 3), "PNG");
  EXPECT_EQ(png.substr(16, 9), std::string("\0\0\0\x43\0\0\0\x21\x08", 9));  // 67 × 33, 8 bits.
}

TEST_F(Pictures, ShotNamesWhatIsWrong) {
  const test::ScratchFolder folder;
  open("void", 10);
  const auto error_of = [&](const Message& fields) {
    return host.execute(Message::command("shot").append(fields)).error.value_or(Error{"no error"}).message;
  };
  const Message file = Message().add("file", folder.file("shot.png"));
  EXPECT_TRUE(error_of({}).contains("file"));
  for (const Vec2& size : {Vec2(8193, 10), Vec2(10, 0), Vec2(-4, 4), Vec2(10.5F, 10), Vec2(1e30F, 1)}) {
    EXPECT_TRUE(error_of(Message(file).add("size", size)).contains("8192"));
  }
  EXPECT_TRUE(error_of(Message(file).add("view", "coverge")).contains("coverage"));
  const std::string nowhere = folder.file("missing/shot.png");
  EXPECT_TRUE(error_of(Message().add("file", nowhere).add("size", IVec2(8, 8))).contains(nowhere));
  EXPECT_FALSE(read_file(folder.file("shot.png"), 1 << 20));
}

}  // namespace
}  // namespace talus
