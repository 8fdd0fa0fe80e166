#pragma once

#include "elements/hull.hpp"
#include "elements/reader.hpp"
#include "elements/water/water.hpp"

namespace talus {

/// How much of the upright line from `foot` is in a fluid. Its current is left out.
Immersion measure_immersion(Reader& terrain, const DVec3& foot, double height);

/// What fluids do to bodies: lift, drag, drift, splashes and waterlogging.
class Buoyancy {
 public:
  Buoyancy(ElementContext& context, const Water& water) : context_(context), water_(water) {}

  /// Loads every awake body for the coming tick.
  void step();
  /// Wakes the sleepers that these writes to the terrain leave out of balance.
  void notice(std::span<const Change> changes);
  void visit(StateVisitor& visitor);

 private:
  struct Load {
    Vec3 force{0};
    Vec3 torque{0};
    float displaced = 0;  ///< m³.
    float stiffness = 0;  ///< The lift that it would gain as the fluid rose, in N/m.
    DVec3 at{0};          ///< The top of what is under.
    MaterialId fluid = 0;
  };

  /// A body that is wet, or was.
  struct Bather {
    Vec3 force{0};  ///< The last that it bore.
    float displaced = 0;
    float soaked = 0;  ///< Seconds.
  };

  bool is_near_fluid(const Volume& volume, Reader& terrain) const;
  Load load_on(const Volume& volume, const Mechanics::Motion& motion, Reader& terrain);
  void wake_if_unbalanced(VolumeId id, Reader& terrain);
  void keep_house(Reader& terrain);

  ElementContext& context_;
  const Water& water_;
  bool any_fluid_ = context_.world.generated()->generator().has_fluid();
  std::map<VolumeId, Bather> bathers_;
  std::map<VolumeId, Hull> hulls_;  // A cache.
};

}  // namespace talus
