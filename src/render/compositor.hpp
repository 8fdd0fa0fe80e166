#pragma once

#include <span>

#include "talus/gpu/detail/commands.hpp"
#include "talus/render/detail/overlay_sheets.hpp"

namespace talus {

/// The last pass: stretches the picture over the target and draws the overlay on it.
class Compositor {
 public:
  Compositor(gpu::Device& device, const OverlaySheets& sheets);

  void draw(gpu::Commands& commands, const gpu::Texture& picture, std::span<const OverlayList> overlay,
            const gpu::Texture& target);

 private:
  struct Copy {
    gpu::Texture texture;
    std::uint64_t revision = 0;
  };

  void copy_sheets();
  void compile(gpu::Format format);
  void upload(std::span<const OverlayList> overlay);
  void draw_overlay(gpu::RasterPass& pass, std::span<const OverlayList> overlay, IVec2 target_size);

  gpu::Device& device_;
  const OverlaySheets& sheets_;
  std::vector<Copy> copies_;
  gpu::Sampler linear_;
  std::optional<gpu::Format> format_;
  gpu::RasterPipeline stretch_;
  gpu::RasterPipeline triangles_;
  gpu::Buffer target_size_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
};

}  // namespace talus
