#include "render/portal_pass.hpp"

#include <glm/matrix.hpp>

#include "render/shaders.hpp"

namespace talus {
namespace {

// A point from the eye, times this, is its clip x, y and w.
Mat3 rows_of(const layout::CullView& view) { return {Vec3(view.row_x), Vec3(view.row_y), Vec3(view.row_z)}; }

}  // namespace

void PortalPass::draw(gpu::Commands& commands, const PortalWindow& window, const layout::CullView& view,
                      const gpu::Attachments& attachments) {
  if (!pipeline_) {
    pipeline_ = {device_,
                 load_shader(device_, {"portal.wgsl"}),
                 {.vertex = "window_vertex",
                  .fragment = "window_fragment",
                  .color = gpu::Format::rg32_uint,
                  .depth = gpu::Depth::nearer}};
    corners_ = {device_, sizeof(layout::PortalCorners), gpu::Buffer::uniform};
  }
  layout::PortalCorners projected{};
  for (std::size_t i = 0; i < window.size(); ++i) {
    const Vec3 clip = window[i] * rows_of(view);
    projected.corners[i] = {clip.x, clip.y, layout::near_plane, clip.z};
  }
  corners_.set(projected);
  gpu::RasterPass pass = commands.raster("portal", attachments);
  pass.use(pipeline_, {corners_});
  pass.draw(6);
}

void look_only_through(const PortalWindow& window, layout::CullView& view) {
  Vec3 beyond = glm::normalize(glm::cross(window[1] - window[0], window[3] - window[0]));
  if (glm::dot(beyond, window[0]) < 0) beyond = -beyond;
  view.portal_plane = {glm::inverse(rows_of(view)) * beyond, -glm::dot(beyond, window[0])};
  Vec2 low(1);
  Vec2 high(-1);
  for (const Vec3& corner : window) {
    const Vec3 clip = corner * rows_of(view);
    const bool is_behind = clip.z < layout::near_plane;
    low = glm::min(low, is_behind ? Vec2(-1) : Vec2(clip) / clip.z);
    high = glm::max(high, is_behind ? Vec2(1) : Vec2(clip) / clip.z);
  }
  // The two worlds sample different places in a pixel.
  view.portal_window = {low - 4.0F / view.pixels, high + 4.0F / view.pixels};
}

}  // namespace talus
