#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/gen/level.hpp"

// Terrain that the GPU makes from a level's own function, and the props on it. docs/horizon.md describes both.
namespace talus {
namespace gpu {
class Device;
}

struct FarWorld {
  std::shared_ptr<const Level> level;
  double voxel_size = 0.1;
  std::optional<IBox> limits;  ///< Voxels.
};

/// What is added to the point nodes in one grid of samples.
struct GridSource {
  static constexpr Voxel untouched = 0;
  static constexpr Voxel emptied = non_solid_bit;

  std::vector<gen::Op> ops;
  std::vector<gen::Ribbon> ribbons;
  /// None, or one for each sample, with y running fastest and then x. A solid voxel replaces the sample. One that is
  /// combined with `emptied` fills it only if the level has air there.
  std::vector<Voxel> edits;
};

/// A chunk that is to become a surface net. Sample i of level `lod` is at the centre of voxel i · 2^lod.
struct NetSource {
  static constexpr double margin_cells = 3;        ///< Ops and ribbons that come this near to a sample count.
  static constexpr double coarsest_river_bed = 2;  ///< Metres of a cell. Rivers are painted on coarser ground.

  IVec3 chunk{0};
  int lod = 0;
  bool solid = false;  ///< It is proved to be, so it needs no samples.
  Voxel buried = air;  ///< What its sides show where they are deep in the ground.
  GridSource own;
  GridSource parent;       ///< The same place at the next coarser level, which the net morphs into.
  double cells_away = 80;  ///< From how many of its cells a level is seen.
  double cover_from = 0;   ///< Metres from which paint stands in for props, if the level does not ask for it sooner.

  IBox own_samples() const { return voxels_of(chunk).grown(1); }
  IBox parent_samples() const { return IBox{chunk * (chunk_edge / 2), (chunk + 1) * (chunk_edge / 2)}.grown(1); }
};

// What the GPU is sent. Any thread may make these.
struct NetPlan;
struct PropPlan;
struct PropLooks;

std::shared_ptr<const NetPlan> plan_net(const FarWorld& world, const NetSource& source);
/// Null if there are none.
std::shared_ptr<const PropPlan> plan_props(int prop_class, std::span<const gen::Prop> props);
std::shared_ptr<const PropLooks> plan_prop_looks(const Level& level, int prop_class, bool smooth);

/// What is drawn around a net. The masks have bit `index(offset)` for each of 27 chunks, its own among them.
struct Seams {
  std::uint32_t coarser = 0;  ///< It meets these wholly morphed,
  std::uint32_t finer = 0;    ///< and these not morphed at all.
  std::uint32_t cubes = 0;
  unsigned capped_sides = 0;  ///< A bit for each face.
  Vec2 morph{1e30F, 2e30F};   ///< The metres from the eye between which it morphs.
  bool fluid = true;          ///< Whether the level's own sea, lakes and rivers show in it.

  static int index(const IVec3& offset) { return 13 + offset.x + 3 * offset.y + 9 * offset.z; }
};

/// A net or some props. It starts hidden, and letting go of it removes it.
class FarMesh {
 public:
  enum class State { making, ready, no_room };

  virtual ~FarMesh() = default;
  virtual State state() const = 0;
  /// False if all that it has is caps.
  virtual bool has_surface() const = 0;
  /// It must not be `making`. Props have no use for `seams`.
  virtual void show(const Seams& seams) = 0;
  virtual void hide() = 0;
};

struct FarStatus {
  std::size_t pool_bytes = 0;  ///< In use, by every world that shares the pool.
  std::size_t pool_capacity = 0;
  std::size_t quads = 0;  ///< Of the nets that are shown.
  std::size_t props = 0;
  std::uint64_t nets_sampled = 0;  ///< So far.
};

/// One world's part of a renderer's pool. It must outlive its meshes.
class FarTerrain {
 public:
  static constexpr int max_lod = 17;
  static constexpr int held_side = 32;

  virtual ~FarTerrain() = default;

  /// Meshes that are ready stay as they are. Those that are still being made must have been let go.
  virtual void open(const FarWorld& world) = 0;
  /// Of the pool, for all worlds together.
  virtual void set_pool_bytes(std::size_t bytes) = 0;
  /// An `urgent` one goes before the others.
  virtual std::shared_ptr<FarMesh> make(std::shared_ptr<const NetPlan> plan, bool urgent) = 0;
  /// Gives the GPU what it can take, and writes the nets whose sizes have come back. It never waits.
  virtual void work() = 0;
  /// Blocks until `work` can go on. False if the GPU has no net in hand, or has failed.
  virtual bool wait() = 0;

  /// Makes room for the classes of the open world. No props may be left.
  virtual void forget_props() = 0;
  /// Before any props of the class are made. Terrain of level `held_lod` and finer shows them itself; -1 for none.
  virtual void define_props(int prop_class, const PropLooks& looks, int held_lod) = 0;
  /// They have all shrunk away at `metres` from the eye.
  virtual void set_prop_reach(int prop_class, double metres) = 0;
  virtual std::shared_ptr<FarMesh> make(const PropPlan& plan) = 0;
  /// Tells where terrain of level `lod` or finer is shown, in blocks of 2³ chunks. Only those count that are within
  /// `held_side` of `first`.
  virtual void set_held_blocks(int lod, const IVec3& first, std::span<const IVec3> blocks) = 0;

  virtual FarStatus status() const = 0;
};

/// `Level::sample`, by the shader and the anchors that nets are made with.
Result<std::vector<LevelSample>> sample_on_gpu(gpu::Device& device, const Level& level, std::span<const DVec3> points,
                                               double voxel_size);

}  // namespace talus
