#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/error.hpp"

namespace talus::bench {

struct Measurement {
  double ours_ms = 0;
  std::optional<double> peer_ms;  ///< Absent when the peer is not installed.
  std::string detail;             ///< Further figures, for people.
};

struct Benchmark {
  std::string name;
  std::string peer;
  /// Fails when the two sides did not do the same work.
  std::function<Result<Measurement>()> run;
};

/// How long `work` keeps the calling thread busy, in milliseconds. Time lost to other programs does not count.
double time_ms(const std::function<void()>& work);

double median(std::vector<double> values);

/// Times both sides alternately and returns the best median of each. `peer` may be empty.
Measurement compare(const std::function<void()>& ours, const std::function<void()>& peer, int rounds = 5,
                    int samples = 7);

}  // namespace talus::bench
