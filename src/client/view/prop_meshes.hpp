#pragma once

#include <map>

#include "client/view/terrain_meshes.hpp"

namespace talus {

/// The props of one world's populations, in square patches of tiles around the eye.
class PropMeshes {
 public:
  /// Both must outlive it. `levels` is how many the terrain has.
  PropMeshes(FarTerrain& far_terrain, MeshQueue& queue, TerrainSource source, int levels);

  void choose(const Rings& rings, bool still);
  /// Props go when what they were, or stood on, is carved away.
  void follow(const TerrainSource& source);
  /// Plans again those that may stand in some boxes.
  void invalidate(const DBox& box);
  /// Takes in finished patches and starts more. Returns how many are unfinished.
  std::size_t stream(const TerrainMeshes& terrain);
  /// Whether a patch has found no room since the last call. It is left out.
  bool take_overflow() { return std::exchange(overflowed_, false); }

 private:
  struct Patch {
    std::shared_ptr<JobFor<std::shared_ptr<const PropPlan>>> job;
    std::shared_ptr<FarMesh> mesh;
    bool stale = true;
  };

  struct Kind {
    int prop_class = 0;
    int held_lod = -1;
    int tiles = 1;    // Along a patch,
    double edge = 1;  // which is this many metres.
    double reach = 0;
    std::shared_ptr<JobFor<std::shared_ptr<const PropLooks>>> looks;  // Until they are defined.
    std::optional<DVec3> anchor;
    std::map<IVec3, Patch, CellOrder> patches;  // At y = 0.
  };

  DBox box_of(const Kind& kind, const IVec3& patch) const;
  void tell_held_blocks(const TerrainMeshes& terrain, int lod);

  FarTerrain& far_;
  MeshQueue& queue_;
  TerrainSource source_;
  std::vector<Kind> kinds_;
  std::map<int, std::uint64_t> held_versions_;  // By level.
  DVec3 eye_{0};
  bool idle_ = false;
  bool overflowed_ = false;
};

}  // namespace talus
