#include "render/shading.hpp"

#include "render/shaders.hpp"

namespace talus {
namespace {

using gpu::Format;
using gpu::Texture;

constexpr int cloud_noise_side = 512;
constexpr int variant_count = 4;
constexpr int smallest_bloom = 12;  // Texels, so the glow is the same share of a picture of any size.

bool needs_lens(const Frame& frame) {
  return frame.effects.antialiasing || frame.effects.bloom || frame.tuning.tilt_shift > 0;
}

// Otherwise the veil lights each surface itself, which saves a software adapter a tenth of its frame.
bool keeps_light(const Effects& effects) {
  return effects.mirror_steps > 0 || effects.occlusion_taps > 0 || effects.sky_rays > 0 || effects.lamp_rays > 0 ||
         effects.eye_adaptation;
}

}  // namespace

PixelPasses::PixelPasses(gpu::Device& device, const Inputs& inputs)
    : device_(device),
      inputs_(inputs),
      uniforms_(device, sizeof(layout::Shading), gpu::Buffer::uniform),
      metered_(device, sizeof(layout::Metered), gpu::Buffer::uniform | gpu::Buffer::storage),
      linear_(device, gpu::Sampler::Kind::color),
      repeating_(device, gpu::Sampler::Kind::repeating),
      shadow_test_(device, gpu::Sampler::Kind::at_least),
      nothing_(device, IVec2(1), Format::rgba16_float, 0),
      nowhere_(device, IVec2(1), Format::rgba16_float, Texture::storage),
      cloud_noise_(device, IVec2(cloud_noise_side), Format::rgba16_float, Texture::storage) {
  for (int variant = 0; variant < variant_count; ++variant)
    variants_.emplace_back(device, sizeof variant, gpu::Buffer::uniform).set(variant);
}

bool PixelPasses::prepare(const Frame& frame) {
  const bool differs = effects_ != frame.effects || has_lens_ != needs_lens(frame);
  if (!differs && depth_.size() == frame.render_size) return false;
  if (differs) pipelines_.clear();
  effects_ = frame.effects;
  has_lens_ = needs_lens(frame);
  metered_.set(layout::Metered{1, 1});
  resize(frame.render_size);
  return true;
}

void PixelPasses::resize(IVec2 size) {
  const Effects& effects = effects_.value();
  // What is not wanted is still bound.
  const auto image = [&](bool wanted, int spacing = 1, Format format = Format::rgba16_float) {
    return Texture(device_, wanted ? groups_covering(size, spacing) : IVec2(1), format, Texture::storage);
  };
  surfaces_ = {device_, size, Format::rg32_uint, Texture::attachment};
  depth_ = {device_, size, Format::depth32, Texture::attachment};
  glass_surfaces_ = {device_, effects.glass ? size : IVec2(1), Format::rg32_uint, Texture::attachment};
  glass_depth_ = {device_, glass_surfaces_.size(), Format::depth32, Texture::attachment};
  occlusion_ = image(effects.occlusion_taps > 0, 2);
  lamp_shadows_ = image(effects.lamp_rays > 0, 2);
  shafts_ = image(effects.shaft_steps > 0, 2);
  for (const int i : {0, 1}) {
    guides_[i] = image(effects.sky_rays > 0, effects.ray_spacing, Format::rg32_uint);
    gathered_[i] = image(effects.sky_rays > 0, effects.ray_spacing);
    blended_[i] = image(has_lens_ && (i == 0 || effects.antialiasing));
  }
  skylight_ = image(effects.sky_rays > 0, effects.ray_spacing);
  lit_ = image(true);
  veiled_ = {};
  developed_ = image(true, 1, Format::rgba8);
  bloom_down_.clear();
  bloom_up_.clear();
  for (int spacing = 2; effects.bloom && (spacing <= 4 || size.y / spacing >= smallest_bloom); spacing *= 2) {
    bloom_down_.push_back(image(true, spacing));
    bloom_up_.push_back(image(true, spacing));
  }
}

std::string PixelPasses::constants(bool lively) const {
  const Effects& effects = effects_.value();
  std::string text = inputs_.occupancy.constants();
  const auto define = [&](std::string_view name, auto value) { text += format_text("const {} = {};", name, value); };
  define("cascade_count", effects.shadow_cascades);
  define("shadow_side", format_text("{}.0", effects.shadow_side));
  define("shadow_taps", effects.shadow_taps);
  define("occlusion_taps", effects.occlusion_taps);
  define("sky_rays", effects.sky_rays);
  define("ray_spacing", effects.ray_spacing);
  define("lamp_rays", effects.lamp_rays);
  define("shaft_steps", effects.shaft_steps);
  define("cloud_steps", effects.cloud_steps);
  define("cloud_shadows", effects.cloud_shadows);
  define("reflections", effects.reflections);
  define("mirror_steps", effects.mirror_steps);
  define("noise_octaves", effects.noise_octaves);
  define("fluid_backs", effects.fluid_backs);
  define("surface_detail", effects.surface_detail);
  define("cel_shading", effects.cel_shading);
  define("eye_adaptation", effects.eye_adaptation);
  define("has_lens", has_lens_);
  define("is_lively", lively);
  define("sees_through_glass", effects.glass);
  return format_text(
      "{} fn opaque_light(pixel: vec2i, way: vec3f, ray_length: f32, range: f32) -> vec4f {{ return {}; }}\n", text,
      keeps_light(effects) ? "textureLoad(source, pixel, 0)" : "lit_surface(pixel, way, ray_length, range)");
}

void PixelPasses::run(gpu::Commands& commands, const Pass& pass) {
  gpu::ComputePipeline& pipeline = pipelines_[{pass.file, pass.lively}];
  if (!pipeline) {
    pipeline = {device_,
                load_shader(device_,
                            {"g_buffer.wgsl", "look.wgsl", "sky.wgsl", "shade.wgsl", "bricks.wgsl", "trace.wgsl",
                             "lamps.wgsl", "recipes.wgsl", "patterns.wgsl", "surface.wgsl", "skylight.wgsl",
                             "ripples.wgsl", "fluid.wgsl", "light.wgsl", "particles.wgsl", "develop.wgsl", pass.file},
                            constants(pass.lively))};
  }
  const auto or_nothing = [&](const Texture* texture) -> const Texture& {
    return texture != nullptr ? *texture : nothing_;
  };
  const auto& [scene, shadows, fluids, ambience, lamps, occupancy] = inputs_;
  // clang-format off
  commands.compute(pass.name, pipeline, {
      /*  0 */ uniforms_, surfaces_, depth_, scene.grid_table(), linear_,
      /*  5 */ pass.output != nullptr ? *pass.output : nowhere_, or_nothing(pass.source), or_nothing(pass.second_source),
               variants_[pass.variant], metered_,
      /* 10 */ cloud_noise_, repeating_, shadows.map(), shadow_test_, occupancy.bricks(),
      /* 15 */ occupancy.occupants(), lamps.lamps(), lamps.masks(), scene.looks().palette(), scene.looks().recipes(),
      /* 20 */ skylight_, guides_[0], developed_, or_nothing(portal_picture_), shafts_,
      /* 25 */ glass_surfaces_, glass_depth_, ambience.uniforms(), ambience.eddies(), fluids.surfaces(),
      /* 30 */ fluids.depth(), fluids.back_depth(), ambience.billboards(), ambience.tiles(), guides_[1],
      /* 35 */ metered_, ambience.billboards()},
      pass.groups ? *pass.groups : groups_covering(pass.output->size(), pass.group));
  // clang-format on
}

void PixelPasses::trace_skylight(gpu::Commands& commands) {
  constexpr int group = layout::ray_group;
  run(commands, {"skylight", "gather.wgsl", &gathered_[1], &gathered_[0], nullptr, 0, group});
  std::swap(gathered_[0], gathered_[1]);
  std::swap(guides_[0], guides_[1]);
  run(commands, {"skylight blur", "spread.wgsl", &gathered_[1], &gathered_[0], nullptr, 1, group});
  run(commands, {"skylight blur", "spread.wgsl", &skylight_, &gathered_[1], nullptr, 2, group});
}

void PixelPasses::add_bloom(gpu::Commands& commands, const Texture& picture) {
  const Texture* source = &picture;
  for (const Texture& level : bloom_down_) {
    run(commands, {"bloom", "bloom.wgsl", &level, source, nullptr, source == &picture ? 0 : 1});
    source = &level;
  }
  for (std::size_t level = bloom_up_.size() - 1; level-- > 0;) {
    run(commands, {"bloom", "bloom.wgsl", &bloom_up_[level], source, &bloom_down_[level], 2});
    source = &bloom_up_[level];
  }
}

const Texture& PixelPasses::shade(gpu::Commands& commands, const Frame& frame, bool lively) {
  const Effects& effects = frame.effects;
  const bool still = frame.kind == Frame::Kind::still;
  const IVec2 whole = groups_covering(lit_.size());
  portal_picture_ = frame.portal_picture;
  if (!std::exchange(has_clouds_, true)) run(commands, {"clouds", "clouds.wgsl", &cloud_noise_});
  if (effects.occlusion_taps > 0) run(commands, {"occlusion", "occlusion.wgsl", &occlusion_});
  if (effects.sky_rays > 0 && (!still || frame.sample == 0 || effects.ray_spacing <= 2)) trace_skylight(commands);
  if (effects.lamp_rays > 0 && inputs_.lamps.count() > 0)
    run(commands,
        {.name = "lamp shadows", .file = "lamp_shadows.wgsl", .output = &lamp_shadows_, .group = layout::ray_group});
  if (keeps_light(effects))
    run(commands, {.name = "light",
                   .file = "opaque.wgsl",
                   .output = &lit_,
                   .source = &occlusion_,
                   .second_source = &lamp_shadows_,
                   .lively = lively});
  if (effects.eye_adaptation || effects.sky_rays > 0)
    run(commands, {.name = "meter", .file = "meter.wgsl", .source = &lit_, .groups = IVec2(1)});
  if (effects.shaft_steps > 0)
    run(commands, {.name = "shafts", .file = "shafts.wgsl", .output = &shafts_, .group = layout::ray_group});
  if (const std::size_t count = inputs_.ambience.billboard_count(); count > 0)
    run(commands,
        {.name = "particle light", .file = "kindle.wgsl", .groups = IVec2(count / layout::cull_group + 1, 1)});

  if (effects.antialiasing) std::swap(blended_[0], blended_[1]);
  const bool moves = effects.antialiasing && !still;
  if (moves && !veiled_) veiled_ = {device_, lit_.size(), Format::rgba16_float, Texture::storage};
  run(commands, {.name = "veil",
                 .file = "veil.wgsl",
                 .output = moves ? &veiled_ : &blended_[0],
                 .source = &lit_,
                 .second_source = &blended_[1],
                 .groups = whole,
                 .lively = lively});
  if (moves) run(commands, {"antialias", "antialias.wgsl", &blended_[0], &veiled_, &blended_[1]});
  if (!has_lens_ || !frame.shown) return developed_;
  if (effects.bloom) add_bloom(commands, blended_[0]);
  run(commands, {.name = "finish",
                 .file = "finish.wgsl",
                 .source = &blended_[0],
                 .second_source = effects.bloom ? &bloom_up_.front() : nullptr,
                 .groups = whole});
  return developed_;
}

const Texture& PixelPasses::coverage(gpu::Commands& commands, const Frame& frame, bool has_fluid) {
  if (!coverage_) coverage_ = {device_, load_shader(device_, {"coverage.wgsl"})};
  commands.compute("coverage", coverage_,
                   {surfaces_, depth_, developed_, has_fluid ? inputs_.fluids.depth() : depth_,
                    frame.portal_picture != nullptr ? *frame.portal_picture : nothing_},
                   groups_covering(developed_.size()));
  return developed_;
}

}  // namespace talus
