#include "render/shading.hpp"

#include "render/shaders.hpp"

namespace talus {

using gpu::Format;
using gpu::Texture;

ShadingPasses::ShadingPasses(gpu::Device& device, const Scene& scene, const FluidPass& fluids,
                             const AmbienceTables& ambience)
    : device_(device),
      scene_(scene),
      fluids_(fluids),
      ambience_(ambience),
      uniforms_(device, sizeof(layout::Shading), gpu::Buffer::uniform),
      linear_(device, gpu::Sampler::Kind::color),
      shadow_test_(device, gpu::Sampler::Kind::at_least) {}

void ShadingPasses::configure(const Effects& effects) {
  effects_ = effects;
  light_ = {};
  occlude_ = {};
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

void ShadingPasses::compile_lighting(bool lively) {
  const std::string constants = format_text(
      "const cascade_count = {}; const shadow_side = {}.0; const shadow_taps = {}; const occlusion_taps = {};"
      "const reflections = {}; const is_lively = {}; const mirror_steps = {}; const noise_octaves = {};"
      "const fluid_backs = {};\n",
      effects_.shadow_cascades, effects_.shadow_side, effects_.shadow_taps, effects_.occlusion_taps,
      effects_.reflections, lively, effects_.mirror_steps, effects_.noise_octaves, effects_.fluid_backs);
  light_[lively ? 1 : 0] = {
      device_, load_shader(device_,
                           {"g_buffer.wgsl", "sky.wgsl", "shade.wgsl", "lamps.wgsl", "surface.wgsl", "ripples.wgsl",
                            "fluid.wgsl", "particles.wgsl", "light.wgsl"},
                           constants)};
  if (effects_.occlusion_taps > 0 && !occlude_)
    occlude_ = {device_, load_shader(device_, {"g_buffer.wgsl", "occlusion.wgsl"}, constants)};
}

const Texture& ShadingPasses::light(gpu::Commands& commands, const layout::Shading& shading, const Texture& shadow_map,
                                    bool lively) {
  if (clouds_.size().x != effects_.cloud_side) paint_clouds(commands);
  const gpu::ComputePipeline& pipeline = light_[lively ? 1 : 0];
  if (!pipeline) compile_lighting(lively);
  uniforms_.set(shading);
  if (effects_.occlusion_taps > 0) {
    commands.compute("occlusion", occlude_, {uniforms_, surfaces_, depth_, scene_.grid_table(), occlusion_},
                     groups_covering(occlusion_.size()));
  }
  commands.compute(
      "light", pipeline,
      {uniforms_, surfaces_, depth_, scene_.grid_table(), linear_, lit_, scene_.palette(), clouds_, shadow_map,
       shadow_test_, occlusion_, ambience_.uniforms(), ambience_.tiles(), ambience_.billboards(), ambience_.eddies(),
       fluids_.surfaces(), fluids_.depth(), fluids_.back_depth()},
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

const Texture& ShadingPasses::coverage(gpu::Commands& commands, bool has_fluid) {
  if (!coverage_) coverage_ = {device_, load_shader(device_, {"coverage.wgsl"})};
  commands.compute("coverage", coverage_, {surfaces_, depth_, lit_, has_fluid ? fluids_.depth() : depth_},
                   groups_covering(lit_.size()));
  return lit_;
}

}  // namespace talus
