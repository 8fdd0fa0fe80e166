#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "client/view/governor.hpp"
#include "client/view/world_view.hpp"
#include "support/scratch_folder.hpp"
#include "talus/core/jobs.hpp"
#include "talus/host/host.hpp"

namespace talus {
namespace {

// Keeps what a renderer would be given.
class Recorder final : public MeshStore {
 public:
  struct Mesh {
    GridId grid;
    IVec3 chunk;
    std::uint64_t digest;
    std::uint64_t fluid_digest = 0;
    std::optional<unsigned> capped_sides;  // Set while it is shown.
  };

  void set_palette(const Palette&) override {}
  GridId add_grid(const GridPlacement& placement) override { return grids.emplace(++last_id_, placement).first->first; }
  void move_grid(GridId grid, const Pose& pose) override { grids.at(grid).pose = pose; }
  void remove_grid(GridId grid) override { EXPECT_EQ(grids.erase(grid), 1U); }
  std::optional<MeshId> add_mesh(GridId grid, const IVec3& chunk, const ChunkQuads& quads) override {
    std::uint64_t digest = 0;
    for (const Quad& quad : quads.surface.quads) digest += mix_bits(std::bit_cast<std::uint64_t>(quad));
    for (const Quad& quad : quads.caps.quads) digest += mix_bits(~std::bit_cast<std::uint64_t>(quad));
    ++added;
    meshes.emplace(++last_id_, Mesh{grid, chunk, digest});
    replace_fluid(last_id_, quads.fluid);
    return last_id_;
  }
  bool replace_fluid(MeshId mesh, std::span<const FluidQuad> quads) override {
    Hasher hasher;
    hasher.bytes(quads.data(), quads.size_bytes());
    meshes.at(mesh).fluid_digest = quads.empty() ? 0 : hasher.digest();
    return true;
  }
  void show_mesh(MeshId mesh, unsigned capped_sides) override { meshes.at(mesh).capped_sides = capped_sides; }
  void hide_mesh(MeshId mesh) override { meshes.at(mesh).capped_sides.reset(); }
  void remove_mesh(MeshId mesh) override { EXPECT_EQ(meshes.erase(mesh), 1U); }
  double fullness() const override { return 0; }

  /// A digest of each mesh that is shown, with its place in the pattern and its caps.
  std::multiset<std::uint64_t> shown() const {
    std::multiset<std::uint64_t> digests;
    for (const auto& [id, mesh] : meshes) {
      if (!mesh.capped_sides || (mesh.digest == 0 && mesh.fluid_digest == 0)) continue;
      const GridPlacement& grid = grids.at(mesh.grid);
      Hasher hasher;
      hasher(grid.lod, grid.pattern_origin, mesh.chunk, mesh.digest, mesh.fluid_digest, *mesh.capped_sides);
      digests.insert(hasher.digest());
    }
    return digests;
  }

  /// The detail levels of the shown terrain meshes that hold a point.
  std::vector<int> levels_at(const DVec3& point) const {
    std::vector<int> levels;
    for (const auto& [id, mesh] : meshes) {
      const GridPlacement& grid = grids.at(mesh.grid);
      if (mesh.capped_sides && chunk_of(voxel_at(point, grid.voxel_size)) == mesh.chunk) levels.push_back(grid.lod);
    }
    return levels;
  }

  std::map<GridId, GridPlacement> grids;
  std::map<MeshId, Mesh> meshes;
  int added = 0;

 private:
  std::uint32_t last_id_ = 0;
};

struct Stage {
  explicit Stage(int threads, const std::string& level = "flat") : host(threads) {
    host.open_world({.level = level}).value();
  }

  void run(const Message& command) { ASSERT_FALSE(host.execute(command).error) << command.json(); }
  void fill(const Shape& shape) { run(Message::command("fill").add(shape).add("material", "brick")); }
  void carve(const Shape& shape) { run(Message::command("carve").add(shape)); }
  void frame() { view.update(host.snapshot(), camera, 1, detail); }
  void settle() { view.settle(host.snapshot(), camera, detail); }

  std::multiset<std::uint64_t> freshly_meshed() {
    Recorder fresh;
    WorldView other(fresh, host.jobs());
    other.settle(host.snapshot(), camera, detail);
    return fresh.shown();
  }

  Host host;
  Viewpoint camera{{0, 2, 0}};
  Detail detail{.view_distance = 60, .full_voxels = 100, .ring_voxels = 100};
  Recorder store;
  WorldView view{store, host.jobs()};
};

TEST(View, FlowingWaterLeavesNoStaleMeshAndRemeshesNothingSolid) {
  // Near, and in a coarser ring.
  for (const double x : {0.0, 25.6}) {
    Stage stage(1);
    stage.run(Message::command("set").add("weathering", false));
    stage.fill(DBox{{x - 2, 0, -2}, {x + 2, 1, 2}});
    stage.run(Message::command("fill").add(DBox{{x - 1.8, 0, -1.8}, {x + 1.8, 1, 1.8}}).add("material", "air"));
    stage.run(Message::command("fill").add(DBox{{x - 1.8, 0, -1.8}, {x - 0.8, 1, 1.8}}).add("material", "water"));
    stage.settle();
    const int added = stage.store.added;
    const auto before = stage.store.shown();
    for (int frame = 0; frame < 40; ++frame) {
      stage.run(Message::command("step").add("ticks", 2));
      stage.frame();
    }
    stage.settle();
    EXPECT_NE(stage.store.shown(), before);
    EXPECT_EQ(stage.store.shown(), stage.freshly_meshed());
    EXPECT_EQ(stage.store.added, added);
  }
}

TEST(View, AnyFlightEndsWithTheMeshesOfItsLastRingsAlone) {
  Stage stage(1);
  stage.fill(DBox{{-4, 0, -4}, {4, 9, 4}});
  const std::shared_ptr<const Snapshot> world = stage.host.snapshot();
  const TerrainSource source{
      {world->level, world->voxel_size, world->limits}, {}, world->generated, world->edited, world->palette};
  MeshQueue queue(stage.host.jobs());
  const auto finish = [&](TerrainMeshes& terrain) {
    while (terrain.stream(stage.camera.look) > 0) {
      while (queue.help()) continue;
    }
  };
  const EditFoci no_edits;
  Rings rings(stage.detail, world->voxel_size, stage.camera, {}, no_edits, {});
  TerrainMeshes flown(stage.store, nullptr, queue, source, rings.levels());
  Random random(1);
  for (int leg = 0; leg < 6; ++leg) {
    // Steps that move only the finest anchors, or all of them, while meshing lags behind.
    for (int frame = 0; frame < 25; ++frame) {
      stage.camera.position += DVec3(random.between(-1, 1), 0, random.between(-1, 1)) * (1.0 + leg);
      rings = Rings(stage.detail, world->voxel_size, stage.camera, {}, no_edits, rings);
      flown.choose(rings, false);
      flown.stream(stage.camera.look);
      for (int job = 0; job < 20 && queue.help();) ++job;
    }
    finish(flown);
    Recorder store;
    TerrainMeshes fresh(store, nullptr, queue, source, rings.levels());
    fresh.choose(rings, false);
    finish(fresh);
    ASSERT_FALSE(store.shown().empty());
    EXPECT_EQ(stage.store.shown(), store.shown()) << leg;
    EXPECT_EQ(flown.block_count(), fresh.block_count()) << leg;
  }
}

TEST(View, DiggingAcrossBordersInEveryFrameLeavesNoStaleMesh) {
  for (const int threads : {1, 3}) {
    Stage stage(threads);
    stage.run(
        Message::command("body").add("boxes", std::vector{DBox{{-4, 1, -4}, {4, 1.4, 4}}}).add("material", "wood"));
    Random random(threads);
    // Without settling first, so that edits also race the first meshes.
    for (int frame = 0; frame < 150; ++frame) {
      const int spread = frame % 3 == 0 ? 12 : 1;
      const DVec3 corner = 3.2 * DVec3(random.below(2 * spread + 1) - spread, 0, random.below(2 * spread + 1) - spread);
      const DVec3 nudge(random.between(-0.5F, 0.5F), random.between(-0.4F, 1.4F), random.between(-0.5F, 0.5F));
      const Sphere ball{corner + nudge, random.between(0.08F, 0.7F)};
      frame % 4 == 0 ? stage.fill(ball) : stage.carve(ball);
      stage.frame();
    }
    stage.settle();
    EXPECT_EQ(stage.store.shown(), stage.freshly_meshed()) << threads << " threads";
  }
}

TEST(View, ALoadMayTakeAwayTheVoxelsThatWereShownOrGiveThemOtherMeanings) {
  const test::ScratchFolder folder;
  const std::string save = folder.file("before.talus");
  const DBox left{{2.4, 0, 1}, {3.2, 1, 2}};
  Stage stage(1);
  const auto paint = [&](std::string_view material) {
    stage.run(Message::command("brush").add(left).add("material", material).add("color", DVec3(0.9, 0.1, 0.1)));
  };
  stage.fill(left.moved({0.8, 0, 0}));
  stage.run(Message::command("save").add("file", folder.file("empty.talus")));
  paint("glass");
  stage.run(Message::command("save").add("file", save));
  stage.run(Message::command("load").add("file", folder.file("empty.talus")));
  // The same entry of the palette, which now hides the face of the next chunk.
  paint("wood");
  stage.settle();
  stage.run(Message::command("load").add("file", save));
  stage.settle();
  EXPECT_EQ(stage.store.shown(), stage.freshly_meshed());

  paint("wood");
  stage.run(Message::command("ignite").add(left));
  stage.run(Message::command("step").add("ticks", 200));
  stage.settle();
  const std::size_t entries = stage.host.snapshot()->palette->entries().size();
  stage.run(Message::command("load").add("file", save));
  ASSERT_LT(stage.host.snapshot()->palette->entries().size(), entries);
  stage.settle();
  EXPECT_EQ(stage.store.shown(), stage.freshly_meshed());
}

TEST(View, AnEditRemeshesOnlyTheChunksThatItTouches) {
  Stage stage(1);
  stage.carve(Sphere{{0, 0, 0}, 0.1});
  stage.settle();
  const auto remeshed_by_digging = [&](const DVec3& voxel) {
    const int before = stage.store.added;
    stage.carve(DBox{voxel, voxel + 0.1});
    stage.settle();
    return stage.store.added - before;
  };
  EXPECT_EQ(remeshed_by_digging({1.5, -0.1, 1.5}), 1);
  EXPECT_EQ(remeshed_by_digging({0, -0.1, 1.5}), 2);
  EXPECT_EQ(remeshed_by_digging({0, -0.3, 0}), 4);
}

TEST(View, PiecesThatComeLooseReplaceWhatTheyWereInOneFrame) {
  Stage stage(1);
  stage.fill(DBox{{-36, 4, -36}, {36, 4.1, 36}});
  stage.fill(DBox{{0, 0, 0}, {0.5, 4, 0.5}});
  stage.settle();
  // The roof leaves the terrain, and then breaks in two.
  for (const DBox& cut : {DBox{{-1, 1, -1}, {1, 2, 1}}, DBox{{-1, 3, -40}, {-0.5, 5, 40}}}) {
    const auto before = stage.store.shown();
    const std::size_t bodies = stage.host.snapshot()->bodies.size();
    stage.carve(cut);
    ASSERT_EQ(stage.host.snapshot()->bodies.size(), bodies + 1);
    const auto after = stage.freshly_meshed();
    int frames_of_waiting = 0;
    for (stage.frame(); stage.store.shown() == before; stage.frame()) ASSERT_LT(++frames_of_waiting, 100);
    EXPECT_GT(frames_of_waiting, 0);
    EXPECT_EQ(stage.store.shown(), after);
    stage.settle();
  }
}

TEST(View, TheGroundIsDrawnExactlyOnceWhileDetailChanges) {
  Stage stage(1);
  stage.detail.view_distance = 200;
  stage.carve(Sphere{{20, 0, 0}, 2});
  stage.settle();
  std::set<int> levels_seen;
  for (int frame = 0; frame < 40; ++frame) {
    stage.camera.position.x += 2.5;
    stage.frame();
    for (int x = 1; x < 120; x += 3) {
      const std::vector<int> levels = stage.store.levels_at({x, -0.05, 1});
      ASSERT_EQ(levels.size(), 1U) << "frame " << frame << ", x " << x;
      levels_seen.insert(levels[0]);
    }
  }
  EXPECT_GE(levels_seen.size(), 4U);
}

TEST(View, FlyingFasterThanItLoadsUsesBoundedMemory) {
  Stage stage(1);
  stage.detail = {.view_distance = 150, .full_voxels = 200, .ring_voxels = 150};
  using Peaks = std::array<std::size_t, 4>;
  const auto fly = [&](int frames) {
    Peaks peaks{};
    for (int frame = 0; frame < frames; ++frame) {
      stage.camera.position.x += 37;
      stage.run(Message::command("camera").add("at", stage.camera.position).add("look", Vec3(1, 0, 0)));
      stage.frame();
      EXPECT_GT(stage.view.pending(), 0U);
      const Peaks now{stage.store.meshes.size(), stage.view.block_count(), stage.view.pending(),
                      stage.host.snapshot()->generated->size()};
      std::ranges::transform(peaks, now, peaks.begin(), std::ranges::max);
    }
    return peaks;
  };
  const Peaks early = fly(30);
  const Peaks late = fly(270);
  for (std::size_t i = 0; i < early.size(); ++i) EXPECT_LE(late[i], early[i] * 5 / 4) << "measure " << i;
  stage.settle();
  EXPECT_EQ(stage.store.levels_at(stage.camera.position - DVec3(0, 2.05, 0)), std::vector{0});
}

TEST(View, ANewWorldReleasesTheOld) {
  Stage stage(2);
  stage.run(Message::command("body").add("boxes", std::vector{DBox{{0, 1, 0}, {1, 2, 1}}}).add("material", "wood"));
  stage.settle();
  EXPECT_FALSE(stage.store.meshes.empty());
  stage.host.open_world({.level = "void"}).value();
  stage.settle();
  EXPECT_TRUE(stage.store.meshes.empty());
}

TEST(View, ASpinningBodyTurnsAboutItsCentreOfMass) {
  const DVec3 local_centre(5, 0, 0);
  const DVec3 centre(900'000, 3, 0);
  const auto turned_by = [&](float radians) {
    Pose pose{.rotation = glm::angleAxis(radians, Vec3(0, 1, 0))};
    pose.position = centre - pose.basis() * local_centre;
    return pose;
  };
  const BodySnapshot body{.volume = {.pose = turned_by(1)}, .previous = turned_by(0), .local_centre = local_centre};
  const Pose halfway = interpolated_pose(body, 0.5);
  EXPECT_LT(glm::distance(halfway.to_world(local_centre), centre), 1e-6);
  EXPECT_LT(glm::distance(halfway.position, turned_by(0.5F).position), 1e-5);
}

TEST(Governor, SettlesWhereFramesAreQuickEnoughAndIgnoresSpikes) {
  for (const double ms_a_megapixel : {30.0, 120.0, 300.0}) {
    Governor governor;
    std::set<double> late_choices;
    for (int frame = 0; frame < 400; ++frame) {
      const double pixels = governor.effort().pixels;
      governor.record(frame % 7 == 0 ? 500 : 10 + ms_a_megapixel * pixels / 1e6);
      if (frame > 200) late_choices.insert(pixels);
    }
    ASSERT_EQ(late_choices.size(), 1U);
    EXPECT_NEAR(10 + ms_a_megapixel * *late_choices.begin() / 1e6, 48, 12);
  }
}

}  // namespace
}  // namespace talus
