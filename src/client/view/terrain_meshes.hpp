#pragma once

#include <array>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "client/view/block_nets.hpp"
#include "client/view/terrain_source.hpp"

namespace talus {

/// The meshes of one world's terrain: an octree of blocks (see Rings), each of which is shown only when it is complete
/// and is removed only when the coarser chunk that it replaced is up to date.
class TerrainMeshes {
 public:
  /// `far_terrain` may be null if the style has no nets.
  TerrainMeshes(MeshStore& store, FarTerrain* far_terrain, MeshQueue& queue, TerrainSource source, int levels);
  ~TerrainMeshes();
  TerrainMeshes(const TerrainMeshes&) = delete;
  TerrainMeshes& operator=(const TerrainMeshes&) = delete;

  int levels() const { return static_cast<int>(levels_.size()); }
  std::size_t block_count() const;
  const TerrainSource& source() const { return source_; }
  std::vector<IVec3> shown_blocks(int lod) const;
  /// Changes when those do.
  std::uint64_t showings(int lod) const { return levels_[lod].showings; }
  /// The chunks of a level that are drawn and have a surface.
  std::vector<IVec3> drawn_chunks(int lod) const;
  /// Something is shown everywhere out to the horizon.
  bool has_horizon() const;

  /// Decides which blocks are wanted. For a `still`, nothing need be presentable until all is done.
  void choose(const Rings& rings, bool still);

  /// Starts to remesh what differs in `edited`. None of it shows until `commit_change`. `comparable` is as
  /// `keeps_meanings` says.
  void begin_change(std::shared_ptr<const EditedChunks> edited, std::shared_ptr<const Palette> palette,
                    bool comparable);
  bool change_is_ready();
  void commit_change();
  /// Between changes: takes another level, and remeshes what touches `changed`, or everything. Each old mesh shows
  /// until its replacement is ready.
  void replace_level(std::shared_ptr<const Level> level, std::shared_ptr<GeneratedChunks> generated,
                     std::shared_ptr<const Palette> palette, const std::optional<std::vector<DBox>>& changed);

  /// Takes in finished jobs, shows and removes blocks, and starts more jobs. Returns how many blocks are unfinished.
  std::size_t stream(const Vec3& look);

  /// Whether a mesh has found no room since the last call. It is made again later unless `give_up` is set.
  bool take_overflow(bool give_up);

 private:
  using Chunks = std::uint8_t;  // A bit for each chunk of a block.

  enum class Parts { fluid, all };

  struct Block {
    std::array<std::optional<MeshStore::MeshId>, 8> meshes;
    BlockNets nets;
    std::shared_ptr<MeshJob> job;
    Chunks stale = 0xff;  // Out of date, and not in the job.
    Chunks in_job = 0;
    Chunks opaque_stale = 0xff;  // Those of both whose fluid is not all that is out of date.
    Chunks opaque_in_job = 0;
    Chunks refined = 0;  // Replaced by a finer block that is shown.
    Chunks to_refine = 0;
    bool wanted = true;
    bool built = false;  // A job of its has been taken in.
    bool shown = false;
    bool listed = false;  // In `unsettled`.
  };
  using Blocks = std::unordered_map<IVec3, Block, CellHash>;

  struct Tier {
    MeshStore::GridId grid = 0;
    Blocks blocks;
    std::vector<Blocks::value_type*> unsettled;    // All that may have work left, so that streaming visits no other.
    std::unordered_set<IVec3, CellHash> changing;  // Blocks, present or not, that the uncommitted change touches.
    std::unordered_set<IVec3, CellHash> to_present;
    std::uint64_t showings = 0;
  };

  Block* find(const IVec3& position, int lod);
  static void cancel_job(Block& block);
  bool job_is_ready(Block& block, bool urgent);
  void invalidate_edit(const IVec3& position, const EditedChunks& earlier, bool may_compare);
  Seams seams_of(const IVec3& chunk, int lod);
  Chunks needed(const Block& block) const;
  bool is_settled(const Block& block) const;
  void attend_to(const IVec3& position, int lod);
  void choose_within(int lod);
  void invalidate(const IBox& chunks, int lod, Parts parts = Parts::all);
  void unearth_around(const IVec3& edited);
  void start_job(const IVec3& position, int lod, Block& block, MeshQueue::Priority priority);
  void take_in(const IVec3& position, int lod, Block& block);
  void remove_meshes(Block& block, Chunks chunks);
  void set_shown(const IVec3& position, int lod, Block& block, bool shown);
  void remove_unwanted(int lod);
  void show_complete(int lod);
  void present(const IVec3& position, int lod);
  std::size_t start_streaming(const Vec3& look);

  MeshStore& store_;
  FarTerrain* far_;
  MeshQueue& queue_;
  TerrainSource source_;
  std::vector<Tier> levels_;
  Rings rings_;
  bool still_ = false;
  bool idle_ = false;
  bool overflowed_ = false;
  bool give_up_ = false;
};

}  // namespace talus
