#include "elements/scene.hpp"
#include "support/scratch_folder.hpp"
#include "talus/core/simd.hpp"
#include "talus/host/host.hpp"

namespace talus::test {
namespace {

// A flood over a ledge and through a tunnel, with mud, sand, floaters and a fire.
void stage_everything(Scene& scene) {
  scene.allow_weathering();
  scene.build_tank({{-8, 0, -8}, {8, 4, 8}});
  scene.fill(DBox{{-8, 0, -8}, {-3, 1, 8}}, "dirt");
  scene.fill(DBox{{-8, 1, -8}, {-5, 2.5, 8}}, "water");
  scene.fill(DBox{{-1, 0.3, -8}, {0, 1, 0}});
  scene.fill(DBox{{-2, 0, 1}, {-1, 0.3, 2}}, "mud");
  scene.fill(DBox{{1, 2, 1}, {1.6, 4, 1.6}}, "sand");
  scene.fill(DBox{{4, 0, 4}, {4.6, 2, 4.6}}, "wood");
  scene.fill(Sphere{{4.3, 2.4, 4.3}, 0.8}, "leaves");
  scene.ignite(Sphere{{4.3, 2, 4.3}, 0.6});
  for (int i = 0; i < 6; ++i) scene.add({.boxes = {{DVec3(0), {0.8, 0.2, 0.4}}}, .pose = {{-6, 3, i - 3.0}}}, "planks");
  scene.ignite(Sphere{{-6, 3, 0}, 1});
}

std::uint64_t hash_of_everything(int threads) {
  Scene scene(0.1, threads);
  stage_everything(scene);
  scene.run(3);
  EXPECT_GT(scene.burning(), 0);
  EXPECT_GT(scene.simulation.activity().active_cells, 0);
  EXPECT_GT(scene.simulation.physics().awake_count(), 0U);
  return scene.hash();
}

TEST(ElementState, IsTheSameOnAnyThreadsAndInstructionSet) {
  const std::uint64_t expected = hash_of_everything(1);
  EXPECT_EQ(hash_of_everything(2), expected);
  EXPECT_EQ(hash_of_everything(5), expected);
  for (const std::string& target : simd_targets()) {
    ASSERT_TRUE(use_simd_target(target));
    EXPECT_EQ(hash_of_everything(1), expected) << target;
  }
  ASSERT_TRUE(use_simd_target(""));
}

TEST(ElementState, GoesOnFromACheckpointOfAnyTick) {
  Scene scene;
  stage_everything(scene);
  for (const int ticks : {0, 31, 61, 271}) {
    scene.step(ticks);
    Scene twin;
    ASSERT_TRUE(twin.simulation.restore(scene.simulation.checkpoint()));
    for (Scene* each : {&scene, &twin}) {
      each->carve(Sphere{{-4, 1, ticks * 0.01}, 0.5});
      each->step(45);
    }
    ASSERT_EQ(twin.hash(), scene.hash()) << ticks;
  }
}

TEST(ElementState, WaterFlowsOnWhenItsCacheIsDropped) {
  Scene scene;
  scene.build_tank({{0, 0, 0}, {4, 3, 1}});
  scene.fill(DBox{{0, 0, 0}, {1, 2, 1}}, "water");
  scene.run(0.3);
  Checkpoint checkpoint = scene.simulation.checkpoint();
  for (SystemState& system : checkpoint.systems) system.cache.reset();
  ASSERT_TRUE(scene.simulation.restore(checkpoint));
  EXPECT_TRUE(scene.comes_to_rest(40));
  EXPECT_NEAR(scene.depth_at(3.95, 0.5), 0.5, 0.02);
}

TEST(ElementState, DoesNotHoldTheCameraOrWhatIsAtRest) {
  const auto state_bytes = [](Scene& scene) {
    const Checkpoint checkpoint = scene.simulation.checkpoint();
    const auto state = std::ranges::find(checkpoint.systems, "elements", &SystemState::name);
    return state->lasting.size() + state->cache.value_or("").size();
  };
  Scene scene;
  const std::size_t empty = state_bytes(scene);
  scene.build_tank({{-4, 0, -4}, {4, 2, 4}});
  scene.fill(DBox{{-4, 0, -4}, {4, 1, 4}}, "water");
  scene.run(0.5);
  const std::uint64_t hash = scene.hash();
  EXPECT_TRUE(scene.simulation.set_focus({500, 0, 0}));
  EXPECT_EQ(scene.hash(), hash);
  EXPECT_TRUE(scene.simulation.set_focus({5, 0, 0}));
  scene.run(3);
  EXPECT_EQ(state_bytes(scene), empty);
}

TEST(ElementCommands, CountLightAndPin) {
  Host host(1);
  const auto reply_to = [&](std::string_view line) { return host.execute(line).json; };
  reply_to(R"({"do": "world", "level": "flat", "voxel_size": 1})");
  reply_to(R"({"do": "fill", "box": [[0, 5, 0], [1, 7, 1]], "material": "water"})");
  reply_to(R"({"do": "fill", "box": [[9, 0, 0], [12, 1, 1]], "material": "wood"})");
  EXPECT_TRUE(reply_to(R"({"do": "ignite", "box": [[9, -1, 0], [11, 1, 1]]})").contains(R"("lit": 2)"));
  EXPECT_TRUE(reply_to(R"({"do": "status"})").contains(R"("active_cells": 2, "burning": 2)"));
  reply_to(R"({"do": "step", "ticks": 100})");
  EXPECT_TRUE(reply_to(R"({"do": "count", "box": [[-8, 0, -8], [8, 9, 8]]})").contains(R"("fluids": {"water": 2})"));

  EXPECT_TRUE(
      reply_to(R"({"do": "set", "active_box": [[50, 0, 0], [60, 9, 9]]})").contains("[[50, 0, 0], [60, 9, 9]]"));
  reply_to(R"({"do": "step", "ticks": 6})");
  EXPECT_TRUE(reply_to(R"({"do": "status"})").contains(R"("active_cells": 0)"));
  EXPECT_TRUE(reply_to(R"({"do": "set", "active_box": [[1, 0, 0], [0, 9, 9]]})").contains("min below max"));
  EXPECT_TRUE(reply_to(R"({"do": "set", "active_box": 3})").contains("must be null or a box"));
  EXPECT_FALSE(host.execute(R"({"do": "set", "active_box": null})").error);
  EXPECT_TRUE(host.execute(R"({"do": "ignite"})").error);
}

Result<MaterialTable> materials_from(const std::string& text) {
  const ScratchFolder folder;
  folder.write("own.toml", text);
  return MaterialTable::from_folder(folder.path());
}

std::string material_text(const std::string& name, const std::string& keys) {
  return format_text("[[material]]\nname = \"{}\"\ncolor = [1, 1, 1]\ndensity = 900\nstrength = 1\n{}\n", name, keys);
}

TEST(MaterialRules, AreDataThatAFileCanAddTo) {
  const auto materials = materials_from(
      material_text("paper", "flammable = true\nburn_time = 1\nburns_to = \"slag\"\nburn_yield = 1") +
      material_text("slag", "") + material_text("oil", "fluid = true") +
      material_text("salt", "soaks_to = \"air\"\nsoak_time = 1") + material_text("grass", "flammable = true"));
  ASSERT_TRUE(materials) << materials.error().message;
  EXPECT_EQ((*materials)[*materials->find("grass")].rules.burns_to.name, "scorched");
  const auto palette = std::make_shared<Palette>(*materials);
  Scene scene({palette, open_level("flat", *palette, 1, 0).value(), 1});
  scene.allow_weathering();
  scene.fill(DBox{{5, 0, 5}, {8, 1, 6}}, "paper");
  scene.ignite(Sphere{{5.5, 0.5, 5.5}, 0.1});
  scene.fill(DBox{{0, -1, 0}, {1, 0, 1}}, "oil");
  scene.fill(DBox{{0, -2, 0}, {1, -1, 1}}, "salt");
  scene.run(8);
  EXPECT_EQ(scene.count("slag"), 3);
  EXPECT_EQ(scene.count("oil", DBox{{0, -2, 0}, {1, -1, 1}}), 1);
}

TEST(MaterialRules, ThatAreWrongAreNamed) {
  const auto error_of = [](const std::string& keys) {
    return materials_from(material_text("own", keys)).error_or(Error{"no error"}).message;
  };
  EXPECT_TRUE(error_of("burns_to = \"asj\"")
                  .contains(R"(own.toml:1: material "own": "burns_to": unknown material "asj" (did you mean "ash"?))"));
  EXPECT_TRUE(error_of("dissolves_to = \"sand\"").contains("must name a fluid"));
  EXPECT_TRUE(error_of("soaks_to = \"water\"").contains("must not name a fluid"));
  EXPECT_TRUE(error_of("soaks_to = 3").contains("must be the name of a material"));
  EXPECT_TRUE(error_of("repose = 89").contains("from 15 to 60"));
}

TEST(Placements, GiveTheSameChunkAsWritingOneByOne) {
  Random random(5);
  std::vector<Voxel> expected(chunk_volume, air);
  ChunkRef chunk = Chunk::uniform(air);
  for (int round = 0; round < 60; ++round) {
    // The same few rows each time, so that entries fall out of use.
    std::vector<Placement> placements(random.below(400) + 1);
    for (Placement& placement : placements) {
      const auto entry = static_cast<Voxel>(random.below(4) == 0 ? 0 : 1 + 37 * round + random.below(9));
      placement = {static_cast<std::uint16_t>(random.below(100) * 7),
                   entry % 3 == 1 ? Voxel(entry | non_solid_bit) : entry};
      expected[placement.index] = placement.voxel;
    }
    chunk = chunk->with(placements);
    for_each_cell({IVec3(0), {chunk_edge, 1, chunk_edge}}, [&](const IVec3& local) {
      ASSERT_EQ(chunk->at(local), expected[voxel_index(local)]);
      ASSERT_EQ(chunk->solid().test(local), is_solid(expected[voxel_index(local)]));
    });
  }
  EXPECT_LE(chunk->planes().size(), 7U);
}

}  // namespace
}  // namespace talus::test
