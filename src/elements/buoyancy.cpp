#include "elements/buoyancy.hpp"

#include <cmath>

namespace talus {
namespace {

constexpr Vec3 slow_drag(1.3F, 3.5F, 1.3F);  // 1/s. Bobbing makes waves, which take its energy.
constexpr float form_drag = 0.5F;
constexpr float max_lift = 12;                      // Times a body's weight: foam would be shot out of the water.
constexpr float waterlogged_lift = 0.85F;           // Times its weight.
constexpr Vec3 waking_load(0.004F, 0.02F, 0.004F);  // A change, times its weight.
constexpr float least_splash_speed = 1;             // m/s.
// Still fluid trembles by a level or two, which is much of a chip's draught, and creeps. Floaters ignore both.
constexpr float waking_rise = 0.007F;   // Metres.
constexpr float slack_current = 0.06F;  // m/s.

Vec2 felt_current(const Vec2& current) {
  return current * std::clamp(glm::length(current) / slack_current - 1, 0.0F, 1.0F);
}

}  // namespace

Immersion measure_immersion(Reader& terrain, const DVec3& foot, double height) {
  const World& world = terrain.world();
  const double low = foot.y / world.voxel_size();
  const double high = (foot.y + height) / world.voxel_size();
  Immersion immersion;
  for (IVec3 cell = voxel_at(foot, world.voxel_size()); cell.y < high; ++cell.y) {
    const Voxel fluid = terrain.fluid(cell);
    if (fluid == air) continue;
    const PaletteEntry& entry = world.palette()[fluid];
    const double surface = cell.y + static_cast<double>(entry.condition.fill()) / full_fill;
    immersion.depth += std::max(std::min(surface, high) - std::max<double>(cell.y, low), 0.0) * world.voxel_size();
    immersion.material = entry.material;
  }
  return immersion;
}

bool Buoyancy::is_near_fluid(const Volume& volume, Reader& terrain) const {
  const double size = context_.world.voxel_size();
  const DBox bounds = transformed(in_metres(volume.bounds, size), volume.pose.basis(), volume.pose.position);
  const IBox chunks = chunks_of(voxels_touching(bounds, size));
  // Asking a vast body's few parts is quicker than asking all its chunks.
  const DVec3 extent(chunks.size());
  bool found = extent.x * extent.y * extent.z > 64;
  if (!found)
    for_each_cell(chunks, [&](const IVec3& position) { found = found || terrain.chunk(position).may_hold_passable(); });
  return found;
}

Buoyancy::Load Buoyancy::load_on(const Volume& volume, const Mechanics::Motion& motion, Reader& terrain) {
  const World& world = context_.world;
  auto known = hulls_.find(volume.id);
  if (known == hulls_.end() || known->second.voxels != volume.chunks)
    known = hulls_.insert_or_assign(volume.id, Hull(world, volume)).first;
  const Hull& hull = known->second;
  const Mat3 basis(volume.pose.basis());
  const Vec3 upward(basis[0].y, basis[1].y, basis[2].y);
  const Vec3 origin(volume.pose.position - motion.centre);

  Load load;
  Vec3 lift_moment(0);
  float fluid_mass = 0;
  float braking = 0;  // kg/s.
  for (const Hull::Part& part : hull.parts) {
    Vec3 lever = origin + basis * part.centre;
    const float reach = glm::length(upward * part.half);
    const DVec3 foot = motion.centre + DVec3(lever.x, lever.y - reach, lever.z);
    const Immersion immersion = measure_immersion(terrain, foot, 2 * reach);
    if (immersion.depth == 0) continue;
    const auto depth = static_cast<float>(immersion.depth);
    const float displaced = part.volume * depth / (2 * reach);
    const float mass = displaced * world.palette().materials()[immersion.material].density;
    lever.y -= reach - depth / 2;

    const Vec2 current = felt_current(water_.velocity_at(voxel_at(motion.centre + DVec3(lever), world.voxel_size())));
    const Vec3 slip = motion.velocity + glm::cross(motion.spin, lever) - Vec3(current.x, 0, current.y);
    // A slab is hard to push flat and easy to push edgewise.
    const Vec3 form = form_drag * glm::abs(slip * basis) / hull.size;
    Vec3 drag = -mass * (slow_drag * slip + basis * (form * (slip * basis)));
    // A lift that is held for a tick lags, which would keep a light chip bobbing for ever. So it looks a tick ahead.
    const float stiffness = depth < 1.999F * reach ? static_cast<float>(context_.gravity) * mass / depth : 0;
    const float lead = stiffness * static_cast<float>(tick_seconds);
    drag.y -= lead * slip.y;
    load.force += drag;
    load.torque += glm::cross(lever, drag);
    braking += mass * (slow_drag.y + max_component(form)) + lead;
    lift_moment += lever * mass;
    fluid_mass += mass;
    load.stiffness += stiffness;
    load.displaced += displaced;
    load.at += (foot + DVec3(0, depth, 0)) * static_cast<double>(displaced);
    load.fluid = immersion.material;
  }
  if (load.displaced == 0) return load;
  load.at /= load.displaced;

  // Drag may stop a body in a tick, but never turn it back.
  const auto mass = static_cast<float>(motion.mass);
  const float eased = 1 / (1 + braking * static_cast<float>(tick_seconds) / mass);
  float kept = std::min(1.0F, max_lift * mass / fluid_mass);
  if (const auto bather = bathers_.find(volume.id); bather != bathers_.end() && hull.waterlog_time > 0) {
    const float sodden = std::min(1.0F, waterlogged_lift * mass * load.displaced / (fluid_mass * hull.displacement));
    kept *= 1 + (sodden - 1) * std::min(bather->second.soaked / hull.waterlog_time, 1.0F);
  }
  const Vec3 lift(0, static_cast<float>(context_.gravity) * kept, 0);
  load.stiffness *= kept;
  load.force = load.force * eased + lift * fluid_mass;
  load.torque = load.torque * eased + glm::cross(lift_moment, lift);
  return load;
}

void Buoyancy::step() {
  if (!any_fluid_) return;
  Reader terrain(context_.world);
  if (context_.tick % ticks_per_second == 0) keep_house(terrain);
  for (const VolumeId id : context_.mechanics.awake_bodies()) {
    const Volume& volume = context_.world.volumes().at(id);
    Mechanics::Motion motion;
    Load load;
    if (is_near_fluid(volume, terrain)) {
      motion = context_.mechanics.motion(id);
      load = load_on(volume, motion, terrain);
    }
    if (load.displaced == 0 && !bathers_.contains(id)) continue;
    Bather& bather = bathers_[id];
    if (bather.displaced == 0 && load.displaced > 0 && -motion.velocity.y > least_splash_speed) {
      const Vec3& size = hulls_.at(id).size;
      context_.splashes.push_back(
          {load.at, glm::length(motion.velocity), (size.x + size.y + size.z) / 3, load.fluid, id});
    }
    bather.force = load.force;
    bather.displaced = load.displaced;
    context_.mechanics.bear(id, load.force, load.torque);
  }
}

// Once a second.
void Buoyancy::keep_house(Reader& terrain) {
  const auto& volumes = context_.world.volumes();
  std::erase_if(bathers_, [&](const auto& entry) {
    return !volumes.contains(entry.first) || (entry.second.displaced == 0 && entry.second.soaked == 0);
  });
  std::erase_if(hulls_, [&](const auto& entry) { return !volumes.contains(entry.first); });
  if (!context_.settings.waterlogging) return;
  for (auto& [id, bather] : bathers_) {
    bather.soaked = std::max(bather.soaked + (bather.displaced > 0 ? 1.0F : -1.0F), 0.0F);
    wake_if_unbalanced(id, terrain);
  }
}

void Buoyancy::wake_if_unbalanced(VolumeId id, Reader& terrain) {
  const Mechanics::Motion motion = context_.mechanics.motion(id);
  if (!motion.asleep) return;
  const auto bather = bathers_.find(id);
  const Vec3 borne = bather != bathers_.end() ? bather->second.force : Vec3(0);
  const Load load = load_on(context_.world.volumes().at(id), motion, terrain);
  Vec3 tolerance = waking_load * static_cast<float>(motion.mass * context_.gravity);
  tolerance.y = std::max(tolerance.y, load.stiffness * waking_rise);
  if (glm::any(glm::greaterThan(glm::abs(load.force - borne), tolerance))) context_.mechanics.wake(id);
}

void Buoyancy::notice(std::span<const Change> changes) {
  std::vector<VolumeId> near;
  for (const Change& change : changes) {
    const auto holds_passable = [](const Chunk& chunk) {
      return chunk.may_hold_passable() && chunk.filled() != chunk.solid();
    };
    if (change.volume != terrain_id || !(holds_passable(*change.after) || holds_passable(*change.before))) continue;
    any_fluid_ = true;
    if (context_.world.volumes().empty()) return;
    const std::vector<VolumeId> found =
        context_.mechanics.bodies_near(in_metres(change.voxels, context_.world.voxel_size()));
    near.insert(near.end(), found.begin(), found.end());
  }
  if (near.empty()) return;
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  Reader terrain(context_.world);
  for (const VolumeId id : near) wake_if_unbalanced(id, terrain);
}

void Buoyancy::visit(StateVisitor& visitor) {
  visitor(any_fluid_);
  visit_map(visitor, bathers_, [&](Bather& bather) { visitor(bather.force, bather.displaced, bather.soaked); });
}

}  // namespace talus
