#include <gtest/gtest.h>

#include <algorithm>

#include "talus/sim/simulation.hpp"
#include "talus/world/queries.hpp"
#include "tool_commands.hpp"
#include "toolbelt.hpp"
#include "valley_tower.hpp"

namespace talus {
namespace {

const Viewpoint at_the_ground{{0, player_eye_height, 0}, glm::normalize(Vec3(0, -0.4F, -1))};
const Viewpoint at_the_feet{{0.01, player_eye_height, 0.01}, {0, -1, 0}};
const Viewpoint at_the_sky{{0, player_eye_height, 0}, {0, 1, 0}};

// The parameter is the voxel size.
class Tools : public testing::TestWithParam<double> {
 protected:
  void SetUp() override {
    add_tool_commands(host);
    ASSERT_TRUE(host.open_world({.level = "flat", .voxel_size = GetParam()}));
    ASSERT_EQ(error_of(Message::command("player").add("at", DVec3(0))), "");
  }

  std::string error_of(const Message& command) { return host.execute(command).error.value_or(Error{}).message; }
  std::string hash() { return host.execute(Message::command("hash")).json; }
  Toolbelt toolbelt() { return {host.simulation().world().palette(), GetParam()}; }
  double distance_along(const Viewpoint& aim) {
    return host.simulation().raycast(aim.position, aim.look, 100)->distance;
  }

  Host host{1};
};

TEST_P(Tools, EveryToolRemovesWhatItIsAimedAtEvenAtItsSmallest) {
  Toolbelt belt = toolbelt();
  belt.resize(-100);
  EXPECT_EQ(belt.radius(), min_tool_radius);
  for (std::size_t tool = 0; tool < Toolbelt::tools().size(); ++tool) {
    belt.select(tool);
    if (belt.tool().carries || belt.tool().adds) continue;
    const double before = distance_along(at_the_ground);
    ASSERT_EQ(error_of(belt.use(at_the_ground)), "");
    const auto hit = host.simulation().raycast(at_the_ground.position, at_the_ground.look, 100);
    EXPECT_TRUE(!hit || hit->distance > before || hit->volume != terrain_id) << belt.tool().name;
  }
  EXPECT_EQ(host.step().events.explosions.size(), 1U);
}

TEST_P(Tools, TheHandLiftsCarriesAndThrows) {
  EXPECT_TRUE(error_of(aimed("grab", at_the_ground)).contains("nothing loose"));
  ASSERT_EQ(
      error_of(
          Message::command("body").add("boxes", std::vector{DBox{{0, 0, -4}, {1, 1, -3}}}).add("material", "planks")),
      "");
  const Physics& physics = host.simulation().physics();
  ASSERT_EQ(error_of(aimed("grab", {at_the_ground.position, glm::normalize(Vec3(0.5F, -0.8F, -3))})), "");
  const Viewpoint raised{at_the_ground.position, glm::normalize(Vec3(1, 0.8F, 0))};
  for (int tick = 0; tick < 300; ++tick) {
    ASSERT_EQ(error_of(aimed("hold", raised)), "");
    host.step();
  }
  EXPECT_GT(physics.body(1)->position.y, 2);
  EXPECT_LT(glm::length(physics.body(1)->velocity), 0.3F);
  ASSERT_EQ(error_of(aimed("grab", raised)), "");
  EXPECT_TRUE(physics.joints().empty());
  EXPECT_GT(physics.body(1)->velocity.x, 10);
}

TEST_P(Tools, ARopeHangsFromWhatIsAimedAt) {
  ASSERT_EQ(error_of(Message::command("fill").add(DBox{{-2, 12, -2}, {2, 13, 2}}).add("material", "stone")), "");
  ASSERT_EQ(error_of(aimed("hang_rope", at_the_sky)), "");
  for (int tick = 0; tick < 90; ++tick) host.step();
  EXPECT_GT(host.simulation().physics().bodies().back().position.y, 3.5);
}

TEST_P(Tools, ABlockStandsOnTheFaceThatWasHit) {
  const Viewpoint far_off{{0, player_eye_height, 0}, glm::normalize(Vec3(0, -0.2F, -1))};
  const DVec3 spot = host.simulation().raycast(far_off.position, far_off.look, 100)->at;
  ASSERT_EQ(error_of(aimed("build", far_off).add("material", "metal").add("size", 2)), "");
  const auto top = host.simulation().raycast(spot + DVec3(0, 10, 0), {0, -1, 0}, 20);
  EXPECT_NEAR(top->at.y, 2, 1e-6);
  EXPECT_EQ(host.simulation().world().palette().material(top->voxel).name, "metal");
}

TEST_P(Tools, RefusalsNameTheCauseAndChangeNothing) {
  const std::string before = hash();
  EXPECT_TRUE(error_of(toolbelt().build(at_the_feet)).contains("too close"));
  EXPECT_TRUE(error_of(toolbelt().build(at_the_sky)).contains("nothing there"));
  EXPECT_TRUE(error_of(toolbelt().build({{9, -3, 9}, {0, 1, 0}})).contains("inside"));
  EXPECT_TRUE(error_of(aimed("build", at_the_ground).add("material", "brik")).contains("brick"));
  EXPECT_TRUE(error_of(aimed("bomb", at_the_sky)).contains("nothing there"));
  EXPECT_TRUE(error_of(aimed("scoop", at_the_ground).add("radius", -1)).contains("radius"));
  EXPECT_TRUE(error_of(aimed("crate", {{9, -3, 9}, {1, 0, 0}})).contains("no room"));
  EXPECT_EQ(hash(), before);
  EXPECT_TRUE(host.step().events.explosions.empty());
}

TEST_P(Tools, WaterIsPouredOntoWhatIsThereAndReplacesNothing) {
  const World& world = host.simulation().world();
  const auto count_of = [&](std::string_view material) {
    return count_materials(world, DBox().grown(12))[*world.palette().materials().find(material)];
  };
  const std::int64_t stone = count_of("stone");
  std::int64_t poured = 0;
  for (const double radius : {0.5, 0.5, 2.0}) {
    ASSERT_EQ(error_of(aimed("pour", at_the_ground).add("radius", radius)), "");
    const std::int64_t added = count_of("water") - std::exchange(poured, count_of("water"));
    EXPECT_NEAR(added * std::pow(GetParam(), 3) / (4.19 * std::pow(radius, 3)), 1.3, 0.7) << radius;
  }
  EXPECT_EQ(count_of("stone"), stone);
  const std::string before = hash();
  EXPECT_TRUE(error_of(aimed("pour", at_the_ground).add("material", "brick")).contains("not a fluid"));
  EXPECT_TRUE(error_of(aimed("pour", at_the_sky)).contains("nothing there"));
  EXPECT_EQ(hash(), before);
}

TEST_P(Tools, AnEmberBurnsOnStoneAndLightsACrateButNotALooseStone) {
  ASSERT_EQ(error_of(aimed("ember", at_the_ground)), "");
  host.step();
  const std::int64_t coal = host.snapshot()->activity.burning;
  EXPECT_GT(coal, 0);
  const Viewpoint aside{{0, 0.5, 0}, {1, 0, 0}};
  const auto add_block = [&](double x, std::string_view material) {
    return error_of(
        Message::command("body").add("boxes", std::vector{DBox{{x, 0, -1}, {x + 1, 1, 1}}}).add("material", material));
  };
  ASSERT_EQ(add_block(6, "stone"), "");
  const std::string before = hash();
  EXPECT_TRUE(error_of(aimed("ember", aside)).contains("catches fire"));
  EXPECT_EQ(hash(), before);
  ASSERT_EQ(add_block(3, "wood"), "");
  ASSERT_EQ(error_of(aimed("ember", aside)), "");
  host.step();
  EXPECT_GT(host.snapshot()->activity.burning, coal);
}

TEST_P(Tools, ARopeLiesAlongTheGroundOrHangsDownAWallAndComesToRest) {
  ASSERT_EQ(error_of(Message::command("fill").add(DBox{{6, 0, -2}, {7, 14, 2}}).add("material", "stone")), "");
  ASSERT_EQ(error_of(aimed("hang_rope", at_the_ground)), "");
  ASSERT_EQ(error_of(aimed("hang_rope", {{0, 12, 0}, {1, 0, 0}})), "");
  for (int tick = 0; tick < 20 * ticks_per_second; ++tick) host.step();
  const std::vector<BodyState> segments = host.simulation().physics().bodies();
  ASSERT_EQ(segments.size(), 16U);
  EXPECT_GT(std::abs(segments[7].position.x), 2.5);
  EXPECT_GT(segments[8].position.y, 11);
  EXPECT_LT(segments[15].position.y, 9.5);
  EXPECT_EQ(host.simulation().physics().awake_count(), 0U);
}

TEST_P(Tools, ACrateLandsAheadEvenWhenThrownAtTheFeet) {
  ASSERT_EQ(error_of(aimed("crate", at_the_feet)), "");
  for (int tick = 0; tick < 240; ++tick) host.step();
  const BodySnapshot crate = host.snapshot()->bodies.at(0);
  const DVec3 centre = crate.volume.pose.to_world(crate.local_centre);
  EXPECT_TRUE(crate.asleep);
  EXPECT_LT(centre.z, -1.5);
  EXPECT_TRUE(error_of(toolbelt().build({centre + DVec3(0, 5, 0), {0, -1, 0}})).contains("loose"));
}

TEST_P(Tools, TheWheelVisitsEverySolidMaterialOnceInEitherDirection) {
  Toolbelt belt = toolbelt();
  const MaterialTable& materials = host.simulation().world().palette().materials();
  const std::string first = belt.material();
  int visited = 0;
  do {
    EXPECT_TRUE(materials[*materials.find(belt.material())].solid);
    belt.scroll(-1);
  } while (++visited < 1000 && belt.material() != first);
  EXPECT_EQ(visited, std::ranges::count(materials.all().subspan(1), true, &Material::solid));
}

TEST_P(Tools, TheValleysTowerStandsWhereTheDemolitionExpectsIt) {
  for (const std::uint64_t seed : {0, 42}) {
    ASSERT_TRUE(host.open_world({.voxel_size = GetParam(), .seed = seed}));
    const World& world = host.simulation().world();
    for (const Blast& charge : valley_tower::charges) {
      const DVec3& leg = charge.at;
      EXPECT_EQ(world.palette().material(world.voxel(voxel_at(leg, GetParam()))).name, "wood");
      EXPECT_GT(host.simulation().raycast(leg + DVec3(0, 20, 0), {0, -1, 0}, 30)->at.y, 0.6 * valley_tower::height);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(VoxelSizes, Tools, testing::Values(0.1, 1.0));

}  // namespace
}  // namespace talus
