#include <algorithm>

#include "support/rig.hpp"

namespace talus::test {
namespace {

class Crowd : public Rig {
 public:
  explicit Crowd(double size = 0.1) : Rig(describe_level("flat", size)) {}

  ActorId enter(const DVec3& feet, const ActorTraits& traits = {}, const DVec2& walk = DVec2(0)) {
    const ActorId id = actors.add(feet, traits).value();
    actors.walk(id, walk).value();
    return id;
  }
  const Actor& operator[](ActorId id) const { return *actors.find(id); }

  Actors& actors = simulation.actors();
};

TEST(Crowds, AThousandNeverEnterAWallOrLeaveTheRoomAndThenSeparate) {
  Crowd crowd;
  const DBox room{{-20.05, 0, -20}, {20, 2.5, 20}};
  EXPECT_TRUE(crowd.actors.set_room(room));
  std::vector<DBox> walls;
  for_each_cell({{-3, 0, -3}, {3, 1, 3}}, [&](const IVec3& cell) {
    crowd.fill(walls.emplace_back(
        DBox{{0, 0, 0}, {cell.x % 2 == 0 ? 3 : 0.1, 3, 2}}.moved(DVec3(cell) * 6.0 + DVec3(1, 0, 1))));
  });
  Random random(1);
  for (int i = 0; i < 1000; ++i)
    crowd.enter({random.between(-19, 19), 0, 6 * (random.below(7) - 3) + random.between(-1.5, 0.5)});
  for (int tick = 0; tick < 240; ++tick) {
    for (ActorId id = 1 + tick % 40; id <= 1000; id += 40) {
      crowd.actors.walk(id, {random.between(-20, 20), random.between(-20, 20)}).value();
      crowd.actors.jump(id).value();
    }
    crowd.step(1);
    for (const Actor& actor : crowd.actors.all()) {
      const DBox box = actor.box().grown(-1e-5);
      ASSERT_TRUE(room.contains(box) &&
                  std::ranges::none_of(walls, [&](const DBox& wall) { return wall.overlaps(box); }))
          << "actor " << actor.id << " in tick " << tick;
    }
  }
  for (ActorId id = 1; id <= 1000; ++id) crowd.actors.walk(id, DVec2(0)).value();
  crowd.step(600);
  for (const Actor& actor : crowd.actors.all())
    ASSERT_EQ(crowd.actors.overlapping(actor.box().grown(-0.01)).size(), 1U) << actor.id;
}

TEST(Crowds, APushGoesTheShortestWayByTheOverlapAndTheMultipliers) {
  const auto first_push = [](const DVec3& offset, const ActorTraits& own, const ActorTraits& other) {
    Crowd crowd;
    const ActorId id = crowd.enter(DVec3(0), own);
    crowd.enter(offset, other);
    crowd.step(1);
    return DVec2(crowd[id].position.x, crowd[id].position.z);
  };
  const DVec2 slight = first_push({0.5, 0, 0}, {}, {});
  EXPECT_TRUE(slight.x < 0 && slight.y == 0);
  EXPECT_NEAR(first_push({0.4, 0, 0}, {}, {}).x, 2 * slight.x, 1e-9);
  EXPECT_NEAR(first_push({0.5, 0, 0}, {.push_in = 0.5}, {.push_out = 3}).x, 1.5 * slight.x, 1e-9);
  EXPECT_EQ(first_push({0.5, 0, 0}, {}, {.push_out = 0}), DVec2(0));
  const DVec2 along_z = first_push({0.1, 0, -0.5}, {}, {});
  EXPECT_TRUE(along_z.x == 0 && along_z.y > 0);
}

TEST(Crowds, StepsAndJumpsAreAsHighWithSmallVoxelsAsWithLarge) {
  std::vector<DVec3> results;
  for (const double size : {0.1, 1.0}) {
    Crowd crowd(size);
    crowd.fill(DBox{{2, 0, -9}, {30, 1, 9}});
    const ActorId climber = crowd.enter({0, 0, 0}, {.step_height = 1}, {3, 0});
    const ActorId stopped = crowd.enter({0, 0, 3}, {.step_height = 0.95}, {3, 0});
    const ActorId jumper = crowd.enter({0, 0, 6}, {.jump_height = 2});
    crowd.step(2);
    crowd.actors.jump(jumper).value();
    double highest = 0;
    for (int tick = 0; tick < 90; ++tick, crowd.step(1)) highest = std::max(highest, crowd[jumper].position.y);
    results.emplace_back(crowd[climber].position.y, crowd[stopped].position.x, highest);
  }
  EXPECT_LT(glm::distance(results[0], DVec3(1, 1.7, 2)), 0.002);
  EXPECT_LT(glm::distance(results[0], results[1]), 1e-6);
}

TEST(Crowds, OneFallsAtAConstantSpeedAndOneThatIsBuriedRises) {
  Crowd crowd;
  const ActorId steady = crowd.enter({0, 20, 0}, {.fall_speed = 3});
  const ActorId free = crowd.enter({3, 20, 0});
  const ActorId buried = crowd.enter({6, -5, 0});
  crowd.step(60);
  EXPECT_NEAR(crowd[steady].position.y, 17, 1e-6);
  EXPECT_NEAR(crowd[free].position.y, 20 - 9.81 / 2, 1e-6);
  EXPECT_TRUE(crowd[buried].grounded && std::abs(crowd[buried].position.y) < 0.001);
  crowd.carve(DBox{{5, -1, -1}, {7, 0, 1}});
  crowd.step(40);
  EXPECT_NEAR(crowd[buried].position.y, -1, 0.001);
}

TEST(Crowds, ALongOneTurnsItsBoxOnlyWhereThereIsRoom) {
  Crowd crowd;
  for (const double x : {-1.5, 0.5}) crowd.fill(DBox{{x, 0, -3}, {x + 1, 2, 3}});
  const ActorTraits horse{.size = {0.8, 1.5, 2.4}, .turns = true};
  const ActorId stabled = crowd.enter({0, 0, 0}, horse, {1, 0});
  const ActorId loose = crowd.enter({0, 0, 8}, horse, {1, 0});
  crowd.step(5);
  EXPECT_EQ(crowd[stabled].size(), horse.size);
  EXPECT_EQ(crowd[loose].size(), DVec3(2.4, 1.5, 0.8));
}

TEST(Crowds, OneRidesABody) {
  Crowd crowd;
  crowd.add({.boxes = {{{-1, 0, -1}, {1, 0.5, 1}}},
             .pose = {{0, 1, 0}},
             .velocity = {2, 0, 0},
             .traits = {.kinematic = true}});
  const ActorId rider = crowd.enter({0, 1.5, 0});
  crowd.step(120);
  EXPECT_LT(glm::distance(crowd[rider].position, DVec3(4, 1.5, 0)), 0.1);
}

TEST(Crowds, QueriesFindWhatTestingEachWould) {
  Crowd crowd;
  Random random(2);
  const auto somewhere = [&] { return DVec3{random.between(-20, 20), random.between(0, 6), random.between(-20, 20)}; };
  for (int i = 0; i < 400; ++i) crowd.enter(somewhere(), {.size = DVec3(i % 50 == 0 ? 9 : 0.6)});
  crowd.actors.remove(7).value();
  for (int query = 0; query < 100; ++query) {
    const DVec3 point = somewhere();
    const double radius = random.between(0, query % 10 == 0 ? 30 : 3);
    const DBox box = DBox{point, point}.grown(radius);
    std::vector<ActorId> in_box;
    std::vector<ActorId> in_ball;
    for (const Actor& actor : crowd.actors.all()) {
      if (actor.box().overlaps(box)) in_box.push_back(actor.id);
      if (glm::distance(glm::clamp(point, actor.box().min, actor.box().max), point) <= radius)
        in_ball.push_back(actor.id);
    }
    EXPECT_EQ(crowd.actors.overlapping(box), in_box);
    EXPECT_EQ(crowd.actors.in_range(point, radius), in_ball);
  }
}

}  // namespace
}  // namespace talus::test
