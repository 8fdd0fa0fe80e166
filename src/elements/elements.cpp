#include "talus/elements/elements.hpp"

#include <utility>

#include "elements/buoyancy.hpp"
#include "elements/fire/fire.hpp"
#include "elements/powders.hpp"
#include "elements/weathering.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {

struct Elements::Parts {
  ElementContext context;
  Water water{context};
  Powders powders{context};
  Weathering weathering{context, water};
  Fire fire{context};
  Buoyancy buoyancy{context, water};

  DVec3 camera = context.world.generated()->generator().start().position;
  std::optional<DVec3> player;
  std::vector<Change> flowed;  // The fluids' own writes, until they come back in the journal.

  // Takes up what is decided outside: the gravity and the area.
  void look_around() {
    context.gravity = std::max(context.mechanics.gravity(), 0.0);
    water.network().update_law();
    std::vector<Shape> shapes{Sphere{camera, active_radius}};
    if (player) shapes.emplace_back(Sphere{*player, active_radius});
    if (!context.settings.active_box.empty()) shapes = {context.settings.active_box};
    context.area.set(std::move(shapes));
  }
};

Elements::Elements(World& world, JobSystem& jobs, Mechanics& mechanics)
    : parts_(std::make_unique<Parts>(ElementContext{world, jobs, mechanics})) {}

Elements::~Elements() = default;

void Elements::step() {
  Parts& parts = *parts_;
  parts.look_around();
  parts.water.flow();
  // Only one of these writes in a tick, and the others hear of it before their turns.
  switch (parts.context.tick % ticks_per_turn) {
    case 0:
      parts.flowed = parts.water.take_turn();
      break;
    case 1:
      parts.powders.take_turn();
      break;
    default:
      parts.weathering.take_turn();
      parts.fire.take_turn();
  }
  parts.buoyancy.step();
  ++parts.context.tick;
}

void Elements::notice(std::span<const Change> changes) {
  Parts& parts = *parts_;
  parts.look_around();
  auto flowed = parts.flowed.begin();
  for (const Change& change : changes) {
    if (flowed != parts.flowed.end() && flowed->chunk == change.chunk && flowed->after == change.after) {
      ++flowed;
      if (parts.context.settings.weathering) parts.weathering.notice_flow(change);
      continue;
    }
    parts.fire.notice(change);
    if (change.volume != terrain_id) continue;
    const Mask changed = changed_voxels(change);
    parts.water.notice(change, changed);
    parts.powders.notice(change, changed);
    parts.weathering.notice(change.chunk, changed);
  }
  parts.flowed.clear();
  parts.water.catch_up();
  parts.buoyancy.notice(changes);
}

void Elements::visit(StateVisitor& visitor) {
  Parts& parts = *parts_;
  ElementContext& context = parts.context;
  visitor(context.tick, context.settings.weathering, context.settings.waterlogging, context.settings.active_box);
  parts.water.visit(visitor);
  parts.powders.visit(visitor);
  parts.weathering.visit(visitor);
  parts.fire.visit(visitor);
  parts.buoyancy.visit(visitor);
}

const ElementSettings& Elements::settings() const { return parts_->context.settings; }

void Elements::configure(const ElementSettings& settings) {
  parts_->context.settings = settings;
  parts_->look_around();
}

void Elements::focus(const DVec3& camera, const std::optional<DVec3>& player) {
  parts_->camera = camera;
  parts_->player = player;
  parts_->look_around();
}

std::int64_t Elements::ignite(const Shape& shape) { return parts_->fire.ignite(shape); }

Immersion Elements::immersion(const DVec3& foot, double height) const {
  if (has_nan(Sphere{foot, height})) return {};
  const World& world = parts_->context.world;
  Reader terrain(world);
  Immersion immersion = measure_immersion(terrain, foot, height);
  if (immersion.depth > 0)
    immersion.current =
        parts_->water.velocity_at(voxel_at(foot + DVec3(0, immersion.depth / 2, 0), world.voxel_size()));
  return immersion;
}

Activity Elements::activity() const {
  Activity activity{.active_cells = parts_->powders.active_cells()};
  parts_->water.report(activity);
  parts_->fire.report(activity);
  return activity;
}

void Elements::take_events(std::vector<Splash>& splashes, std::vector<Quench>& quenches) {
  std::ranges::copy(std::exchange(parts_->context.splashes, {}), std::back_inserter(splashes));
  std::ranges::copy(std::exchange(parts_->context.quenches, {}), std::back_inserter(quenches));
}

}  // namespace talus
