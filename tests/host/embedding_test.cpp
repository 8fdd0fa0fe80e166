// What a game does through C++, and no command can.
#include <algorithm>
#include <limits>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/saved_game.hpp"
#include "talus/world/queries.hpp"

namespace talus::test {
namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

class Listener final : public System {
 public:
  explicit Listener(const Simulation& simulation) : simulation_(simulation) {}
  std::string_view name() const override { return "game.listener"; }
  int version() const override { return 1; }
  void step() override {
    const Events& events = simulation_.pending_events();
    heard += events.fractures.size() + events.splits.size() + events.explosions.size();
    splashes += events.splashes.size();
  }
  void visit(StateVisitor& visitor) override { visitor(heard, splashes, score); }

  std::uint64_t heard = 0;
  std::uint64_t splashes = 0;
  double score = 0;

 private:
  const Simulation& simulation_;
};

class Embedding : public testing::Test {
 protected:
  Embedding() {
    listen(host);
    must(host, R"({"do": "world", "level": "flat"})");
  }

  static void listen(Host& game) {
    game.add_system([](Simulation& simulation) { return std::make_unique<Listener>(simulation); });
  }
  static Listener& listener(Host& game) { return *game.simulation().find_system<Listener>(); }
  Voxel plain(std::string_view name) { return host.simulation().world().palette().plain(name).value(); }
  VolumeId add_cube(const DVec3& at) {
    return host.simulation().add_body({{DBox().grown(0.3)}, plain("stone"), {at}}).value();
  }
  void record() { must(host, on_file("record", folder.file("game.replay"))); }
  Reply verify(Host& game) {
    host.execute(Message::command("record").add("stop", true));
    return game.execute(on_file("verify", folder.file("game.replay")));
  }

  ScratchFolder folder;
  Host host{1};
};

TEST_F(Embedding, ASystemHearsOfAnEditAcrossASaveOrTheStartOfARecording) {
  must(host, R"({"do": "fill", "box": [[0, 0, 0], [1, 4, 1]], "material": "brick"}
    {"do": "blast", "at": [0.5, 1, 0.5], "radius": 1.2})");
  must(host, on_file("save", folder.file("game.talus")));
  record();
  Host other(1);
  listen(other);
  must(other, on_file("load", folder.file("game.talus")));
  host.step();
  other.step();
  EXPECT_GE(listener(host).heard, 3U);
  EXPECT_EQ(listener(other).heard, listener(host).heard);
  EXPECT_EQ(other.hash(), host.hash());
  int watched = 0;
  host.watch([&](const Events&) { ++watched; });
  EXPECT_FALSE(verify(host).error);
  EXPECT_EQ(watched, 0);

  Host bare(1);
  EXPECT_TRUE(verify(bare).json.contains("game.listener"));
  EXPECT_TRUE(must(bare, on_file("load", folder.file("game.talus")))["warnings"].dump().contains("game.listener"));
}

TEST_F(Embedding, ASystemHearsOfEverySplash) {
  must(host, R"({"do": "fill", "box": [[-2, -2, -2], [2, 0, 2]], "material": "water"})");
  add_cube({0, 3, 0});
  std::uint64_t splashes = 0;
  for (int tick = 0; tick < 90; ++tick) splashes += host.step().events.splashes.size();
  EXPECT_GT(splashes, 0U);
  EXPECT_EQ(listener(host).splashes, splashes);
}

TEST_F(Embedding, BadNumbersAndVoxelsAreRefusedAndChangeNothing) {
  const VolumeId body = add_cube({0, 3, 0});
  Simulation& world = host.simulation();
  Physics& physics = world.physics();
  const JointId hinge = physics.add_joint({JointKind::hinge, {terrain_id, body}, {DVec3(0, 3, 0), {0, 3, 0}}}).value();
  ASSERT_TRUE(world.player().place({4, 0, 0}));
  const std::uint64_t hash = host.hash();
  for (const float number : {no_number, std::numeric_limits<float>::infinity(), 1e38F}) {
    const Vec3 bad(0, number, 0);
    const std::vector<bool> taken{
        physics.apply_impulse(body, bad).has_value(),
        physics.apply_impulse(body, Vec3(1), bad).has_value(),
        physics.apply_thrust(body, {.force = bad}).has_value(),
        physics.apply_thrust(body, {.at = bad}).has_value(),
        physics.apply_thrust(body, {.torque = bad}).has_value(),
        physics.bear(body, bad, Vec3(0)).has_value(),
        physics.set_motion(body, bad, Vec3(0)).has_value(),
        physics.set_motion(body, Vec3(0), bad).has_value(),
        physics.set_pose(body, bad, {1, 0, 0, 0}).has_value(),
        physics.set_pose(body, DVec3(0), {number, 0, 0, 0}).has_value(),
        physics.add_joint({.volumes = {terrain_id, body}, .anchors = {DVec3(bad), DVec3(0)}}).has_value(),
        physics.add_joint({.volumes = {terrain_id, body}, .hertz = number}).has_value(),
        physics.add_joint({.volumes = {terrain_id, body}, .axis = bad}).has_value(),
        physics.set_motor(hinge, {number, 1}).has_value(),
        physics.move_anchor(hinge, bad).has_value(),
        physics.add_rope({.to = bad, .voxel = plain("rope")}).has_value(),
        physics.configure({.gravity = number}).has_value(),
        world.add_body({.voxel = plain("stone"), .spheres = {{DVec3(0), number}}}).has_value(),
        world.player().place(bad).has_value(),
        world.player().ride(bad).has_value(),
        world.player().walk({0, number}).has_value(),
        world.player().rise(number).has_value(),
        world.player().leap(number).has_value(),
        host.set_camera({bad}).has_value(),
        host.set_camera({DVec3(0), bad}).has_value()};
    EXPECT_EQ(taken, std::vector<bool>(taken.size())) << number;
  }
  EXPECT_FALSE(world.platformer().run({no_number, 0}));
  EXPECT_FALSE(world.actors().set_room({DVec3(no_number), DVec3(1)}));
  EXPECT_FALSE(host.set_camera({DVec3(0), Vec3(0)}));
  EXPECT_FALSE(host.resume({}));
  EXPECT_FALSE(physics.wake(99));
  for (const Voxel voxel : {Voxel{9999}, world.world().palette()[plain("water")].material}) {
    EXPECT_FALSE(world.fill(Sphere{{0, 0, 0}, 1}, voxel));
    EXPECT_FALSE(world.pour(Sphere{{0, 0, 0}, 1}, voxel));
    EXPECT_FALSE(world.add_body({{DBox().grown(1)}, voxel}));
    EXPECT_FALSE(physics.add_rope({.to = {0, 9, 0}, .voxel = voxel}));
  }
  EXPECT_EQ(host.hash(), hash);
}

TEST_F(Embedding, AQueryWithANanFindsNothing) {
  add_cube({0, 1, 0});
  must(host, R"({"do": "fill", "box": [[1, 0, 1], [2, 1, 2]], "material": "water"})");
  Simulation& world = host.simulation();
  ASSERT_TRUE(world.actors().add(DVec3(0)));
  const DVec3 nowhere(0, no_number, 0);
  const DVec3 down(0, -1, 0);
  const DBox box{DVec3(-2), nowhere + 2.0};
  EXPECT_FALSE(world.raycast(nowhere, down, 9) || world.raycast(-down, nowhere, 9) ||
               world.raycast(-down, down, no_number));
  EXPECT_FALSE(cast_shape(world.world(), Sphere{-down, 0.1}, nowhere, 9));
  for (const Shape& shape : {Shape(box), Shape(Sphere{DVec3(0), no_number}), Shape(Capsule{down, nowhere, 1})}) {
    EXPECT_FALSE(cast_shape(world.world(), shape, down, 9));
    EXPECT_TRUE(overlap(world.world(), shape).empty());
    EXPECT_EQ(std::ranges::max(count_materials(world.world(), shape)), 0);
  }
  EXPECT_TRUE(world.physics().bodies_near(box).empty());
  EXPECT_TRUE(world.physics().obstacles(box).empty());
  EXPECT_TRUE(world.actors().in_range(nowhere, 9).empty());
  EXPECT_EQ(world.elements().immersion(nowhere, 2).depth, 0);
  EXPECT_FALSE(world.set_focus(nowhere));
}

TEST_F(Embedding, TheGreatestPushesThatAreTakenLeaveAWorldThatSavesAndLoads) {
  Physics& physics = host.simulation().physics();
  const Vec3 most(0, 9e14F, 0);
  EXPECT_TRUE(physics.apply_impulse(add_cube({0, 3, 0}), most, DVec3(9e5)));
  EXPECT_TRUE(physics.apply_thrust(add_cube({5, 3, 0}), {-most, DVec3(9e5), most, 5}));
  const JointOptions joint{.kind = JointKind::hinge,
                           .volumes = {terrain_id, add_cube({9, 3, 0})},
                           .anchors = {DVec3(9e5), {9, 3, 0}},
                           .hertz = most.y,
                           .damping_ratio = most.y,
                           .motor = {most.y, most.y}};
  EXPECT_TRUE(physics.add_joint(joint));
  for (int tick = 0; tick < 10; ++tick) host.step();
  must(host, on_file("save", folder.file("game.talus")));
  EXPECT_EQ(must(host, on_file("load", folder.file("game.talus")))["tick"], 10);
}

TEST_F(Embedding, NoLeverHoweverLongLeavesAWorldThatDoesNotSaveAndLoad) {
  Random random(1);
  const auto within = [&](double metres) {
    return DVec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * metres;
  };
  for (int round = 0; round < 120; ++round) {
    must(host, R"({"do": "world", "level": "flat"})");
    const double lever = std::array{10.0, 1e3, 1e4, 9e5}[round % 4];
    const std::array bodies{terrain_id, add_cube({0, 0.3, 0}), add_cube({0.6, 0.3, 0})};
    Physics& physics = host.simulation().physics();
    for (int joint = 0; joint < 3; ++joint) {
      const DVec3 anchor = within(lever);
      EXPECT_TRUE(physics.add_joint({.kind = static_cast<JointKind>(round % 3),
                                     .volumes = {bodies[random.below(2)], bodies[2]},
                                     .anchors = {anchor, random.below(2) == 0 ? anchor : within(lever)},
                                     .hertz = random.below(2) == 0 ? 0.0F : 60}));
    }
    if (round % 5 == 0) {
      EXPECT_TRUE(physics.apply_thrust(bodies[1], {within(1e12), within(lever), Vec3(0), 9}));
    }
    for (int tick = 0; tick < 30; ++tick) host.step();
    ASSERT_TRUE(host.resume(host.capture())) << round;
  }
}

TEST_F(Embedding, StateThatWouldNotLoadDoesNotReplaceASave) {
  listener(host).score = 7;
  must(host, on_file("save", folder.file("game.talus")));
  listener(host).score = no_number;
  EXPECT_TRUE(refusal(host, on_file("save", folder.file("game.talus"))).contains(R"("game.listener" holds a NaN)"));
  must(host, on_file("load", folder.file("game.talus")));
  EXPECT_EQ(listener(host).score, 7);
}

TEST_F(Embedding, ARecordingFollowsTheHostsCameraAndSettings) {
  must(host, R"({"do": "fill", "box": [[300, 0, 0], [301, 2, 1]], "material": "water"})");
  add_cube({0, 9, 0});
  record();
  host.step();
  ASSERT_TRUE(host.set_camera({{300, 2, 5}}));
  must(host, R"({"do": "step", "ticks": 10})");
  Settings settings = host.settings();
  ASSERT_TRUE(settings.set("gravity", 3.0));
  host.apply_settings(settings);
  must(host, R"({"do": "step", "ticks": 10})");
  EXPECT_FALSE(verify(host).error);
}

TEST_F(Embedding, ARayIsMeasuredInMetresAndABodyMayBeRound) {
  Simulation& world = host.simulation();
  EXPECT_NEAR(world.raycast({0, 10, 0}, {0, -2, 0}, 99).value().distance, 10, 1e-6);
  EXPECT_FALSE(world.raycast({0, 10, 0}, DVec3(0), 99));
  const Sphere ball{{0.13, 5, -0.2}, 1};
  const VolumeId body = world.add_body({.voxel = plain("stone"), .spheres = {ball}}).value();
  EXPECT_EQ(world.physics().body(body).value().voxels, world.fill(ball, plain("brick")).value());
  ASSERT_TRUE(world.physics().remove_body(body));
  EXPECT_EQ(world.world().voxel(body, IVec3(9)), air);
}

TEST_F(Embedding, AGamesCommandReplacesOneOfItsNameButASystemMayNot) {
  host.commands().add({"rope", {}, [](Fields&) { return Message().add("mine", true); }});
  EXPECT_EQ(must(host, Message::command("rope"))["mine"], true);
  EXPECT_DEATH(listen(host), "a system named \"game.listener\" already");
}

}  // namespace
}  // namespace talus::test
