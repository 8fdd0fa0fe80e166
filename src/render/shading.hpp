#pragma once

#include <map>
#include <string>

#include "render/ambience_tables.hpp"
#include "render/fluid_pass.hpp"
#include "render/lamp_clusters.hpp"
#include "render/occupancy.hpp"
#include "render/shadows.hpp"

namespace talus {

/// The compute passes that turn the G-buffer into a picture.
class PixelPasses {
 public:
  /// What they read besides their own textures.
  struct Inputs {
    const Scene& scene;
    const Shadows& shadows;
    const FluidPass& fluids;
    const AmbienceTables& ambience;
    const LampClusters& lamps;
    const Occupancy& occupancy;
  };

  PixelPasses(gpu::Device& device, const Inputs& inputs);

  /// Follows the frame's effects and size. True if that has lost the earlier frames.
  bool prepare(const Frame& frame);

  /// Holds the frame's layout::Shading.
  gpu::Buffer& uniforms() { return uniforms_; }
  /// As shaders/surface_format.wgsl describes.
  const gpu::Texture& surfaces() const { return surfaces_; }
  const gpu::Texture& depth() const { return depth_; }
  const gpu::Texture& glass_surfaces() const { return glass_surfaces_; }
  const gpu::Texture& glass_depth() const { return glass_depth_; }

  /// Both return the picture. Unless it is `lively`, it has no fluids, particles or lamps.
  const gpu::Texture& shade(gpu::Commands& commands, const Frame& frame, bool lively);
  const gpu::Texture& coverage(gpu::Commands& commands, const Frame& frame, bool has_fluid);

 private:
  // One dispatch. What it leaves null, its shader does not use.
  struct Pass {
    std::string_view name;
    std::string_view file;
    const gpu::Texture* output = nullptr;
    const gpu::Texture* source = nullptr;
    const gpu::Texture* second_source = nullptr;
    int variant = 0;
    int group = layout::pixel_group;
    std::optional<IVec2> groups;  // Unless they cover the output.
    bool lively = true;
  };

  void resize(IVec2 size);
  std::string constants(bool lively) const;
  void run(gpu::Commands& commands, const Pass& pass);
  void trace_skylight(gpu::Commands& commands);
  void add_bloom(gpu::Commands& commands, const gpu::Texture& picture);

  gpu::Device& device_;
  Inputs inputs_;
  std::optional<Effects> effects_;
  bool has_lens_ = false;  // Light is kept for more passes before it becomes display colours.
  bool has_clouds_ = false;
  const gpu::Texture* portal_picture_ = nullptr;
  // By file and liveliness. They are compiled on first use, which on a software adapter is slow.
  std::map<std::pair<std::string_view, bool>, gpu::ComputePipeline> pipelines_;
  gpu::ComputePipeline coverage_;

  gpu::Buffer uniforms_;
  gpu::Buffer metered_;
  std::vector<gpu::Buffer> variants_;
  gpu::Sampler linear_;
  gpu::Sampler repeating_;
  gpu::Sampler shadow_test_;
  gpu::Texture nothing_;
  gpu::Texture nowhere_;
  gpu::Texture cloud_noise_;

  gpu::Texture surfaces_;
  gpu::Texture depth_;
  gpu::Texture glass_surfaces_;
  gpu::Texture glass_depth_;
  gpu::Texture occlusion_;
  gpu::Texture lamp_shadows_;
  gpu::Texture shafts_;
  std::array<gpu::Texture, 2> guides_;    // The latest, and the one before.
  std::array<gpu::Texture, 2> gathered_;  // Likewise.
  gpu::Texture skylight_;
  gpu::Texture lit_;
  gpu::Texture veiled_;
  std::array<gpu::Texture, 2> blended_;  // Likewise.
  std::vector<gpu::Texture> bloom_down_;
  std::vector<gpu::Texture> bloom_up_;
  gpu::Texture developed_;
};

}  // namespace talus
