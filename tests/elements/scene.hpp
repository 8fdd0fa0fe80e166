#pragma once

#include "support/rig.hpp"

namespace talus::test {

/// A rig on flat stone with short ways to build tanks and measure what is in them.
class Scene : public Rig {
 public:
  explicit Scene(double voxel_size = 0.1, int threads = 1) : Scene(describe_level("flat", voxel_size), threads) {}
  explicit Scene(WorldDescription description, int threads = 1) : Rig(std::move(description), threads) {
    simulation.elements().configure({.weathering = false});
  }

  double size() const { return simulation.world().voxel_size(); }
  void allow_weathering() { simulation.elements().configure({.weathering = true}); }

  /// Stone walls around `inside`, which is emptied.
  void build_tank(const DBox& inside) {
    const DVec3 wall(std::max(size(), 0.2), 0, std::max(size(), 0.2));
    fill(DBox{inside.min - wall, inside.max + wall});
    fill(inside, "air");
  }

  void run(double seconds) { step(static_cast<int>(seconds * ticks_per_second)); }
  /// Steps until `holds`, looking four times a second. Returns whether it did in time.
  template <class Test>
  bool run_until(double seconds, const Test& holds) {
    for (int quarter = 0; quarter < 4 * seconds && !holds(); ++quarter) run(0.25);
    return holds();
  }
  bool comes_to_rest(double seconds) {
    return run_until(seconds, [&] { return simulation.activity().active_cells == 0; });
  }
  bool burns_out(double seconds) {
    return run_until(seconds, [&] { return burning() == 0; });
  }

  std::int64_t burning() const { return simulation.activity().burning; }
  std::int64_t ignite(const Shape& shape) { return simulation.ignite(shape).value(); }
  std::int64_t count(std::string_view material, const Shape& shape = everywhere) const {
    return count_materials(simulation.world(), shape)[id_of(material)];
  }
  /// Of every fluid.
  std::int64_t levels(const Shape& shape = everywhere) const {
    std::int64_t total = 0;
    for (const std::int64_t of_one : count_fluid_levels(simulation.world(), shape)) total += of_one;
    return total;
  }
  /// Metres of fluid over a point of the ground.
  double depth_at(double x, double z) const { return simulation.elements().immersion({x, -10, z}, 30).depth; }
  /// The least and greatest of those within a box.
  std::pair<double, double> depths_in(const DBox& box) const {
    std::pair range(1e9, 0.0);
    for_each_cell({voxel_at(box.min + size() / 2, size()) * IVec3(1, 0, 1),
                   voxel_at(box.max + size() / 2, size()) * IVec3(1, 0, 1) + IVec3(0, 1, 0)},
                  [&](const IVec3& cell) {
                    const double depth = depth_at((cell.x + 0.5) * size(), (cell.z + 0.5) * size());
                    range = {std::min(range.first, depth), std::max(range.second, depth)};
                  });
    return range;
  }
  std::uint64_t hash() {
    Hasher hasher;
    simulation.hash(hasher);
    return hasher.digest();
  }

  static inline const DBox everywhere{{-16, -3, -16}, {16, 24, 16}};

 private:
  MaterialId id_of(std::string_view material) const { return simulation.world().palette()[voxel(material)].material; }
};

/// Tests that hold for small voxels and for large.
class AtBothSizes : public testing::TestWithParam<double> {
 protected:
  Scene scene{GetParam()};
  /// A length that is the thinnest for a wall or a plank.
  double thin = std::max(GetParam(), 0.2);
};

inline const auto both_sizes = testing::Values(0.1, 1.0);

}  // namespace talus::test
