#include "gen/file/trees.hpp"

#include <algorithm>
#include <cmath>

#include "talus/core/coordinates.hpp"

namespace talus::gen {
namespace {

constexpr double golden_angle = 137.508;
// Voxel sizes in metres: up to the first a tree has twigs, up to the second limbs, and beyond only an outline.
constexpr double twig_voxel = 0.3;
constexpr double limb_voxel = 1.2;

struct Species {
  bool conifer = false;
  double height = 0;
  double radius = 0;  // Of the crown.
  double bare = 0;    // The height of the trunk below the crown.
  double girth = 0;   // The trunk's radius.
  double grain = 0;
  int boughs = 0;
  std::uint8_t bark = 0;
  std::uint8_t leaves = 0;
  std::uint8_t sunlit_leaves = 0;
};

// Every limb starts at the end of another, and every clump is centred on the end of one. That connects the tree.
class TreeBuilder {
 public:
  TreeBuilder(const Species& species, std::uint64_t seed) : species_(species), random_(seed) {}

  Model grow() {
    species_.conifer ? grow_conifer() : grow_broadleaf();
    // Fine voxels show wood inside the crown. Coarse wood is too thick, so there the leaves cover it.
    std::vector<Op> ops;
    const auto append = [&](const std::vector<Op>& part, VoxelSizes sizes) {
      for (Op op : part) {
        op.sizes = op.sizes.within(sizes);
        if (op.sizes.finer < op.sizes.coarsest) ops.push_back(op);
      }
    };
    constexpr double inner_wood_voxel = 0.15;
    append(foliage_, {.coarsest = inner_wood_voxel});
    append(wood_, {});
    append(foliage_, {.finer = inner_wood_voxel});
    return Model(std::move(ops));
  }

 private:
  double between(double low, double high) { return low + (high - low) * random_.unit(); }
  DVec3 outwards(double degrees, double distance, double rise) const {
    return Yaw::from_degrees(degrees).turn({distance, rise, 0});
  }

  void limb(const DVec3& from, const DVec3& to, double radius, double end_radius, VoxelSizes sizes) {
    wood_.push_back({.shape = OpShape::capsule,
                     .material = species_.bark,
                     .center = from,
                     .end = to,
                     .radius = radius,
                     .end_radius = end_radius,
                     .sizes = sizes});
  }

  // What joins leaves to a limb is leaves too: that far out, wood would overhang its span.
  void twig(const DVec3& from, const DVec3& to, VoxelSizes sizes) {
    foliage_.push_back(
        {.shape = OpShape::capsule, .material = species_.leaves, .center = from, .end = to, .sizes = sizes});
  }

  void leaves(OpShape shape, const DVec3& centre, double radius, double half_height, bool sunlit, VoxelSizes sizes) {
    foliage_.push_back({.shape = shape,
                        .material = sunlit ? species_.sunlit_leaves : species_.leaves,
                        .center = centre,
                        .half = {0, half_height, 0},
                        .radius = radius,
                        .end_radius = shape == OpShape::cylinder ? radius * 0.08 : 0,
                        .grain = species_.grain,
                        .sizes = sizes});
  }

  // The trunk up to `top`, deep enough to reach the ground on a slope, with a flare at its foot.
  void root(const DVec3& top) {
    const double girth = species_.girth;
    limb({0, -1, 0}, top, girth * 1.1, girth * 0.85, {.coarsest = limb_voxel});
    limb({0, -1, 0}, {0, -2.5, 0}, 0, 0, {twig_voxel, limb_voxel});
    wood_.push_back({.shape = OpShape::cylinder,
                     .material = species_.bark,
                     .center = {0, 0.1, 0},
                     .half = {0, 0.7, 0},
                     .radius = girth * 2.1,
                     .end_radius = girth * 0.8,
                     .sizes = {.coarsest = twig_voxel}});
  }

  void outline(OpShape shape) {
    const double half_height = (species_.height - species_.bare) / 2;
    const DVec3 middle(0, species_.bare + half_height, 0);
    limb({0, -4, 0}, middle, 0, 0, {.finer = limb_voxel});
    leaves(shape, middle, species_.radius, half_height, false, {.finer = limb_voxel});
  }

  // A mass of leaves at the end of a limb, with smaller ones budding from it.
  void clump(const DVec3& centre, double radius, double sunlit_chance) {
    const double squash = std::clamp((species_.height - species_.bare) / (2 * species_.radius), 0.75, 1.5) * 0.9;
    leaves(OpShape::sphere, centre, radius, radius * squash, false, {.coarsest = limb_voxel});
    double bearing = between(0, 360);
    for (int bud = 0; bud < 4; ++bud, bearing += between(70, 110)) {
      const double rise = between(-0.25, 0.7);
      const DVec3 tip =
          centre + outwards(bearing, radius * 0.8 * std::sqrt(1 - rise * rise), radius * squash * rise * 0.85);
      const double size = radius * between(0.42, 0.62);
      const bool sunlit = random_.unit() < sunlit_chance + rise * 0.6;
      twig(centre, tip, {.coarsest = 2 * twig_voxel});
      leaves(OpShape::sphere, tip, size, size * squash, sunlit, {.coarsest = 2 * twig_voxel});
    }
  }

  void grow_broadleaf() {
    const auto& [conifer, height, radius, bare, girth, grain, boughs, bark, shaded, sunlit] = species_;
    const double crown = height - bare;
    const double clump_radius = radius * 0.46;
    constexpr int joints = 4;
    std::array<DVec3, joints> trunk{};
    const auto girth_at = [&](int joint) { return species_.girth * (0.85 - 0.2 * joint); };
    for (int joint = 0; joint < joints; ++joint) {
      const double bearing = between(0, 360);
      trunk[joint] =
          outwards(bearing, radius * 0.07, bare * 0.85 + (crown + bare * 0.15 - clump_radius) * joint / (joints - 1));
      if (joint > 0)
        limb(trunk[joint - 1], trunk[joint], girth_at(joint - 1), girth_at(joint), {.coarsest = limb_voxel});
    }
    root(trunk.front());
    clump(trunk.back(), clump_radius, 0.6);

    // Boughs spiral up an egg-shaped crown.
    double bearing = between(0, 360);
    for (int bough = 0; bough < boughs; ++bough, bearing += golden_angle + between(-15, 15)) {
      const double level = (bough + between(0.2, 0.8)) / boughs;
      const double from_widest = (level - 0.25) / 0.85;
      const double distance = (radius - clump_radius) * std::sqrt(1 - from_widest * from_widest) * between(0.9, 1.2);
      const DVec3 tip = outwards(bearing, distance, bare + clump_radius * 0.8 + (crown - clump_radius * 2.2) * level);
      const int joint = static_cast<int>(level * (joints - 1) * 0.9);
      const DVec3 elbow = glm::mix(trunk[joint], tip, DVec3(0.6, 0.35, 0.6));
      limb(trunk[joint], elbow, girth_at(joint) * 0.6, girth_at(joint) * 0.42, {.coarsest = limb_voxel});
      const DVec3 wrist = glm::mix(elbow, tip, 0.4);
      limb(elbow, wrist, girth_at(joint) * 0.42, girth_at(joint) * 0.3, {.coarsest = limb_voxel});
      twig(wrist, tip, {.coarsest = limb_voxel});
      clump(tip, clump_radius * between(0.75, 1.05), level * 0.6);
    }
    outline(OpShape::sphere);
  }

  // Tiers of cones on a straight stem, each with a ragged skirt of boughs.
  void grow_conifer() {
    const int tiers = species_.boughs;
    const double rise = (species_.height - species_.bare) / (tiers + 0.9);
    DVec3 joint(0, species_.bare + rise * 0.3, 0);
    root(joint);
    for (int tier = 0; tier < tiers; ++tier) {
      const double share = 1 - static_cast<double>(tier) / (tiers + 0.4);
      const double radius = species_.radius * share * between(0.9, 1.08);
      leaves(OpShape::cylinder, joint + DVec3(0, rise * 0.7, 0), radius * 0.85, rise, false, {.coarsest = limb_voxel});
      const int count = 3 + static_cast<int>(4 * share);
      double bearing = between(0, 360);
      for (int bough = 0; bough < count; ++bough, bearing += 360.0 / count * between(0.8, 1.2)) {
        const double distance = radius * between(0.55, 0.7);
        const DVec3 tip = joint + outwards(bearing, distance, -rise * between(0.05, 0.3));
        const bool sunlit = random_.unit() < 0.5;
        limb(joint, tip, 0, 0, {.coarsest = 2 * twig_voxel});
        leaves(OpShape::sphere, tip, radius * 0.4, std::max(rise * 0.22, species_.grain), sunlit,
               {.coarsest = 2 * twig_voxel});
      }
      const DVec3 next = joint + DVec3(0, rise, 0);
      limb(joint, next, species_.girth * 0.8 * share, species_.girth * 0.6 * share, {.coarsest = limb_voxel});
      joint = next;
    }
    outline(OpShape::cylinder);
  }

  Species species_;
  Random random_;
  std::vector<Op> wood_;
  std::vector<Op> foliage_;
};

}  // namespace

Field tree_schema() {
  using namespace field;
  return object(
      "tree",
      {word("form", {"broadleaf", "conifer"}, "Its habit"), length("height", {0.5, 60}, "Of the tree").like("9"),
       length("radius", {0.2, 20}, "Of its crown").like("3.5"),
       length("bare", {0, 48}, "The trunk's height below the crown; 0.3 of the height by default").optional(),
       length("girth", {0, 3}, "The trunk's radius; 0.03 of the height by default").optional(),
       integer("boughs", {1, 24}, "Main branches, or a conifer's tiers").or_else(7), material("bark"),
       material("leaves"), material("sunlit_leaves", "For some outer clumps; `leaves` by default").optional(),
       length("grain", {0, max_grain}, "Builds leaves from cubes of about this size").or_else(0),
       integer("variants", {1, 16}, "How many different trees to grow").or_else(4),
       integer("salt", {0, 1e9}, "Picks other shapes; the world's seed does not").or_else(0)},
      "In place of `ops`: trees that are connected and rooted at any voxel size");
}

std::vector<Model> grow_trees(const Value& recipe) {
  const double height = recipe["height"].number();
  const auto number_or = [&](const char* key, double share) {
    return recipe[key].given() ? recipe[key].number() : height * share;
  };
  const auto material = [&](const char* key) { return static_cast<std::uint8_t>(recipe[key].material()); };
  const Species species{.conifer = recipe["form"].word() == 1,
                        .height = height,
                        .radius = recipe["radius"].number(),
                        .bare = number_or("bare", 0.3),
                        .girth = number_or("girth", 0.03),
                        .grain = recipe["grain"].number(),
                        .boughs = recipe["boughs"].integer(),
                        .bark = material("bark"),
                        .leaves = material("leaves"),
                        .sunlit_leaves = material(recipe["sunlit_leaves"].given() ? "sunlit_leaves" : "leaves")};
  if (species.bare > 0.8 * height) recipe["bare"].refuse(R"("bare" must be at most 0.8 of "height")");
  std::vector<Model> variants;
  for (int variant = 0; variant < recipe["variants"].integer() && recipe.ok(); ++variant) {
    const std::uint64_t seed = hash_cell(recipe["salt"].integer(), {variant, species.boughs, species.leaves});
    variants.push_back(TreeBuilder(species, seed).grow());
  }
  return variants;
}

}  // namespace talus::gen
