// The functions of <webgpu.h> that the rest of this module calls, each as a call of the browser's WebGPU.
#include "gpu/browser/descriptors.hpp"
#include "gpu/browser/wire.hpp"

using talus::gpu::json_of;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

WGPUBindGroup wgpuDeviceCreateBindGroup(WGPUDevice device, const WGPUBindGroupDescriptor* group) {
  return device->make<WGPUBindGroupImpl>("createBindGroup", "{}", json_of(*group));
}

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor* buffer) {
  return device->make<WGPUBufferImpl>("createBuffer", R"({{"size":{},"usage":{}}})", buffer->size, buffer->usage);
}

WGPUCommandEncoder wgpuDeviceCreateCommandEncoder(WGPUDevice device, const WGPUCommandEncoderDescriptor*) {
  device->wire->count_encoder(1);
  return device->make<WGPUCommandEncoderImpl>("createCommandEncoder", "");
}

// Pipelines compile side by side, and only the first call that uses one waits for it.
WGPUComputePipeline wgpuDeviceCreateComputePipeline(WGPUDevice device, const WGPUComputePipelineDescriptor* pipeline) {
  return device->make<WGPUComputePipelineImpl>("createComputePipelineAsync", "{}", json_of(*pipeline));
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device, const WGPURenderPipelineDescriptor* pipeline) {
  return device->make<WGPURenderPipelineImpl>("createRenderPipelineAsync", "{}", json_of(*pipeline));
}

WGPUQuerySet wgpuDeviceCreateQuerySet(WGPUDevice device, const WGPUQuerySetDescriptor* queries) {
  return device->make<WGPUQuerySetImpl>("createQuerySet", R"({{"type":"timestamp","count":{}}})", queries->count);
}

WGPUSampler wgpuDeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor* sampler) {
  return device->make<WGPUSamplerImpl>("createSampler", "{}", json_of(*sampler));
}

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device, const WGPUShaderModuleDescriptor* shader) {
  return device->make<WGPUShaderModuleImpl>("createShaderModule", "{}", json_of(*shader));
}

WGPUTexture wgpuDeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor* texture) {
  return device->make<WGPUTextureImpl>("createTexture", "{}", json_of(*texture));
}

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture, const WGPUTextureViewDescriptor* view) {
  return texture->make<WGPUTextureViewImpl>("createView", "{}", json_of(*view));
}

WGPUBindGroupLayout wgpuComputePipelineGetBindGroupLayout(WGPUComputePipeline pipeline, uint32_t group) {
  return pipeline->make<WGPUBindGroupLayoutImpl>("getBindGroupLayout", "{}", group);
}

WGPUBindGroupLayout wgpuRenderPipelineGetBindGroupLayout(WGPURenderPipeline pipeline, uint32_t group) {
  return pipeline->make<WGPUBindGroupLayoutImpl>("getBindGroupLayout", "{}", group);
}

WGPUComputePassEncoder wgpuCommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                                          const WGPUComputePassDescriptor* pass) {
  return encoder->make<WGPUComputePassEncoderImpl>("beginComputePass", "{}", json_of(*pass));
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                                        const WGPURenderPassDescriptor* pass) {
  return encoder->make<WGPURenderPassEncoderImpl>("beginRenderPass", "{}", json_of(*pass));
}

void wgpuCommandEncoderClearBuffer(WGPUCommandEncoder encoder, WGPUBuffer buffer, uint64_t offset, uint64_t size) {
  encoder->call("clearBuffer", "{},{},{}", buffer->reference(), offset, size);
}

void wgpuCommandEncoderCopyBufferToBuffer(WGPUCommandEncoder encoder, WGPUBuffer from, uint64_t from_offset,
                                          WGPUBuffer to, uint64_t to_offset, uint64_t size) {
  encoder->call("copyBufferToBuffer", "{},{},{},{},{}", from->reference(), from_offset, to->reference(), to_offset,
                size);
}

void wgpuCommandEncoderCopyTextureToBuffer(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo* from,
                                           const WGPUTexelCopyBufferInfo* to, const WGPUExtent3D* extent) {
  encoder->call("copyTextureToBuffer", R"({},{{"buffer":{},"offset":{},"bytesPerRow":{}}},{})", json_of(*from),
                to->buffer->reference(), to->layout.offset, to->layout.bytesPerRow, json_of(*extent));
}

void wgpuCommandEncoderResolveQuerySet(WGPUCommandEncoder encoder, WGPUQuerySet queries, uint32_t first, uint32_t count,
                                       WGPUBuffer to, uint64_t offset) {
  encoder->call("resolveQuerySet", "{},{},{},{},{}", queries->reference(), first, count, to->reference(), offset);
}

WGPUCommandBuffer wgpuCommandEncoderFinish(WGPUCommandEncoder encoder, const WGPUCommandBufferDescriptor*) {
  return encoder->make<WGPUCommandBufferImpl>("finish", "");
}

void wgpuComputePassEncoderSetPipeline(WGPUComputePassEncoder pass, WGPUComputePipeline pipeline) {
  pass->call("setPipeline", "{}", pipeline->reference());
}

void wgpuComputePassEncoderSetBindGroup(WGPUComputePassEncoder pass, uint32_t index, WGPUBindGroup group, size_t,
                                        const uint32_t*) {
  pass->call("setBindGroup", "{},{}", index, group->reference());
}

void wgpuComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder pass, uint32_t x, uint32_t y, uint32_t z) {
  // Browsers warn of an empty dispatch or draw.
  if (x != 0 && y != 0 && z != 0) pass->call("dispatchWorkgroups", "{},{},{}", x, y, z);
}

void wgpuComputePassEncoderEnd(WGPUComputePassEncoder pass) { pass->call("end", ""); }

void wgpuRenderPassEncoderSetPipeline(WGPURenderPassEncoder pass, WGPURenderPipeline pipeline) {
  pass->call("setPipeline", "{}", pipeline->reference());
}

void wgpuRenderPassEncoderSetBindGroup(WGPURenderPassEncoder pass, uint32_t index, WGPUBindGroup group, size_t,
                                       const uint32_t*) {
  pass->call("setBindGroup", "{},{}", index, group->reference());
}

void wgpuRenderPassEncoderSetVertexBuffer(WGPURenderPassEncoder pass, uint32_t slot, WGPUBuffer buffer, uint64_t offset,
                                          uint64_t size) {
  pass->call("setVertexBuffer", "{},{},{},{}", slot, buffer->reference(), offset, size);
}

void wgpuRenderPassEncoderSetIndexBuffer(WGPURenderPassEncoder pass, WGPUBuffer buffer, WGPUIndexFormat format,
                                         uint64_t offset, uint64_t size) {
  pass->call("setIndexBuffer", R"({},"{}",{},{})", buffer->reference(),
             format == WGPUIndexFormat_Uint32 ? "uint32" : "uint16", offset, size);
}

void wgpuRenderPassEncoderSetScissorRect(WGPURenderPassEncoder pass, uint32_t x, uint32_t y, uint32_t width,
                                         uint32_t height) {
  pass->call("setScissorRect", "{},{},{},{}", x, y, width, height);
}

void wgpuRenderPassEncoderDraw(WGPURenderPassEncoder pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                               uint32_t first_instance) {
  if (vertices != 0 && instances != 0)
    pass->call("draw", "{},{},{},{}", vertices, instances, first_vertex, first_instance);
}

void wgpuRenderPassEncoderDrawIndexed(WGPURenderPassEncoder pass, uint32_t indices, uint32_t instances,
                                      uint32_t first_index, int32_t first_vertex, uint32_t first_instance) {
  if (indices != 0 && instances != 0)
    pass->call("drawIndexed", "{},{},{},{},{}", indices, instances, first_index, first_vertex, first_instance);
}

void wgpuRenderPassEncoderDrawIndexedIndirect(WGPURenderPassEncoder pass, WGPUBuffer arguments, uint64_t offset) {
  pass->call("drawIndexedIndirect", "{},{}", arguments->reference(), offset);
}

void wgpuRenderPassEncoderEnd(WGPURenderPassEncoder pass) { pass->call("end", ""); }

void wgpuQueueSubmit(WGPUQueue queue, size_t count, const WGPUCommandBuffer* commands) {
  for (size_t i = 0; i < count; ++i) queue->call("submit", "[{}]", commands[i]->reference());
  queue->wire->flush();
}

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t offset, const void* data, size_t size) {
  queue->call("writeBuffer", "{},{},{}", buffer->reference(), offset, queue->wire->attach(data, size));
}

void wgpuQueueWriteTexture(WGPUQueue queue, const WGPUTexelCopyTextureInfo* to, const void* data, size_t size,
                           const WGPUTexelCopyBufferLayout* layout, const WGPUExtent3D* extent) {
  queue->call("writeTexture", R"({},{},{{"offset":{},"bytesPerRow":{}}},{})", json_of(*to),
              queue->wire->attach(data, size), layout->offset, layout->bytesPerRow, json_of(*extent));
}

// The page maps the buffer, answers with its bytes and unmaps it again.
WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                              WGPUBufferMapCallbackInfo listener) {
  TALUS_ASSERT(mode == WGPUMapMode_Read && offset == 0);
  buffer->mapped = std::make_shared<std::string>();
  buffer->wire->expect(
      {buffer->wire->ask("gpu.read", talus::format_text("{},{}", buffer->number, size)), listener, buffer->mapped});
  return {};
}

const void* wgpuBufferGetConstMappedRange(WGPUBuffer buffer, size_t offset, size_t) {
  return buffer->mapped->data() + offset;
}

void wgpuBufferUnmap(WGPUBuffer buffer) { buffer->mapped.reset(); }

void wgpuCommandEncoderRelease(WGPUCommandEncoder object) {
  object->wire->count_encoder(-1);
  delete object;
}

void wgpuAdapterRelease(WGPUAdapter object) { delete object; }
void wgpuBindGroupRelease(WGPUBindGroup object) { delete object; }
void wgpuBindGroupLayoutRelease(WGPUBindGroupLayout object) { delete object; }
void wgpuBufferRelease(WGPUBuffer object) { delete object; }
void wgpuCommandBufferRelease(WGPUCommandBuffer object) { delete object; }
void wgpuComputePassEncoderRelease(WGPUComputePassEncoder object) { delete object; }
void wgpuComputePipelineRelease(WGPUComputePipeline object) { delete object; }
void wgpuDeviceRelease(WGPUDevice object) { delete object; }
void wgpuInstanceRelease(WGPUInstance object) { delete object; }
void wgpuQuerySetRelease(WGPUQuerySet object) { delete object; }
void wgpuQueueRelease(WGPUQueue object) { delete object; }
void wgpuRenderPassEncoderRelease(WGPURenderPassEncoder object) { delete object; }
void wgpuRenderPipelineRelease(WGPURenderPipeline object) { delete object; }
void wgpuSamplerRelease(WGPUSampler object) { delete object; }
void wgpuShaderModuleRelease(WGPUShaderModule object) { delete object; }
void wgpuSurfaceRelease(WGPUSurface object) { delete object; }
void wgpuTextureRelease(WGPUTexture object) { delete object; }
void wgpuTextureViewRelease(WGPUTextureView object) { delete object; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
