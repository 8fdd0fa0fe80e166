#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "talus/core/files.hpp"
#include "talus/gen/appearance.hpp"
#include "talus/gen/detail/density_shader.hpp"
#include "talus/gen/features.hpp"
#include "talus/world/generator.hpp"
#include "talus/world/model.hpp"

namespace talus {
namespace gen {
class NodeRegistry;
class Planner;
}  // namespace gen

/// Saves hold no untouched ground, and name this. Raise it with any change to what an existing level generates.
inline constexpr int generator_version = 1;

/// What a level's point nodes give at a point.
struct LevelSample {
  float distance = 0;  ///< Negative in a solid.
  int material = 0;
};

/// An open level, for one seed and voxel size. Any number of threads may query it. A query plans what it needs, which
/// in a new area can take a tenth of a second, and its answer never depends on what was asked before.
class Level : public Generator {
 public:
  enum class Fill { empty, solid, unknown };

  virtual const gen::Appearance& appearance() const = 0;
  /// The palette entry of a material id, in ground whose normal has the y `up`.
  virtual Voxel voxel(int material, float up) const = 0;
  /// The palette entry of one of the level's waters, counted from 0. Rivers are `fluid(-1)`.
  virtual Voxel fluid(int water) const = 0;
  /// The height of each of those waters. The first is the sea's, if there is a `sea_level`.
  virtual std::vector<double> water_levels() const = 0;

  /// The point nodes alone, as voxels of `voxel_size` see them.
  virtual std::vector<LevelSample> sample(std::span<const DVec3> points, double voxel_size) const = 0;
  /// The height of the point nodes' ground; 0 in a level with none.
  virtual double ground(const DVec2& column) const = 0;
  /// The same for many columns at once, which is much quicker. It ignores their y.
  virtual std::vector<float> grounds(std::span<const DVec3> points) const = 0;
  /// What the point nodes prove about a box without being sampled. Ops, rivers and water are not counted.
  virtual Fill prove(const DBox& box, double voxel_size) const = 0;
  /// For Talus's own renderer.
  virtual const gen::DensityShader& shader() const = 0;

  /// The ops that reach a box at a voxel size, in the order in which they apply. Their material ids are below 64.
  virtual std::vector<gen::Op> ops(const DBox& box, double voxel_size, bool with_props = true) const = 0;
  /// The ribbons that reach a box's columns, banks included, and are shown at a voxel size. 0 gives all.
  virtual std::vector<gen::Ribbon> ribbons(const DBox& box, double voxel_size) const = 0;
  /// The markers within a horizontal radius, nearest first. Those of sites in 3D are within that height too.
  virtual std::vector<gen::Marker> markers(const DVec3& centre, double radius) const = 0;
  /// Whether a column is far enough from roads and rivers for a prop to stand there.
  virtual bool is_clear(const DVec2& column) const = 0;
  /// Each biome's name and its weight at a column.
  virtual std::vector<std::pair<std::string, float>> biomes(const DVec2& column) const = 0;

  virtual std::span<const gen::PropClass> prop_classes() const = 0;
  virtual std::shared_ptr<const gen::PropTile> props(int prop_class, const IVec2& tile) const = 0;
  /// A look of a class at scale 1, as voxels of `cell` metres, with the prop's origin at the corner of voxel (0, 0, 0).
  virtual ChunkMap prop_model(int prop_class, int model, double cell) const = 0;

  /// The `box` nodes, and then each placement followed by its ops.
  virtual std::vector<gen::AuthoredShape> shapes() const = 0;
  /// The boxes outside which it has the voxels and props of an earlier version, which has the same seed and voxel size
  /// and whose palette it extended. Nothing if they may differ anywhere.
  virtual std::optional<std::vector<DBox>> changes_since(const Level& earlier) const = 0;

  /// The planning layers, to prefetch and to release. A host keeps their focus on its camera and player.
  virtual gen::Planner& planner() const = 0;
};

/// The names of the levels that are compiled in, in alphabetical order.
std::vector<std::string> built_in_levels();

/// What a level may be opened with. Nothing is kept after the call.
struct LevelOptions {
  std::vector<std::string>* warnings = nullptr;  ///< Receives what the file holds that has no effect.
  SourceFiles* files = nullptr;  ///< Supplies and receives every file that is read, a built-in level under its name.
  ModelLoader load_model;        ///< Without it, a prefab cannot be a model file.
  const gen::NodeRegistry* kinds = nullptr;  ///< The built-in ones by default.
  std::optional<Viewpoint> start;            ///< Saves the search for one, in a level that gives no position.
};

/// Opens a built-in level by name, or else a level file (docs/levels.md). `voxel_size` is in metres.
/// Every entry that the level can generate is added to `palette` now; a failure leaves `palette` as it was.
Result<std::shared_ptr<const Level>> open_level(const std::string& name_or_file, Palette& palette, double voxel_size,
                                                std::uint64_t seed, const LevelOptions& options = {});

/// Checks a level or, if it has no `nodes` or `lod` but a `name` or `ops`, a prefab file. Returns which of the two it
/// is.
Result<std::string> check_level_file(const std::string& name_or_file, const MaterialTable& materials,
                                     const LevelOptions& options = {});

}  // namespace talus
