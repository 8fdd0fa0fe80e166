#pragma once

#include <optional>
#include <span>
#include <vector>

#include "talus/physics/physics.hpp"

namespace talus {

/// An upright box among obstacles. Each obstacle is grown by the box, so the box itself moves as a point: its centre.
class SweptBox {
 public:
  /// The gap that it keeps from what it hits, metres.
  static constexpr double skin = 1e-4;

  struct Hit {
    double fraction;  ///< Of the motion, to a `skin` short of the obstacle.
    DVec3 normal;
    VolumeId volume;
  };

  SweptBox(const DVec3& half, std::span<const Obstacle> obstacles);

  /// The first obstacle on the way. One that the box is already inside does not stop it.
  std::optional<Hit> sweep(const DVec3& from, const DVec3& motion) const;
  bool is_free(const DVec3& centre) const;
  /// The shortest move out of the obstacle that the box is deepest in; zero if it is free.
  DVec3 way_out(const DVec3& centre) const;
  /// How far the box must rise to clear the obstacles that it is in.
  double rise_out(const DVec3& centre) const;

 private:
  struct Slab {
    DVec3 axis;
    double reach;
  };

  /// The space that the centre cannot enter: where it is within all the slabs.
  struct Solid {
    VolumeId volume;
    DVec3 centre;
    std::size_t first_slab;
    std::size_t slab_count;
  };

  std::span<const Slab> slabs_of(const Solid& solid) const {
    return std::span(slabs_).subspan(solid.first_slab, solid.slab_count);
  }
  /// Zero if the centre is not inside.
  DVec3 exit_from(const Solid& solid, const DVec3& centre) const;
  std::optional<Hit> sweep(const Solid& solid, const DVec3& from, const DVec3& motion) const;

  std::vector<Solid> solids_;
  std::vector<Slab> slabs_;
};

}  // namespace talus
