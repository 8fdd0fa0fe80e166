#pragma once

#include <span>
#include <string>

#include "render/mesh_jobs.hpp"

namespace talus {

/// Which cells around the eye stop light, in nested levels (shaders/bricks.wgsl). It is made on the GPU from the
/// scene's quads, whenever they change or the eye has moved on.
class Occupancy {
 public:
  Occupancy(gpu::Device& device, const Scene& scene) : device_(device), jobs_(device, scene) {}

  void configure(const Effects& effects);
  /// What shaders must be told.
  std::string constants() const;

  /// Moves the levels with the eye, and fills in where it is in them. `changed` are where meshes came, went or moved.
  /// In a live frame, the coarse levels may follow those changes a few frames late.
  void follow(const Frame& frame, std::span<const DBox> changed, layout::Shading& shading);
  /// `shading` holds what `follow` filled in.
  void update(gpu::Commands& commands, const gpu::Buffer& shading);

  const gpu::Buffer& bricks() const { return bricks_; }
  const gpu::Buffer& occupants() const { return occupants_; }

 private:
  gpu::Device& device_;
  MeshJobs jobs_;
  int side_ = 0;
  std::vector<DBox> levels_;      // In metres.
  std::size_t stale_levels_ = 0;  // From the finest.
  int frames_behind_ = 0;         // Since a change that the coarse levels lack.
  gpu::ComputePipeline voxelise_;
  gpu::Buffer bricks_;
  gpu::Buffer occupants_;
};

}  // namespace talus
