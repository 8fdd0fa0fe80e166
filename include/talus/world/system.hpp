#pragma once

#include <span>
#include <string_view>

#include "talus/core/state.hpp"
#include "talus/world/volume.hpp"

namespace talus {

/// One write to one chunk, as the journal records it.
struct Change {
  VolumeId volume = terrain_id;
  IVec3 chunk{0};
  IBox voxels;  ///< Around those that changed, in the volume's grid.
  ChunkRef before;
  ChunkRef after;
};

/// A part of the simulation. It must be deterministic: see docs/architecture.md.
class System {
 public:
  virtual ~System() = default;

  /// Names its section of a save, for good.
  virtual std::string_view name() const = 0;
  /// Of the layout that `visit` gives. Raise it with each change, and go on loading the older ones.
  virtual int version() const = 0;
  /// Of what `visit` gives to `StateVisitor::cache`. A cache of any other version is dropped.
  virtual int cache_version() const { return 1; }

  /// Advances one tick.
  virtual void step() = 0;
  /// Hears of every write, its own included, before it next steps.
  virtual void notice(std::span<const Change> /*changes*/) {}
  /// Visits all the state that its future depends on. When loading, the world and earlier systems are loaded already.
  /// A save that lacks the system gives it a blank visitor.
  virtual void visit(StateVisitor& visitor) = 0;
};

}  // namespace talus
