#pragma once

#include <deque>

#include "render/far/sun_baker.hpp"
#include "render/lens.hpp"

namespace talus {

/// Draws nets and props, within the rounds of QuadPasses and in the same way: compute passes sift their quads, and one
/// indirect draw rasterises those that can be seen.
class FarPasses {
 public:
  /// The buffers of the view for which QuadPasses is sifting.
  struct View {
    const layout::CullView& rows;
    const gpu::Buffer& uniforms;
    const gpu::Buffer& pyramid;
  };

  /// Both must outlive it.
  FarPasses(gpu::Device& device, FarScene& scene);

  /// Finds what is in view, bakes it if need be, and adds to `changed` the places where meshes came or went.
  void begin_frame(gpu::Commands& commands, const Frame& frame, const Vec3& light, std::vector<DBox>& changed);
  /// `stage` is one of `layout::far_seen_before` and the others. Returns the arguments of the draw, if there is one.
  const gpu::Buffer* sift(gpu::Commands& commands, const View& view, std::uint32_t stage);
  /// Draws what was sifted last.
  void draw(gpu::RasterPass& pass, const gpu::Buffer& indices, std::uint32_t stage) const;

  void rest() { sifted_ = {}; }

  /// Metres from the eye to the box of the nearest net.
  double clearance() const { return clearance_; }
  std::size_t fluid_quads() const { return fluid_quad_count_; }
  void draw_fluids(gpu::RasterPass& pass, const gpu::Buffer& view);

 private:
  // A mesh that can cast a shadow, in metres from the eye.
  struct Caster {
    PooledMesh* mesh;
    Vec3 centre;
    Vec3 half;
    float size;  // Of one of its props, or of a net.
  };

  // The tables of one page for one view.
  struct PageList {
    std::size_t page;
    const gpu::Buffer* nets = nullptr;
    const gpu::Buffer* props = nullptr;
    int net_count = 0;
    int prop_count = 0;
  };

  template <class Value>
  const gpu::Buffer* lend(const std::vector<Value>& values);
  layout::NetItem item_for(const PooledMesh& net, bool casting) const;
  std::vector<PageList> list(std::span<PooledMesh* const> meshes, bool casting);
  std::vector<PooledMesh*> casters(const layout::CullView& view) const;
  void list_fluids(std::span<PooledMesh* const> meshes);
  void describe_view(const Frame& frame, const Lens& lens);
  void compile(bool with_props);

  gpu::Device& device_;
  FarScene& scene_;
  SunBaker baker_;
  gpu::ComputePipeline sift_nets_;
  gpu::ComputePipeline sift_props_;
  gpu::ComputePipeline sift_models_;
  gpu::RasterPipeline surfaces_;
  gpu::RasterPipeline depth_;
  gpu::RasterPipeline fluids_;
  std::array<gpu::Buffer, 3> views_;  // By stage.
  gpu::Buffer sifted_;
  gpu::Buffer models_;
  std::deque<gpu::Buffer> tables_;
  std::deque<gpu::Buffer> draws_;
  std::size_t tables_lent_ = 0;
  std::size_t draws_lent_ = 0;
  const gpu::Buffer* last_draw_ = nullptr;

  std::uint32_t frames_ = 0;
  DVec3 eye_{0};
  double clearance_ = 0;
  IVec3 eye_voxel_{0};
  std::vector<Caster> casters_;
  std::vector<PageList> in_view_;
  std::vector<PageList> fluid_lists_;  // Their `nets` are quads.
  std::size_t fluid_quad_count_ = 0;
};

}  // namespace talus
