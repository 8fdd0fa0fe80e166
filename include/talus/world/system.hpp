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

  /// With `version`, names the layout of what `visit` gives.
  virtual std::string_view name() const = 0;
  virtual int version() const = 0;

  /// Advances one tick.
  virtual void step() = 0;
  /// Hears of every write, its own included, before it next steps.
  virtual void notice(std::span<const Change> /*changes*/) {}
  /// Visits all the state that its future depends on. When loading, the world and earlier systems are loaded already.
  virtual void visit(StateVisitor& visitor) = 0;
};

}  // namespace talus
