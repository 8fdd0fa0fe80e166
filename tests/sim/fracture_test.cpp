#include <algorithm>

#include "support/hamlet.hpp"
#include "support/rig.hpp"

namespace talus::test {
namespace {

// The voxels of a volume that are worn.
int worn_voxels(const World& world, VolumeId volume, const auto& chunks) {
  int worn = 0;
  chunks.for_each([&](const IVec3& position, const auto&) {
    const ChunkRef chunk = world.chunk(volume, position);
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
      if (world.palette()[chunk->entries()[entry]].condition.wear > 0) worn += chunk->mask_of_entry(entry).count();
    }
  });
  return worn;
}

bool breaks(const char* material, double height, double sensitivity = 1) {
  Rig rig;
  EXPECT_TRUE(rig.simulation.physics().configure({.fracture_sensitivity = sensitivity}));
  const VolumeId id = rig.add({.boxes = {cube(0.8)}, .pose = {{0, 0.4 + height, 0}}}, material);
  EXPECT_TRUE(rig.settle(900)) << material << " " << height;
  const std::optional<BodyState> left = rig.simulation.physics().body(id);
  return !left || left->voxels < 512;
}

std::uint64_t hash_of(Simulation& simulation) {
  Hasher hasher;
  simulation.hash(hasher);
  return hasher.digest();
}

TEST(Fracture, WeakerMaterialsBreakFromLowerDrops) {
  EXPECT_TRUE(breaks("leaves", 0.5));
  EXPECT_FALSE(breaks("wood", 0.5));
  EXPECT_TRUE(breaks("wood", 2.5));
  EXPECT_FALSE(breaks("stone", 2.5));
  EXPECT_TRUE(breaks("stone", 6));
  EXPECT_TRUE(breaks("wood", 0.5, 2));
}

TEST(Fracture, TheBiteIsSmallAtTheThresholdAndCapped) {
  const auto bite = [](float speed) {
    Rig rig(describe_level("void"));
    EXPECT_TRUE(rig.simulation.physics().configure({.gravity = 0}));
    rig.fill(DBox{{1, -2, -2}, {3, 2, 2}}, "brick");
    rig.add({.boxes = {cube(0.6)},
             .pose = {DVec3(0), turned(0.9F, {0.2, 1, 1})},
             .velocity = {speed, 0, 0},
             .traits = {.unbreakable = true}},
            "metal");
    for (int tick = 0; tick < 60; ++tick) {
      for (const Fracture& fracture : rig.simulation.step().fractures) {
        EXPECT_EQ(std::pair(fracture.cause, fracture.volume), std::pair(Cause::impact, terrain_id));
        return fracture.size;
      }
    }
    return 0.0;
  };
  EXPECT_EQ(bite(5.5F), 0);
  EXPECT_GT(bite(6.5F), 0);
  EXPECT_LT(bite(6.5F), 0.008);
  EXPECT_GT(bite(25), 2 * bite(6.5F));
  EXPECT_LT(bite(150), 4.2 * 0.3 * 0.3 * 0.3);
}

TEST(Fracture, ARestingLoadDoesNoHarm) {
  Rig rig;
  const VolumeId cushion = rig.add({.boxes = {cube(1)}, .pose = {{0, 0.5, 0}}}, "leaves");
  rig.add({.boxes = {cube(1)}, .pose = {{0, 1.5, 0}}}, "metal");
  for (int tick = 0; tick < 3600; ++tick) {
    ASSERT_TRUE(rig.simulation.physics().apply_impulse(cushion, Vec3(0)));
    ASSERT_TRUE(rig.simulation.step().impacts.empty()) << tick;
  }
  EXPECT_EQ(rig.body(cushion).voxels, 1000);
  EXPECT_EQ(worn_voxels(rig.simulation.world(), cushion, *rig.simulation.world().volumes().at(cushion).chunks), 0);
}

TEST(Fracture, RepeatedLightHitsBreakABeam) {
  Rig rig;
  rig.fill(DBox{{-3, 0, -1}, {-2, 3, 1}});
  rig.fill(DBox{{-2, 2, -0.1}, {2, 2.2, 0.1}}, "wood");
  const DBox tip{{1, 2, -1}, {2, 3, 1}};
  int hits = 0;
  for (; hits < 40 && rig.terrain_voxels(tip) > 0; ++hits) {
    // At 3 m/s, where wood breaks at 4.
    const VolumeId hammer = rig.add({.boxes = {cube(0.4)}, .pose = {{0, 2.45, 0}}, .velocity = {0, -2.8F, 0}});
    rig.step(10);
    ASSERT_TRUE(rig.simulation.physics().remove_body(hammer));
    if (hits == 0) {
      EXPECT_GT(worn_voxels(rig.simulation.world(), terrain_id, rig.simulation.world().edited_chunks()), 0);
    }
  }
  EXPECT_GE(hits, 4);
  EXPECT_LT(hits, 40);
}

TEST(Fracture, DamageDarkensThenCrumblesAndHealsOnlyAwakeBodies) {
  Rig rig;
  EXPECT_TRUE(rig.simulation.physics().configure({.gravity = 0}));
  const World& world = rig.simulation.world();
  const VolumeId id = rig.add({.boxes = {cube(0.4)}, .pose = {{0, 0.5, 0}}, .velocity = {0, 1, 0}});
  const DBox both{{-0.2, -0.1, -0.2}, {0.2, 1, 0.2}};
  EXPECT_EQ(rig.simulation.damage(both, 4).value().removed, 0);
  EXPECT_LT(world.palette()[world.voxel({0, -1, 0})].look.color.r,
            0.7F * world.palette()[world.voxel({9, -1, 0})].look.color.r);
  EXPECT_EQ(worn_voxels(world, id, *world.volumes().at(id).chunks), 64);
  rig.step(610);
  EXPECT_EQ(worn_voxels(world, id, *world.volumes().at(id).chunks), 0);
  EXPECT_EQ(rig.simulation.damage(both, 4).value().removed, 16);
}

TEST(Fracture, RubbleNeverBreaksAgain) {
  Rig rig;
  const VolumeId id = rig.add({.boxes = {cube(0.2)}, .pose = {{0, 30, 0}}}, "glass");
  EXPECT_TRUE(rig.settle(600));
  EXPECT_EQ(rig.body(id).voxels, 8);
  EXPECT_TRUE(rig.simulation.world().edited_chunks().empty());
}

TEST(Fracture, ATowerThatLandsHardShattersAndNothingGoesUncounted) {
  Rig rig;
  rig.add({.boxes = {{{-1, 0, -1}, {1, 8, 1}}}, .pose = {{0, 8, 0}, turned(1.2F, {1, 0, 0.2})}}, "brick");
  double destroyed = 0;
  for (int tick = 0; tick < 900; ++tick) {
    for (const Fracture& fracture : rig.simulation.step().fractures)
      destroyed += fracture.volume != terrain_id ? fracture.size : 0;
  }
  EXPECT_EQ(rig.simulation.physics().awake_count(), 0U);
  const std::vector<BodyState> bodies = rig.simulation.physics().bodies();
  EXPECT_GE(std::ranges::count_if(bodies, [](const BodyState& body) { return body.voxels > 200; }), 8);
  EXPECT_LT(destroyed, 3.2);
  EXPECT_GT(rig.body_voxels(), 32'000 - destroyed * 1000 - 200) << "only dust may be missing";
}

TEST(Explosives, ARowOfTenGoesOffFromOneEnd) {
  for (const auto& [voxel_size, edge, pitch] : {std::tuple(0.1, 0.4, 1.4), {1.0, 1.0, 2.0}}) {
    Rig rig(describe_level("flat", voxel_size));
    for (int i = 0; i < 10; ++i) rig.fill(DBox{DVec3(0), DVec3(edge)}.moved({i * pitch, 0, 0}), "tnt");
    ASSERT_TRUE(rig.simulation.blast({.at = {-0.3, 0.5, 0.3}, .radius = 1.2}));
    std::vector<Explosion> charges;
    for (int tick = 0; tick < 900; ++tick)
      std::ranges::copy(rig.simulation.step().explosions, std::back_inserter(charges));
    std::erase_if(charges, [](const Explosion& explosion) { return explosion.cause != Cause::explosive; });
    ASSERT_EQ(charges.size(), 10U) << voxel_size;
    EXPECT_TRUE(std::ranges::any_of(charges, [&](const Explosion& charge) { return charge.at.x > 8 * pitch; }));
    EXPECT_GT(charges[0].radius, 1.5);
    EXPECT_NEAR(charges[0].size, edge * edge * edge, 1e-9);
  }
}

TEST(Explosives, AChargeThatIsHitGoesOffWhereItThenIs) {
  Rig rig(describe_level("void"));
  EXPECT_TRUE(rig.simulation.physics().configure({.gravity = 0}));
  rig.add({.boxes = {{{0, 0, 0}, {5, 0.2, 0.2}}}, .velocity = {0, 10, 0}}, "tnt");
  ASSERT_TRUE(rig.simulation.damage(Sphere{DVec3(0.05), 0.1}, 0.1));
  std::vector<Explosion> explosions;
  for (int tick = 0; tick < 90; ++tick)
    std::ranges::copy(rig.simulation.step().explosions, std::back_inserter(explosions));
  ASSERT_EQ(explosions.size(), 1U);
  EXPECT_LT(glm::distance(explosions[0].at, {2.5, 10.1, 0.1}), 0.01);
  EXPECT_EQ(rig.simulation.physics().body_count(), 0U);
}

TEST(Fracture, ALargeBodyCracksInAFallThatASmallOneSurvives) {
  for (const auto& [length, cracks] : {std::pair(2.0, false), {12.0, true}}) {
    Rig rig;
    rig.add({.boxes = {{{0, 0, 0}, {length, 1, 1}}}, .pose = {{0, 2, 0}}});
    rig.step(90);
    EXPECT_EQ(rig.simulation.physics().body_count() > 1, cracks) << length;
  }
}

TEST(Explosives, APrimedVoxelThatIsCutLooseStillGoesOff) {
  Rig rig;
  rig.fill(DBox{{0, 0, 0}, {0.1, 1, 0.1}}, "wood");
  rig.fill(DBox{{0, 1, 0}, {0.1, 1.1, 0.1}}, "tnt");
  ASSERT_TRUE(rig.simulation.blast({.at = {0, 0.8, 0}, .radius = 0.6}));
  std::size_t charges = 0;
  for (int tick = 0; tick < 30; ++tick)
    charges += std::ranges::count(rig.simulation.step().explosions, Cause::explosive, &Explosion::cause);
  EXPECT_EQ(charges, 1U);
}

TEST(Explosives, AHardLandingPrimesAndASoftOneDoesNot) {
  for (const auto& [height, explodes] : {std::pair(0.02, false), {5.0, true}}) {
    Rig rig;
    rig.add({.boxes = {cube(0.4)}, .pose = {{0, 0.2 + height, 0}}}, "tnt");
    rig.step(200);
    EXPECT_EQ(rig.simulation.world().voxel({0, -3, 0}) == air, explodes);
  }
}

TEST(Explosives, ABlastThrowsThePlayer) {
  Rig rig;
  EXPECT_TRUE(rig.simulation.player().place({2.5, 0, 0}));
  ASSERT_TRUE(rig.simulation.blast({.at = {0, 0.5, 0}, .radius = 2}));
  rig.step(120);
  EXPECT_GT(rig.simulation.player().state()->position.x, 3.5);
  EXPECT_EQ(rig.simulation.player().state()->velocity, DVec3(0));
}

TEST(Spans, ABrickArmThatLosesItsPropKeepsThreeBlocks) {
  for (const bool spans : {true, false}) {
    Rig rig(describe_level("flat", 1));
    EXPECT_TRUE(rig.simulation.physics().configure({.spans = spans}));
    const DBox arm{{1, 4, 0}, {7, 5, 1}};
    for (const DBox& box : {DBox{{0, 0, 0}, {1, 5, 1}}, arm, DBox{{6, 0, 0}, {7, 4, 1}}}) rig.fill(box, "brick");
    const Destruction result = rig.carve(DBox{{6, 0, 0}, {7, 4, 1}});
    EXPECT_EQ(rig.terrain_voxels(arm), spans ? 3 : 6);
    EXPECT_EQ(result.detached, spans ? 3 : 0);
    for (const Split& split : rig.simulation.step().splits) EXPECT_EQ(split.cause, Cause::span);
  }
}

TEST(Rubble, AtRestItBecomesTerrainThatCanBeMined) {
  Rig rig;
  EXPECT_TRUE(rig.simulation.physics().configure({.fracture = false, .rubble = true}));
  Random random(4);
  for (int i = 0; i < 30; ++i) {
    rig.add({.boxes = {{{0, 0, 0}, {0.4, 0.2, 0.3}}},
             .pose = {{random.between(-1, 1), 1 + i * 0.6, 0}, turned(random.between(0, 6), {1, 2, 3})}},
            "brick");
  }
  const VolumeId boulder = rig.add({.boxes = {cube(1)}, .pose = {{20, 0.5, 0}}});
  rig.step(1500);
  EXPECT_EQ(rig.simulation.physics().body_count(), 1U);
  EXPECT_TRUE(rig.body(boulder).asleep);
  EXPECT_EQ(rig.carve(DBox{{-15, 0, -15}, {15, 5, 15}}).removed, 30 * 24);
}

// Runs the scene on from its present tick.
void demolish_hamlet(Simulation& simulation, std::uint64_t until) {
  for (std::uint64_t tick = simulation.tick(); tick < until; ++tick) {
    if (const std::optional<Blast> blast = hamlet_blast_at(tick)) {
      ASSERT_TRUE(simulation.blast(*blast));
    }
    simulation.step();
  }
}

TEST(SlowHamlet, ThirtyBlastsLevelItAndEveryCopyAgrees) {
  constexpr std::uint64_t halfway = hamlet_blast_ticks / 2 + 7;
  constexpr std::uint64_t end = hamlet_blast_ticks + 1200;
  Rig rig(describe_level("valley"));
  EXPECT_TRUE(rig.simulation.physics().configure({.spans = true}));
  const DBox upstairs{{-24, 4.5, -46}, {22, 25, -12}};
  const std::vector<std::int64_t> before = count_materials(rig.simulation.world(), upstairs);
  demolish_hamlet(rig.simulation, halfway);
  ASSERT_GT(rig.simulation.physics().awake_count(), 50U);
  const Checkpoint checkpoint = rig.simulation.checkpoint();
  const std::uint64_t halfway_hash = hash_of(rig.simulation);
  demolish_hamlet(rig.simulation, end);
  EXPECT_EQ(rig.simulation.physics().awake_count(), 0U);
  EXPECT_LT(rig.simulation.physics().body_count(), 4096U);
  const MaterialId tile = rig.simulation.world().palette().materials().find("tile").value();
  EXPECT_LT(count_materials(rig.simulation.world(), upstairs)[tile], before[tile] / 20);

  Rig threaded(describe_level("valley"), 8);
  EXPECT_TRUE(threaded.simulation.physics().configure({.spans = true}));
  demolish_hamlet(threaded.simulation, halfway);
  EXPECT_EQ(hash_of(threaded.simulation), halfway_hash);

  Rig copy(describe_level("valley"), 2);
  ASSERT_TRUE(copy.simulation.restore(checkpoint));
  EXPECT_EQ(hash_of(copy.simulation), halfway_hash);
  demolish_hamlet(copy.simulation, end);
  EXPECT_EQ(hash_of(copy.simulation), hash_of(rig.simulation));
}

TEST(Checkpoint, ACopyGoesOnAsTheOriginalDoes) {
  Rig rig;
  rig.fill(DBox{{-2, 0, -2}, {2, 7, 2}}, "brick");
  rig.fill(DBox{{-1.7, 0, -1.7}, {1.7, 6.7, 1.7}}, "air");
  rig.fill(DBox{{4, 0, 0}, {4.5, 0.5, 0.5}}, "tnt");
  ASSERT_TRUE(rig.simulation.physics().add_rope({{2, 6.5, 0}, {6, 6.5, 0}, rig.voxel("rope"), 8, true}));
  ASSERT_TRUE(rig.simulation.triggers().add(Sphere{{3, 1, 0}, 2}));
  ASSERT_TRUE(rig.simulation.physics().apply_thrust(3, {.force = {0, 0, 50}, .ticks = 100}));
  EXPECT_TRUE(rig.simulation.player().place({-5, 0, 0}));
  rig.carve(DBox{{-3, 0, -3}, {3, 2.5, 3}});
  ASSERT_TRUE(rig.simulation.damage(Sphere{{4, 0.2, 0.2}, 0.2}, 1));
  for (int round = 0; round < 8; ++round) {
    Rig copy;
    ASSERT_TRUE(copy.simulation.restore(rig.simulation.checkpoint()));
    for (int tick = 0; tick < 27; ++tick) {
      ASSERT_EQ(hash_of(copy.simulation), hash_of(rig.simulation)) << round << " " << tick;
      rig.step(1);
      copy.step(1);
    }
  }
  EXPECT_GT(rig.simulation.physics().body_count(), 30U);
}

}  // namespace
}  // namespace talus::test
