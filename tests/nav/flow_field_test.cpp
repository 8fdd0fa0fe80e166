#include <gtest/gtest.h>

#include "support/plain_dijkstra.hpp"
#include "talus/host/host.hpp"

namespace talus {
namespace {

// Passes on what a game's own system would.
class GridKeeper final : public System {
 public:
  explicit GridKeeper(NavGrid& grid) : grid_(grid) {}
  std::string_view name() const override { return "keeper"; }
  int version() const override { return 1; }
  void step() override {}
  void notice(std::span<const Change> changes) override { grid_.notice(changes); }
  void visit(StateVisitor&) override {}

 private:
  NavGrid& grid_;
};

class Nav : public testing::Test {
 protected:
  Nav() {
    EXPECT_TRUE(host.open_world({.level = "flat", .voxel_size = 1}));
    host.simulation().add_system(std::make_unique<GridKeeper>(grid));
  }

  void fill(const DBox& box, const char* material) {
    EXPECT_TRUE(host.execute(Message::command("fill").add(box).add("material", material)).result());
  }

  std::vector<DVec3> way(const Gait& gait, const DVec3& from, const DVec3& goal) {
    grid.follow(host.simulation().world(), goal);
    FlowField field(gait);
    field.lead_to(grid, goal);
    seconds = field.seconds_from(from);
    std::vector<DVec3> steps(1000);
    steps.resize(field.steps_from(from, steps));
    return steps;
  }

  static bool passes(const std::vector<DVec3>& steps, const DVec3& place) {
    return std::ranges::find(steps, place) != steps.end();
  }

  static constexpr Gait walker{.speed = 3, .digging = 2};
  static constexpr DVec3 outside{0.5, 0, 10.5};
  static constexpr DVec3 inside{0.5, 0, -9.5};
  NavGrid grid;
  Host host{1};
  std::optional<double> seconds;
};

TEST_F(Nav, AWallCostsTheTimeToBreakIt) {
  EXPECT_EQ(way(walker, outside, inside).size(), 20U);
  EXPECT_NEAR(*seconds, 20.0 / 3, 1e-9);
  fill({{-200, 0, 0}, {200, 3, 1}}, "brick");
  EXPECT_TRUE(passes(way(walker, outside, inside), {0.5, 0, 0.5}));
  EXPECT_NEAR(*seconds, 20.0 / 3 + 6.0 / 2, 0.1);
  EXPECT_TRUE(way({.speed = 3}, outside, inside).empty());
  EXPECT_FALSE(seconds);
}

TEST_F(Nav, AGateIsTakenOnlyWhileThatIsQuicker) {
  fill({{-200, 0, 0}, {200, 4, 1}}, "brick");
  fill({{40, 0, 0}, {41, 2, 1}}, "air");
  EXPECT_TRUE(passes(way(walker, outside, inside), {0.5, 0, 0.5}));
  fill({{6, 0, 0}, {7, 2, 1}}, "air");
  EXPECT_TRUE(passes(way(walker, outside, inside), {6.5, 0, 0.5}));
}

TEST_F(Nav, ClimbersGoOverAndOthersUpStairs) {
  fill({{-200, 0, 0}, {200, 4, 1}}, "stone");
  EXPECT_TRUE(passes(way({.speed = 5, .climb_speed = 4}, outside, inside), {0.5, 4, 0.5}));
  EXPECT_TRUE(way(walker, outside, inside).empty()) << "nobody digs through what is anchored";
  for (int step = 0; step < 3; ++step) fill({{20, 0, 1}, {21, 1 + step, 4 - step}}, "stone");
  EXPECT_TRUE(passes(way(walker, outside, inside), {20.5, 4, 0.5}));
}

TEST_F(Nav, ABridgeIsQuickerThanSwimmingAndTheWayUnderItIsAnother) {
  fill({{-200, -3, -3}, {200, 0, 3}}, "water");
  EXPECT_TRUE(passes(way(walker, outside, inside), {0.5, -1, 0.5}));
  fill({{3, -1, -3}, {4, 0, 3}}, "planks");
  EXPECT_TRUE(passes(way(walker, outside, inside), {3.5, 0, 0.5}));
  fill({{-5, 4, -20}, {5, 5, 20}}, "planks");
  EXPECT_TRUE(passes(way(walker, outside, inside), {3.5, 0, 0.5}));
  EXPECT_TRUE(passes(way(walker, outside + DVec3(0, 5, 0), inside + DVec3(0, 5, 0)), {0.5, 5, 0.5}));
}

TEST_F(Nav, AGoalOnAPillarLeadsToItsFoot) {
  fill({{0, 0, -10}, {1, 6, -9}}, "planks");
  EXPECT_EQ(way(walker, outside, inside + DVec3(0, 6, 0)).back(), inside);
}

TEST_F(Nav, FieldsEqualThePlainSearchAndAGridThatFollowedEditsEqualsAFreshOne) {
  Random random(1);
  std::vector<std::uint16_t> plain;
  for (int round = 0; round < 8; ++round) {
    test::strew_walls(host.simulation(), random, round % 2 == 0 ? 150 : 2);
    const DVec3 goal{random.between(-20, 20), 9, random.between(-20, 20)};
    grid.follow(host.simulation().world(), goal);
    NavGrid fresh;
    fresh.follow(host.simulation().world(), goal);
    for (const Gait& gait : {walker, Gait{.speed = 5, .climb_speed = 4}}) {
      FlowField field(gait);
      field.lead_to(fresh, goal);
      test::plain_dijkstra(field.search(), plain);
      field.lead_to(grid, goal);
      ASSERT_TRUE(field.search().costs == plain) << "round " << round;
      EXPECT_GT(std::ranges::count_if(plain, [](int cost) { return cost < 0xffff; }), 20'000);
    }
  }
}

}  // namespace
}  // namespace talus
