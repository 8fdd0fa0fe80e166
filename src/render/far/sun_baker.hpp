#pragma once

#include "render/far/far_scene.hpp"

namespace talus {

/// Bakes into vertices and props how much of the sun reaches them past the ground and the level's boxes: before they
/// are first drawn, and again in turn as the sun moves. The ground is kept as nested squares of heights around the eye.
class SunBaker {
 public:
  /// Both must outlive it.
  SunBaker(gpu::Device& device, FarScene& scene);

  /// Unless `all` is set, only so many of those that were baked for another light are baked again.
  void bake(gpu::Commands& commands, std::span<PooledMesh* const> meshes, const DVec3& eye, const Vec3& light,
            double view_distance, bool all);

 private:
  std::vector<PooledMesh*> choose(std::span<PooledMesh* const> meshes, const Vec3& light, bool all) const;
  void follow(gpu::Commands& commands, const DVec3& eye, double view_distance);
  layout::FarSun describe(const DVec3& eye, const Vec3& light) const;

  gpu::Device& device_;
  FarScene& scene_;
  int side_;
  gpu::ComputePipeline pipeline_;
  gpu::Buffer heights_;
  gpu::Buffer uniforms_;
  std::vector<gpu::Buffer> page_items_;
  LevelField::Buffers inputs_;
  std::weak_ptr<const Level> level_;           // Whose heights they are.
  std::vector<std::optional<DVec2>> corners_;  // Of the squares, in metres.
};

}  // namespace talus
