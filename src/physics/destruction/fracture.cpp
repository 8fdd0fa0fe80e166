#include "physics/destruction/fracture.hpp"

#include <algorithm>
#include <cmath>

#include "physics/destruction/chips.hpp"
#include "physics/destruction/shatter.hpp"
#include "physics/destruction/wear.hpp"
#include "physics/vectors.hpp"

namespace talus {
namespace {

// A body under either of these is rubble. It neither breaks nor harms, or each break would breed more.
constexpr std::int64_t least_voxels = 16;
constexpr double least_size = 0.03;  // m³.

constexpr double wearing_share = 0.3;  // Of the breaking speed.
constexpr double wear_at_threshold = 0.3;
constexpr double wear_radius = 0.15;  // Metres.

constexpr double least_bite = 0.125;  // Metres of radius, at the breaking speed.
constexpr double max_bite = 0.3;
constexpr double bite_growth = 0.025;     // Metres for each further multiple of that speed, in stone.
constexpr double reference_strength = 8;  // Stone's. Weaker materials' bites grow faster.
constexpr double crushing_energy = 2e4;   // J/m³ for each unit of strength.
constexpr float max_chip_speed = 4;       // m/s.

constexpr double shattering_multiple = 1.5;   // Of the breaking speed.
constexpr double least_shattering_speed = 4;  // m/s: below it, even leaves only crumple.
constexpr double least_shattered_size = 0.4;  // m³.
// A large body bends over a blow, so it cracks as if hit faster: by its radius over this, within a limit.
constexpr double stiff_radius = 2;  // Metres.
constexpr double max_leverage = 2.5;
constexpr double cracking_energy = 4e3;  // J for each m² of the cracked zone's radius and unit of strength.
constexpr float momentum_kept = 0.5F;    // By a body that gives way instead of stopping dead.

// Budgets of work a tick. The hardest blows come first.
constexpr int max_blows = 16;
constexpr int max_shatters = 2;

// One side of a strike.
struct Blow {
  const Strike* strike;
  int side;
  double severity;  // Its speed over the breaking speed.

  VolumeId volume() const { return strike->impact.volumes[side]; }
  const IVec3& cell() const { return strike->cells[side]; }
};

double size_of(const World& world, const Body& body) {
  return static_cast<double>(body.shape.mass().voxels) * world.voxel_size() * world.voxel_size() * world.voxel_size();
}

bool is_rubble(const World& world, const Body* body) {
  return body != nullptr && (body->shape.mass().voxels < least_voxels || size_of(world, *body) < least_size);
}

class Fracturer {
 public:
  Fracturer(Dynamics& dynamics, Explosives& explosives)
      : dynamics_(dynamics), world_(dynamics.world), explosives_(explosives) {}

  void run() {
    std::vector<Blow> blows;
    for (const Strike& strike : dynamics_.strikes) {
      for (int side = 0; side < 2; ++side) collect(strike, side, blows);
    }
    std::ranges::stable_sort(blows, std::greater(), [](const Blow& blow) {
      return blow.strike->impact.energy * std::min(blow.severity, 1.0);
    });
    blows.resize(std::min<std::size_t>(blows.size(), max_blows));
    for (const Blow& blow : blows) land(blow);
  }

 private:
  const Material& material_of(const Blow& blow) const {
    return world_.palette().materials()[blow.strike->impact.materials[blow.side]];
  }
  // The strongest material that the blow is fast enough to break.
  double overpowered(const Blow& blow) const {
    return blow.strike->impact.speed * dynamics_.settings.fracture_sensitivity;
  }
  double crushable_size(const Blow& blow) const {
    return blow.strike->impact.energy * dynamics_.settings.fracture_sensitivity /
           (crushing_energy * std::max(material_of(blow).strength, 0.1F));
  }
  double voxel_volume() const { return world_.voxel_size() * world_.voxel_size() * world_.voxel_size(); }

  void collect(const Strike& strike, int side, std::vector<Blow>& blows) {
    Blow blow{&strike, side, 0};
    const Material& material = material_of(blow);
    blow.severity = overpowered(blow) / std::max(material.strength, 1e-3F);
    if (blow.severity < wearing_share) return;
    const Body* struck = dynamics_.bodies.find(blow.volume());
    const bool gone = struck == nullptr && blow.volume() != terrain_id;
    if (gone || (struck != nullptr && struck->traits.unbreakable)) return;
    if (material.explosive) {
      // Setting a charge down, or a charge settling, does not prime it.
      constexpr double priming_multiple = 4;
      Mask hit = Mask::of_box({within_chunk(blow.cell()), within_chunk(blow.cell()) + 1});
      if (blow.severity >= priming_multiple)
        explosives_.prime(blow.volume(), chunk_of(blow.cell()), hit, Explosives::slow_fuse);
      return;
    }
    if (is_rubble(world_, struck) || is_rubble(world_, dynamics_.bodies.find(strike.impact.volumes[1 - side]))) return;
    if (crushable_size(blow) >= voxel_volume() * wearing_share * wearing_share) blows.push_back(blow);
  }

  void land(const Blow& blow) {
    // An earlier blow may have taken the voxel, or moved it to another body.
    Body* body = dynamics_.bodies.find(blow.volume());
    if ((body == nullptr && blow.volume() != terrain_id) || is_rubble(world_, body) ||
        !is_solid(world_.voxel(blow.volume(), blow.cell())))
      return;

    Demolition demolition(dynamics_, Cause::impact);
    const bool crushes = crushable_size(blow) >= voxel_volume();
    if (crushes && body != nullptr && shatters(blow, *body)) crack(demolition, blow, *body);
    crushes&& blow.severity >= 1 ? bite(demolition, blow) : wear(demolition, blow);
    demolition.finish();
  }

  Sphere around(const Blow& blow, double radius) const {
    return {world_.pose_of(blow.volume()).to_world((DVec3(blow.cell()) + 0.5) * world_.voxel_size()),
            std::max(radius, 0.1 * world_.voxel_size())};
  }

  void wear(Demolition& demolition, const Blow& blow) const {
    demolition.remove_from(blow.volume(), around(blow, wear_radius),
                           [&](VolumeId volume, const IVec3& position, const Chunk&, Mask& voxels) {
                             wear_down(demolition, volume, position, voxels, [&](const Material& material) {
                               const double severity = overpowered(blow) / std::max(material.strength, 1e-3F);
                               return severity < wearing_share ? 0 : wear_at_threshold * std::min(severity, 1.0);
                             });
                           });
  }

  void bite(Demolition& demolition, const Blow& blow) {
    const double fragility = std::clamp(reference_strength / std::max(material_of(blow).strength, 1e-3F), 1.0, 16.0);
    const double radius = std::min(
        {least_bite + bite_growth * fragility * (blow.severity - 1), max_bite, cube_root(crushable_size(blow) / 4.19)});
    demolition.remove_from(blow.volume(), around(blow, radius),
                           [&](VolumeId, const IVec3&, const Chunk& chunk, Mask& voxels) {
                             voxels &= voxels_of_materials(chunk, world_.palette(), [&](const Material& material) {
                               return material.strength <= overpowered(blow) && !material.explosive;
                             });
                           });

    const Impact& impact = blow.strike->impact;
    const Vec3 outwards = blow.side == 0 ? impact.normal : -impact.normal;
    for (Body* chip : make_chips(demolition, {.most = 2, .share = 0.5, .edge = 0.2, .large_edge = 0.2})) {
      // Squeezed out sideways from between the two.
      const Vec3 aside = direction_or_up(glm::cross(outwards, scatter(demolition.random())));
      const Vec3 velocity = (aside + Vec3(0, 0.6F, 0)) * std::min(impact.speed / 3, max_chip_speed);
      dynamics_.bodies.set_motion(*chip, chip->frame.velocity + velocity, scatter(demolition.random()) * 6.0F);
    }
  }

  static double leverage(const Body& body) { return std::clamp(body.frame.radius / stiff_radius, 1.0, max_leverage); }

  bool shatters(const Blow& blow, const Body& body) const {
    return shattered_ < max_shatters && blow.severity * leverage(body) >= shattering_multiple &&
           overpowered(blow) >= least_shattering_speed && size_of(world_, body) >= least_shattered_size;
  }

  void crack(Demolition& demolition, const Blow& blow, Body& body) {
    ++shattered_;
    const Strike& strike = *blow.strike;
    if (strike.impact.volumes[0] == terrain_id && !body.traits.kinematic) {
      dynamics_.bodies.set_motion(body, glm::mix(body.frame.velocity, strike.velocity_before, momentum_kept),
                                  glm::mix(body.frame.spin, strike.spin_before, momentum_kept));
    }
    const double radius =
        std::sqrt(strike.impact.energy / (cracking_energy * std::max(material_of(blow).strength, 2.0F)));
    shatter(demolition, body, blow.cell(), radius,
            overpowered(blow) * std::max(leverage(body) / shattering_multiple, 1.0));
  }

  Dynamics& dynamics_;
  World& world_;
  Explosives& explosives_;
  int shattered_ = 0;
};

}  // namespace

void apply_strikes(Dynamics& dynamics, Explosives& explosives) { Fracturer(dynamics, explosives).run(); }

}  // namespace talus
