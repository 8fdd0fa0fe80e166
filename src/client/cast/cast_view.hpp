#pragma once

#include <memory>

#include "talus/core/math.hpp"

namespace talus {

struct Figures;
struct Snapshot;

/// Turns a snapshot's actors, hero, wheels and scenery into figures, and keeps their meshes and pictures.
class CastView {
 public:
  CastView();
  ~CastView();

  /// At `fraction` of the snapshot's tick, and with `more`, unless that is null. It lasts until the next call.
  const Figures* describe(const Snapshot& world, double fraction, const Viewpoint& camera,
                          const Figures* more = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
