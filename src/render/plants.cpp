#include "render/plants.hpp"

#include "render/quad_passes.hpp"
#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr std::size_t most_plant_quads = std::size_t{1} << 18;

}  // namespace

void Plants::compile() {
  grow_ = {device_, load_shader(device_, {"look.wgsl", "plants.wgsl"})};
  blades_ = {device_,
             load_shader(device_, {"quads.wgsl"}),
             {.vertex = "surface_vertex",
              .fragment = "surface_fragment",
              .color = gpu::Format::rg32_uint,
              .depth = gpu::Depth::nearer}};
  arguments_ = {device_, 32, gpu::Buffer::uniform | gpu::Buffer::storage | gpu::Buffer::indirect};
  quads_ = {device_, most_plant_quads * sizeof(layout::Sifted), gpu::Buffer::storage};
  indices_ = quad_indices(device_, layout::batch_quads);
}

void Plants::draw(gpu::Commands& commands, const gpu::Buffer& shading, const gpu::Texture& surfaces,
                  const gpu::Texture& depth) {
  if (!grow_) compile();
  arguments_.set(QuadPasses::Draw());
  jobs_.run(commands, "plants", grow_, shading, arguments_, quads_);
  gpu::RasterPass pass = commands.raster("plants", {.color = &surfaces, .depth = &depth});
  pass.use(blades_, {quads_, arguments_});
  pass.indices(indices_);
  pass.draw_indexed_indirect(arguments_);
}

}  // namespace talus
