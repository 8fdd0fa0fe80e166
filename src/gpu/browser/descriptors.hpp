#pragma once

#include <webgpu.h>

#include <string>

// The structs of <webgpu.h> as the JSON of the browser's dictionaries, as far as this module fills them in.
namespace talus::gpu {

std::string json_of(const WGPUBindGroupDescriptor& group);
std::string json_of(const WGPUComputePassDescriptor& pass);
std::string json_of(const WGPURenderPassDescriptor& pass);
std::string json_of(const WGPUComputePipelineDescriptor& pipeline);
std::string json_of(const WGPURenderPipelineDescriptor& pipeline);
std::string json_of(const WGPUSamplerDescriptor& sampler);
std::string json_of(const WGPUShaderModuleDescriptor& shader);
std::string json_of(const WGPUTextureDescriptor& texture);
std::string json_of(const WGPUTextureViewDescriptor& view);
std::string json_of(const WGPUTexelCopyTextureInfo& place);
std::string json_of(const WGPUExtent3D& extent);

}  // namespace talus::gpu
