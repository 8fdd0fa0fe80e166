#include "render/shading.hpp"

#include "render/shaders.hpp"

namespace talus {

using gpu::Format;
using gpu::Texture;

ShadingPasses::ShadingPasses(gpu::Device& device, const Scene& scene)
    : device_(device),
      scene_(scene),
      uniforms_(device, sizeof(layout::Shading), gpu::Buffer::uniform),
      linear_(device, gpu::Sampler::Kind::color),
      shadow_test_(device, gpu::Sampler::Kind::at_least) {}

void ShadingPasses::configure(const Effects& effects) {
  effects_ = effects;
  light_ = {};
}

void ShadingPasses::resize(IVec2 size) {
  surfaces_ = {device_, size, Format::rg32_uint, Texture::attachment};
  depth_ = {device_, size, Format::depth32, Texture::attachment};
  lit_ = {device_, size, Format::rgba8, Texture::storage};
  occlusion_ = {device_, (size + 1) / 2, Format::rgba16_float, Texture::storage};
  history_ = {};
  blended_ = {};
}

void ShadingPasses::paint_clouds(gpu::Commands& commands) {
  clouds_ = {device_, IVec2(effects_.cloud_side), Format::rgba8, Texture::storage};
  const gpu::ComputePipeline paint(device_, load_shader(device_, {"clouds.wgsl"}));
  commands.compute("clouds", paint, {clouds_}, groups_covering(clouds_.size()));
}

void ShadingPasses::compile_lighting() {
  const std::string constants = format_text(
      "const cascade_count = {}; const shadow_side = {}.0; const shadow_taps = {}; const occlusion_taps = {};"
      "const reflections = {};\n",
      effects_.shadow_cascades, effects_.shadow_side, effects_.shadow_taps, effects_.occlusion_taps,
      effects_.reflections);
  light_ = {device_, load_shader(device_, {"g_buffer.wgsl", "sky.wgsl", "shade.wgsl", "light.wgsl"}, constants)};
  if (effects_.occlusion_taps > 0)
    occlude_ = {device_, load_shader(device_, {"g_buffer.wgsl", "occlusion.wgsl"}, constants)};
}

const Texture& ShadingPasses::light(gpu::Commands& commands, const layout::Shading& shading,
                                    const Texture& shadow_map) {
  if (clouds_.size().x != effects_.cloud_side) paint_clouds(commands);
  if (!light_) compile_lighting();
  uniforms_.set(shading);
  if (effects_.occlusion_taps > 0) {
    commands.compute("occlusion", occlude_, {uniforms_, surfaces_, depth_, scene_.grid_table(), occlusion_},
                     groups_covering(occlusion_.size()));
  }
  commands.compute("light", light_,
                   {uniforms_, surfaces_, depth_, scene_.grid_table(), linear_, lit_, scene_.palette(), clouds_,
                    shadow_map, shadow_test_, occlusion_},
                   groups_covering(lit_.size()));
  return lit_;
}

const Texture& ShadingPasses::blend_with_history(gpu::Commands& commands) {
  if (!blend_) blend_ = {device_, load_shader(device_, {"g_buffer.wgsl", "antialias.wgsl"})};
  for (Texture* texture : {&history_, &blended_}) {
    if (!*texture) *texture = {device_, lit_.size(), Format::rgba16_float, Texture::storage};
  }
  std::swap(history_, blended_);
  commands.compute("antialias", blend_,
                   {uniforms_, surfaces_, depth_, scene_.grid_table(), linear_, blended_, lit_, history_},
                   groups_covering(lit_.size()));
  return blended_;
}

const Texture& ShadingPasses::coverage(gpu::Commands& commands) {
  if (!coverage_) coverage_ = {device_, load_shader(device_, {"coverage.wgsl"})};
  commands.compute("coverage", coverage_, {surfaces_, depth_, lit_}, groups_covering(lit_.size()));
  return lit_;
}

}  // namespace talus
