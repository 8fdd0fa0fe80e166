#include "host/event_log.hpp"

namespace talus {
namespace {

constexpr std::array event_kinds{"impacts",   "fractures",     "splits",   "explosions",
                                 "crossings", "broken_joints", "splashes", "quenches"};
constexpr std::array cause_names{"carve", "blast", "explosive", "impact", "damage", "span", "fire", "erosion"};

template <class Event>
Message what_and_why(const Event& event, const MaterialTable& materials) {
  return Message()
      .add("cause", cause_names[static_cast<int>(event.cause)])
      .add("material", materials[event.material].name)
      .add("volume", static_cast<float>(event.size));
}

}  // namespace

void EventLog::add(const Events& events, std::uint64_t tick, const MaterialTable& materials) {
  std::size_t kind = 0;
  const auto add_all = [&](const auto& list, const auto& describe) {
    for (const auto& event : list) {
      if (by_kind_[kind].size() < max_events) {
        by_kind_[kind].push_back(Message().add("tick", tick).append(describe(event)));
      } else {
        ++dropped_;
      }
    }
    ++kind;
  };
  add_all(events.impacts, [&](const Impact& impact) {
    return Message()
        .add("a", impact.volumes[0])
        .add("b", impact.volumes[1])
        .add("material_a", materials[impact.materials[0]].name)
        .add("material_b", materials[impact.materials[1]].name)
        .add("at", impact.at)
        .add("normal", impact.normal)
        .add("speed", impact.speed)
        .add("energy", impact.energy);
  });
  add_all(events.fractures, [&](const Fracture& fracture) {
    return what_and_why(fracture, materials).add("body", fracture.volume).add("at", fracture.at);
  });
  add_all(events.splits, [&](const Split& split) {
    return what_and_why(split, materials).add("parent", split.parent).add("body", split.body);
  });
  add_all(events.explosions, [&](const Explosion& explosion) {
    return what_and_why(explosion, materials)
        .add("at", explosion.at)
        .add("radius", explosion.radius)
        .add("power", explosion.power);
  });
  add_all(events.crossings, [](const Crossing& crossing) {
    return Message().add("trigger", crossing.trigger).add("body", crossing.body).add("entered", crossing.entered);
  });
  add_all(events.broken_joints, [](JointId joint) { return Message().add("joint", joint); });
  add_all(events.splashes, [&](const Splash& splash) {
    return Message()
        .add("at", splash.at)
        .add("speed", splash.speed)
        .add("size", splash.size)
        .add("material", materials[splash.material].name)
        .add("body", splash.body);
  });
  add_all(events.quenches,
          [](const Quench& quench) { return Message().add("at", quench.at).add("volume", quench.size); });
}

Message EventLog::fields() const {
  Message fields;
  for (std::size_t kind = 0; kind < by_kind_.size(); ++kind) fields.add(event_kinds[kind], by_kind_[kind]);
  return dropped_ > 0 ? fields.add("events_dropped", dropped_) : fields;
}

}  // namespace talus
