#include "talus/gpu/detail/pipelines.hpp"

#include <array>

#include "gpu/conversions.hpp"
#include "gpu/recipe.hpp"

namespace talus::gpu {
namespace {

struct AttributeLayout {
  WGPUVertexFormat format;
  std::size_t bytes;
};

// In the order of Attribute.
constexpr std::array<AttributeLayout, 2> attribute_layouts{
    {{WGPUVertexFormat_Float32x2, 8}, {WGPUVertexFormat_Unorm8x4, 4}}};

std::shared_ptr<const Module> compile_module(const Device& device, Module module) {
  const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = to_native(module.text)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &wgsl.chain, .label = to_native(module.name)};
  module.handle.reset(wgpuDeviceCreateShaderModule(device.handle(), &descriptor));
  return std::make_shared<const Module>(std::move(module));
}

WGPURenderPipeline create_raster(const Device& device, WGPUShaderModule shader, const RasterOptions& options) {
  std::vector<WGPUVertexAttribute> attributes;
  std::size_t stride = 0;
  for (const Attribute attribute : options.attributes) {
    const AttributeLayout& layout = attribute_layouts[static_cast<std::size_t>(attribute)];
    attributes.push_back({layout.format, stride, static_cast<std::uint32_t>(attributes.size())});
    stride += layout.bytes;
  }
  const WGPUVertexBufferLayout vertices{WGPUVertexStepMode_Vertex, stride, attributes.size(), attributes.data()};

  const WGPUStencilFaceState no_stencil{WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                        WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
  const WGPUDepthStencilState depth{
      .format = to_native(Format::depth32),
      .depthWriteEnabled = WGPUOptionalBool_True,
      .depthCompare = options.depth == Depth::nearer ? WGPUCompareFunction_Greater : WGPUCompareFunction_Always,
      .stencilFront = no_stencil,
      .stencilBack = no_stencil};

  const WGPUBlendComponent over{WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha};
  const WGPUBlendState blend{over, over};
  const WGPUColorTargetState target{.format = to_native(options.color.value_or(Format::rgba8)),
                                    .blend = options.blend ? &blend : nullptr,
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .module = shader, .entryPoint = to_native(options.fragment), .targetCount = 1, .targets = &target};

  const WGPURenderPipelineDescriptor descriptor{
      .vertex = {.module = shader,
                 .entryPoint = to_native(options.vertex),
                 .bufferCount = attributes.empty() ? 0U : 1U,
                 .buffers = &vertices},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                    .frontFace = WGPUFrontFace_CCW,
                    .cullMode = options.cull_clockwise ? WGPUCullMode_Back : WGPUCullMode_None},
      .depthStencil = options.depth == Depth::none ? nullptr : &depth,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = options.color ? &fragment : nullptr};
  return wgpuDeviceCreateRenderPipeline(device.handle(), &descriptor);
}

Recipe follow_recipe(const Device& device, const std::shared_ptr<const Module>& module,
                     const std::optional<RasterOptions>& options) {
  Recipe recipe{module, options};
  if (options) {
    recipe.raster.reset(create_raster(device, module->handle.get(), *options));
    return recipe;
  }
  const WGPUComputePipelineDescriptor descriptor{
      .compute = {.module = module->handle.get(), .entryPoint = to_native("main")}};
  recipe.compute.reset(wgpuDeviceCreateComputePipeline(device.handle(), &descriptor));
  recipe.used_bindings = bindings_used(module->text);
  return recipe;
}

}  // namespace

Shader::Shader(Device& device, std::string_view name, std::string_view source)
    : module_(compile_module(device, {std::string(name), {}, std::string(source)})) {}

Shader::Shader(Device& device, std::string_view name, Source source) {
  std::string text = source();
  module_ = compile_module(device, {std::string(name), std::move(source), std::move(text)});
}

ComputePipeline::ComputePipeline(Device& device, const Shader& shader)
    : recipe_(device.keep(follow_recipe(device, shader.module_, {}))) {}

WGPUComputePipelineImpl* ComputePipeline::handle() const { return recipe_->compute.get(); }

bool ComputePipeline::uses(std::size_t binding) const {
  return binding >= 64 || (recipe_->used_bindings >> binding & 1) != 0;
}

RasterPipeline::RasterPipeline(Device& device, const Shader& shader, const RasterOptions& options)
    : recipe_(device.keep(follow_recipe(device, shader.module_, options))) {}

WGPURenderPipelineImpl* RasterPipeline::handle() const { return recipe_->raster.get(); }

std::shared_ptr<Recipe> Device::keep(Recipe recipe) {
  std::erase_if(recipes_, [](const std::weak_ptr<Recipe>& kept) { return kept.expired(); });
  auto shared = std::make_shared<Recipe>(std::move(recipe));
  recipes_.push_back(shared);
  return shared;
}

Result<> Device::recompile() {
  TALUS_TRY(check());
  std::vector<std::pair<std::shared_ptr<Recipe>, Recipe>> changes;
  for (const std::weak_ptr<Recipe>& kept : recipes_) {
    const std::shared_ptr<Recipe> recipe = kept.lock();
    if (!recipe || !recipe->module->source) continue;
    const Module& old = *recipe->module;
    std::string text = old.source();
    if (text == old.text) continue;
    const auto module = compile_module(*this, {old.name, old.source, std::move(text)});
    if (!error_) changes.emplace_back(recipe, follow_recipe(*this, module, recipe->raster_options));
    if (error_) return lost_ ? check() : std::unexpected(*std::exchange(error_, {}));
  }
  for (auto& [recipe, replacement] : changes) *recipe = std::move(replacement);
  return {};
}

}  // namespace talus::gpu
