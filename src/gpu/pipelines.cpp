#include "talus/gpu/pipelines.hpp"

#include <array>

#include "gpu/native.hpp"

namespace talus::gpu {
namespace {

struct AttributeLayout {
  WGPUVertexFormat format;
  std::size_t bytes;
};

// In the order of Attribute.
constexpr std::array<AttributeLayout, 2> attribute_layouts{
    {{WGPUVertexFormat_Float32x2, 8}, {WGPUVertexFormat_Unorm8x4, 4}}};

}  // namespace

Shader::Shader(Device& device, std::string_view name, std::string_view source) {
  const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = to_native(source)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &wgsl.chain, .label = to_native(name)};
  module_.reset(wgpuDeviceCreateShaderModule(device.handle(), &descriptor));
}

ComputePipeline::ComputePipeline(Device& device, const Shader& shader) {
  const WGPUComputePipelineDescriptor descriptor{
      .compute = {.module = shader.handle(), .entryPoint = to_native("main")}};
  pipeline_.reset(wgpuDeviceCreateComputePipeline(device.handle(), &descriptor));
}

RasterPipeline::RasterPipeline(Device& device, const Shader& shader, const RasterOptions& options) {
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
      .module = shader.handle(), .entryPoint = to_native(options.fragment), .targetCount = 1, .targets = &target};

  const WGPURenderPipelineDescriptor descriptor{
      .vertex = {.module = shader.handle(),
                 .entryPoint = to_native(options.vertex),
                 .bufferCount = attributes.empty() ? 0U : 1U,
                 .buffers = &vertices},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                    .frontFace = WGPUFrontFace_CCW,
                    .cullMode = options.cull_clockwise ? WGPUCullMode_Back : WGPUCullMode_None},
      .depthStencil = options.depth == Depth::none ? nullptr : &depth,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = options.color ? &fragment : nullptr};
  pipeline_.reset(wgpuDeviceCreateRenderPipeline(device.handle(), &descriptor));
}

}  // namespace talus::gpu
