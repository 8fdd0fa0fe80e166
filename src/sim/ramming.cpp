#include <algorithm>
#include <cmath>

#include "sim/driving.hpp"

namespace talus {
namespace {

constexpr double least_ramming_speed = 2.5;  // m/s.
constexpr double least_denting_speed = 6;
constexpr double dent_growth = 0.025;  // Metres for each m/s.
constexpr double deepest_dent = 0.6;
constexpr double thickest_wall = 0.6;   // Metres, or else a voxel.
constexpr double ramming_energy = 1e4;  // J/m³ for each unit of strength.
constexpr double clearance = 0.05;      // Metres between the hole and the ground under the wheels.

class Ram {
 public:
  Ram(Simulation& simulation, const BodyState& body, const DVec3& way, double spacing)
      : simulation_(simulation),
        body_(body),
        way_(way),
        speed_(glm::dot(DVec3(body.velocity), way)),
        radius_(0.8 * spacing),
        random_(simulation.tick()) {}

  double radius() const { return radius_; }
  double spent() const { return spent_; }

  void strike_from(const DVec3& from, bool from_the_body) {
    const World& world = simulation_.world();
    const std::optional<RayHit> hit = simulation_.raycast(from, way_, 2 * speed_ * tick_seconds + 0.15);
    if (!hit || hit->volume != terrain_id) return;
    // As in any impact, a material breaks at its strength, in m/s.
    const double blow = speed_ * simulation_.physics().settings().fracture_sensitivity;
    const double strength = world.palette().material(hit->voxel).strength;
    const Voxel voxel = world.palette().sound(hit->voxel);
    const DVec3 beyond = hit->at + way_ * std::max(thickest_wall, 1.3 * world.voxel_size());
    if (blow < strength || is_solid(world.voxel(voxel_at(beyond, world.voxel_size()))) ||
        2 * spent_ >= body_.mass * speed_ * speed_) {
      if (from_the_body && blow >= least_denting_speed && hit->distance <= speed_ * tick_seconds)
        dents_.push_back(from);
      return;
    }

    const Result<Destruction> broken = simulation_.damage(Capsule{hit->at, beyond, radius_}, blow);
    if (!broken) return;
    const double volume =
        static_cast<double>(broken->removed) * world.voxel_size() * world.voxel_size() * world.voxel_size();
    spent_ += volume * strength * ramming_energy;
    plan_splinter(hit->at + way_ * radius_, voxel, volume);
  }

  // What does not give way crumples the vehicle.
  void dent() {
    const double blow = speed_ * simulation_.physics().settings().fracture_sensitivity;
    for (const DVec3& at : dents_) {
      const Sphere zone{at, std::min(dent_growth * blow, deepest_dent) * random_.between(0.5F, 1)};
      std::ignore = simulation_.damage(zone, blow);
    }
  }

  // After all the strikes, which would break them again.
  void throw_splinters() {
    for (const BodyOptions& splinter : splinters_) std::ignore = simulation_.add_body(splinter);
  }

 private:
  void plan_splinter(const DVec3& at, Voxel voxel, double most_volume) {
    const double size = simulation_.world().voxel_size();
    const DVec3 edges = glm::max(DVec3(random_.between(0.2F, 0.7F), 0.2, 0.1), size);
    if (edges.x * edges.y * edges.z > most_volume) return;
    const auto scattered = [&] { return Vec3{random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)}; };
    const Vec3 velocity = Vec3(way_ * std::min(speed_ * 1.3, 40.0)) + Vec3(0, 3, 0) + 2.0F * scattered();
    splinters_.push_back({.boxes = {{DVec3(0), edges}},
                          .voxel = voxel,
                          .pose = {at, body_.rotation},
                          .velocity = velocity,
                          .spin = 8.0F * scattered()});
  }

  Simulation& simulation_;
  const BodyState& body_;
  DVec3 way_;
  double speed_;
  double radius_;
  Random random_;
  std::vector<BodyOptions> splinters_;
  std::vector<DVec3> dents_;
  double spent_ = 0;  // J.
};

}  // namespace

void ram_walls(Simulation& simulation, const Vehicle& vehicle) {
  Physics& physics = simulation.physics();
  const BodyState body = physics.body(vehicle.body).value();
  const Volume volume = simulation.world().volumes().at(vehicle.body);
  const DVec3 ahead = volume.pose.basis()[2];
  const double pace = glm::dot(DVec3(body.velocity), ahead);
  if (std::abs(pace) < least_ramming_speed || !physics.settings().fracture) return;

  // Rays cover its outline, from the end that leads.
  const double size = simulation.world().voxel_size();
  const DBox outline = in_metres(volume.bounds, size);
  double ground = outline.min.y;
  for (const Wheel& wheel : vehicle.wheels) {
    if (wheel.touching) ground = std::min(ground, wheel.mount.y - wheel.drop - wheel.radius);
  }
  const double spacing = std::max({0.4, size, std::max(outline.size().x, outline.size().y) / 12});
  Ram ram(simulation, body, pace > 0 ? ahead : -ahead, spacing);
  const DVec3 first(outline.min.x + spacing / 4, ground + ram.radius() + clearance,
                    pace > 0 ? outline.max.z + 0.01 : outline.min.z - 0.01);
  const DVec2 span = glm::max(DVec2(outline.max) - spacing / 4 - DVec2(first), 0.0);
  const IVec2 gaps = glm::max(IVec2(glm::ceil(span / spacing)), 1);

  // The holes reach back to its own bumper.
  BodyTraits spared = body.traits;
  spared.unbreakable = true;
  TALUS_ASSERT(physics.set_traits(body.id, spared));
  for_each_cell({IVec3(0), {gaps + 1, 1}}, [&](const IVec3& ray) {
    const DVec3 from = first + DVec3(span * DVec2(ray) / DVec2(gaps), 0);
    ram.strike_from(volume.pose.to_world(from), from.y >= outline.min.y);
  });
  TALUS_ASSERT(physics.set_traits(body.id, body.traits));
  ram.dent();
  ram.throw_splinters();
  if (ram.spent() == 0 || !physics.body(body.id)) return;
  const double kept = std::sqrt(std::max(1 - 2 * ram.spent() / (body.mass * pace * pace), 0.0));
  TALUS_ASSERT(physics.apply_impulse(body.id, Vec3(ahead * (body.mass * pace * (kept - 1)))));
}

}  // namespace talus
