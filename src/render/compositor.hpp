#pragma once

#include <span>

#include "render/slots.hpp"
#include "talus/gpu/commands.hpp"
#include "talus/render/overlay.hpp"

namespace talus {

/// The last pass: stretches the picture over the target and draws the overlay on it.
class Compositor final : public OverlayTextures {
 public:
  explicit Compositor(gpu::Device& device);

  OverlayTexture create(IVec2 size, std::span<const std::uint8_t> rgba, Alpha alpha) override;
  void update(OverlayTexture texture, IVec2 origin, IVec2 size, std::span<const std::uint8_t> rgba) override;
  void destroy(OverlayTexture texture) override;

  void draw(gpu::Commands& commands, const gpu::Texture& picture, std::span<const OverlayList> overlay,
            const gpu::Texture& target);

 private:
  struct Sheet {
    gpu::Texture texture;  // Premultiplied.
    Alpha given_as = Alpha::straight;
  };

  Sheet& sheet(OverlayTexture texture);
  void compile(gpu::Format format);
  void upload(std::span<const OverlayList> overlay);
  void draw_overlay(gpu::RasterPass& pass, std::span<const OverlayList> overlay, IVec2 target_size);

  gpu::Device& device_;
  Slots<Sheet> sheets_;
  gpu::Sampler linear_;
  std::optional<gpu::Format> format_;
  gpu::RasterPipeline stretch_;
  gpu::RasterPipeline triangles_;
  gpu::Buffer target_size_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
};

}  // namespace talus
