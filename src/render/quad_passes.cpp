#include "render/quad_passes.hpp"

#include <algorithm>
#include <bit>

#include "render/shaders.hpp"

namespace talus {
namespace {

using gpu::Buffer;

constexpr std::size_t small_buffer_bytes = 256;
constexpr std::size_t max_binding_bytes = std::size_t{128} << 20;
constexpr std::size_t most_glass_bytes = std::size_t{16} << 20;
constexpr int pyramid_tile = 1 << layout::pyramid_levels;  // Pixels.

}  // namespace

QuadPasses::QuadPasses(gpu::Device& device, const Scene& scene, FarPasses& far_passes)
    : device_(device),
      scene_(scene),
      far_(far_passes),
      cull_(device, load_shader(device, {"view.wgsl", "cull.wgsl"})),
      reduce_depth_(device, load_shader(device, {"view.wgsl", "pyramid.wgsl"})),
      clear_tiles_(device, load_shader(device, {"view.wgsl", "shadow_tiles.wgsl"}),
                   {.vertex = "tile_vertex", .depth = gpu::Depth::always}),
      indices_(quad_indices(device, layout::batch_quads)) {
  for (const int stage : {seen_before, unhidden, casters}) {
    sift_[stage] = {device, load_shader(device, {"view.wgsl", "sift.wgsl"}, format_text("const stage = {};\n", stage))};
  }
  const gpu::Shader shader = load_shader(device, {"quads.wgsl"});
  gpu::RasterOptions options{.vertex = "depth_vertex", .depth = gpu::Depth::nearer, .cull_clockwise = true};
  depth_ = {device, shader, options};
  options.vertex = "surface_vertex";
  options.fragment = "surface_fragment";
  options.color = gpu::Format::rg32_uint;
  surfaces_ = {device, shader, options};
}

template <class Value>
const Buffer& QuadPasses::lend(const Value& value) {
  static_assert(sizeof value <= small_buffer_bytes);
  if (lent_ == small_buffers_.size()) {
    small_buffers_.emplace_back(device_, small_buffer_bytes, Buffer::uniform | Buffer::storage | Buffer::indirect);
  }
  small_buffers_[lent_].set(value);
  return small_buffers_[lent_++];
}

void QuadPasses::reserve(Buffer& buffer, std::size_t bytes) {
  const std::size_t size = std::clamp<std::size_t>(std::bit_ceil(bytes), 1 << 16, max_binding_bytes);
  if (buffer.size() < size) buffer = {device_, size, Buffer::storage};
}

void QuadPasses::begin_frame(bool sees_through_glass) {
  has_glass_ = sees_through_glass;
  lent_ = 0;
  reserve(clusters_, scene_.cluster_count() * sizeof(layout::Cluster));
  reserve(sifted_, scene_.quad_count() * sizeof(layout::Sifted));
  reserve(pyramid_, 0);
  reserve(sifted_glass_, has_glass_ ? std::min(sifted_.size(), most_glass_bytes) : 0);
  glass_draw_ = &lend(Draw());
}

QuadPasses::Culled QuadPasses::cull(gpu::Commands& commands, layout::CullView view) {
  std::size_t first = 0;
  for (std::size_t page = 0; page < scene_.pages().size(); ++page) {
    view.first_cluster[page] = first;
    first += scene_.pages()[page].clusters;
  }
  view.mesh_count = scene_.mesh_slots();
  const Culled culled{lend(view), lend(layout::vec4u(0))};
  commands.compute(view.is_cascade != 0 ? "shadow sift" : "cull", cull_,
                   {culled.view, scene_.mesh_table(), scene_.grid_table(), culled.cluster_counts, clusters_},
                   {view.mesh_count / layout::cull_group + 1, 1});
  return culled;
}

const Buffer& QuadPasses::sift(gpu::Commands& commands, const Culled& culled, Stage stage) {
  // Each workgroup takes every so-manyth cluster.
  const std::size_t most_groups = device_.software() ? 16 : 4096;
  const Buffer& arguments = lend(Draw());
  for (std::uint32_t index = 0; index < scene_.pages().size(); ++index) {
    const Scene::Page& page = scene_.pages()[index];
    if (page.clusters == 0) continue;
    commands.compute(
        stage == casters ? "shadow sift" : "sift", sift_[stage],
        {culled.view, lend(layout::MeshJob{.page = index, .has_glass = has_glass_ ? 1U : 0U}), culled.cluster_counts,
         clusters_, page.quads, pyramid_, arguments, sifted_, *glass_draw_, sifted_glass_},
        {std::min(page.clusters, most_groups), 1});
  }
  return arguments;
}

void QuadPasses::draw(gpu::RasterPass& pass, const gpu::RasterPipeline& pipeline, const Buffer& arguments) const {
  pass.use(pipeline, {sifted_, arguments});
  pass.indices(indices_);
  pass.draw_indexed_indirect(arguments);
}

void QuadPasses::draw_camera(gpu::Commands& commands, const layout::CullView& view, const gpu::Texture& surfaces,
                             const gpu::Texture& depth, const gpu::Readback& statistics) {
  const Culled culled = cull(commands, view);
  const auto draw_stage = [&](Stage stage) {
    const Buffer& arguments = sift(commands, culled, stage);
    commands.copy(arguments, sizeof(Draw), statistics, stage * sizeof(Draw));
    const Buffer* far_arguments = far_.sift(commands, {view, culled.view, pyramid_}, stage);
    commands.copy(far_arguments != nullptr ? *far_arguments : lend(Draw()), sizeof(Draw), statistics,
                  (2 + stage) * sizeof(Draw));
    // The depth alone tells where the sky is, so the surfaces need no clearing.
    gpu::RasterPass pass =
        commands.raster("surfaces", {.color = &surfaces, .depth = &depth, .clear_depth = stage == seen_before});
    draw(pass, surfaces_, arguments);
    far_.draw(pass, indices_, stage);
  };

  draw_stage(seen_before);
  const IVec2 tiles = (depth.size() + pyramid_tile - 1) / pyramid_tile;
  reserve(pyramid_, sizeof(float) * tiles.x * tiles.y * pyramid_tile * pyramid_tile / 2);
  commands.compute("depth pyramid", reduce_depth_, {culled.view, depth, pyramid_}, tiles);
  draw_stage(unhidden);
}

void QuadPasses::draw_glass(gpu::Commands& commands, const gpu::Texture& surfaces, const gpu::Texture& depth) const {
  gpu::RasterPass pass = commands.raster("glass", {.color = &surfaces, .depth = &depth, .clear_depth = true});
  pass.use(surfaces_, {sifted_glass_, *glass_draw_});
  pass.indices(indices_);
  pass.draw_indexed_indirect(*glass_draw_);
}

void QuadPasses::draw_shadows(gpu::Commands& commands, const layout::CullView& view, const ShadowArea& area) {
  const Culled culled = cull(commands, view);
  const Buffer& arguments = sift(commands, culled, casters);
  far_.sift(commands, {view, culled.view, pyramid_}, casters);
  gpu::RasterPass pass = commands.raster("shadows", {.depth = &area.map, .depth_layer = area.layer});
  pass.scissor(area.origin, area.size);
  pass.use(clear_tiles_, {culled.view});
  pass.draw(6 * layout::shadow_tiles * layout::shadow_tiles);
  // A quad that reaches beyond the cleared tiles writes the depths that are there already.
  draw(pass, depth_, arguments);
  far_.draw(pass, indices_, casters);
}

}  // namespace talus
