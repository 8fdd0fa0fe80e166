#pragma once

#include <cstdint>
#include <optional>

#include "talus/mesh/fluid_mesher.hpp"

namespace talus {

/// Where a grid of voxels is.
struct GridPlacement {
  Pose pose;
  double voxel_size = 0.1;  ///< Metres.
  int lod = 0;              ///< Colour varies by cells of `voxel_size` / 2^lod, so that all detail levels agree.
  IVec3 pattern_origin{0};  ///< Added to those cells.
  bool unseen = false;      ///< Its meshes are not drawn, but stop and give light, and grow plants.
};

/// The quads of one chunk.
struct ChunkQuads {
  ChunkMesh surface;
  /// The faces on the chunk's own sides that its neighbours hide. Showing them closes the mesh on a side where the
  /// neighbour is drawn at another detail level.
  ChunkMesh caps;
  std::vector<FluidQuad> fluid;  ///< Only for a grid that never turns.

  std::size_t opaque_count() const { return surface.quads.size() + caps.quads.size(); }
  bool empty() const { return opaque_count() == 0 && fluid.empty(); }
};

/// What a renderer draws: meshes of chunks, each in a grid that can move. Changes show in the next frame.
class MeshStore {
 public:
  using GridId = std::uint32_t;
  using MeshId = std::uint32_t;

  virtual ~MeshStore() = default;

  virtual void set_palette(const Palette& palette) = 0;

  virtual GridId add_grid(const GridPlacement& placement) = 0;
  virtual void move_grid(GridId grid, const Pose& pose) = 0;
  /// Its meshes must have been removed.
  virtual void remove_grid(GridId grid) = 0;

  /// The mesh starts hidden. Gives nothing when the pool has no room for it.
  virtual std::optional<MeshId> add_mesh(GridId grid, const IVec3& chunk, const ChunkQuads& quads) = 0;
  /// Leaves the rest of the mesh, and its shadow, as they are. False if there is no room: then it has no fluid.
  virtual bool replace_fluid(MeshId mesh, std::span<const FluidQuad> quads) = 0;
  /// Bit f of `capped_sides` also shows the caps on the side of face f.
  virtual void show_mesh(MeshId mesh, unsigned capped_sides) = 0;
  virtual void hide_mesh(MeshId mesh) = 0;
  virtual void remove_mesh(MeshId mesh) = 0;

  /// The share of the pool that is in use, 0 to 1.
  virtual double fullness() const = 0;
};

}  // namespace talus
