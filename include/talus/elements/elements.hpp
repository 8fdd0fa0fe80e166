#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/world/signs.hpp"
#include "talus/world/world.hpp"

namespace talus {

class JobSystem;

/// Metres from the camera and from the player within which fluids, powders and fire go on.
inline constexpr double active_radius = 80;

struct ElementSettings {
  bool weathering = true;
  bool waterlogging = false;
  DBox active_box;  ///< Unless it is empty, it is the active area, wherever the camera and the player are.
};

/// What the elements need of whatever moves and breaks volumes.
class Mechanics {
 public:
  struct Motion {
    DVec3 centre{0};  ///< Of mass, in the world.
    Vec3 velocity{0};
    Vec3 spin{0};
    double mass = 0;
    bool asleep = false;
    bool unbreakable = false;
  };
  enum class Agent { fire, erosion };

  virtual ~Mechanics() = default;

  /// m/s², downwards. Nothing flows or pours at 0 or less.
  virtual double gravity() const = 0;
  /// Both by ascending id.
  virtual std::vector<VolumeId> awake_bodies() const = 0;
  virtual std::vector<VolumeId> bodies_near(const DBox& bounds) const = 0;
  virtual Motion motion(VolumeId body) const = 0;
  /// Through and about the centre of mass, for the coming tick. It does not keep the body awake.
  virtual void bear(VolumeId body, const Vec3& force, const Vec3& torque) = 0;
  virtual void wake(VolumeId body) = 0;
  /// Detaches what these writes cut loose.
  virtual void settle(Agent agent, std::span<const Change> changes) = 0;
  virtual void prime(VolumeId volume, const IVec3& chunk, const Mask& explosives) = 0;
};

/// How much of an upright line is in a fluid.
struct Immersion {
  double depth = 0;  ///< Metres.
  Vec2 current{0};   ///< m/s along x and z.
  MaterialId material = 0;
};

/// Fluids, powders, weathering, fire and buoyancy. They start only from changes to voxels, and at rest have no state
/// but the voxels. It steps before the bodies move.
class Elements final : public System {
 public:
  /// All three must outlive it.
  Elements(World& world, JobSystem& jobs, Mechanics& mechanics);
  ~Elements() override;

  std::string_view name() const override { return "elements"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override;
  void visit(StateVisitor& visitor) override;

  const ElementSettings& settings() const;
  /// It is for a Simulation with no Host, whose settings would overwrite it.
  void configure(const ElementSettings& settings);

  Immersion immersion(const DVec3& foot, double height) const;
  Activity activity() const;

 private:
  friend class Simulation;

  /// Centres the active area. This is an input of each tick, and no part of the state.
  void focus(const DVec3& camera, const std::optional<DVec3>& player);
  /// Lights the flammable voxels of a shape, in the terrain and in bodies, and primes its explosives. Returns how many.
  std::int64_t ignite(const Shape& shape);
  /// Appends what happened since the last call.
  void take_events(std::vector<Splash>& splashes, std::vector<Quench>& quenches);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace talus
