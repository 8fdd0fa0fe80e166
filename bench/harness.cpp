#include "harness.hpp"

#include <algorithm>
#include <ctime>
#include <limits>

namespace talus::bench {

double time_ms(const std::function<void()>& work) {
  const auto now = [] {
    timespec time{};
    // A browser has no clock of processor time.
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0) TALUS_ASSERT(clock_gettime(CLOCK_MONOTONIC, &time) == 0);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
  };
  const double start = now();
  work();
  return now() - start;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Measurement compare(const std::function<void()>& ours, const std::function<void()>& peer, int rounds, int samples) {
  Measurement best{.ours_ms = std::numeric_limits<double>::infinity()};
  for (int round = 0; round < rounds; ++round) {
    std::vector<double> our_times;
    std::vector<double> peer_times;
    for (int sample = 0; sample < samples; ++sample) {
      our_times.push_back(time_ms(ours));
      if (peer) peer_times.push_back(time_ms(peer));
    }
    best.ours_ms = std::min(best.ours_ms, median(our_times));
    if (peer) best.peer_ms = std::min(best.peer_ms.value_or(median(peer_times)), median(peer_times));
  }
  return best;
}

}  // namespace talus::bench
