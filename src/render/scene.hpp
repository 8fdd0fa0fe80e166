#pragma once

#include <set>
#include <vector>

#include "render/fluid_pool.hpp"
#include "render/glows.hpp"
#include "render/layouts.hpp"
#include "render/looks.hpp"
#include "render/range_allocator.hpp"
#include "render/slots.hpp"
#include "talus/gpu/detail/resources.hpp"
#include "talus/render/detail/mesh_store.hpp"

namespace talus {

/// The meshes on the GPU: pages of quads, and tables of meshes, grids and looks.
class Scene final : public MeshStore {
 public:
  struct Page {
    gpu::Buffer quads;
    RangeAllocator space;
    std::size_t clusters = 0;  ///< The most that culling can write for it.
  };

  Scene(gpu::Device& device, std::size_t pool_quads);

  void set_palette(const Palette& palette) override;
  GridId add_grid(const GridPlacement& placement) override;
  void move_grid(GridId grid, const Pose& pose) override;
  void remove_grid(GridId grid) override;
  std::optional<MeshId> add_mesh(GridId grid, const IVec3& chunk, const ChunkQuads& quads) override;
  bool replace_fluid(MeshId mesh, std::span<const FluidQuad> quads) override { return fluids_.replace(mesh, quads); }
  void show_mesh(MeshId mesh, unsigned capped_sides) override;
  void hide_mesh(MeshId mesh) override;
  void remove_mesh(MeshId mesh) override;
  double fullness() const override;

  void set_voxel_size(double metres) { grids_[0].placement.voxel_size = metres; }
  /// Brings the tables up to date for a frame, and returns the places where meshes came or went since the last one.
  std::vector<DBox> upload(const DVec3& eye);

  /// The places that grids have moved from and to.
  std::vector<DBox> take_moved() { return std::exchange(moved_places_, {}); }

  const std::vector<Page>& pages() const { return pages_; }
  const FluidPool& fluids() const { return fluids_; }
  const layout::Mesh& mesh(MeshId id) const { return meshes_.all()[id]; }
  /// The box around some voxels of a mesh's chunk.
  DBox in_world(const layout::Mesh& mesh, const IBox& voxels) const {
    return grids_.all()[mesh.grid].in_world(voxels.moved(chunk_origin(mesh.chunk)));
  }
  const gpu::Buffer& mesh_table() const { return mesh_table_; }
  const gpu::Buffer& grid_table() const { return grid_table_; }
  DBox bounds(MeshId id) const;
  /// Whether the bounds of a mesh that is shown come within `range` metres of a point.
  bool has_mesh_near(const DVec3& point, double range);
  const GridPlacement& placement(MeshId id) const { return grids_.all()[mesh(id).grid].placement; }
  Looks& looks() { return looks_; }
  const Looks& looks() const { return looks_; }
  const Glows& glows() const { return glows_; }
  /// The meshes that have glass.
  const std::set<MeshId>& glazed() const { return glazed_; }
  /// One workgroup for each mesh.
  IVec2 mesh_groups() const;
  std::size_t mesh_slots() const { return meshes_.all().size(); }
  std::size_t mesh_count() const { return meshes_.count(); }
  std::size_t quad_count() const { return quad_count_; }
  std::size_t cluster_count() const { return cluster_count_; }

 private:
  struct Grid {
    GridPlacement placement;
    Pose drawn;   // In the previous frame.
    IBox voxels;  // Holds all its meshes.

    DBox in_world(const IBox& box) const;
    layout::Grid record(const DVec3& eye, const DVec3& previous_eye) const;
  };

  bool allocate(layout::Mesh& mesh, std::uint32_t quads);
  void set_groups(MeshId mesh, std::uint32_t groups);
  /// True if the buffer had to be replaced.
  bool reserve(gpu::Buffer& table, std::size_t bytes);

  gpu::Device& device_;
  std::uint32_t page_quads_;
  std::vector<Page> pages_;
  FluidPool fluids_;
  Slots<Grid> grids_;
  Slots<layout::Mesh> meshes_;
  std::vector<MeshId> changed_meshes_;
  std::vector<DBox> changed_places_;
  std::vector<DBox> moved_places_;
  gpu::Buffer mesh_table_;
  gpu::Buffer grid_table_;
  Looks looks_;
  Glows glows_;
  std::set<MeshId> glazed_;
  DVec3 previous_eye_{0};
  std::size_t near_mesh_ = 0;  // The last that was found, and so the first to try.
  std::size_t quad_count_ = 0;
  std::size_t cluster_count_ = 0;
};

}  // namespace talus
