#pragma once

#include <memory>

#include "talus/world/generated_chunks.hpp"

namespace talus {

class JobSystem;

/// Generates the ground around a moving point on workers, nearest first, and forgets what is far and unused.
/// It only prefetches: no result depends on it, and with no workers it only forgets.
class Streamer {
 public:
  static constexpr int radius = 6;  ///< Chunks.

  Streamer(std::shared_ptr<GeneratedChunks> chunks, JobSystem& jobs);
  ~Streamer();
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;

  /// Call after each tick or command. Work queued for an earlier centre is dropped.
  void update(const IVec3& centre_chunk);
  /// Columns of chunks that are waiting or being generated.
  std::size_t queued() const;

 private:
  struct Queue;
  void trim_if_due(const IVec3& centre);

  std::shared_ptr<Queue> queue_;
  IVec3 trimmed_at_{0};
  std::size_t size_after_trim_ = 0;
  int updates_since_trim_ = 0;
};

}  // namespace talus
