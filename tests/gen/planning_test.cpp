#include "talus/gen/planning.hpp"

#include <atomic>
#include <mutex>
#include <thread>

#include "support.hpp"
#include "talus/core/jobs.hpp"

namespace talus::gen {
namespace {

// The sums of the x indices of the cells within `read` metres, in a layer that declares `declared`.
struct Sums {
  Sums(double declared, double read, double prefetch = 0) {
    below = planner.add<int>({.name = "below", .grid = {100}}, [](PlanCell& cell) { return cell.key.x; }).value();
    const auto sum = [this, read](PlanCell& cell) {
      int total = 0;
      cell.read(below, cell.box.grown(read), [&](int value) { total += value; });
      const std::scoped_lock lock(mutex);
      order.push_back(cell.key);
      return total;
    };
    above =
        planner
            .add<int>({.name = "above", .grid = {100}, .dependencies = {{below, declared}}, .prefetch = prefetch}, sum)
            .value();
  }

  void settle_at(const DVec3& focus, JobSystem& jobs) {
    planner.set_focus({&focus, 1}, jobs);
    while (planner.queued() > 0) std::this_thread::yield();
  }

  std::mutex mutex;
  std::vector<IVec3> order;
  Layer<int> below, above;
  Planner planner;
};

TEST(Planner, MakesALayerOnlyWhereAnotherNeedsIt) {
  Sums sums(50, 50);
  EXPECT_EQ(*sums.above.at({7, 0, 0}), 3 * (6 + 7 + 8));
  EXPECT_EQ(sums.planner.status()[0].made, 9);
  EXPECT_EQ(sums.planner.reads_missed(), 0);
}

TEST(Planner, CountsAReadOutsideADependencyAndStillAnswersIt) {
  Sums sums(0, 50);
  EXPECT_EQ(*sums.above.at({7, 0, 0}), 3 * (6 + 7 + 8));
  EXPECT_EQ(sums.planner.reads_missed(), 8);
}

TEST(Planner, PrefetchesNearestFirstAndReleasesWhatIsLeftBehind) {
  JobSystem jobs(2);
  Sums sums(50, 50, 250);
  sums.settle_at({50, 0, 50}, jobs);
  ASSERT_EQ(sums.order.size(), 25);
  EXPECT_TRUE(std::ranges::is_sorted(
      sums.order, {}, [](const IVec3& key) { return glm::length(glm::max(glm::abs(DVec3(key)) - 0.5, 0.0)); }));
  for (int x = 0; x < 20'000; x += 300) sums.settle_at({x, 0, 50}, jobs);
  for (const Planner::LayerStatus& layer : sums.planner.status()) {
    EXPECT_GT(layer.made, 1000) << layer.name;
    EXPECT_LT(layer.cells, 150) << layer.name;
  }
  EXPECT_EQ(*sums.above.at({0, 0, 0}), 0) << "made again";
}

}  // namespace
}  // namespace talus::gen
