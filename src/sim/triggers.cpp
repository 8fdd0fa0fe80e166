#include "talus/sim/triggers.hpp"

#include <algorithm>

#include "talus/world/detail/checks.hpp"
#include "talus/world/queries.hpp"

namespace talus {
namespace {

void visit_shape(Shape& shape, StateVisitor& visitor) {
  auto kind = static_cast<std::uint8_t>(shape.index());
  visitor(kind);
  if (kind != shape.index() && visitor.expect(kind < std::variant_size_v<Shape>, "a trigger has no known shape"))
    shape = std::array<Shape, 3>{DBox(), Sphere(), Capsule()}.at(kind);
  std::visit([&](auto& form) { visitor(form); }, shape);
}

}  // namespace

Result<TriggerId> Triggers::add(const Shape& shape, std::uint32_t layers) {
  TALUS_TRY(check_shape(world_, shape));
  triggers_.push_back({++last_id_, shape, layers});
  return last_id_;
}

Result<> Triggers::remove(TriggerId id) {
  if (std::erase_if(triggers_, [&](const Trigger& trigger) { return trigger.id == id; }) > 0) return {};
  return fail("there is no trigger {}", id);
}

void Triggers::step() {
  for (Trigger& trigger : triggers_) {
    std::vector<VolumeId> inside = physics_.bodies_near(bounds_of(trigger.shape));
    std::erase_if(inside, [&](VolumeId id) {
      return (physics_.body(id)->traits.layers & trigger.layers) == 0 ||
             !overlaps(world_, world_.volumes().at(id), trigger.shape);
    });
    for (const VolumeId id : trigger.inside) {
      if (!std::ranges::binary_search(inside, id)) events_.crossings.push_back({trigger.id, id, false});
    }
    for (const VolumeId id : inside) {
      if (!std::ranges::binary_search(trigger.inside, id)) events_.crossings.push_back({trigger.id, id, true});
    }
    trigger.inside = std::move(inside);
  }
}

void Triggers::visit(StateVisitor& visitor) {
  visitor(last_id_);
  visitor.length(triggers_);
  for (Trigger& trigger : triggers_) {
    visitor(trigger.id, trigger.layers);
    visit_shape(trigger.shape, visitor);
    if (visitor.loading())
      visitor.expect(check_shape(world_, trigger.shape).has_value(), "a trigger's shape is not valid");
    visitor.list(trigger.inside);
  }
}

}  // namespace talus
