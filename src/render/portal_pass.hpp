#pragma once

#include "render/layouts.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// Marks the pixels of the G-buffer in which a portal is nearest.
class PortalPass {
 public:
  explicit PortalPass(gpu::Device& device) : device_(device) {}

  void draw(gpu::Commands& commands, const PortalWindow& window, const layout::CullView& view,
            const gpu::Attachments& attachments);

 private:
  gpu::Device& device_;
  gpu::RasterPipeline pipeline_;
  gpu::Buffer corners_;
};

/// Makes a view leave out what is before or beside a portal.
void look_only_through(const PortalWindow& window, layout::CullView& view);

}  // namespace talus
