#pragma once

#include <optional>

#include "gen/plan/branches.hpp"
#include "talus/gen/registry.hpp"

namespace talus::gen {

/// Where the instances of a part stand. Ranges are drawn from uniformly.
struct Arrangement {
  enum class Type { single, ring, scatter, chain };

  Type type = Type::single;
  IVec2 count{1, 1};
  DVec2 radius{0};  ///< Shares of the structure's size.
  DVec2 step{0};
  double turn = 0;  ///< Degrees.
  DVec2 descend{0};
  bool orthogonal = false;
  bool from_surface = false;

  int most() const { return glm::max(1, glm::max(count.x, count.y - 1)); }
};

struct PartShape {
  enum class Type { boxy, cylinder, sphere, branches };

  Type type = Type::boxy;
  std::array<std::optional<DVec2>, 3> half;  ///< Empty for a share of the ring's arc. A round shape's radius is x.
  Branching branching;
};

struct Link {
  double half_width = 0;
  double half_height = 0;
  double step = 0;
  std::uint8_t material = 0;
  bool cut = true;
};

struct Part {
  enum class Turn { zero, random, tangent };

  Arrangement arrangement;
  PartShape shape;
  std::uint8_t material = 0;
  bool cut = false;
  double skip = 0;
  bool on_terrain = true;
  DVec2 y_offset{0};
  bool on_base = true;
  Turn turn = Turn::zero;
  double hollow = 0;
  std::optional<Link> link;
};

/// What the wire "structure" carries, behind a shared pointer.
struct Structure {
  struct Variant {
    double weight = 1;
    std::vector<Part> parts;
  };

  DVec2 size{0};
  std::vector<Variant> variants;
  double reach = 0;   ///< Metres from its site that it may extend sideways.
  double height = 0;  ///< And up or down from the site or the ground.

  std::size_t draw_variant(Random& random) const;
  /// Without `ground`, the ground is level with the site.
  std::vector<Op> build(std::size_t variant, const DVec3& site, Random& random, const Ground* ground) const;
};

using StructureRef = std::shared_ptr<const Structure>;

/// Calls `visit(thickness, sizes)` with a wall as each range of voxel sizes needs it, so that it never vanishes.
void for_each_wall(double thickness, const std::function<void(double, const VoxelSizes&)>& visit);

}  // namespace talus::gen
