#include <unordered_map>

#include "elements/water/network.hpp"

namespace talus {
namespace {

bool is_slot_of(const Sheet& sheet, int slot) { return slot >= 0 && slot < Sheet::slots && sheet.has(slot); }

bool is_sound(const Sheet& sheet, const Palette& palette) {
  const auto is_entry = [&](Voxel voxel) { return palette_index(voxel) < std::ssize(palette.entries()); };
  const auto is_bridge = [&](const Bridge& bridge) {
    return is_slot_of(sheet, bridge.a) && is_slot_of(*bridge.to, bridge.b) && (bridge.axis == 0 || bridge.axis == 1);
  };
  return is_entry(sheet.cloudy) && std::ranges::all_of(sheet.bridges, is_bridge) &&
         std::ranges::all_of(sheet.pools.details, is_entry, &Sheet::Detail::fluid) &&
         std::ranges::all_of(sheet.drops, [&](const Drop& drop) { return is_slot_of(sheet, drop.slot); });
}

}  // namespace

void Network::visit(StateVisitor& visitor) {
  visitor(usual_fluid_, mixed_);
  std::vector<IVec3> origins;
  std::unordered_map<const Sheet*, std::uint32_t> numbers;
  for (const Sheet* sheet : sheets_) {
    numbers[sheet] = static_cast<std::uint32_t>(origins.size());
    origins.push_back(sheet->origin);
  }
  if (visitor.blank()) origins.clear();
  visitor.list(origins);
  if (visitor.loading()) {
    tiles_.clear();
    last_tile_ = nullptr;
    sheets_.clear();
    for (const IVec3& origin : origins) add_sheet(origin);
  }
  for (Sheet* sheet : sheets_) {
    visitor.bytes(&sheet->pools, sizeof sheet->pools);
    visitor(sheet->bounds, sheet->quiet, sheet->trembling, sheet->held_back, sheet->all_open, sheet->stepped,
            sheet->open_water, sheet->rushing, sheet->drains, sheet->cover, sheet->cloudy, sheet->sediment);
    visitor.list(sheet->drops);
    visitor.length(sheet->bridges);
    for (Bridge& bridge : sheet->bridges) {
      std::uint32_t to = visitor.loading() ? 0 : numbers.at(bridge.to);
      visitor(to, bridge.a, bridge.b, bridge.axis, bridge.step, bridge.gap, bridge.opening, bridge.keep, bridge.owed,
              bridge.moved);
      if (!visitor.expect(to < sheets_.size(), "a pipe's sheet")) return;
      bridge.to = sheets_[to];
    }
  }
  if (!visitor.loading()) return;
  const auto is_whole = [&](const Sheet* sheet) { return is_sound(*sheet, context_.world.palette()); };
  visitor.expect(std::ranges::all_of(sheets_, is_whole), "moving fluid");
}

}  // namespace talus
