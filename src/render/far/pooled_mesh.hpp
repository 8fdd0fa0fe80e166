#pragma once

#include <vector>

#include "render/far/far_pool.hpp"
#include "render/far/plans.hpp"

namespace talus {

class PooledMesh;

/// What one world shows.
struct FarStage {
  std::vector<PooledMesh*> shown;
  std::vector<DBox> changed;  ///< Where meshes came or went.
};

/// A net, or some props, in the pool.
class PooledMesh final : public FarMesh {
 public:
  /// Both must outlive it.
  PooledMesh(FarPool& pool, FarStage& stage) : pool_(pool), stage_(stage) {}
  ~PooledMesh() override;
  PooledMesh(const PooledMesh&) = delete;
  PooledMesh& operator=(const PooledMesh&) = delete;

  State state() const override { return state_; }
  bool has_surface() const override { return is_net() ? counts.quads + counts.fluid_quads > 0 : range.words > 0; }
  void show(const Seams& around) override;
  void hide() override;

  /// These three end the making. The first two return whether there are words to write.
  bool hold_net(const layout::NetCounts& counted);
  bool hold(std::uint32_t words);
  void become_box();

  bool is_net() const { return prop_class < 0; }
  /// Where the parts of a net are in its page.
  layout::NetJob parts() const;

  DBox box;  ///< Around all that it draws.
  FarPool::Range range;
  Vec3 baked_for{0};  ///< The direction of the light; zero before the first bake.

  IVec3 chunk{0};
  int lod = 0;
  layout::NetCounts counts{};
  layout::vec4u entries{0};
  Seams seams;

  int prop_class = -1;
  DVec3 origin{0};  ///< With `cell`, what its vertices or props count from, in metres.
  double cell = 1;

 private:
  FarPool& pool_;
  FarStage& stage_;
  State state_ = State::making;
  std::optional<std::size_t> shown_at_;
};

}  // namespace talus
