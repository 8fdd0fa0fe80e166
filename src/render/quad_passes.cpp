#include "render/quad_passes.hpp"

#include <bit>

#include "render/shaders.hpp"

namespace talus {

using gpu::Attribute;
using gpu::Buffer;

QuadPasses::View::View(gpu::Device& device)
    : uniforms(device, sizeof(layout::CullView), Buffer::uniform),
      draws(device, sizeof(Draws), Buffer::storage | Buffer::indirect) {}

QuadPasses::QuadPasses(gpu::Device& device, const Scene& scene)
    : device_(device),
      scene_(scene),
      cull_(device, load_shader(device, {"cull.wgsl"})),
      indices_(device, Draw().index_count * sizeof(std::uint32_t), Buffer::index),
      pixel_angle_(device, sizeof(float), Buffer::uniform) {
  const gpu::Shader shader = load_shader(device, {"quads.wgsl"});
  gpu::RasterOptions options{
      .vertex = "depth_vertex",
      .attributes = {Attribute::float4, Attribute::float4, Attribute::float4, Attribute::uint2, Attribute::uint2},
      .per_instance = true,
      .depth = gpu::Depth::nearer,
      .cull_clockwise = true};
  depth_ = {device, shader, options};
  options.vertex = "surface_vertex";
  options.fragment = "surface_fragment";
  options.color = gpu::Format::rg32_uint;
  surfaces_ = {device, shader, options};

  std::vector<std::uint32_t> indices;
  for (std::uint32_t quad = 0; quad < layout::cluster_quads; ++quad) {
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(4 * quad + corner);
  }
  indices_.write(indices);
}

void QuadPasses::cull(gpu::Commands& commands, layout::CullView description, View& view) {
  const std::size_t bytes = std::bit_ceil(scene_.cluster_count() | 1023) * sizeof(layout::Cluster);
  if (clusters_.size() < bytes) clusters_ = {device_, bytes, Buffer::storage | Buffer::vertex};

  std::size_t first = 0;
  for (std::size_t page = 0; page < scene_.pages().size(); ++page) {
    description.first_cluster[page] = first;
    first += scene_.pages()[page].clusters;
  }
  description.mesh_count = scene_.mesh_slots();
  view.uniforms.set(description);
  view.draws.set(Draws());
  commands.compute(description.is_cascade != 0 ? "shadow cull" : "cull", cull_,
                   {view.uniforms, scene_.mesh_table(), scene_.grid_table(), view.draws, clusters_},
                   {description.mesh_count / layout::cull_group + 1, 1});
}

template <class Bind>
void QuadPasses::draw_pages(gpu::RasterPass& pass, const View& view, Bind bind) const {
  pass.indices(indices_);
  std::size_t first_cluster = 0;
  std::size_t draw_offset = 0;
  for (const Scene::Page& page : scene_.pages()) {
    if (page.clusters > 0) {
      bind(page.quads);
      pass.vertices(clusters_, first_cluster * sizeof(layout::Cluster));
      pass.draw_indexed_indirect(view.draws, draw_offset);
    }
    first_cluster += page.clusters;
    draw_offset += sizeof(Draw);
  }
}

void QuadPasses::draw_surfaces(gpu::RasterPass& pass, const View& view, float pixel_angle) {
  pixel_angle_.set(pixel_angle);
  draw_pages(pass, view, [&](const Buffer& quads) { pass.use(surfaces_, {quads, pixel_angle_}); });
}

void QuadPasses::draw_depth(gpu::RasterPass& pass, const View& view) const {
  draw_pages(pass, view, [&](const Buffer& quads) { pass.use(depth_, {quads}); });
}

}  // namespace talus
