#include "gpu/browser/descriptors.hpp"

#include <algorithm>
#include <span>

#include "gpu/browser/wire.hpp"
#include "gpu/conversions.hpp"

namespace talus::gpu {
namespace {

template <class Value>
std::string_view word_among(Value value, std::initializer_list<std::pair<Value, std::string_view>> words) {
  const auto found = std::ranges::find(words, value, &std::pair<Value, std::string_view>::first);
  TALUS_ASSERT(found != words.end());
  return found->second;
}

std::string_view word_for(WGPUTextureFormat format) {
  return word_among(format, {{WGPUTextureFormat_RGBA8Unorm, "rgba8unorm"},
                             {WGPUTextureFormat_BGRA8Unorm, "bgra8unorm"},
                             {WGPUTextureFormat_RGBA16Float, "rgba16float"},
                             {WGPUTextureFormat_RG32Uint, "rg32uint"},
                             {WGPUTextureFormat_Depth32Float, "depth32float"}});
}

std::string_view word_for(WGPUVertexFormat format) {
  return word_among(format, {{WGPUVertexFormat_Float32x2, "float32x2"}, {WGPUVertexFormat_Unorm8x4, "unorm8x4"}});
}

std::string_view word_for(WGPUCompareFunction compare) {
  return word_among(compare, {{WGPUCompareFunction_Greater, "greater"},
                              {WGPUCompareFunction_GreaterEqual, "greater-equal"},
                              {WGPUCompareFunction_Always, "always"}});
}

std::string_view word_for(WGPUBlendFactor factor) {
  return word_among(factor, {{WGPUBlendFactor_One, "one"}, {WGPUBlendFactor_OneMinusSrcAlpha, "one-minus-src-alpha"}});
}

std::string_view word_for(WGPUAddressMode mode) {
  return word_among(mode, {{WGPUAddressMode_Repeat, "repeat"}, {WGPUAddressMode_ClampToEdge, "clamp-to-edge"}});
}

std::string_view word_for(WGPUFilterMode mode) { return mode == WGPUFilterMode_Linear ? "linear" : "nearest"; }
std::string_view word_for(WGPULoadOp load) { return load == WGPULoadOp_Clear ? "clear" : "load"; }

std::string json_of(WGPUStringView text) { return quoted_for_page(from_native(text)); }

template <class Item, class Describe>
std::string json_list(const Item* items, std::size_t count, Describe describe) {
  std::string list = "[";
  for (const Item& item : std::span(items, count)) (list += &item == items ? "" : ",") += describe(item);
  return list += ']';
}

// The members that passes of both kinds have.
template <class Pass>
std::string pass_members(const Pass& pass) {
  std::string members = R"("label":)" + json_of(pass.label);
  if (const auto* stamps = pass.timestampWrites) {
    members +=
        format_text(R"(,"timestampWrites":{{"querySet":{},"beginningOfPassWriteIndex":{},"endOfPassWriteIndex":{}}})",
                    stamps->querySet->reference(), stamps->beginningOfPassWriteIndex, stamps->endOfPassWriteIndex);
  }
  return members;
}

template <class Stage>
std::string stage_members(const Stage& stage) {
  return format_text(R"("module":{},"entryPoint":{})", stage.module->reference(), json_of(stage.entryPoint));
}

std::string vertex_buffer_json(const WGPUVertexBufferLayout& buffer) {
  return format_text(R"({{"arrayStride":{},"attributes":{}}})", buffer.arrayStride,
                     json_list(buffer.attributes, buffer.attributeCount, [](const WGPUVertexAttribute& attribute) {
                       return format_text(R"({{"format":"{}","offset":{},"shaderLocation":{}}})",
                                          word_for(attribute.format), attribute.offset, attribute.shaderLocation);
                     }));
}

std::string color_target_json(const WGPUColorTargetState& target) {
  if (target.blend == nullptr) return format_text(R"({{"format":"{}"}})", word_for(target.format));
  const auto sum = [](const WGPUBlendComponent& part) {
    return format_text(R"({{"srcFactor":"{}","dstFactor":"{}"}})", word_for(part.srcFactor), word_for(part.dstFactor));
  };
  return format_text(R"({{"format":"{}","blend":{{"color":{},"alpha":{}}}}})", word_for(target.format),
                     sum(target.blend->color), sum(target.blend->alpha));
}

}  // namespace

std::string json_of(const WGPUBindGroupDescriptor& group) {
  return format_text(R"({{"layout":{},"entries":{}}})", group.layout->reference(),
                     json_list(group.entries, group.entryCount, [](const WGPUBindGroupEntry& entry) {
                       return format_text(R"({{"binding":{},"resource":{}}})", entry.binding,
                                          entry.buffer != nullptr    ? R"({"buffer":)" + entry.buffer->reference() + '}'
                                          : entry.sampler != nullptr ? entry.sampler->reference()
                                                                     : entry.textureView->reference());
                     }));
}

std::string json_of(const WGPUComputePassDescriptor& pass) { return '{' + pass_members(pass) + '}'; }

std::string json_of(const WGPURenderPassDescriptor& pass) {
  std::string json = format_text(
      R"({{{},"colorAttachments":{})", pass_members(pass),
      json_list(pass.colorAttachments, pass.colorAttachmentCount, [](const WGPURenderPassColorAttachment& color) {
        return format_text(R"({{"view":{},"loadOp":"{}","storeOp":"store"}})", color.view->reference(),
                           word_for(color.loadOp));
      }));
  if (const WGPURenderPassDepthStencilAttachment* depth = pass.depthStencilAttachment) {
    json += format_text(
        R"(,"depthStencilAttachment":{{"view":{},"depthLoadOp":"{}","depthStoreOp":"store","depthClearValue":{}}})",
        depth->view->reference(), word_for(depth->depthLoadOp), depth->depthClearValue);
  }
  return json += '}';
}

std::string json_of(const WGPUComputePipelineDescriptor& pipeline) {
  return format_text(R"({{"layout":"auto","compute":{{{}}}}})", stage_members(pipeline.compute));
}

std::string json_of(const WGPURenderPipelineDescriptor& pipeline) {
  std::string json = format_text(R"({{"layout":"auto","vertex":{{{},"buffers":{}}},"primitive":{{"cullMode":"{}"}})",
                                 stage_members(pipeline.vertex),
                                 json_list(pipeline.vertex.buffers, pipeline.vertex.bufferCount, vertex_buffer_json),
                                 pipeline.primitive.cullMode == WGPUCullMode_Back ? "back" : "none");
  if (const WGPUDepthStencilState* depth = pipeline.depthStencil) {
    json += format_text(R"(,"depthStencil":{{"format":"{}","depthWriteEnabled":{},"depthCompare":"{}"}})",
                        word_for(depth->format), depth->depthWriteEnabled == WGPUOptionalBool_True,
                        word_for(depth->depthCompare));
  }
  if (const WGPUFragmentState* fragment = pipeline.fragment) {
    json += format_text(R"(,"fragment":{{{},"targets":{}}})", stage_members(*fragment),
                        json_list(fragment->targets, fragment->targetCount, color_target_json));
  }
  return json += '}';
}

std::string json_of(const WGPUSamplerDescriptor& sampler) {
  std::string json = format_text(R"({{"addressModeU":"{}","addressModeV":"{}","magFilter":"{}","minFilter":"{}")",
                                 word_for(sampler.addressModeU), word_for(sampler.addressModeV),
                                 word_for(sampler.magFilter), word_for(sampler.minFilter));
  if (sampler.compare != WGPUCompareFunction_Undefined)
    json += format_text(R"(,"compare":"{}")", word_for(sampler.compare));
  return json += '}';
}

std::string json_of(const WGPUShaderModuleDescriptor& shader) {
  TALUS_ASSERT(shader.nextInChain->sType == WGPUSType_ShaderSourceWGSL);
  return format_text(R"({{"label":{},"code":{}}})", json_of(shader.label),
                     json_of(reinterpret_cast<const WGPUShaderSourceWGSL*>(shader.nextInChain)->code));
}

std::string json_of(const WGPUTextureDescriptor& texture) {
  return format_text(R"({{"size":{},"format":"{}","usage":{}}})", json_of(texture.size), word_for(texture.format),
                     texture.usage);
}

std::string json_of(const WGPUTextureViewDescriptor& view) {
  return format_text(R"({{"dimension":"{}","baseArrayLayer":{},"arrayLayerCount":{}}})",
                     view.dimension == WGPUTextureViewDimension_2DArray ? "2d-array" : "2d", view.baseArrayLayer,
                     view.arrayLayerCount);
}

std::string json_of(const WGPUTexelCopyTextureInfo& place) {
  return format_text(R"({{"texture":{},"origin":[{},{},{}]}})", place.texture->reference(), place.origin.x,
                     place.origin.y, place.origin.z);
}

std::string json_of(const WGPUExtent3D& extent) {
  return format_text("[{},{},{}]", extent.width, extent.height, extent.depthOrArrayLayers);
}

}  // namespace talus::gpu
