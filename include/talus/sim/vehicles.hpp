#pragma once

#include <optional>
#include <span>
#include <vector>

#include "talus/world/system.hpp"

namespace talus {

class Simulation;

using VehicleId = std::uint64_t;

/// A sprung ray that holds a body up. Lengths are metres, in the frame of the body's volume, where +z is ahead.
struct Wheel {
  DVec3 mount{0};  ///< The hub, with the spring pressed flat. From here down the body must be clear.
  IVec3 bolt{0};   ///< The body's voxel that holds it: it comes off with that.
  float radius = 0.45F;
  float travel = 0.4F;
  float steering = 0;  ///< 1 for a wheel that steers, and 0 for one that does not.
  float drop = 0;      ///< Of the hub below its mount.
  float rolled = 0;    ///< Radians.
  bool attached = true;
  bool touching = false;
};

/// These hold until changed.
struct Driving {
  double throttle = 0;  ///< -1 to 1. Against the motion it brakes. With 0, a slow vehicle stops and holds its place.
  double steer = 0;     ///< -1 to 1, to the right.
  bool brake = false;

  bool operator==(const Driving&) const = default;
};

struct Vehicle {
  VehicleId id = 0;
  VolumeId body = 0;  ///< It may be gone, until an undo or a redo brings it back.
  std::vector<Wheel> wheels;
  DVec3 seat{0};  ///< For the driver's feet.
  Driving driving;
  double lock = 0;  ///< The tangent of the angle of the wheels that steer, to the right.
};

/// Voxel bodies on wheels. It steps before the bodies move.
class Vehicles final : public System {
 public:
  static constexpr double top_speed = 22;  ///< m/s.
  /// A vehicle's body has this tag plus its id.
  static constexpr std::uint64_t first_tag = std::uint64_t{1} << 48;

  /// `simulation` must outlive it.
  explicit Vehicles(Simulation& simulation) : simulation_(simulation) {}

  std::string_view name() const override { return "vehicles"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override;
  void visit(StateVisitor& visitor) override;

  /// Puts a body on 1 to 32 wheels.
  Result<VehicleId> add(VolumeId body, std::vector<Wheel> wheels, const DVec3& seat);
  Result<> drive(VehicleId id, const Driving& driving);
  /// Lifts it, and sets it down on its wheels.
  Result<> set_upright(VehicleId id);

  /// The player rides in it, out of harm's way, until `alight` or until the body is gone.
  Result<> board(VehicleId id);
  void alight();
  /// 0 for none.
  VehicleId boarded() const { return boarded_; }

  /// By ascending id, those whose bodies are gone included.
  std::span<const Vehicle> all() const { return vehicles_; }
  /// Fails for one whose body is gone.
  Result<const Vehicle*> find(VehicleId id) const;

 private:
  void check_bolts(Vehicle& vehicle);

  Simulation& simulation_;
  std::vector<Vehicle> vehicles_;  // The id of each is its place, from 1.
  VehicleId boarded_ = 0;
};

/// Builds a pickup truck of voxels, on the ground at `at`, and heading along `ahead` (x, z), which is not zero.
Result<VehicleId> add_truck(Simulation& simulation, const DVec3& at, const DVec2& ahead);

/// The rotation about y that takes +z to `ahead` (x, z), which is not zero.
Quat heading_along(const DVec2& ahead);

}  // namespace talus
