#pragma once

#include <array>
#include <optional>

#include "talus/world/shape.hpp"

namespace talus {

/// A shape that moves in a straight line past the axis-aligned boxes of one grid. Lengths are voxels of that grid.
/// The shape is tested as if `skin` smaller, so that it slides along what it only touches.
class Sweep {
 public:
  static constexpr double skin = 1e-5;

  struct Contact {
    double depth;     ///< How far the smaller shape moves before it touches. Of boxes within a box, none has less.
    double distance;  ///< How far the shape itself does.
    DVec3 normal;
  };

  /// `shape` and `direction` are in the world, and `grid` says where the grid is.
  Sweep(const Shape& shape, const DVec3& direction, double voxel_size, const Pose& grid);

  /// Holds the shape until it has moved `range`.
  DBox bounds(double range) const;
  DVec3 centre_after(double distance) const { return centre_ + direction_ * distance; }

  std::optional<Contact> against(const DBox& box, double range) const;
  /// A point of `box` that the shape touches in `contact`.
  DVec3 touching_point(const DBox& box, const Contact& contact) const;

 private:
  // A direction along which a box and this one may be apart.
  struct Axis {
    DVec3 direction;
    double reach;  // Of the smaller shape from its centre.
    double skin;   // How much further the shape itself reaches.
    double speed;
  };

  void add_axis(const DVec3& direction);
  std::optional<Contact> box_against(const DVec3& offset, const DVec3& half, double range) const;
  std::optional<Contact> capsule_against(const DVec3& offset, const DVec3& half, double range) const;

  bool is_box_;
  DVec3 centre_;
  DVec3 direction_;
  DVec3 reach_;  // From the centre, along the grid's axes.

  DMat3 basis_;  // A box's axes.
  DVec3 half_{0};
  std::array<Axis, 15> axes_;
  int axis_count_ = 0;

  DVec3 to_end_{0};  // From a capsule's centre; zero for a sphere.
  double radius_ = 0;
};

}  // namespace talus
