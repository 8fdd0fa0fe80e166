#include "talus/sim/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/element_link.hpp"
#include "sim/pending_events.hpp"
#include "talus/sim/history.hpp"
#include "talus/world/detail/checks.hpp"
#include "talus/world/detail/region.hpp"
#include "talus/world/queries.hpp"

namespace talus {
namespace {

constexpr double max_beam_length = 1000;  // Metres.
constexpr double max_beam_radius = 4;

}  // namespace

Simulation::Simulation(WorldDescription description, JobSystem& jobs)
    : world_(std::move(description)),
      physics_(world_, jobs, events_),
      breaker_(physics_),
      mechanics_(std::make_unique<ElementLink>(physics_, breaker_)),
      elements_(world_, jobs, *mechanics_),
      focus_(world_.generated()->generator().start().position),
      player_(world_, physics_),
      triggers_(world_, physics_, events_),
      pending_(std::make_unique<PendingEvents>(world_, events_)),
      systems_{&elements_, &vehicles_, &physics_, &breaker_,  &platformer_,
               &player_,   &actors_,   &scenery_, &triggers_, pending_.get()},
      history_(std::make_unique<History>(*this, world_)) {}

Simulation::~Simulation() = default;

void Simulation::add_system(std::unique_ptr<System> system) {
  if (std::ranges::contains(systems_, system->name(), &System::name))
    misused(format_text("add_system: there is a system named \"{}\" already", system->name()));
  systems_.push_back(system.get());
  added_systems_.push_back(std::move(system));
}

Result<> Simulation::set_focus(const DVec3& camera) {
  TALUS_TRY(check_body_point(camera));
  focus_ = camera;
  elements_.focus(camera, player_.state().transform([](const PlayerState& state) { return state.position; }));
  return {};
}

// Tells the player of the fluid that it is in, for the coming tick, and reports its splash.
void Simulation::bathe_player() {
  constexpr double splashing_fall = 2;  // m/s.
  const std::optional<PlayerState>& state = player_.state();
  if (!state || state->flying) return;
  const Immersion now = elements_.immersion(state->position, player_height);
  player_.immerse(now.depth, now.current);
  if (now.depth == 0 || -state->velocity.y < splashing_fall) return;
  if (elements_.immersion(state->previous, player_height).depth > 0) return;
  events_.splashes.push_back({state->position + DVec3(0, now.depth, 0),
                              static_cast<float>(glm::length(state->velocity)), static_cast<float>(player_width),
                              now.material});
}

const Events& Simulation::step() {
  std::ignore = set_focus(focus_);
  publish_changes();
  bathe_player();
  for (System* system : systems_) {
    system->step();
    publish_changes();
  }
  ++tick_;
  explosions_felt_ = 0;
  reported_ = std::exchange(events_, {});
  return reported_;
}

Result<std::int64_t> Simulation::fill(const Shape& shape, Voxel voxel) {
  TALUS_TRY(check_edit(world_, shape));
  TALUS_TRY(check_voxel(world_, voxel));
  const std::int64_t changed = world_.fill(shape, voxel);
  publish_changes();
  return changed;
}

Result<std::int64_t> Simulation::pour(const Shape& shape, Voxel voxel) {
  TALUS_TRY(check_edit(world_, shape));
  TALUS_TRY(check_voxel(world_, voxel));
  std::int64_t changed = 0;
  Region(shape, world_.voxel_size()).for_each_chunk(world_.limits(), [&](const IVec3& position, Mask where) {
    changed += world_.write(terrain_id, position, where.remove(world_.chunk(terrain_id, position)->filled()), voxel);
  });
  publish_changes();
  return changed;
}

Result<Destruction> Simulation::carve(const Shape& shape) {
  TALUS_TRY(check_edit(world_, shape));
  return finish(breaker_.carve(shape));
}

Result<Destruction> Simulation::cut_beam(const Capsule& beam) {
  TALUS_TRY(check_position(beam.a));
  if (!(beam.radius >= 0 && beam.radius <= max_beam_radius)) {
    return fail("a beam's radius must be from 0 to {} m, not {}", max_beam_radius, beam.radius);
  }
  if (const double length = glm::distance(beam.a, beam.b); !(length <= max_beam_length + 1e-6)) {
    return fail("a beam is at most {} m long, not {}", max_beam_length, length);
  }
  return finish(breaker_.carve(beam));
}

Destruction Simulation::dig(const RayHit& hit) { return finish(breaker_.remove_voxel(hit.volume, hit.cell)); }

Result<Destruction> Simulation::blast(const Blast& blast) {
  TALUS_TRY(check_edit(world_, Sphere{blast.at, blast.radius}));
  if (!std::isfinite(blast.power) || blast.power < 0)
    return fail("a blast's power must be 0 or more, not {}", blast.power);
  return finish(breaker_.blast(blast));
}

Result<Destruction> Simulation::damage(const Shape& shape, double amount) {
  TALUS_TRY(check_edit(world_, shape));
  if (!(amount >= 0)) return fail("the amount of damage must be 0 or more, not {}", amount);
  return finish(breaker_.damage(shape, amount));
}

Result<std::int64_t> Simulation::ignite(const Shape& shape) {
  TALUS_TRY(check_edit(world_, shape));
  const std::int64_t lit = elements_.ignite(shape);
  publish_changes();
  return lit;
}

Result<VolumeId> Simulation::add_body(const BodyOptions& options) {
  for (const DBox& box : options.boxes) TALUS_TRY(check_shape(world_, box));
  for (const Sphere& sphere : options.spheres) TALUS_TRY(check_shape(world_, sphere));
  TALUS_TRY(check_inside(world_, options.pose.position));
  if (!(std::abs(glm::length(options.pose.rotation) - 1) < 1e-3F))
    return fail("a body's rotation must be a unit quaternion");
  if (!(glm::length(options.velocity) <= max_body_speed))
    return fail("a body's velocity is at most {} m/s", max_body_speed);
  if (!(glm::length(options.spin) <= max_body_spin)) return fail("a body's spin is at most {} rad/s", max_body_spin);
  return physics_.add_body(options);
}

std::optional<RayHit> Simulation::raycast(const DVec3& from, const DVec3& direction, double range) const {
  const double length = glm::length(direction);
  // Dividing a unit vector again would move its last bits.
  return talus::raycast(world_, from, std::abs(length - 1) < 1e-6 ? direction : direction / length, range);
}

Destruction Simulation::finish(Destruction destruction) {
  publish_changes();
  return destruction;
}

void Simulation::publish_changes() {
  for (; explosions_felt_ < events_.explosions.size(); ++explosions_felt_)
    player_.feel(events_.explosions[explosions_felt_]);
  const std::vector<Change> changes = world_.take_changes();
  if (!changes.empty()) {
    for (System* system : systems_) system->notice(changes);
    history_->notice(changes);
  }
  elements_.take_events(events_.splashes, events_.quenches);
}

}  // namespace talus
