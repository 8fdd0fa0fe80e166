#pragma once

#include <vector>

#include "talus/client/bindings.hpp"
#include "talus/client/hud.hpp"
#include "talus/host/message.hpp"
#include "talus/physics/states.hpp"
#include "tool_commands.hpp"

namespace talus {

/// One slot of the hotbar.
struct Tool {
  const char* name;
  const char* command;
  HotbarSlot::Icon icon;
  Color color;
  bool sized;            ///< It takes the adjustable radius.
  bool beam;             ///< It cuts along its whole ray.
  bool carries = false;  ///< It holds a body between clicks.
  bool adds = false;     ///< It puts something there, and has a radius apart from that of those which remove.
};

/// The chosen tool, radius and building material, and the commands that use them.
class Toolbelt {
 public:
  /// Any solid material of `palette` can be built with.
  Toolbelt(const Palette& palette, double voxel_size);
  /// Takes the materials of another world, and keeps what is selected.
  void suit(const Palette& palette, double voxel_size);

  static std::span<const Tool> tools();
  const Tool& tool() const { return tools()[tool_]; }
  std::size_t slot() const { return tool_; }
  double radius() const { return radius_of(tool()); }
  const std::string& material() const { return materials_[material_].name; }

  void select(std::size_t tool) { tool_ = tool; }
  void resize(int steps);
  /// Resizes a sized tool, and otherwise picks the material.
  void scroll(int steps);

  Message use(const Viewpoint& aim) const;
  /// One voxel, or with a sized tool in hand a cube whose edge is the radius.
  Message build(const Viewpoint& aim) const;

  std::vector<HotbarSlot> hotbar(const Bindings& keys) const;

 private:
  double radius_of(const Tool& tool) const { return tool.adds ? adding_radius_ : radius_; }

  std::vector<Material> materials_;
  double voxel_size_;
  std::size_t tool_ = 0;
  int material_ = 0;
  double radius_ = Blast().radius;
  double adding_radius_ = min_tool_radius;
};

/// A command that acts along the line of sight.
Message aimed(std::string_view command, const Viewpoint& aim);

}  // namespace talus
