#include "physics/destruction/blast.hpp"

#include <algorithm>
#include <cmath>

#include "talus/world/components.hpp"

namespace talus {
namespace {

constexpr float raggedness = 0.16F;  // The most that the crater's edge strays, as a share of its radius.
constexpr float lobes_per_radius = 2.5F;

constexpr int max_chips = 40;
constexpr double chip_share = 0.12;  // Of the removed voxels, at most.
constexpr double chip_edge = 0.25;   // Metres.
constexpr float chip_speed = 9;      // m/s at the reference power.
constexpr float chip_spin = 8;       // rad/s.

constexpr double reference_power = 40;
constexpr double push_reach = 2;        // Radii.
constexpr double push_pressure = 9000;  // N·s/m² at the centre, at the reference power.
constexpr double max_push_speed = 12;   // m/s at the reference power.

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
void keep_overpowered(const World& world, const Blast& blast, std::uint64_t seed, const Vec3& from_blast,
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

// One set bit of a mask that has some.
IVec3 pick_voxel(const Mask& mask, Random& random) {
  std::vector<int> rows;
  for (int row = 0; row < chunk_rows; ++row) {
    if (mask.rows[row] != 0) rows.push_back(row);
  }
  const int row = rows[random.below(static_cast<int>(rows.size()))];
  std::uint32_t bits = mask.rows[row];
  for (int skipped = random.below(std::popcount(bits)); skipped > 0; --skipped) bits &= bits - 1;
  return {std::countr_zero(bits), row / chunk_edge, row % chunk_edge};
}

// Takes a small connected lump out of `removed`.
Mask take_chip(Mask& removed, double voxel_size, Random& random) {
  const auto edge = [&] { return std::max(1, static_cast<int>(chip_edge / voxel_size * random.between(0.8F, 1.4F))); };
  const IVec3 seed = pick_voxel(removed, random);
  const IVec3 size{edge(), edge(), edge()};
  Mask lump = Mask::of_box(IBox{IVec3(0), size}.moved(seed - size / 2));
  lump &= removed;
  const ChunkComponents components(lump);
  std::vector<bool> chosen(components.count());
  chosen[components.label_at(row_index(seed.y, seed.z), seed.x)] = true;
  const Mask chip = components.mask_of(chosen);
  removed.remove(chip);
  return chip;
}

// Chips are made of the very voxels that were removed, so they start in empty space and in the right colours.
std::vector<Body*> make_chips(const World& world, Demolition& demolition, Random& random) {
  const auto size_of = [](const Demolition::Cut& cut) { return cut.before->count() - cut.after->count(); };
  std::int64_t total = 0;
  for (const auto& [volume, cuts] : demolition.cuts()) {
    for (const Demolition::Cut& cut : cuts) total += size_of(cut);
  }
  const double chip_voxels = std::max(1.0, chip_edge / world.voxel_size());
  const double spacing =
      std::max(chip_voxels * chip_voxels * chip_voxels / chip_share, static_cast<double>(total) / max_chips);

  std::vector<Body*> chips;
  double owed = 0;
  for (const auto& [volume, cuts] : demolition.cuts()) {
    for (const Demolition::Cut& cut : cuts) {
      owed += size_of(cut) / spacing;
      if (owed < 1) continue;
      for (Mask removed = cut.removed_solids(); owed >= 1; owed -= 1) {
        if (!removed.any()) continue;
        ChunkRef chip = cut.before->cropped(take_chip(removed, world.voxel_size(), random));
        if (is_dust(chip->count(), world.voxel_size())) continue;
        ChunkMap chunks;
        chunks.set(cut.position, std::move(chip));
        chips.push_back(&demolition.add_body(volume, chunks));
      }
    }
  }
  return chips;
}

Vec3 direction_or_up(const Vec3& offset) {
  return glm::length(offset) > 1e-4F ? glm::normalize(offset) : Vec3(0, 1, 0);
}

// Speeds go with the root of the power, as they would with energy.
float vigour(const Blast& blast) { return static_cast<float>(std::sqrt(blast.power / reference_power)); }

void throw_chip(BodySet& bodies, Body& chip, const Blast& blast, Random& random) {
  const auto scatter = [&] { return Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}; };
  // Chips from below the blast would only hit the crater: they rebound upwards.
  Vec3 away = direction_or_up(Vec3(chip.frame.centre - blast.at));
  away.y = std::abs(away.y) + 0.5F;
  const Vec3 direction = direction_or_up(away + scatter() * 0.25F);
  const float speed = chip_speed * vigour(blast) * random.between(0.5F, 1);
  bodies.set_motion(chip, chip.frame.velocity + direction * speed, scatter() * chip_spin);
}

// The blast presses on the part of the body that is within its reach, so a tall thing hit at its foot tips over.
void push(const World& world, BodySet& bodies, Body& body, const Blast& blast) {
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

Destruction detonate(World& world, BodySet& bodies, const Blast& blast, std::uint64_t number) {
  if (blast.radius <= 0 || blast.power <= 0) return {};
  Random random(number + world.generated()->generator().digest());
  const std::uint64_t seed = random.bits();
  Demolition demolition(world, bodies, number);
  demolition.remove(
      Sphere{blast.at, blast.radius}, [&](const Pose& grid, const IVec3& position, const Chunk& chunk, Mask& doomed) {
        const Vec3 from_blast(DVec3(chunk_origin(position)) - grid.to_local(blast.at) / world.voxel_size());
        keep_overpowered(world, blast, seed, from_blast, chunk, doomed);
      });
  const std::vector<Body*> chips = make_chips(world, demolition, random);
  const Destruction result = demolition.finish();

  for (Body* body : bodies.near(DBox{blast.at, blast.at}.grown(blast.radius * push_reach))) {
    if (std::ranges::find(chips, body) == chips.end()) push(world, bodies, *body, blast);
  }
  for (Body* chip : chips) throw_chip(bodies, *chip, blast, random);
  return result;
}

}  // namespace talus
