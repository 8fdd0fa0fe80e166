#pragma once

#include "render/far/net_builder.hpp"

namespace talus {

/// The nets and props of one world, and the tables that drawing them needs.
class FarScene final : public FarTerrain {
 public:
  struct PropKind {
    std::uint32_t first_shape = 0;
    int held_lod = -1;
    double size = 0;
    double reach = 0;
  };

  FarScene(gpu::Device& device, std::shared_ptr<FarPool> pool);

  void open(const FarWorld& world) override;
  void set_pool_bytes(std::size_t bytes) override { pool_->set_capacity(bytes); }
  std::shared_ptr<FarMesh> make(std::shared_ptr<const NetPlan> plan, bool urgent) override;
  void work() override { builder_.work(); }
  bool wait() override { return builder_.wait(); }
  void forget_props() override;
  void define_props(int prop_class, const PropLooks& looks, int held_lod) override;
  void set_prop_reach(int prop_class, double metres) override { kinds_[prop_class].reach = metres; }
  std::shared_ptr<FarMesh> make(const PropPlan& plan) override;
  void set_held_blocks(int lod, const IVec3& first, std::span<const IVec3> blocks) override;
  FarStatus status() const override;

  void rest() { builder_.rest(); }
  const FarWorld& world() const { return world_; }
  const std::shared_ptr<FarPool>& pool() const { return pool_; }
  LevelField& field() { return field_; }
  FarStage& stage() { return stage_; }
  const PropKind& kind_of(const PooledMesh& props) const { return kinds_[props.prop_class]; }
  layout::PropItem item_for(const PooledMesh& props, const DVec3& eye) const;

  /// Call before the next three are bound.
  void upload_looks();
  const gpu::Buffer& shapes() const { return shape_table_; }
  const gpu::Buffer& model_quads() const { return model_table_; }
  const gpu::Buffer& held_blocks() const { return held_blocks_; }

 private:
  gpu::Device& device_;
  std::shared_ptr<FarPool> pool_;
  FarWorld world_;
  FarStage stage_;
  LevelField field_;
  NetBuilder builder_;

  std::vector<PropKind> kinds_;
  PropLooks looks_;  // Of all the kinds.
  bool looks_changed_ = false;
  gpu::Buffer shape_table_;
  gpu::Buffer model_table_;
  gpu::Buffer held_blocks_;
  std::array<IVec3, max_lod + 1> held_from_{};
};

}  // namespace talus
