#include "elements/fire/blaze.hpp"

#include <cmath>
#include <unordered_set>

namespace talus {
namespace {

constexpr double flicker_seconds = turns_per_flicker * turn_seconds;
// Stages advance only in every fourth flicker, since removing voxels means searching for what they held.
constexpr std::uint64_t flickers_per_round = 4;
constexpr double leap_height = 0.5;    // Metres of air that flames cross upwards.
constexpr double patch_size = 0.8;     // Metres over which fuel is equally dry.
constexpr double clump_size = 0.3;     // Metres of fuel that burn through together.
constexpr double seep_depth = 2;       // Metres.
constexpr double lick_reach = 0.2;     // Metres, to another volume.
constexpr double licks_per_area = 15;  // For each m² and flicker.

// Where a voxel sends its flames, each as often as it is listed: mostly up, and seldom down.
constexpr std::array<IVec3, 32> flame_steps{
    {{1, 0, 0},  {-1, 0, 0},  {0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 1},  {1, 0, -1},
     {-1, 0, 1}, {-1, 0, -1}, {1, 1, 0}, {-1, 1, 0}, {0, 1, 1}, {0, 1, -1}, {1, -1, 0}, {-1, -1, 0},
     {0, -1, 1}, {0, -1, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, 1, 0},  {-1, 1, 0},
     {0, 1, 1},  {0, 1, -1},  {0, 1, 0}, {0, 1, 0},  {0, 1, 0}, {0, 1, 0},  {0, 1, 0},  {0, 1, 0}}};
constexpr std::size_t distinct_flame_steps = 18;
// Tries for each voxel that the front is to advance, found by timing one along a wall.
constexpr double tries_per_advance = 4.5;

IVec3 coarse_cell(const IVec3& cell, double voxel_size, double coarse_size) {
  return voxel_at((DVec3(cell) + 0.5) * voxel_size, coarse_size);
}

// The whole part of `expected`, and one more by the chance of the rest.
int how_many(double expected, Random& random) { return static_cast<int>(expected + random.unit()); }

}  // namespace

Blaze::Hearth::Hearth(const World& world, VolumeId volume) : id(volume), reader(world, volume), batch(volume) {
  if (volume == terrain_id) return;
  const Volume& body = world.volumes().at(volume);
  basis = body.pose.basis();
  position = body.pose.position / world.voxel_size();
  bounds = transformed(in_metres(body.bounds, 1), basis, position);
  pattern_origin = body.pattern_origin;
}

Blaze::Hearth& Blaze::hearth(VolumeId volume) {
  const auto [entry, is_new] = hearths_.try_emplace(volume, world_, volume);
  if (is_new && volume != terrain_id) entry->second.fireproof = context_.mechanics.motion(volume).unbreakable;
  return entry->second;
}

void Blaze::burn(const Site& site, const Mask& burning) {
  const double size = world_.voxel_size();
  Hearth& home = hearth(site.volume);
  if (home.fireproof) return;
  const IVec3 origin = chunk_origin(site.chunk);
  const DBox around = transformed(in_metres(burning.bounds().moved(origin), 1), home.basis, home.position).grown(1);
  const ActiveArea::Cover cover = context_.area.cover(voxels_touching(around, 1));
  if (cover == ActiveArea::Cover::none) return;

  std::vector<Hearth*> others;
  if (site.volume != terrain_id) others.push_back(&hearth(terrain_id));
  for (const VolumeId id :
       context_.mechanics.bodies_near(DBox{around.min * size, around.max * size}.grown(lick_reach))) {
    if (id != site.volume) others.push_back(&hearth(id));
  }
  const bool damp = fluid_near(around.grown(seep_depth / size));
  const std::uint64_t flicker = context_.turn() / turns_per_flicker + site.volume + hash_cell(1, site.chunk) % 64;
  const ChunkRef chunk = world_.chunk(site.volume, site.chunk);
  Quench quench;
  burning.for_each([&](const IVec3& local) {
    const IVec3 cell = origin + local;
    if (cover == ActiveArea::Cover::part && !context_.area.holds_point(home.to_world(DVec3(cell) + 0.5) * size)) return;
    const Voxel voxel = chunk->at(local);
    if (damp && is_doused(home, cell)) {
      const MaterialName& left = context_.rules_of(voxel).quenches_to;
      Condition out = world_.palette()[voxel].condition;
      out.burn = 0;
      home.batch.set(cell, left ? context_.plain(left) : world_.in_condition(voxel, out));
      home.reshaped = true;
      quench = {home.to_world(DVec3(cell) + 0.5) * size, quench.size + static_cast<float>(size * size * size)};
      return;
    }
    Random random = context_.random_at(cell, site.volume);
    spread(home, cell, voxel, random);
    if (!others.empty()) lick(home, cell, others, random);
    if (world_.palette()[voxel].condition.burn == 0) {
      light(home, cell, voxel);
    } else if (flicker % flickers_per_round == 0) {
      advance(home, cell, voxel, flicker / flickers_per_round, random);
    }
  });
  if (quench.size > 0) context_.quenches.push_back(quench);
}

bool Blaze::fluid_near(const DBox& voxels) {
  Reader& terrain = hearth(terrain_id).reader;
  bool found = false;
  for_each_cell(chunks_of(voxels_touching(voxels, 1)),
                [&](const IVec3& position) { found = found || terrain.chunk(position).may_hold_passable(); });
  return found;
}

// Bodies do not push fluid aside, so it is found in their own place.
bool Blaze::is_doused(Hearth& home, const IVec3& cell) {
  if (home.id != terrain_id)
    return hearth(terrain_id).reader.fluid(voxel_at(home.to_world(DVec3(cell) + 0.5), 1)) != air;
  // It seeps through what it has put out, or the heart of a beam would burn on under water.
  const MaterialName& quenched = context_.rules_of(home.reader.at(cell)).quenches_to;
  return std::ranges::any_of(face_steps, [&](const IVec3& step) {
    IVec3 beside = cell + step;
    for (int left = static_cast<int>(seep_depth / world_.voxel_size());
         left > 0 && quenched.id != 0 && world_.palette()[home.reader.at(beside)].material == quenched.id; --left)
      beside += step;
    return home.reader.fluid(beside) != air;
  });
}

void Blaze::light(Hearth& home, const IVec3& cell, Voxel voxel) {
  Condition condition = world_.palette()[voxel].condition;
  const Material& material = world_.palette().material(voxel);
  if (condition.burn != 0 || condition.fuse != 0 || home.fireproof) return;
  if (material.explosive) primed_[{home.id, chunk_of(cell)}].set(within_chunk(cell));
  if (!is_fuel(material) || is_doused(home, cell)) return;
  condition.burn = 1;
  home.batch.set(cell, world_.in_condition(voxel, condition));
}

Voxel Blaze::reach(Hearth& home, IVec3& cell, const IVec3& step) {
  const IVec3 from = cell;
  cell += step;
  for (int leap = static_cast<int>(leap_height / world_.voxel_size());
       step == one_up && leap > 0 && !home.reader.filled(cell); --leap)
    ++cell.y;
  const Voxel voxel = home.reader.at(cell);
  const Palette& palette = world_.palette();
  if (palette[voxel].condition.burn != 0 || !(palette.material(voxel).flammable || palette.material(voxel).explosive))
    return air;
  // Round an edge, flames need a way past one of its two sides.
  int ways = 0;
  for (int axis = 0; axis < 3; ++axis) {
    IVec3 side = from;
    side[axis] += step[axis];
    if (step[axis] != 0 &&
        (!home.reader.filled(side) || side == cell || palette.material(home.reader.at(side)).flammable))
      ++ways;
  }
  return ways > 0 ? voxel : air;
}

void Blaze::spread(Hearth& home, const IVec3& cell, Voxel voxel, Random& random) {
  const double size = world_.voxel_size();
  const float speed = context_.rules_of(voxel).flame_speed;
  // By its later stages a voxel has nearly always lit all that it can.
  const double vigour = world_.palette()[voxel].condition.burn <= 2 ? 1 : 0.25;
  for (int tries = how_many(tries_per_advance * vigour * speed * flicker_seconds / size, random); tries > 0; --tries) {
    IVec3 target = cell;
    const Voxel fuel = reach(home, target, flame_steps[random.below(flame_steps.size())]);
    if (fuel == air) continue;
    const float dryness = 0.25F + context_.grain_at(coarse_cell(target + home.pattern_origin, size, patch_size));
    if (random.unit() * speed < dryness * context_.rules_of(fuel).flame_speed) light(home, target, fuel);
  }
}

// Sends flames out of a voxel's open faces to the other volumes.
void Blaze::lick(Hearth& home, const IVec3& cell, std::span<Hearth* const> others, Random& random) {
  const double size = world_.voxel_size();
  const double length = std::max(lick_reach / size, 0.6);
  for (int licks = how_many(std::min(6 * size * size * licks_per_area, 12.0), random); licks > 0; --licks) {
    const IVec3& face = face_steps[random.below(face_steps.size())];
    if (home.reader.filled(cell + face)) continue;
    DVec3 start = DVec3(cell) + 0.5 + DVec3(face) * 0.5;
    for (int axis = 0; axis < 3; ++axis) start[axis] += face[axis] == 0 ? random.unit() - 0.5 : 0;
    const DVec3 from = home.to_world(start);
    const DVec3 out = home.basis * DVec3(face) * length;
    bool stopped = false;
    for (const double along : {0.2, 0.6, 1.0}) {
      const DVec3 point = from + out * along;
      for (Hearth* other : others) {
        if (stopped || (other->id != terrain_id && !other->bounds.contains(point))) continue;
        const IVec3 target = voxel_at((point - other->position) * other->basis, 1);
        stopped = other->reader.filled(target);
        if (stopped) light(*other, target, other->reader.at(target));
      }
    }
  }
}

// A voxel's stages are equally long, so it needs no clock of its own: only the first is cut short, by its phase.
void Blaze::advance(Hearth& home, const IVec3& cell, Voxel voxel, std::uint64_t round, Random& random) {
  const MaterialRules& rules = context_.rules_of(voxel);
  const std::uint64_t clump =
      hash_cell(context_.seed, coarse_cell(cell + home.pattern_origin, world_.voxel_size(), clump_size));
  const double stage_seconds = rules.burn_time * (0.8 + 0.4 * unit_float(clump)) / (Condition::last_burn - 0.5);
  const auto rounds =
      static_cast<std::uint64_t>(std::max(stage_seconds / (flickers_per_round * flicker_seconds) + 0.5, 1.0));
  if ((round + (clump & 0xffff)) % rounds != 0) return;
  Condition condition = world_.palette()[voxel].condition;
  if (condition.burn++ < Condition::last_burn) {
    home.batch.set(cell, world_.in_condition(voxel, condition));
    return;
  }
  Voxel left = random.unit() < rules.burn_yield ? context_.plain(rules.burns_to) : air;
  if (world_.palette().material(left).powder)
    residues_.push_back({voxel_at(home.to_world(DVec3(cell) + 0.5), 1), std::exchange(left, air)});
  home.batch.set(cell, left);
  home.reshaped = home.reshaped || home.id != terrain_id || !is_solid(left);
  // Chance alone would let a fire die in a thin rope, or among large voxels.
  for (const IVec3& step : std::span(flame_steps).first(distinct_flame_steps)) {
    IVec3 target = cell;
    if (const Voxel fuel = reach(home, target, step); fuel != air) light(home, target, fuel);
  }
}

void Blaze::finish() {
  std::vector<Change> cuts;
  for (auto& [id, home] : hearths_) home.batch.commit(world_, home.reshaped ? &cuts : nullptr);
  hearths_.clear();
  for (const auto& [site, explosives] : primed_) context_.mechanics.prime(site.volume, site.chunk, explosives);
  if (!cuts.empty()) context_.mechanics.settle(Mechanics::Agent::fire, cuts);
  drop_residues();
}

// Ash goes straight to the ground: as solid grains in the air it would hold up what is falling. It keeps clear of
// bodies, and blows away if it cannot.
void Blaze::drop_residues() {
  constexpr int scatterings = 4;
  constexpr double deepest_drop = 50;  // Metres.
  const double size = world_.voxel_size();
  const int scatter = static_cast<int>(std::ceil(0.6 / size));
  Reader terrain(world_);
  Batch batch;
  std::unordered_set<IVec3, CellHash> taken;
  const auto is_free = [&](const IVec3& cell) {
    return !terrain.filled(cell) && !terrain.blocked(cell) && !taken.contains(cell);
  };
  for (const auto& [start, voxel] : residues_) {
    Random random = context_.random_at(start, 1);
    for (int attempt = 0; attempt <= scatterings; ++attempt) {
      IVec3 cell = start;
      for (const int axis : {0, 2}) cell[axis] += attempt > 0 ? random.below(2 * scatter + 1) - scatter : 0;
      if (!is_free(cell)) ++cell.y;
      if (!is_free(cell)) continue;
      while (start.y - cell.y < deepest_drop / size && is_free(cell - one_up)) --cell.y;
      if (!context_.mechanics.bodies_near(in_metres({cell, cell + 1}, size).grown(-size / 10)).empty()) continue;
      batch.set(cell, voxel);
      taken.insert(cell);
      break;
    }
  }
  batch.commit(world_);
}

}  // namespace talus
