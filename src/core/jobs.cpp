#include "talus/core/jobs.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>  // Before Taskflow, which needs it under Emscripten.
#include <chrono>
#include <taskflow/taskflow.hpp>
#include <thread>

namespace talus {
namespace {

constexpr int max_shares = 32;
// A tick runs a hundred short loops, and waking a worker takes longer than most. So a helper looks this long for the
// next.
constexpr auto linger = std::chrono::microseconds(300);

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// One parallel loop at a time. Each thread starts on a share of its own, the same in every loop, so its cache stays
// useful; then it takes from the others.
class Team {
 public:
  bool try_lead() { return !led_.exchange(true, std::memory_order_acquire); }

  // Returns how many more helpers should be called.
  int open(std::size_t count, std::size_t grain, int threads,
           const std::function<void(std::size_t, std::size_t, int)>& work) {
    const std::size_t pieces = (count + grain - 1) / grain;
    work_ = &work;
    count_ = count;
    grain_ = grain;
    share_count_ = static_cast<int>(std::min<std::size_t>(pieces, std::min(threads, max_shares)));
    for (int i = 0; i < share_count_; ++i) {
      shares_[i].next.store(pieces * i / share_count_, std::memory_order_relaxed);
      shares_[i].end = pieces * (i + 1) / share_count_;
    }
    ++loop_;
    const int missing = std::max(0, share_count_ - 1 - helpers_);
    if (missing > 0) helpers_ += missing;
    return missing;
  }

  void lead() {
    take_pieces(0);
    ++loop_;
    for (int spins = 0; inside_ > 0; ++spins) spins < 2000 ? relax() : std::this_thread::yield();
    led_.store(false, std::memory_order_release);
  }

  void help(int seat, const std::atomic<int>& waiting_jobs) {
    std::uint64_t seen = 0;
    auto deadline = std::chrono::steady_clock::now() + linger;
    for (int spins = 1;; ++spins) {
      if (const std::uint64_t loop = loop_; loop != seen && loop % 2 == 1) {
        seen = loop;
        ++inside_;
        if (loop_ == loop && seat < share_count_) take_pieces(seat);
        --inside_;
        spins = 0;
        deadline = {};
      } else if (spins % 64 == 0) {
        const auto now = std::chrono::steady_clock::now();
        if (deadline == decltype(deadline)()) deadline = now + linger;
        if (now > deadline || waiting_jobs > 0) return;
      }
      relax();
    }
  }

  // The lowest seat that is free, from 1.
  int sit() {
    for (int seat = 1;; seat = seat % (max_shares - 1) + 1) {
      if ((seats_.fetch_or(1U << seat) & (1U << seat)) == 0) return seat;
    }
  }

  void leave(int seat) {
    seats_ &= ~(1U << seat);
    --helpers_;
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };

  void take_pieces(int seat) {
    for (int i = 0; i < share_count_; ++i) {
      Share& share = shares_[(seat + i) % share_count_];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const std::size_t piece = share.next.fetch_add(1, std::memory_order_relaxed);
        if (piece < share.end) std::invoke(*work_, piece * grain_, std::min(count_, (piece + 1) * grain_), seat);
      }
    }
  }

  alignas(64) std::atomic<std::uint64_t> loop_ = 0;  // Odd while a loop is open.
  const std::function<void(std::size_t, std::size_t, int)>* work_ = nullptr;
  std::size_t count_ = 0;
  std::size_t grain_ = 1;
  int share_count_ = 0;
  alignas(64) std::atomic<int> inside_ = 0;  // Helpers that may be reading the fields above.
  alignas(64) std::atomic<bool> led_ = false;
  std::atomic<int> helpers_ = 0;  // Called and not yet gone.
  std::atomic<std::uint32_t> seats_ = 0;
  std::array<Share, max_shares> shares_;
};

}  // namespace

struct JobSystem::Workers {
  explicit Workers(int count) : executor(count) {}

  Team team;
  std::atomic<int> waiting_jobs = 0;
  tf::Executor executor;  // Last, so that its jobs end before the rest goes.
};

JobSystem::JobSystem(int threads)
    : threads_(threads > 0 ? threads : std::max(2, static_cast<int>(std::thread::hardware_concurrency()))) {
  if (threads_ > 1) workers_ = std::make_unique<Workers>(threads_ - 1);
}

JobSystem::~JobSystem() = default;

void JobSystem::parallel_for(std::size_t count, std::size_t grain,
                             const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for_seats(count, grain, [&work](std::size_t begin, std::size_t end, int) { work(begin, end); });
}

void JobSystem::parallel_for_seats(std::size_t count, std::size_t grain,
                                   const std::function<void(std::size_t, std::size_t, int)>& work) {
  if (count == 0) return;
  if (!workers_ || count <= grain || !workers_->team.try_lead()) {
    work(0, count, 0);
    return;
  }
  Workers& workers = *workers_;
  for (int missing = workers.team.open(count, grain, threads_, work); missing > 0; --missing) {
    workers.executor.silent_async([&workers] {
      const int seat = workers.team.sit();
      workers.team.help(seat, workers.waiting_jobs);
      workers.team.leave(seat);
    });
  }
  workers.team.lead();
}

void JobSystem::submit(std::function<void()> job) {
  if (!workers_) return job();
  ++workers_->waiting_jobs;
  workers_->executor.silent_async([&workers = *workers_, job = std::move(job)] {
    --workers.waiting_jobs;
    job();
  });
}

}  // namespace talus
