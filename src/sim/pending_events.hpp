#pragma once

#include "talus/physics/events.hpp"
#include "talus/world/world.hpp"

namespace talus {

/// Keeps in checkpoints the events of the edits since the last tick, of which a game's systems have yet to hear.
class PendingEvents final : public System {
 public:
  /// Both must outlive it.
  PendingEvents(const World& world, Events& events) : world_(world), events_(events) {}

  std::string_view name() const override { return "events"; }
  int version() const override { return 1; }
  void step() override {}
  void visit(StateVisitor& visitor) override;

 private:
  const World& world_;
  Events& events_;
};

}  // namespace talus
