#include <gtest/gtest.h>

#include <algorithm>

#include "client/ambience/ambience_model.hpp"
#include "talus/host/host.hpp"

namespace talus {
namespace {

// The parameter is the voxel size.
class Ambiences : public testing::TestWithParam<double> {
 protected:
  Ambiences() {
    host.open_world({.level = "flat", .voxel_size = GetParam()}).value();
    host.watch([this](const Events& events) { trail.record(host.simulation(), events); });
  }

  void run(const Message& command) { ASSERT_FALSE(host.execute(command).error) << command.json(); }
  void fill(const Shape& shape, std::string_view material = "stone") {
    run(Message::command("fill").add(shape).add("material", material));
  }
  void step(int ticks) { run(Message::command("step").add("ticks", ticks)); }

  // As a picture would have it now.
  Ambience pictured() {
    const std::shared_ptr<const Snapshot> world = host.snapshot();
    model.catch_up(*world, trail.moments(world->generated, world->tick), budget);
    return model.describe(*world, {0, 2, 9}, budget);
  }

  // As a window would have it after some seconds of a steady fire on the ground at the origin.
  Ambience after_a_fire(int seconds, int frames_a_second = 20, float area = 4) {
    Snapshot world = *host.snapshot();
    world.activity.flames = {{{0, -GetParam() / 2, 0}, area}};
    AmbienceModel live;
    for (int frame = 0; frame < seconds * frames_a_second; ++frame) {
      world.tick += ticks_per_second / frames_a_second;
      live.follow(world, 1, {}, budget);
    }
    return live.describe(world, {0, 2, 9}, budget);
  }

  static std::vector<DVec3> places_of(const Ambience& ambience, Particle::Shape shape) {
    std::vector<DVec3> places;
    for (const Particle& particle : ambience.particles) {
      if (particle.shape == shape) places.push_back(particle.at);
    }
    return places;
  }

  static double mean(const std::vector<DVec3>& places, double (*measure)(const DVec3&)) {
    double sum = 0;
    for (const DVec3& place : places) sum += measure(place);
    return sum / static_cast<double>(places.size());
  }

  static double height(const DVec3& place) { return place.y; }

  Host host{1};
  Trail trail;
  AmbienceModel model;
  AmbienceBudget budget;
};

TEST_P(Ambiences, SmokeRisesInTheOpenAndPoolsAndSpreadsUnderARoof) {
  const std::vector<DVec3> plume = places_of(after_a_fire(15), Particle::Shape::puff);
  ASSERT_GT(plume.size(), 20U);
  EXPECT_GT(mean(plume, height), 4.5);

  fill(DBox{{-5, 0, -5}, {5, 3 + GetParam(), 5}});
  fill(DBox{{-4, 0, -4}, {4, 3, 4}}, "air");
  const Ambience indoors = after_a_fire(15);
  const std::vector<DVec3> pool = places_of(indoors, Particle::Shape::puff);
  EXPECT_GT(pool.size(), plume.size() * 3 / 2);
  EXPECT_GT(mean(pool, height), 2.1);
  EXPECT_GT(mean(pool, [](const DVec3& place) { return std::hypot(place.x, place.z); }), 2);
  const DBox room{{-4, 0, -4}, {4, 3, 4}};
  EXPECT_TRUE(
      std::ranges::all_of(indoors.particles, [&](const Particle& particle) { return room.contains(particle.at); }));
}

TEST_P(Ambiences, AFireLooksAlikeAtAnyFrameRateAndKeepsToItsBudget) {
  const auto count = [&](int rate) { return static_cast<double>(after_a_fire(8, rate, 30).particles.size()); };
  EXPECT_NEAR(count(5) / count(60), 1, 0.2);
  budget = {.particles = 300, .lamps = 2};
  const Ambience inferno = after_a_fire(8, 20, 900);
  EXPECT_LE(inferno.particles.size(), 300U);
  EXPECT_GT(places_of(inferno, Particle::Shape::flame).size(), 50U);
  EXPECT_GT(places_of(inferno, Particle::Shape::puff).size(), 20U);
  EXPECT_EQ(inferno.lamps.size(), 1U);
  budget.particles = 0;
  EXPECT_TRUE(after_a_fire(1).particles.empty());
}

TEST_P(Ambiences, ABlastFlashesThrowsUpDustAndIsOverInSeconds) {
  run(Message::command("blast").add("at", DVec3(0)).add("radius", 2));
  step(8);
  const Ambience early = pictured();
  for (const auto shape :
       {Particle::Shape::flame, Particle::Shape::puff, Particle::Shape::spark, Particle::Shape::grain}) {
    EXPECT_GT(places_of(early, shape).size(), 5U);
  }
  EXPECT_EQ(early.lamps.size(), 1U);
  EXPECT_EQ(pictured().particles.size(), early.particles.size()) << "a second picture of the same tick";
  step(90);
  EXPECT_TRUE(places_of(pictured(), Particle::Shape::flame).empty());
  EXPECT_FALSE(places_of(pictured(), Particle::Shape::puff).empty());
  step(12 * ticks_per_second);
  EXPECT_TRUE(pictured().particles.empty());
  EXPECT_TRUE(pictured().lamps.empty());
}

TEST_P(Ambiences, NothingLingersIntoAnotherWorld) {
  run(Message::command("blast").add("at", DVec3(0)).add("radius", 2));
  step(8);
  ASSERT_FALSE(pictured().particles.empty());
  run(Message::command("world").add("level", "flat"));
  step(9);
  EXPECT_TRUE(pictured().particles.empty());
}

TEST_P(Ambiences, AFireHasFlamesAtOnceAndSmokeOnlyAsHighAsItHasHadTimeToRise) {
  fill(DBox{{-1, 0, -1}, {1, 1, 1}}, "wood");
  step(10 * ticks_per_second);
  run(Message::command("ignite").add(DBox{{-1, 0, -1}, {1, 1, 1}}));
  EXPECT_GT(places_of(pictured(), Particle::Shape::flame).size(), 5U);
  EXPECT_FALSE(pictured().lamps.empty());
  const auto top = [&] { return std::ranges::max(places_of(pictured(), Particle::Shape::puff), {}, height).y; };
  step(ticks_per_second);
  EXPECT_LT(top(), 4.5);
  step(5 * ticks_per_second);
  EXPECT_GT(top(), 7);
}

TEST_P(Ambiences, AStoneDroppedInAPoolThrowsDropsAndLeavesFoamThatFades) {
  fill(DBox{{-4, -3, -4}, {4, 0, 4}}, "water");
  run(Message::command("body").add("boxes", std::vector{DBox{{0, 2, 0}, {1, 3, 1}}}).add("material", "stone"));
  step(20);
  EXPECT_TRUE(pictured().particles.empty());
  step(34);
  EXPECT_GT(places_of(pictured(), Particle::Shape::grain).size(), 10U);
  EXPECT_FALSE(pictured().eddies.empty());
  step(15 * ticks_per_second);
  EXPECT_TRUE(pictured().eddies.empty());
}

TEST_P(Ambiences, AnEyeIsImmersedOnlyUnderTheSurface) {
  fill(DBox{{-4, -3, -4}, {4, 0, 4}}, "water");
  const std::shared_ptr<const Snapshot> world = host.snapshot();
  Surroundings around(*world);
  EXPECT_FALSE(around.submersion_at({0, 0.01, 0}));
  EXPECT_FALSE(around.submersion_at({0, -3.5, 0}));
  EXPECT_NEAR(around.submersion_at({0, -2.25, 0}).value().depth, 2.25, 1e-4);
}

INSTANTIATE_TEST_SUITE_P(VoxelSizes, Ambiences, testing::Values(0.1, 1.0));

}  // namespace
}  // namespace talus
