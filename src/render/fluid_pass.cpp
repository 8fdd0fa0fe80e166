#include "render/fluid_pass.hpp"

#include "render/shaders.hpp"

namespace talus {

FluidPass::FluidPass(gpu::Device& device, const Scene& scene, FarPasses& far_passes)
    : device_(device), scene_(scene), far_(far_passes), view_(device, sizeof(layout::FluidView), gpu::Buffer::uniform) {
  resize(IVec2(1), IVec2(1));
}

void FluidPass::resize(IVec2 size, IVec2 back_size) {
  if (depth_.size() != size) {
    surfaces_ = {device_, size, gpu::Format::rg32_uint, gpu::Texture::attachment};
    depth_ = {device_, size, gpu::Format::depth32, gpu::Texture::attachment};
  }
  if (back_depth_.size() != back_size)
    back_depth_ = {device_, back_size, gpu::Format::depth32, gpu::Texture::attachment};
}

void FluidPass::compile() {
  const gpu::Shader shader = load_shader(device_, {"fluid_quads.wgsl"});
  gpu::RasterOptions options{.vertex = "back_vertex", .depth = gpu::Depth::nearer, .cull_clockwise = true};
  back_depths_ = {device_, shader, options};
  options.fragment = "fluid_fragment";
  options.color = gpu::Format::rg32_uint;
  backs_ = {device_, shader, options};
  options.vertex = "front_vertex";
  fronts_ = {device_, shader, options};
}

std::size_t FluidPass::gather_clusters(const DVec3& eye, const Lens& lens) {
  clusters_.clear();
  std::size_t quads = 0;
  for (const auto& [id, range] : scene_.fluids().ranges()) {
    const layout::Mesh& mesh = scene_.mesh(id);
    if (mesh.shown_groups == 0 || !lens.may_see(scene_.in_world(mesh, range.voxels).moved(-eye))) continue;
    quads += range.count;
    for (std::uint32_t done = 0; done < range.count; done += layout::fluid_cluster_quads) {
      clusters_.push_back({mesh.chunk, mesh.grid, range.first + done, range.count - done});
    }
  }
  return quads;
}

std::size_t FluidPass::draw(gpu::Commands& commands, const Frame& frame, const Lens& lens,
                            const layout::FluidView& view) {
  const std::size_t quads = gather_clusters(frame.camera.position, lens) + far_.fluid_quads();
  if (quads == 0) return 0;
  if (!fronts_) compile();
  resize(frame.render_size, frame.effects.fluid_backs ? frame.render_size : IVec2(1));
  upload_all(device_, cluster_table_, clusters_);
  view_.set(view);
  const std::size_t slots = clusters_.size() * layout::fluid_cluster_quads;
  if (indices_.size() < 6 * slots * sizeof(std::uint32_t)) indices_ = quad_indices(device_, std::bit_ceil(slots));

  const auto draw_with = [&](const gpu::RasterPipeline& pipeline, const gpu::Attachments& attachments) {
    gpu::RasterPass pass = commands.raster("fluids", attachments);
    if (attachments.color != nullptr) far_.draw_fluids(pass, view_);
    if (slots == 0) return;
    pass.use(pipeline, {view_, cluster_table_, scene_.fluids().quads(), scene_.grid_table()});
    pass.indices(indices_);
    pass.draw_indexed(0, 6 * slots, 0);
  };
  const bool immersed = frame.ambience.submersion.has_value();
  draw_with(immersed ? backs_ : fronts_, {.color = &surfaces_, .depth = &depth_, .clear_depth = true});
  if (frame.effects.fluid_backs && !immersed) draw_with(back_depths_, {.depth = &back_depth_, .clear_depth = true});
  return quads;
}

}  // namespace talus
