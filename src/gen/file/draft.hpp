#pragma once

#include "gen/file/prefab_reader.hpp"
#include "gen/file/wiring.hpp"
#include "gen/level_data.hpp"
#include "gen/point/graph.hpp"

namespace talus::gen {

/// Runs a level's nodes into its `LevelData`. It is the `Region` of region nodes, and built-in ones use more of it.
class Draft final : public Region {
 public:
  /// A point node that has run.
  struct Applied {
    const WiredNode* node;
    RunningValues before;
    Real in_gate;
  };

  Draft(LevelData& level, std::uint64_t seed, Palette& colors, PrefabReader& prefab_reader);

  void run(std::span<const WiredNode> nodes);
  /// Adds the sea or a lake, over the columns where `covers` holds.
  void add_water(const Value& recipe, Real covers);
  /// Makes the tapes and the shader.
  void finish();

  const Point& point() const override { return point_; }
  const Ground& ground() const override { return data.ground; }
  LayerSpec layer(const Grid& grid) const override;
  Planner& planner() override { return data.planner; }
  void output(std::any value) override { outputs_[current_] = std::move(value); }
  void emit(const Emitter& emitter) override { data.emitters.add(emitter); }

  std::span<const Applied> applied() const { return applied_; }
  /// Paints distant ground where `share` is above what earlier populations paint.
  void add_cover(Real share, int material, float from);

  LevelData& data;
  Palette& palette;
  PrefabReader& prefabs;
  std::vector<Real> biome_weights;  ///< Of `data.biome_names`.

 private:
  const std::any& wired(std::string_view port) const override;
  Real mask_weight() const;
  void run_point_node();
  Real voxel_index_of_point();

  std::uint64_t seed_;
  Graph graph_;
  Point point_;
  std::span<const WiredNode> nodes_;
  std::size_t current_ = 0;
  std::vector<std::any> outputs_;
  std::vector<Applied> applied_;
  Real water_ = -1;
  Real water_level_ = -1e9F;
  std::array<Real, 3> cover_{};  // Its share, material and distance.
};

/// For the built-in region kinds.
std::function<void(const Value&, Region&)> drafted(void (*build)(const Value&, Draft&));

/// The entries of the fluid that `name` names.
FluidEntries read_fluid(const Value& name, Palette& palette);

}  // namespace talus::gen
