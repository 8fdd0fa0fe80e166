#pragma once

#include <map>

#include "play/arena.hpp"
#include "talus/nav/flow_field.hpp"

namespace holdout {

/// Steers the enemies. They ask the way only at set ticks and remember it, so the fields are no part of the state.
class Horde {
 public:
  void notice(std::span<const Change> changes) { grid_.notice(changes); }
  /// For another game, or a world that was restored.
  void forget();
  void step(const Arena& arena);

 private:
  void find_ways(const Arena& arena, int species);

  NavGrid grid_;
  std::map<int, FlowField> fields_;  // By species.
};

}  // namespace holdout
