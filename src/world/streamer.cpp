#include "talus/world/detail/streamer.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr int updates_between_trims = 240;
constexpr std::size_t growth_between_trims = 1024;  // Chunks.

// Farthest first, so that the nearest is taken from the back.
std::vector<IVec3> columns_around(const IVec3& centre) {
  constexpr int radius = Streamer::radius;
  const auto rank = [&](const IVec3& column) {
    const IVec3 offset = column - centre;
    return std::tuple(-(offset.x * offset.x + offset.z * offset.z), offset.x, offset.z);
  };
  std::vector<IVec3> columns;
  for_each_cell(IBox{{-radius, 0, -radius}, {radius + 1, 1, radius + 1}}.moved(centre), [&](const IVec3& column) {
    if (-std::get<0>(rank(column)) <= radius * radius) columns.push_back(column);
  });
  std::ranges::sort(columns, {}, rank);
  return columns;
}

}  // namespace

// Shared with the jobs, which may outlive the streamer.
struct Streamer::Queue : std::enable_shared_from_this<Queue> {
  Queue(std::shared_ptr<GeneratedChunks> generated, JobSystem& job_system)
      : chunks(std::move(generated)), jobs(job_system) {}

  // One column a job, so that other work gets its turn in between.
  void start_job() {
    jobs.submit([self = shared_from_this()] {
      if (const std::optional<IVec3> column = self->take()) {
        self->generate_surface(*column);
        self->start_job();
      }
    });
  }

  std::optional<IVec3> take() {
    const std::scoped_lock lock(mutex);
    if (columns.empty()) {
      --running;
      return std::nullopt;
    }
    const IVec3 column = columns.back();
    columns.pop_back();
    return column;
  }

  void generate_surface(const IVec3& column) const {
    const HeightBounds bounds = chunks->column({column.x, column.z});
    const int lowest = std::max(column.y - radius, (bounds.solid_below - 1) >> chunk_shift);
    const int highest = std::min(column.y + radius, (bounds.air_from - 1) >> chunk_shift);
    for (int y = lowest; y <= highest; ++y) chunks->chunk({column.x, y, column.z});
  }

  std::shared_ptr<GeneratedChunks> chunks;
  JobSystem& jobs;
  std::mutex mutex;
  std::optional<IVec3> centre;
  std::vector<IVec3> columns;
  int running = 0;
};

Streamer::Streamer(std::shared_ptr<GeneratedChunks> chunks, JobSystem& jobs)
    : queue_(std::make_shared<Queue>(std::move(chunks), jobs)) {}

Streamer::~Streamer() {
  const std::scoped_lock lock(queue_->mutex);
  queue_->columns.clear();
}

void Streamer::update(const IVec3& centre_chunk) {
  trim_if_due(centre_chunk);
  // Half the threads at most: ticks and meshing need the rest.
  const int wanted = queue_->jobs.threads() / 2;
  if (wanted == 0 || queue_->centre == centre_chunk) return;
  queue_->centre = centre_chunk;
  int missing = 0;
  {
    const std::scoped_lock lock(queue_->mutex);
    queue_->columns = columns_around(centre_chunk);
    missing = wanted - std::exchange(queue_->running, wanted);
  }
  for (int i = 0; i < missing; ++i) queue_->start_job();
}

std::size_t Streamer::queued() const {
  const std::scoped_lock lock(queue_->mutex);
  return queue_->columns.size() + queue_->running;
}

void Streamer::trim_if_due(const IVec3& centre) {
  GeneratedChunks& chunks = *queue_->chunks;
  const bool due = ++updates_since_trim_ >= updates_between_trims ||
                   max_component(glm::abs(centre - trimmed_at_)) >= radius ||
                   chunks.size() > size_after_trim_ + growth_between_trims;
  if (!due) return;
  chunks.trim(IBox{centre, centre + 1}.grown(radius + 1));
  trimmed_at_ = centre;
  size_after_trim_ = chunks.size();
  updates_since_trim_ = 0;
}

}  // namespace talus
