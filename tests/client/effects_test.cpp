#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "support/scratch_folder.hpp"
#include "talus/client/pictures.hpp"
#include "talus/host/host.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {
namespace {

constexpr IVec2 postcard(96, 72);
constexpr DVec3 downwards(0, -1, 0);
constexpr DVec3 northwards(0, 0, -1);

int lightness(const IVec3& color) { return color.r + color.g + color.b; }

template <class Predicate>
int count_pixels(const Image& image, const Predicate& counts) {
  int count = 0;
  for (int i = 0; i < image.size.x * image.size.y; ++i) count += counts(image.at(i % image.size.x, i / image.size.x));
  return count;
}

double mean_gap(const Image& a, const Image& b) {
  const auto gap = [](int x, int y) { return std::abs(x - y); };
  return std::transform_reduce(a.rgba.begin(), a.rgba.end(), b.rgba.begin(), 0.0, std::plus(), gap) * 4 / 3 /
         static_cast<double>(a.rgba.size());
}

// How much pixels differ from those to the right and below, in some rows or in all.
double busyness(const Image& image, int first_row = 0, int rows = 0) {
  if (rows == 0) rows = image.size.y - 1;
  double sum = 0;
  for (int y = first_row; y < first_row + rows; ++y) {
    for (int x = 0; x + 1 < image.size.x; ++x) {
      const int here = lightness(image.at(x, y));
      sum += std::abs(here - lightness(image.at(x + 1, y))) + std::abs(here - lightness(image.at(x, y + 1)));
    }
  }
  return sum / (rows * (image.size.x - 1));
}

// All its tests have the same effects on and share one GPU, as compiling shaders is most of what they cost.
class SharedEffects : public testing::Test {
 protected:
  struct Rig {
    Rig() { add_picture_commands(host); }
    Host host{2};
    Photographer photographer{host};
  };

  static void SetUpTestSuite() { rig = std::make_unique<Rig>(); }
  static void TearDownTestSuite() { rig.reset(); }

  static void run(const Message& command) {
    const Reply reply = rig->host.execute(command);
    EXPECT_FALSE(reply.error) << reply.json;
  }
  template <class Value>
  static void set(std::string_view name, const Value& value) {
    run(Message::command("set").add(name, value));
  }
  static void open(const std::string& level, double hours = 12, double view_distance = 40) {
    rig->host.open_world({.level = level}).value();
    run(Message::command("set").add("quality", "low").add("time_of_day", hours).add("view_distance", view_distance));
    for (const char* effect : {"ambient_occlusion", "light_shafts", "reflections", "surface_detail", "grass", "bloom",
                               "sky_occlusion", "eye_adaptation"})
      set(effect, true);
    set("motes", false);
  }
  static void fill(const Shape& shape, std::string_view material) {
    run(Message::command("fill").add(shape).add("material", material));
  }
  static void step(int ticks) { run(Message::command("step").add("ticks", ticks)); }
  static Image take(const DVec3& at, const DVec3& look, IVec2 size = postcard) {
    EXPECT_TRUE(rig->host.set_camera({at, glm::normalize(look)}));
    Result<Picture> picture = rig->photographer.take({size});
    if (!picture) throw std::runtime_error(picture.error().message);
    return std::move(picture->image);
  }
  static IVec3 color_towards(const DVec3& at, const DVec3& look) { return take(at, look, {33, 33}).at(16, 16); }
  static int ground_light(double x, double z) { return lightness(color_towards({x, 1, z}, downwards)); }

  static inline std::unique_ptr<Rig> rig;
  static constexpr DBox room{{-3, 0, -3}, {3, 3, 3}};
};

TEST_F(SharedEffects, TheSkyFollowsTheHour) {
  const auto sky = [](double hours, const DVec3& look) {
    set("time_of_day", hours);
    return color_towards({0, 0, 0}, look);
  };
  open("void");
  const IVec3 noon = sky(12, {-1, 0.05, 0});
  EXPECT_GT(noon.b, noon.r + 20);
  const IVec3 sunset = sky(17.9, SunPath().west() + Vec3(0.2F, 0, 0));
  EXPECT_GT(sunset.r, sunset.b + 50);
  EXPECT_LT(lightness(sky(0, {-1, 0.05, 0})), lightness(noon) / 2);

  set("field_of_view", 20);
  const Vec3 sun = daylight_at(17.7).sun;
  EXPECT_GT(lightness(sky(17.7, sun)), 730);
  EXPECT_LT(lightness(sky(17.7, sun + Vec3(0.15F, 0, 0.1F))), 700);
  const Vec3 moon = -daylight_at(19.2).sun;
  EXPECT_GT(lightness(sky(19.2, moon)), 500);

  set("time_of_day", 0);
  set("field_of_view", 30);
  const Image night = take({0, 0, 0}, {-1, 1, 0}, {240, 240});
  int stars = 0;
  for (int y = 0; y < 240; ++y) {
    for (int x = 2; x < 238; ++x)
      stars += lightness(night.at(x, y)) > 25 + std::max(lightness(night.at(x - 2, y)), lightness(night.at(x + 2, y)));
  }
  EXPECT_GT(stars, 20);
}

TEST_F(SharedEffects, TheDayPassesOnlyIfItHasALengthAndLeavesTheHashAlone) {
  const auto after_a_while = [](double day_length) {
    open("flat", 23);
    set("day_length", day_length);
    step(600);
    return std::pair(rig->host.settings().number("time_of_day"), rig->host.execute(Message::command("hash")).json);
  };
  EXPECT_EQ(after_a_while(0).first, 23);
  EXPECT_NEAR(after_a_while(120).first, 1, 1e-6);
  EXPECT_EQ(after_a_while(120).second, after_a_while(0).second);
}

TEST_F(SharedEffects, CloudsDriftAndSoDoTheirShadows) {
  open("flat", 12, 8);
  const Image sky = take({0, 2, 0}, {0, 1, -1});
  EXPECT_GT(count_pixels(sky, [](const IVec3& color) { return color.r > color.b - 25; }), 200);
  std::vector<int> ground;
  for (int minutes = 0; minutes < 10; ++minutes) {
    ground.push_back(ground_light(0, 0));
    step(3600);
  }
  EXPECT_LT(std::ranges::min(ground), 0.85 * std::ranges::max(ground));
  EXPECT_GT(mean_gap(take({0, 2, 0}, {0, 1, -1}), sky), 8);
}

TEST_F(SharedEffects, WhatIsFarIsHazy) {
  open("void", 12, 900);
  fill(DBox{{-9, -9, -201}, {9, 9, -200}}, "char");
  const IVec3 far = color_towards({0, 0, 0}, northwards);
  EXPECT_GT(far.b, color_towards({0, 0, -195}, northwards).b + 25);
  EXPECT_GT(far.b, far.r);
}

TEST_F(SharedEffects, ARoomIsDarkAtNoonUntilAHoleLetsInAShaftOfLight) {
  open("flat");
  fill(room.grown(0.1), "plaster");
  fill(room, "air");
  const auto far_wall = [] { return lightness(color_towards({-2, 1.5, 2.5}, northwards)); };
  EXPECT_LT(far_wall(), 90);
  const DVec3 sun(daylight_at(12).sun);
  const DVec3 hole(1.5, 3, 1);
  fill(Sphere{hole, 0.7}, "air");
  EXPECT_GT(far_wall(), 170) << "the patch of sun lights the rest";

  const auto air_at = [&](const DVec3& point, double strength) {
    set("shaft_strength", strength);
    return lightness(color_towards({0, 1.5, 2.8}, point - DVec3(0, 1.5, 2.8)));
  };
  const DVec3 beam = hole - 2.0 * sun;
  EXPECT_GT(air_at(beam, 2), air_at(beam, 0) + 30);
  const DVec3 beside = beam + DVec3(-1.5, 1, 0);
  EXPECT_NEAR(air_at(beside, 2), air_at(beside, 0), 12);
}

TEST_F(SharedEffects, ALanternDoesNotLightTheFarSideOfAWallOrOfABody) {
  for (const bool loose : {false, true}) {
    open("flat", 0);
    const int dark = ground_light(1.5, 0);
    fill(DBox{{-0.1, 0.8, -0.1}, {0.1, 1.1, 0.1}}, "lamp");
    const IVec3 lit = color_towards({1.5, 1, 0}, downwards);
    EXPECT_GT(lightness(lit), dark + 120);
    EXPECT_GT(lit.r, lit.b + 30);
    const DBox wall{{0.6, 0, -3}, {0.7, 2.5, 3}};
    loose ? run(Message::command("body").add("boxes", std::vector{wall}).add("material", "stone"))
          : fill(wall, "stone");
    EXPECT_LT(ground_light(1.5, 0), dark + 15);
    EXPECT_GT(ground_light(-1.5, 0), dark + 120);
  }
}

TEST_F(SharedEffects, WhereOnlySomeLampsReachTheShadeIsSmooth) {
  const auto floor_under = [](bool screened) {
    open("flat", 0);
    for (const double x : {-3.0, -2.0, 2.0, 2.5, 3.0}) fill(DBox{{x, 0.8, -0.1}, {x + 0.1, 0.9, 0}}, "lamp");
    if (screened) fill(DBox{{1.5, 0, -2}, {1.6, 2, 2}}, "char");
    return take({0, 0.5, 0}, downwards);
  };
  const Image lit = floor_under(false);
  const Image shaded = floor_under(true);
  EXPECT_LT(lightness(shaded.at(48, 36)), lightness(lit.at(48, 36)) - 20);
  EXPECT_LT(busyness(shaded), busyness(lit) + 1);
}

TEST_F(SharedEffects, TwoHundredLampsEachLightTheirOwnPatch) {
  constexpr int side = 240;
  constexpr double height = 30;
  open("flat", 0, 90);
  for (const char* glow : {"bloom_strength", "shaft_strength"}) set(glow, 0);
  const IBox grid{{-7, 0, -7}, {8, 1, 8}};
  for_each_cell(grid,
                [](const IVec3& cell) { fill(DBox{{0, 0.2, 0}, {0.1, 0.3, 0.1}}.moved(DVec3(cell) * 2.0), "lamp"); });
  const Image image = take({0, height, 0}, downwards, IVec2(side));
  const auto light_at = [&](const DVec3& point) {
    const Vec3 seen = Vec3(point - DVec3(0, height, 0)) * camera_axes(downwards);
    const Vec2 pixel = (Vec2(seen.x, -seen.y) / (seen.z * std::tan(glm::radians(30.0F))) + 1.0F) * (side / 2.0F);
    return lightness(image.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)));
  };
  int patches = 0;
  for_each_cell(grid, [&](const IVec3& cell) {
    patches += light_at(DVec3(cell) * 2.0 + DVec3(0.35, 0, 0)) > light_at(DVec3(cell) * 2.0 + DVec3(1, 0, 1)) + 25;
  });
  EXPECT_GE(patches, 200);
}

TEST_F(SharedEffects, ThePlayerCarriesALanternAtNight) {
  open("flat", 0);
  const int dark = ground_light(1, 0);
  run(Message::command("player").add("at", DVec3(0)));
  EXPECT_GT(ground_light(1, 0), dark + 100);
  set("lantern", false);
  EXPECT_NEAR(ground_light(1, 0), dark, 5);
}

TEST_F(SharedEffects, CornersAreOccludedAndOpenGroundIsNot) {
  open("flat");
  fill(DBox{{0, 0, -3}, {1, 3, 3}}, "stone");
  const auto darkening_at = [](double x) {
    const auto light = [&](double strength) {
      set("occlusion_strength", strength);
      return lightness(take({x - 2, 2, 0}, {1, -1, 0}).at(48, 36));
    };
    return light(0) - light(2);
  };
  EXPECT_GT(darkening_at(-0.15), 20);
  EXPECT_NEAR(darkening_at(-8), 0, 3);
}

TEST_F(SharedEffects, TheLensBloomsRollsOffGradesBlursAndDarkens) {
  const auto with = [](std::string_view name, const auto& value, const auto& usual) {
    set(name, value);
    Image image = take({0, 0, 0}, northwards);
    set(name, usual);
    return image;
  };
  open("void", 0);
  set("shaft_strength", 0);
  fill(DBox{{-0.2, -0.2, -3.1}, {0.2, 0.2, -3}}, "lamp");
  EXPECT_GT(with("bloom_strength", 1, 1).at(56, 37).r, with("bloom_strength", 0, 1).at(56, 37).r + 20);
  const Image rolled_off = take({0, 0, 0}, northwards);
  EXPECT_EQ(with("tone_mapping", false, true).at(48, 36).g, 255);
  EXPECT_LT(rolled_off.at(48, 36).g, 252);

  open("void");
  fill(DBox{{-4, -3, -3.1}, {4, 0, -3}}, "brick");
  fill(DBox{{-4, 0, -3.1}, {0, 3, -3}}, "plaster");
  fill(DBox{{0, 0, -3.1}, {4, 3, -3}}, "char");
  const Image plain = take({0, 0, 0}, northwards);
  const Image graded = with("grading", 4, 1);
  const auto warmth = [](const Image& image, int x) { return image.at(x, 18).r - image.at(x, 18).b; };
  EXPECT_GT(warmth(graded, 24), warmth(plain, 24) + 10);
  EXPECT_LT(warmth(graded, 72), warmth(plain, 72) - 4);
  const IVec3 grey = with("saturation", 0, 1).at(48, 50);
  EXPECT_NEAR(grey.r, grey.b, 12);

  const Image vignetted = with("vignette", 1, 0);
  EXPECT_LT(lightness(vignetted.at(2, 2)), 0.7 * lightness(plain.at(2, 2)));
  EXPECT_NEAR(lightness(vignetted.at(44, 33)), lightness(plain.at(44, 33)), 6);
  EXPECT_GT(busyness(with("grain", 1, 0), 5, 20), busyness(plain, 5, 20) + 15);
  const Image miniature = with("tilt_shift", 2, 0);
  EXPECT_LT(busyness(miniature, 64, 7), 0.7 * busyness(plain, 64, 7));
  EXPECT_NEAR(busyness(miniature, 38, 4), busyness(plain, 38, 4), 1);
}

TEST_F(SharedEffects, PatternsAreFinerThanVoxelsAndFadeBeforeTheyAlias) {
  open("void", 12, 200);
  const auto wall_of = [](std::string_view material, double distance) {
    fill(DBox{{-9, -7, -0.1}, {9, 7, 0}}, material);
    set("field_of_view", distance > 1 ? 10 : 60);
    return busyness(take({0.03, 0.02, distance}, northwards, distance > 1 ? postcard / 3 : postcard));
  };
  const double bare = wall_of("stone", 0.7);
  for (const char* material : {"brick", "planks", "gravel", "wood", "tile", "ore"}) {
    EXPECT_GT(wall_of(material, 0.7), 1.5 * bare) << material;
    EXPECT_LT(wall_of(material, 60), 12) << material;
  }
}

TEST_F(SharedEffects, APatternMovesWithItsBody) {
  open("void");
  set("gravity", 0);
  run(Message::command("body")
          .add("boxes", std::vector{DBox{{-2, -2, -0.2}, {2, 2, 0}}})
          .add("material", "brick")
          .add("velocity", DVec3(0.27, 0.13, 0)));
  const Image before = take({0, 0, 1}, northwards);
  step(60);
  EXPECT_LT(mean_gap(take({0.27, 0.13, 1}, northwards), before), 1);
  EXPECT_GT(mean_gap(take({0, 0, 1}, northwards), before), 6);
}

TEST_F(SharedEffects, CracksGrowWithDamage) {
  open("flat");
  double earlier = busyness(take({0, 1, 0}, downwards));
  for (int blows = 0; blows < 2; ++blows) {
    run(Message::command("damage").add(DBox{{-2, -0.1, -2}, {2, 0, 2}}).add("amount", 3));
    const double now = busyness(take({0, 1, 0}, downwards));
    EXPECT_GT(now, 1.2 * earlier);
    earlier = now;
  }
}

TEST_F(SharedEffects, ARecipeWeathersItsWallsAndItsStripsLightARoom) {
  const test::ScratchFolder folder;
  // `recipe` is the amount of grain, and then any other keys.
  const auto open_with = [&](std::string_view recipe) {
    open(folder.write("level.json", format_text(R"({{
        "lod": {{"max_level": 8, "top_radius": 3, "top_y": [-1, 0], "split_k": 2.5, "merge_k": 3}},
        "materials": [{{"id": 1, "type": "surface", "base": [0.4, 0.4, 0.4], "jitter": 0, "grain": {}}}],
        "nodes": [{{"kind": "height_zero", "name": "level"}}, {{"kind": "sdf_void", "name": "nothing"}},
                  {{"kind": "height_surface", "in": {{"height": "level", "sdf": "nothing"}}, "material": 1}}]}})",
                                                recipe)));
  };
  const auto pit_with = [&](std::string_view recipe) {
    open_with(recipe);
    fill(DBox{{-6, -4, -3}, {6, 0, 8}}, "air");
    return take({0, -1.5, 2}, {0, -0.3, -1});
  };
  const Image bare = pit_with("0");
  for (const char* recipe : {"1", R"(0, "streaks": 1)", R"(0, "grime": {"tint": [0.3, 0.2, 0.1], "amount": 1})",
                             R"(0, "band": {"freq": 1, "amp": 0.5, "lo": 0.1, "hi": 0.3, "warp": 0})",
                             R"(0, "moss": {"color": [0.05, 0.2, 0.02], "amount": 1})"}) {
    EXPECT_GT(busyness(pit_with(recipe)), busyness(bare) + 0.5) << recipe;
  }

  const auto cellar_wall_with = [&](std::string_view recipe) {
    open_with(recipe);
    fill(room.moved({0, -5, 0}), "air");
    return color_towards({0, -4, 2}, northwards);
  };
  EXPECT_LT(lightness(cellar_wall_with("0")), 90);
  const IVec3 lit =
      cellar_wall_with(R"(0, "emissive": {"color": [0.1, 1, 0.2], "spacing": 3, "level_spacing": 9, "chance": 1})");
  EXPECT_GT(lit.g, lit.r + 60);
}

TEST_F(SharedEffects, GlassIsSeenThroughAndLetsTheSunIn) {
  open("flat");
  fill(DBox{{-6, 2, -6}, {6, 2.1, 6}}, "glass");
  const auto floor_of = [](std::string_view material) {
    fill(DBox{{-1, -0.1, -1}, {1, 0, 1}}, material);
    return lightness(color_towards({0, 3, 0}, downwards));
  };
  EXPECT_GT(floor_of("plaster"), floor_of("char") + 200);
  EXPECT_NEAR(ground_light(2, 0), ground_light(12, 0), 50);
}

TEST_F(SharedEffects, GrassSwaysAndGoesWithItsGround) {
  open("void");
  const DBox turf{{-2, -0.1, -2}, {2, 0, 0}};
  fill(DBox{{-2, -0.5, -2}, {2, -0.1, 0}}, "stone");
  fill(turf, "grass");
  // From the height of the ground, what is green above the middle of the picture stands on it.
  const auto view = [] { return take({0, 0.01, 1}, northwards); };
  const auto blades = [](Image image) {
    image.size.y /= 2;
    return count_pixels(image, [](const IVec3& color) { return color.g > color.b + 20; });
  };
  const Image before = view();
  EXPECT_GT(blades(before), 200);
  step(30);
  EXPECT_GT(mean_gap(view(), before), 0.5);
  set("wind", 0);
  const Image calm = view();
  step(30);
  EXPECT_LT(mean_gap(view(), calm), 0.3);
  run(Message::command("carve").add(turf));
  EXPECT_EQ(blades(view()), 0);
}

TEST_F(SharedEffects, WaterFoamsAlongItsShore) {
  open("flat");
  const auto brightest_over = [](double depth) {
    fill(DBox{{-3, -1, -3}, {3, 0, 3}}, "char");
    fill(DBox{{-3, -depth, -3}, {3, 0, 3}}, "water");
    return count_pixels(take({0, 2, 0}, downwards), [](const IVec3& color) { return color.r > 100; });
  };
  EXPECT_GT(brightest_over(0.1), brightest_over(0.5) + 50);
}

TEST_F(SharedEffects, SmokeIsAsBrightAsTheLightOnIt) {
  open("flat");
  fill(DBox{{-20, 0, -6}, {20, 12, -5.8}}, "char");
  fill(DBox{{-1, 0, -1}, {1, 2, 1}}, "plaster");
  run(Message::command("carve").add(DBox{{-1, 0, -1}, {1, 2, 1}}));
  step(30);
  const auto dust_at = [](double hours) {
    set("time_of_day", hours);
    set("particles", true);
    const Image dusty = take({0, 1.5, 4}, northwards);
    set("particles", false);
    return mean_gap(dusty, take({0, 1.5, 4}, northwards));
  };
  EXPECT_GT(dust_at(12), 8);
  EXPECT_LT(dust_at(0), 0.6 * dust_at(12));
}

TEST_F(SharedEffects, MotesShowInASunbeamAndFirefliesOverGrassAtNight) {
  const auto specks = [](const DVec3& look, const auto& is_speck) {
    const Image empty = take({0, 1.5, 2.5}, look, postcard * 3);
    set("motes", true);
    const Image image = take({0, 1.5, 2.5}, look, postcard * 3);
    set("motes", false);
    int count = 0;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4) count += is_speck(image.rgba[i + 1] - empty.rgba[i + 1]);
    return count;
  };
  open("flat");
  fill(room.grown(0.1), "char");
  fill(room, "air");
  fill(Sphere{{1.5, 3, 1}, 1}, "air");
  EXPECT_GT(specks(northwards, [](int gain) { return gain > 15; }), 3);

  open("flat", 0);
  const auto glows = [](int gain) { return gain > 80; };
  EXPECT_EQ(specks(northwards, glows), 0);
  fill(DBox{{-12, -0.1, -16}, {12, 0, 2}}, "grass");
  EXPECT_GT(specks(northwards, glows), 3);
}

TEST_F(SharedEffects, CelShadingLightsInFourBands) {
  open("void");
  for (const char* effect : {"sky_occlusion", "lamp_shadows", "shadows", "light_shafts", "ambient_occlusion", "bloom"})
    set(effect, false);
  // Each slab fills its picture, and an eye that opened to the darker ones would make them alike.
  set("eye_adaptation", false);
  set("cel_shading", true);
  set("field_of_view", 10);
  // Upright slabs that turn from the sun, which is so low that the turn is the whole angle.
  set("time_of_day", 17.5);
  const Vec3 sun = daylight_at(17.5).sun;
  std::vector<int> lights;
  for (const float degrees : {10.0F, 45.0F, 68.0F, 82.0F, 98.0F, 112.0F, 135.0F, 170.0F}) {
    const Quat turn = glm::angleAxis(std::atan2(sun.x, sun.z) + glm::radians(degrees), Vec3(0, 1, 0));
    const DVec3 at(0, 3 * static_cast<double>(lights.size()), 0);
    run(Message::command("body")
            .add("boxes", std::vector{DBox{{-0.5, -0.5, -0.1}, {0.5, 0.5, 0}}})
            .add("material", "stone")
            .add("at", at)
            .add("rotation", turn));
    const DVec3 normal(turn * Vec3(0, 0, 1));
    lights.push_back(lightness(color_towards(at + normal + 0.05, -normal)));
  }
  for (std::size_t band = 0; band < 4; ++band) {
    EXPECT_NEAR(lights[2 * band], lights[2 * band + 1], 14) << band;
    if (band > 0) {
      EXPECT_LT(lights[2 * band], lights[2 * band - 1] - 18) << band;
    }
  }
}

}  // namespace
}  // namespace talus
