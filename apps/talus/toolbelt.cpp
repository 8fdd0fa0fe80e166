#include "toolbelt.hpp"

#include <algorithm>

#include "icons.hpp"

namespace talus {
namespace {

constexpr double radius_step = 0.25;
constexpr double laser_range = 1000;
constexpr double laser_radius = 0.75;  // At least a voxel, where they are larger.

constexpr Color steel = Color::hex(0xc4ced9);
constexpr std::array<Tool, 7> all_tools{{
    {"Dig", "dig", icons::pick, steel, false, false},
    {"Scoop", "scoop", icons::shovel, steel, true, false},
    {"Bomb", "bomb", icons::bomb, Color::hex(0x59636f), true, false},
    {"Laser", "laser", icons::laser, Color::hex(0xff4d5e), false, true},
    {"Water", "pour", icons::drop, Color::hex(0x3fa9f5), true, false, false, true},
    {"Ember", "ember", icons::flame, Color::hex(0xff7a1f), true, false, false, true},
    {"Grab", "grab", icons::magnet, Color::hex(0x58b7ff), false, false, true},
}};

}  // namespace

Message aimed(std::string_view command, const Viewpoint& aim) {
  return Message::command(command).add("from", aim.position).add("direction", aim.look);
}

Toolbelt::Toolbelt(const Palette& palette, double voxel_size) : voxel_size_(voxel_size) {
  for (const Material& material : palette.materials().all().subspan(1)) {
    if (!material.solid) continue;
    if (material.name == "brick") material_ = static_cast<int>(materials_.size());
    materials_.push_back(material);
  }
  if (materials_.empty()) materials_.push_back(palette.materials()[1]);
}

void Toolbelt::suit(const Palette& palette, double voxel_size) {
  Toolbelt other(palette, voxel_size);
  const auto same = std::ranges::find(other.materials_, material(), &Material::name);
  material_ = same != other.materials_.end() ? static_cast<int>(same - other.materials_.begin()) : other.material_;
  materials_ = std::move(other.materials_);
  voxel_size_ = voxel_size;
}

std::span<const Tool> Toolbelt::tools() { return all_tools; }

void Toolbelt::resize(int steps) {
  double& radius = tool().adds ? adding_radius_ : radius_;
  radius = std::clamp(radius + steps * radius_step, min_tool_radius, max_tool_radius);
}

void Toolbelt::scroll(int steps) {
  if (tool().sized) return resize(steps);
  const int count = static_cast<int>(materials_.size());
  material_ = (material_ + steps % count + count) % count;
}

Message Toolbelt::use(const Viewpoint& aim) const {
  Message command = aimed(tool().command, aim);
  if (tool().carries) return command;
  if (tool().sized) return command.add("radius", radius());
  if (tool().beam) return command.add("radius", std::max(laser_radius, voxel_size_)).add("range", laser_range);
  return command.add("range", tool_range);
}

Message Toolbelt::build(const Viewpoint& aim) const {
  return aimed("build", aim).add("material", material()).add("size", tool().sized ? radius() : 0);
}

std::vector<HotbarSlot> Toolbelt::hotbar(const Bindings& keys) const {
  std::vector<HotbarSlot> slots;
  for (const Tool& each : tools()) {
    const std::string detail = each.sized     ? format_text("{} m", radius_of(each))
                               : each.beam    ? format_text("{} km", laser_range / 1000)
                               : each.carries ? "and throw"
                                              : "1 voxel";
    slots.push_back({keys.uses_gamepad() ? "" : keys.hint(each.command), each.name, detail, each.icon, each.color,
                     &each == &tool()});
  }
  const std::string builds = keys.hint("build");
  slots.push_back({.key = builds == name_of(Button::mouse_right) ? "RMB" : builds,
                   .name = material(),
                   .detail = tool().sized ? format_text("{} m cube", radius()) : "1 voxel",
                   .icon = icons::cube,
                   .color = Color::from_linear(materials_[material_].look.color),
                   .apart = true});
  return slots;
}

}  // namespace talus
