#pragma once

#include <functional>
#include <memory>
#include <span>

#include "talus/sim/revision.hpp"
#include "talus/world/world.hpp"

namespace talus {

class Simulation;

/// Undo and redo. An entry is one stroke together with all that became of voxels until the next, so undoing it also
/// takes back the fall, the flood or the fire that followed. It is no part of the simulation's state.
class History {
 public:
  static constexpr std::size_t default_budget = 64 << 20;
  static constexpr std::size_t max_entries = 10'000;

  /// `world` is the simulation's; both must outlive it.
  History(Simulation& simulation, World& world);
  ~History();
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  /// The edits between these two are one entry, or none if they changed nothing. Strokes may nest.
  void begin_stroke();
  void end_stroke();

  /// Hears of each revision just before it is applied.
  using Witness = std::function<void(const Revision&)>;
  /// Each returns how many voxels changed, which is 0 only when there is nothing to do.
  std::int64_t undo(const Witness& witness = {});
  std::int64_t redo(const Witness& witness = {});
  /// Does what a witness heard of. Fails, and changes nothing, for voxels that the world's palette lacks.
  Result<> apply(const Revision& revision);

  std::size_t undo_count() const;
  std::size_t redo_count() const;
  std::size_t memory_bytes() const;
  /// Beyond this many bytes, the oldest entries are forgotten.
  void set_budget(std::size_t bytes);
  void clear();

  /// Simulation calls it.
  void notice(std::span<const Change> changes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
