#pragma once

#include <memory>
#include <span>

#include "talus/world/world.hpp"

namespace talus {

/// Moves edited chunks that are far away and unused to a scratch store, on a thread of its own. They come back by
/// themselves when they are asked for, even once it is gone, so no result depends on it.
class Pager {
 public:
  static constexpr int radius = 16;  ///< Chunks. Nearer ones stay in memory.

  Pager();
  ~Pager();
  Pager(const Pager&) = delete;
  Pager& operator=(const Pager&) = delete;

  /// Call after each tick or command, with the places (metres) that are being watched.
  void update(const World& world, std::span<const DVec3> centres);
  /// Returns once what `update` started is done.
  void wait();
  /// Pages a chunk out now. It stays in memory if the scratch store cannot take it.
  void page_out(const EditedChunk& chunk);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
