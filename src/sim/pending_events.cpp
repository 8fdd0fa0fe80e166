#include "sim/pending_events.hpp"

namespace talus {

// Only a tick has impacts and crossings.
void PendingEvents::visit(StateVisitor& visitor) {
  if (visitor.loading()) events_ = {};
  const auto each = [&](auto& list, const auto& visit_one) {
    visitor.length(list);
    for (auto& event : list) visit_one(event);
  };
  const auto material = [&](MaterialId& id) {
    visitor(id);
    visitor.expect(id < world_.palette().materials().all().size(), "an event names an unknown material");
  };
  const auto place = [&](DVec3& at) {
    visitor(at);
    visitor.expect(max_component(glm::abs(at)) < 4 * world_limit, "an event is out of bounds");
  };
  const auto breakage = [&](auto& event) {
    visitor(event.cause, event.size);
    visitor.expect(event.cause <= Cause::erosion, "an event has an unknown cause");
    material(event.material);
  };
  each(events_.fractures, [&](Fracture& fracture) {
    breakage(fracture);
    visitor(fracture.volume);
    place(fracture.at);
  });
  each(events_.splits, [&](Split& split) {
    breakage(split);
    visitor(split.parent, split.body);
  });
  each(events_.explosions, [&](Explosion& explosion) {
    breakage(explosion);
    visitor(explosion.radius, explosion.power);
    place(explosion.at);
  });
  each(events_.splashes, [&](Splash& splash) {
    visitor(splash.speed, splash.size, splash.body);
    material(splash.material);
    place(splash.at);
  });
  each(events_.quenches, [&](Quench& quench) {
    visitor(quench.size);
    place(quench.at);
  });
  visitor.list(events_.broken_joints);
}

}  // namespace talus
