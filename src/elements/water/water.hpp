#pragma once

#include "elements/masks.hpp"
#include "elements/water/network.hpp"

namespace talus {

/// Every fluid. It flows in each tick, and shows in the world in each turn.
class Water {
 public:
  explicit Water(ElementContext& context) : context_(context), network_(context) {}

  Network& network() { return network_; }

  void flow();
  /// Moves whole levels and writes them. Returns the writes, which `notice` need not hear of.
  std::vector<Change> take_turn();
  /// Hears of a write to the terrain. Call `catch_up` after the last.
  void notice(const Change& change, const Mask& changed);
  void catch_up();
  void visit(StateVisitor& visitor);

  /// m/s along x and z.
  Vec2 velocity_at(const IVec3& cell) const;
  void report(Activity& activity) const;

 private:
  std::vector<Sheet*> running_sheets() const;
  void wake_stirred(Survey& survey);
  void apply_area();
  void put_to_rest(std::span<Sheet* const> running);

  ElementContext& context_;
  Network network_;
  VoxelSet stirred_;                         // Fluid next to a change, until it is in the active area.
  std::vector<Network::Heirloom> orphaned_;  // Between `notice` and `catch_up`.
};

}  // namespace talus
