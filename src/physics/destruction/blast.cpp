#include "physics/destruction/blast.hpp"

#include <algorithm>
#include <cmath>

#include "physics/destruction/chips.hpp"
#include "physics/vectors.hpp"

namespace talus {
namespace {

constexpr float raggedness = 0.16F;  // The most that the crater's edge strays, as a share of its radius.
constexpr float lobes_per_radius = 2.5F;

constexpr float chip_speed = 9;       // m/s at the reference power.
constexpr float chip_spin = 8;        // rad/s.
constexpr float chip_radius = 0.25F;  // Metres. Larger lumps fly and spin more slowly.

constexpr double push_pressure = 9000;  // N·s/m² at the centre, at the reference power.

// Smooth noise in [-1, 1] on a unit lattice.
float smooth_noise(std::uint64_t seed, const Vec3& point) {
  const IVec3 cell(glm::floor(point));
  const Vec3 within = point - Vec3(cell);
  const Vec3 t = within * within * (3.0F - 2.0F * within);
  const auto corner = [&](int x, int y, int z) { return unit_float(hash_cell(seed, cell + IVec3(x, y, z))); };
  const auto edge = [&](int y, int z) { return glm::mix(corner(0, y, z), corner(1, y, z), t.x); };
  return 2 * glm::mix(glm::mix(edge(0, 0), edge(1, 0), t.y), glm::mix(edge(0, 1), edge(1, 1), t.y), t.z) - 1;
}

// Keeps in `doomed` only the voxels whose strength the blast exceeds.
void keep_overpowered(const World& world, const Explosion& blast, std::uint64_t seed, const Vec3& from_blast,
                      const Chunk& chunk, Mask& doomed) {
  const Vec3 far_corner = glm::max(glm::abs(from_blast), glm::abs(from_blast + static_cast<float>(chunk_edge)));
  Mask overpowered;
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    const double strength = world.palette().material(chunk.entries()[entry]).strength;
    if (strength >= blast.power) continue;
    const auto reach = static_cast<float>(blast.radius * (1 - strength / blast.power) / world.voxel_size());
    Mask candidates = chunk.mask_of_entry(entry);
    candidates &= doomed;
    if (glm::length(far_corner) < reach * (1 - raggedness)) {
      overpowered |= candidates;
      continue;
    }
    candidates.for_each([&](const IVec3& local) {
      const Vec3 offset = from_blast + Vec3(local) + 0.5F;
      const float distance = glm::length(offset);
      if (distance >= reach * (1 + raggedness)) return;
      if (distance > reach * (1 - raggedness)) {
        // The edge depends only on the direction, so no voxel is left hanging inside the crater.
        const Vec3 lattice = offset * (lobes_per_radius / distance);
        const float stray = 0.6F * smooth_noise(seed, lattice) + 0.4F * smooth_noise(seed + 1, lattice * 3.0F);
        if (distance >= reach * (1 + raggedness * stray)) return;
      }
      overpowered.set(local);
    });
  }
  doomed = overpowered;
}

void throw_chip(BodySet& bodies, Body& chip, const Explosion& blast, Random& random) {
  const float lightness = std::min(1.0F, std::sqrt(chip_radius / chip.frame.radius));
  // Chips from below the blast would only hit the crater: they rebound upwards.
  Vec3 away = direction_or_up(Vec3(chip.frame.centre - blast.at));
  away.y = std::abs(away.y) + 0.5F;
  const Vec3 direction = direction_or_up(away + scatter(random) * 0.25F);
  const float speed = chip_speed * lightness * vigour(blast) * random.between(0.5F, 1);
  bodies.set_motion(chip, chip.frame.velocity + direction * speed,
                    scatter(random) * (chip_spin * lightness * lightness));
}

// The blast presses on the part of the body that is within its reach, so a tall thing hit at its foot tips over.
void push(const World& world, BodySet& bodies, Body& body, const Explosion& blast) {
  const auto size = static_cast<float>(world.voxel_size());
  const Vec3 at(body.volume->pose.to_local(blast.at) / world.voxel_size());
  const auto reach = static_cast<float>(blast.radius * push_reach) / size;
  float volume = 0;  // Voxels, each weighted by the blast's strength there.
  float exposed = 0;
  Vec3 place(0);
  body.shape.collider().search(
      [&](const Box& box) { return glm::length(glm::max(glm::abs(at - box.centre) - box.half, 0.0F)) < reach; },
      [&](const Box& box) {
        const Vec3 low = glm::max(box.centre - box.half, at - reach);
        const Vec3 high = glm::min(box.centre + box.half, at + reach);
        const Vec3 middle = (low + high) / 2.0F;
        const float nearest = glm::distance(glm::clamp(at, low, high), at);
        const float voxels = (high.x - low.x) * (high.y - low.y) * (high.z - low.z);
        const float weight = voxels * (1 - nearest / reach);
        exposed += voxels;
        volume += weight;
        place += middle * weight;
      });
  if (volume <= 0) return;

  const float falloff = volume / exposed;
  // The area that faces the blast grows more slowly than the volume: a root stands in for the two-thirds power.
  const float area = std::sqrt(exposed * size * size * size);
  const Vec3 arm = body.frame.basis * (place / volume * size - body.frame.grid_centre);
  const Vec3 direction = direction_or_up(body.frame.basis * (place / volume - at));
  const Vec3 spin_per_impulse = body.world_inverse_inertia() * glm::cross(arm, direction);
  const float speed_per_impulse = 1 / body.mass + glm::dot(glm::cross(spin_per_impulse, arm), direction);
  const float impulse =
      falloff * vigour(blast) *
      std::min(static_cast<float>(push_pressure) * area, static_cast<float>(max_push_speed) / speed_per_impulse);
  bodies.set_motion(body, body.frame.velocity + direction * (impulse / body.mass),
                    body.frame.spin + spin_per_impulse * impulse);
}

}  // namespace

Destruction detonate(Dynamics& dynamics, Explosives& explosives, Explosion explosion) {
  explosion.power *= dynamics.settings.blast_power;
  if (explosion.radius <= 0 || explosion.power <= 0) return {};
  dynamics.events.explosions.push_back(explosion);
  const World& world = dynamics.world;
  Demolition demolition(dynamics, explosion.cause);
  const std::uint64_t seed = demolition.random().bits();
  demolition.remove(Sphere{explosion.at, explosion.radius},
                    [&](VolumeId volume, const IVec3& position, const Chunk& chunk, Mask& doomed) {
                      explosives.prime(volume, position, doomed, Explosives::quick_fuse);
                      const Vec3 from_blast(DVec3(chunk_origin(position)) -
                                            world.pose_of(volume).to_local(explosion.at) / world.voxel_size());
                      keep_overpowered(world, explosion, seed, from_blast, chunk, doomed);
                    });
  const std::vector<Body*> chips = make_chips(
      demolition, {.most = 40, .share = 0.12, .edge = 0.25, .large_edge = std::min(explosion.radius / 3, 1.0)});
  const Destruction result = demolition.finish();

  for (Body* body : dynamics.bodies.near(DBox{explosion.at, explosion.at}.grown(explosion.radius * push_reach))) {
    if (!body->traits.kinematic && std::ranges::find(chips, body) == chips.end())
      push(world, dynamics.bodies, *body, explosion);
  }
  for (Body* chip : chips) throw_chip(dynamics.bodies, *chip, explosion, demolition.random());
  return result;
}

}  // namespace talus
