#include <algorithm>
#include <cmath>
#include <fstream>

#include "client/view/stages.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/client/pictures.hpp"

namespace talus {
namespace {

using test::must;

constexpr IVec3 no_geometry(255, 0, 255);

// Grass, with a ridge 300 m high along z = -1,500, a slab that shades the plain, and a few trees.
constexpr std::string_view ridge_level = R"({
  "lod": {"max_level": 9, "top_radius": 3, "top_y": [-1, 0], "split_k": 2.5, "merge_k": 3},
  "environment": {"sun_direction": [0.1, 0.33, 1]},
  "materials": [{"id": 1, "type": "plain", "physical": "grass"}, {"id": 2, "type": "plain", "physical": "stone"}],
  "nodes": [
    {"kind": "height_zero", "name": "zero"}, {"kind": "warp_none", "name": "still"}, {"kind": "sdf_void", "name": "air"},
    {"kind": "region_xz", "name": "map", "origin": [-50000, -2500], "span": [100000, 2000]},
    {"kind": "height_fbm", "name": "swell", "in": {"height": "zero", "warp": "still"}, "scale": 0.01, "amp": 6, "octaves": 3},
    {"kind": "height_band_fbm", "name": "ridge", "in": {"height": "swell", "warp": "still", "regions": "map"}, "scale": 0.004,
     "amp": 90, "octaves": 6, "mode": "ridged", "a": [0, 1], "b": [0.4, 0.6], "feather": 0.1, "lift": 300},
    {"kind": "height_surface", "name": "land", "in": {"height": "ridge", "sdf": "air"}, "material": 1},
    {"kind": "box", "name": "slab", "in": {"sdf": "land"}, "center": [0, 300, 1500], "half": [200, 20, 200]},
    {"kind": "population", "name": "tree", "per_tile": 1, "tile_m": 256, "radius_tiles": 4, "altitude": [-20, 20],
     "variants": [{}]}]})";

Viewpoint looking(const DVec3& from, const DVec3& at) { return {from, glm::normalize(at - from)}; }

int pixels_differing(const Image& a, const Image& b, int by = 12) {
  int count = 0;
  for (int y = 0; y < a.size.y; ++y) {
    for (int x = 0; x < a.size.x; ++x) count += max_component(glm::abs(a.at(x, y) - b.at(x, y))) > by ? 1 : 0;
  }
  return count;
}

// Frames as a window draws them, so that they can be taken while the terrain streams.
class Horizon : public testing::Test {
 protected:
  Horizon() { add_picture_commands(host); }

  void open(const std::string& level, const Message& settings = {}) {
    host.open_world({.level = level}).value();
    must(host, Message::command("set").add("quality", "low"));
    must(host, Message::command("set").append(settings));
  }
  void open_ridge(const Message& settings = {}) {
    std::ofstream(folder.file("ridge.json")) << ridge_level;
    open(folder.file("ridge.json"), settings);
  }

  Image frame(const Viewpoint& camera, Frame::Kind kind, bool settled,
              std::shared_ptr<const Snapshot> world = nullptr) {
    if (!world) world = host.snapshot();
    const gpu::Texture target(*device, size, gpu::Format::rgba8, gpu::Texture::attachment | gpu::Texture::copy);
    plan = plan_view(*world, true, Frame::Kind::live, size);
    plan.frame.camera = camera;
    plan.frame.kind = kind;
    if (cascades > 0) plan.frame.effects.shadow_cascades = cascades;
    if (net_cells > 0) plan.detail.style.net_cells = net_cells;
    WorldView& view = stages.enter(world).view;
    settled ? view.settle(world, camera, plan.detail) : view.update(world, camera, 1, plan.detail);
    stages.look_beyond(plan);
    stages.draw(plan.frame, target).value();
    Image image{size, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
    target.read(image.rgba).value();
    stages.poll();
    return image;
  }
  Image covered(const Viewpoint& camera) { return frame(camera, Frame::Kind::coverage, true); }
  Image lit(const Viewpoint& camera) { return frame(camera, Frame::Kind::still, true); }
  FarStatus far_status() { return stages.present().renderer->far_terrain().status(); }
  const Level& level() { return *host.snapshot()->level; }
  DVec3 ground_at(double x, double z) { return {x, level().ground({x, z}), z}; }

  DVec3 ray_through(int x, int y) const {
    const Vec2 clip = (Vec2(x + 0.5F, y + 0.5F) / Vec2(size) * 2.0F - 1.0F) * picture_reach(plan.frame);
    return glm::normalize(camera_axes(plan.frame.camera.look) * Vec3(clip.x, -clip.y, 1));
  }

  // The empty pixels whose rays pass deep into a solid of the level: by a share of the range, as detail is coarser
  // there.
  int holes_in(const Image& image, double share) {
    int holes = 0;
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const bool is_under_sky = !plan.frame.roofed && y + 1 < size.y && image.at(x, y + 1) == no_geometry;
        if (image.at(x, y) != no_geometry || is_under_sky) continue;
        std::vector<DVec3> points;
        for (int step = 0; 4 * std::pow(1.1, step) < 0.9 * plan.detail.view_distance; ++step)
          points.push_back(plan.frame.camera.position + ray_through(x, y) * (4 * std::pow(1.1, step)));
        const std::vector<LevelSample> samples = level().sample(points, 0.1);
        holes += std::ranges::any_of(points, [&](const DVec3& point) {
          return samples[&point - points.data()].distance < -share * glm::distance(point, plan.frame.camera.position);
        });
      }
    }
    return holes;
  }

  // From a view of which only the horizon has arrived, and faster than the rest can.
  void fly(Viewpoint camera, const DVec3& stride, double clearance) {
    do {
      frame(camera, Frame::Kind::coverage, false);
    } while (!stages.terrain_stats().has_horizon);
    int streaming = 0;
    for (int step = 0; step < 16; ++step) {
      camera.position += stride;
      if (clearance > 0)
        camera.position.y = std::max(ground_at(camera.position.x, camera.position.z).y, 0.0) + clearance;
      const Image image = frame(camera, Frame::Kind::coverage, step == 7);
      streaming += stages.pending() > 0 ? 1 : 0;
      EXPECT_EQ(holes_in(image, 0.06), 0) << "step " << step;
    }
    EXPECT_GT(streaming, 8);
  }

  test::ScratchFolder folder;
  Host host{2};
  std::unique_ptr<gpu::Device> device = gpu::Device::open().value();
  Stages stages{*device, host.jobs()};
  IVec2 size{160, 90};
  double net_cells = 0;  // In place of the preset's.
  int cascades = 0;      // Likewise.
  ViewPlan plan;
};

std::string published(const std::string& file) {
  const char* data = std::getenv("TALUS_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
  return data != nullptr ? format_text("{}/levels/{}", data, file) : "";
}

TEST_F(Horizon, TheGpuGivesThePublishedDistances) {
  if (published("").empty()) GTEST_SKIP() << "TALUS_TEST_DATA is not set";
  std::map<std::string, std::vector<nlohmann::json>> by_level;
  std::ifstream lines(published("reference.jsonl"));
  for (std::string line; std::getline(lines, line);) {
    const nlohmann::json row = nlohmann::json::parse(line);
    by_level[row["level"]].push_back(row);
  }
  EXPECT_EQ(by_level.size(), 4U);
  for (const auto& [file, rows] : by_level) {
    open(published(file));
    std::vector<DVec3> points;
    for (const nlohmann::json& row : rows)
      points.emplace_back(row["at"][0].get<double>(), row["at"][1].get<double>(), row["at"][2].get<double>());
    const nlohmann::json gpu = must(host, Message::command("sample").add("points", points).add("device", "gpu"));
    const nlohmann::json cpu = must(host, Message::command("sample").add("points", points));
    EXPECT_EQ(gpu["materials"], cpu["materials"]) << file;
    double worst = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double distance = gpu["distances"][i];
      worst = std::max({worst, std::abs(distance - cpu["distances"][i].get<double>())});
      EXPECT_NEAR(distance, rows[i]["distance"].get<double>(), 0.02) << rows[i];
    }
    EXPECT_LT(worst, 0.02) << file;
    RecordProperty(file, std::to_string(worst));
  }
}

TEST_F(Horizon, TheGpuAgreesWithTheProcessorAsWell900KilometresOut) {
  open("valley");
  Random random(3);
  std::vector<DVec3> points;
  for (const DVec3& centre : {DVec3(0), DVec3(9e5, 0, -9e5)}) {
    for (int i = 0; i < 200; ++i)
      points.push_back(centre + DVec3(random.between(-900, 900), random.between(-20, 90), random.between(-900, 900)));
  }
  const nlohmann::json gpu = must(host, Message::command("sample").add("points", points).add("device", "gpu"));
  const std::vector<LevelSample> cpu = level().sample(points, 0.1);
  for (std::size_t i = 0; i < points.size(); ++i)
    EXPECT_NEAR(gpu["distances"][i].get<double>(), cpu[i].distance, 0.005) << i;
}

TEST_F(Horizon, AFastFlightOverTheContinentLeavesNoGroundEmpty) {
  open("continent");
  fly({host.camera().position, glm::normalize(Vec3(1, -0.35F, -0.6F))}, {45, 0, -27}, 60);
}

TEST_F(Horizon, AFastFlightOverThePlanetLeavesNoGroundEmpty) {
  if (published("").empty()) GTEST_SKIP() << "TALUS_TEST_DATA is not set";
  open(published("planet.json"));
  fly({{-2332, 152, -38199}, glm::normalize(Vec3(0.7F, -0.3F, 0.7F))}, {35, 0, 35}, 40);
}

TEST_F(Horizon, AFastFlightThroughTheArcologyLeavesNoWallEmpty) {
  open("arcology");
  fly(host.camera(), DVec3(host.camera().look) * 7.0, 0);
}

TEST_F(Horizon, NothingMovesWhenDetailChangesAndEachDoublingAddsAsMuch) {
  open_ridge(Message().add("style", "smooth").add("shadows", false).add("view_distance", 2500));
  size = {320, 180};
  net_cells = 200;
  const Viewpoint camera = looking({3, 520, -1400}, {900, 100, -1500});
  // The same view, with every anchor left behind in one direction and then in the other.
  std::vector<Image> images;
  std::vector<std::size_t> quads;
  for (const double side : {-1.0, 1.0}) {
    for (const double away : {200.0, 70.0, 35.0}) covered({camera.position + DVec3(side * away, 0, 0), camera.look});
    images.push_back(lit(camera));
    quads.push_back(far_status().quads);
  }
  EXPECT_NE(quads[0], quads[1]);
  EXPECT_LT(pixels_differing(images[0], images[1], 3), 8);

  std::vector<std::size_t> blocks;
  for (const double metres : {25'000, 50'000, 100'000, 200'000}) {
    Detail detail = plan.detail;
    detail.view_distance = metres;
    const EditFoci no_edits;
    const Rings rings(detail, 0.1, camera, {}, no_edits, {});
    std::size_t roots = 0;
    for_each_cell(rings.roots(), [&](const IVec3& block) { roots += rings.wants(block, rings.levels() - 1) ? 1 : 0; });
    EXPECT_EQ(rings.levels(), 11 + std::ssize(blocks));
    EXPECT_LE(blocks.emplace_back(roots), 450U);
  }
}

TEST_F(Horizon, ABlastInAHillsideAndATowerShowFrom500MetresInBothStyles) {
  open_ridge(Message().add("field_of_view", 12));
  const DVec3 hillside = ground_at(0, -1300);
  const Viewpoint camera = looking(hillside + DVec3(0, 100, 490), hillside);
  // Any edit brings more detail, which alone would change the picture.
  must(host, Message::command("fill").add(Sphere{hillside - DVec3(0, 2, 0), 0.2}).add("material", "air"));
  std::map<std::string, Image> whole;
  for (const char* style : {"cubes", "smooth"}) {
    must(host, Message::command("set").add("style", style));
    whole[style] = lit(camera);
  }
  must(host, Message::command("blast").add("at", hillside).add("radius", 8).add("power", 400));
  must(host, Message::command("set").add("max_bodies", 0));
  for (const char* style : {"smooth", "cubes"}) {
    must(host, Message::command("set").add("style", style));
    EXPECT_GT(pixels_differing(lit(camera), whole[style]), 60) << style;
  }

  const DVec3 foot = ground_at(40, -1200);
  must(host, Message::command("fill").add(DBox{foot, foot + DVec3(2, 70, 2)}).add("material", "brick"));
  const Image image = lit(looking(camera.position, foot + DVec3(0, 50, 0)));
  int brick = 0;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) brick += image.rgba[i] > image.rgba[i + 1] + 10 ? 1 : 0;
  EXPECT_GT(brick, 60);
}

TEST_F(Horizon, ARidgeAndABoxCastShadowsFarBeyondTheShadowMap) {
  open_ridge(Message().add("field_of_view", 10).add("clouds", "off"));
  size = {9, 9};
  const DVec3 sun(0.1, 0.33, 1);
  // Under the slab, behind the ridge, and beyond its shadow.
  const auto brightnesses = [&] {
    const auto at = [&](const DVec3& point) { return lit(looking({1200, 1500, point.z}, point)).at(4, 4).g; };
    return IVec3(at(DVec3(0, 300, 1500) - sun * (300 / sun.y)), at({0, 0, -2100}), at({0, 0, -2700}));
  };
  must(host, Message::command("set").add("shadows", false));
  const IVec3 unshaded = brightnesses();
  must(host, Message::command("set").add("shadows", true));
  const IVec3 darkening = unshaded - brightnesses();
  EXPECT_GT(darkening[0], 8);
  EXPECT_GT(darkening[1], 8);
  EXPECT_LT(std::abs(darkening[2]), 3);
}

TEST_F(Horizon, ShadowsStayTrueWhileTheFinestCascadeRestsAndWhenItWakes) {
  open("flat", Message().add("view_distance", 150).add("field_of_view", 20).add("time_of_day", 12));
  cascades = 3;
  size = {33, 33};
  const DVec3 sun(daylight_at(12).sun);
  const auto ground_from = [&](double height, int frames) {
    const Viewpoint camera = looking(sun * height + DVec3(0.3 * height, 0, 0), DVec3(0));
    while (--frames > 0) frame(camera, Frame::Kind::live, true);
    return frame(camera, Frame::Kind::live, true).at(16, 16).g;
  };
  const auto hang = [&](const char* material) {
    must(host, Message::command("fill").add(Sphere{sun * 9.0, 1}).add("material", material));
  };
  const int sunny = ground_from(3, 1);
  hang("stone");
  EXPECT_LT(ground_from(3, 1), sunny - 30);
  EXPECT_LT(ground_from(45, 40), sunny - 30);
  hang("air");
  EXPECT_NEAR(ground_from(3, 1), sunny, 3);
}

TEST_F(Horizon, AFelledTreeStaysDownFromAfar) {
  open_ridge(Message().add("field_of_view", 10));
  const DVec3 foot = level().props(0, {0, 0})->at(0).transform.position;
  const Viewpoint camera = looking(foot + DVec3(0, 15, 200), foot);
  const Image standing = covered(camera);
  const std::size_t props = far_status().props;
  must(host, Message::command("fill").add(Sphere{foot, 1.5}).add("material", "air"));
  EXPECT_GT(pixels_differing(covered(camera), standing), 50);
  EXPECT_EQ(far_status().props, props - 1);
}

TEST_F(Horizon, AFullPoolCostsDetailLeavesNoHoleAndIsReported) {
  open_ridge(Message().add("style", "smooth").add("terrain_memory", 2));
  const Viewpoint camera = looking({0, 12, -900}, {300, 0, -1200});
  EXPECT_EQ(holes_in(covered(camera), 0.1), 0);
  EXPECT_TRUE(stages.pool_full());
  EXPECT_LE(far_status().pool_bytes, 2U << 20);
  must(host, Message::command("set").add("terrain_memory", 100));
  covered(camera);
  EXPECT_FALSE(stages.pool_full());

  must(host, Message::command("set").add("terrain_memory", 1));
  EXPECT_TRUE(host.set_camera(camera));
  must(host, test::on_file("shot", folder.file("shot.png")).add("size", size).add("view", "coverage"));
  EXPECT_EQ(must(host, Message::command("status"))["pool_full"], true);
}

TEST_F(Horizon, ARevisedLevelIsSampledOnlyWhereItChangedAndNeverVanishes) {
  open_ridge();
  const Viewpoint camera = looking({0, 150, 0}, {0, 0, -400});
  std::shared_ptr<const Snapshot> world = host.snapshot();
  const Image before = covered(camera);
  const auto sampled_after = [&](const std::optional<std::vector<DBox>>& changed) {
    auto revised = std::make_shared<Snapshot>(*world);
    revised->generated = std::make_shared<GeneratedChunks>(world->level);
    revised->revision = std::make_shared<LevelRevision>(world->generated, changed, world->revision);
    const std::uint64_t earlier = far_status().nets_sampled;
    EXPECT_EQ(pixels_differing(frame(camera, Frame::Kind::coverage, false, revised), before), 0);
    EXPECT_EQ(pixels_differing(frame(camera, Frame::Kind::coverage, true, revised), before), 0);
    world = revised;
    return far_status().nets_sampled - earlier;
  };
  EXPECT_EQ(sampled_after(std::vector<DBox>()), 0U);
  const std::uint64_t in_a_box = sampled_after(std::vector{DBox{{500, -5, 500}, {510, 5, 510}}});
  EXPECT_GT(in_a_box, 0U);
  EXPECT_GT(sampled_after(std::nullopt), 8 * in_a_box);
}

TEST_F(Horizon, APortalShowsWhatIsBeyondItInTheOtherWorldAndNothingBefore) {
  open("void", Message().add("view_distance", 300));
  EXPECT_TRUE(host.set_camera({{0, 1.62, 0}, {0, 0, -1}}));
  must(host, R"({"do": "portal", "level": "flat"}
                {"do": "travel", "world": 2})");
  const Viewpoint start = host.camera();
  const DVec3 behind = start.position - DVec3(start.look) * 7.0;
  must(host, Message::command("fill").add(DBox{behind - 3.0, behind + 3.0}).add("material", "brick"));
  must(host, Message::command("travel").add("world", 1));

  const Image image = covered(host.camera());
  EXPECT_NE(image.at(80, 52), no_geometry) << "the ground beyond";
  EXPECT_EQ(image.at(80, 38), no_geometry) << "the sky beyond";
  EXPECT_EQ(image.at(30, 52), no_geometry) << "beside it";
  must(host, Message::command("fill").add(DBox{{-1, 1.8, -6}, {1, 3, -5}}).add("material", "brick"));
  EXPECT_NE(covered(host.camera()).at(80, 38), no_geometry) << "what stands before it";
}

}  // namespace
}  // namespace talus
