#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <unordered_set>

#include "gen/plan/layer_store.hpp"
#include "talus/core/jobs.hpp"

namespace talus::gen {
namespace {

constexpr double refocus_distance = 32;   // Metres that a focus moves before it is looked at again.
constexpr double release_distance = 256;  // And before cells are released.
constexpr double max_prefetch_cells = 8;  // From a focus, along each axis.
constexpr std::size_t max_queued = 100'000;

struct Wanted {
  LayerStore* layer;
  IVec3 key;
};

// Lists missing cells, each after those that it depends on, so that workers share those out instead of waiting.
class WantList {
 public:
  void add(LayerStore& layer, const IVec3& key) {
    if (cells.size() >= max_queued || !seen_[&layer].insert(key).second || layer.holds(key)) return;
    for (const auto& [source, padding] : layer.spec.dependencies) {
      if (source.grid().cell_y > 0 && layer.spec.grid.cell_y == 0) continue;  // A column has no end of those.
      for_each_cell(source.grid().cells_in(layer.spec.grid.box(key).grown(padding)),
                    [&, store = source.store()](const IVec3& cell) { add(*store, cell); });
    }
    cells.push_back({&layer, key});
  }

  std::deque<Wanted> cells;

 private:
  std::map<LayerStore*, std::unordered_set<IVec3, CellHash>> seen_;
};

bool has_moved(std::span<const DVec3> points, std::span<const DVec3> from, double distance) {
  return !std::ranges::equal(points, from,
                             [&](const DVec3& a, const DVec3& b) { return glm::distance(a, b) < distance; });
}

}  // namespace

// Shared with the jobs, which may outlive the planner but then touch no layer.
struct Planner::State : std::enable_shared_from_this<State> {
  std::deque<Wanted> plan(std::span<const DVec3> points) {
    std::vector<std::pair<double, Wanted>> tops;
    for (LayerStore& layer : layers) {
      const Grid& grid = layer.spec.grid;
      const double smallest = grid.cell_y > 0 ? std::min(grid.cell, grid.cell_y) : grid.cell;
      const double radius = std::min(layer.spec.prefetch, max_prefetch_cells * smallest);
      for (const DVec3& point : radius > 0 ? points : points.first(0)) {
        for_each_cell(grid.cells_in(DBox{point, point}.grown(radius)), [&](const IVec3& key) {
          const DBox box = grid.box(key);
          tops.emplace_back(glm::distance(point, glm::clamp(point, box.min, box.max)), Wanted{&layer, key});
        });
      }
    }
    std::ranges::stable_sort(tops, {}, &std::pair<double, Wanted>::first);
    WantList list;
    for (const auto& [distance, top] : tops) list.add(*top.layer, top.key);
    return std::move(list.cells);
  }

  // A layer keeps its own surroundings, and what the prefetched cells of later layers depend on.
  void retain(std::span<const DVec3> points, bool release) {
    std::map<const LayerStore*, double> needed;
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
      const LayerSpec& spec = layer->spec;
      const double wanted = std::max(needed[&*layer], spec.prefetch);
      for (const auto& [source, padding] : spec.dependencies) {
        double& radius = needed[source.store()];
        if (wanted > 0) radius = std::max(radius, wanted + spec.grid.cell + padding);
      }
      std::vector<IBox> cells;
      for (const DVec3& point : points)
        cells.push_back(spec.grid.cells_in(DBox{point, point}.grown(std::max(wanted, spec.keep))));
      layer->retain(std::move(cells), release);
    }
  }

  // One cell a job, so that other work gets its turn in between.
  void start_job(JobSystem& jobs) {
    jobs.submit([self = shared_from_this(), &jobs] {
      if (self->work()) self->start_job(jobs);
    });
  }

  bool work() {
    std::unique_lock lock(mutex);
    if (queue.empty() && !stale) {
      --chains;
      return false;
    }
    ++busy;
    if (std::exchange(stale, false)) {
      const std::vector<DVec3> points = focus;
      lock.unlock();
      std::deque<Wanted> planned = plan(points);
      lock.lock();
      if (!closed) queue = std::move(planned);
      for (; chains < wanted_chains && !queue.empty(); ++chains) start_job(*workers);
    } else {
      const Wanted next = queue.front();
      queue.pop_front();
      lock.unlock();
      next.layer->fetch(next.key);
      lock.lock();
    }
    --busy;
    idle.notify_all();
    return true;
  }

  std::deque<LayerStore> layers;
  mutable std::mutex mutex;
  std::condition_variable idle;
  std::vector<DVec3> focus;
  std::vector<DVec3> released_from;
  std::deque<Wanted> queue;
  JobSystem* workers = nullptr;
  bool stale = false;  // The queue is for an earlier focus.
  bool closed = false;
  int wanted_chains = 0;
  int chains = 0;
  int busy = 0;
};

Planner::Planner() : state_(std::make_shared<State>()) {}

Planner::~Planner() {
  std::unique_lock lock(state_->mutex);
  state_->closed = true;
  state_->stale = false;
  state_->queue.clear();
  state_->idle.wait(lock, [&] { return state_->busy == 0; });
  state_->layers.clear();
}

Result<> Planner::check(const LayerSpec& spec) {
  TALUS_ASSERT(spec.grid.cell > 0 && spec.grid.cell_y >= 0);
  for (const auto& [source, padding] : spec.dependencies) {
    const double across = (spec.grid.cell + 2 * padding) / source.grid().cell + 1;
    const double high = source.grid().cell_y > 0 ? (spec.grid.cell_y + 2 * padding) / source.grid().cell_y + 1 : 1;
    if (across * across * high > max_cells_read) {
      return fail(
          R"(a cell would reach {:.0f} cells of "{}", more than the limit of {}; make those larger, or reach less far)",
          across * across * high, source.store()->spec.name, max_cells_read);
    }
  }
  return {};
}

Result<LayerStore*> Planner::add_store(LayerSpec spec, std::function<std::shared_ptr<const void>(PlanCell&)> make) {
  TALUS_TRY(check(spec));
  return &state_->layers.emplace_back(std::move(spec), std::move(make));
}

void Planner::set_focus(std::span<const DVec3> points, JobSystem& jobs) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  if (state.layers.empty() || !has_moved(points, state.focus, refocus_distance)) return;
  state.focus.assign(points.begin(), points.end());
  const bool release = has_moved(points, state.released_from, release_distance);
  if (release) state.released_from = state.focus;
  state.retain(points, release);
  // Half the threads at most: ticks and meshing need the rest.
  state.wanted_chains = jobs.threads() / 2;
  if (state.wanted_chains == 0) return;
  state.workers = &jobs;
  state.stale = true;
  if (state.chains > 0) return;
  state.chains = 1;
  state.start_job(jobs);
}

std::size_t Planner::queued() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->queue.size() + state_->busy + (state_->stale ? 1 : 0);
}

std::uint64_t Planner::reads_missed() const {
  std::uint64_t missed = 0;
  for (const LayerStore& layer : state_->layers) missed += layer.reads_missed;
  return missed;
}

std::vector<Planner::LayerStatus> Planner::status() const {
  std::vector<LayerStatus> all;
  all.reserve(state_->layers.size());
  for (const LayerStore& layer : state_->layers) all.push_back(layer.status());
  return all;
}

}  // namespace talus::gen
