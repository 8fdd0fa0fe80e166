#include "talus/gpu/detail/commands.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "gpu/conversions.hpp"

namespace talus::gpu {
namespace {

using Timestamps = std::array<std::uint64_t, std::size_t{2} * Timer::max_passes>;

Handle<WGPUBindGroupImpl> make_group(const Device& device, const Handle<WGPUBindGroupLayoutImpl>& layout,
                                     Bindings bindings, const ComputePipeline* user = nullptr) {
  std::vector<WGPUBindGroupEntry> entries;
  entries.reserve(bindings.size());
  for (const Binding& binding : bindings) {
    const auto number = static_cast<std::uint32_t>(&binding - bindings.begin());
    if (user != nullptr && !user->uses(number)) continue;
    entries.push_back({.binding = number,
                       .buffer = binding.buffer != nullptr ? binding.buffer->handle() : nullptr,
                       .size = WGPU_WHOLE_SIZE,
                       .sampler = binding.sampler != nullptr ? binding.sampler->handle() : nullptr,
                       .textureView = binding.texture != nullptr ? binding.texture->view() : nullptr});
  }
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout.get(), .entryCount = entries.size(), .entries = entries.data()};
  return Handle<WGPUBindGroupImpl>(wgpuDeviceCreateBindGroup(device.handle(), &descriptor));
}

WGPULoadOp load_op(bool clear) { return clear ? WGPULoadOp_Clear : WGPULoadOp_Load; }

}  // namespace

Timer::Timer(Device& device)
    : period_(device.timestamp_period()),
      resolved_(device, sizeof(Timestamps), Buffer::queries),
      result_(device, sizeof(Timestamps)) {
  if (period_ == 0) return;
  const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp, .count = 2 * max_passes};
  queries_.reset(wgpuDeviceCreateQuerySet(device.handle(), &descriptor));
}

std::optional<double> Timer::take(std::vector<PassTime>& passes) {
  Timestamps stamps{};
  if (!result_.take(std::as_writable_bytes(std::span(stamps)))) return {};
  const auto ms_between = [&](std::size_t first, std::size_t last) {
    return stamps[last] > stamps[first] ? static_cast<double>(stamps[last] - stamps[first]) * period_ * 1e-6 : 0.0;
  };
  passes.clear();
  for (std::size_t i = 0; i < names_.size(); ++i) {
    auto pass = std::ranges::find(passes, names_[i], &PassTime::name);
    if (pass == passes.end()) pass = passes.insert(pass, {names_[i]});
    pass->ms += ms_between(2 * i, 2 * i + 1);
  }
  return names_.empty() ? 0.0 : ms_between(0, 2 * names_.size() - 1);
}

RasterPass::~RasterPass() { wgpuRenderPassEncoderEnd(pass_.get()); }

void RasterPass::use(const RasterPipeline& pipeline, Bindings bindings) {
  wgpuRenderPassEncoderSetPipeline(pass_.get(), pipeline.handle());
  if (bindings.size() == 0) return;
  const Handle<WGPUBindGroupLayoutImpl> layout(wgpuRenderPipelineGetBindGroupLayout(pipeline.handle(), 0));
  wgpuRenderPassEncoderSetBindGroup(pass_.get(), 0, make_group(device_, layout, bindings).get(), 0, nullptr);
}

void RasterPass::vertices(const Buffer& buffer) {
  wgpuRenderPassEncoderSetVertexBuffer(pass_.get(), 0, buffer.handle(), 0, buffer.size());
}

void RasterPass::indices(const Buffer& buffer) {
  wgpuRenderPassEncoderSetIndexBuffer(pass_.get(), buffer.handle(), WGPUIndexFormat_Uint32, 0, buffer.size());
}

void RasterPass::scissor(IVec2 origin, IVec2 size) {
  wgpuRenderPassEncoderSetScissorRect(pass_.get(), origin.x, origin.y, size.x, size.y);
}

void RasterPass::draw(std::uint32_t vertex_count, std::uint32_t instance_count) {
  wgpuRenderPassEncoderDraw(pass_.get(), vertex_count, instance_count, 0, 0);
}

void RasterPass::draw_indexed(std::uint32_t first_index, std::uint32_t index_count, std::uint32_t first_vertex) {
  wgpuRenderPassEncoderDrawIndexed(pass_.get(), index_count, 1, first_index, static_cast<std::int32_t>(first_vertex),
                                   0);
}

void RasterPass::draw_indexed_indirect(const Buffer& arguments) {
  wgpuRenderPassEncoderDrawIndexedIndirect(pass_.get(), arguments.handle(), 0);
}

Commands::Commands(Device& device, Timer* timer)
    : device_(device), timer_(timer), encoder_(wgpuDeviceCreateCommandEncoder(device.handle(), nullptr)) {
  if (timer_ != nullptr) timer_->names_.clear();
}

std::optional<std::uint32_t> Commands::time(std::string_view name) {
  if (timer_ == nullptr || !timer_->queries_) return {};
  // The latest pass always has the last place, so the whole time stays right.
  if (timer_->names_.size() == Timer::max_passes) timer_->names_.pop_back();
  timer_->names_.push_back(name);
  return 2 * (timer_->names_.size() - 1);
}

WGPUCommandEncoderImpl* Commands::encoder() {
  if (compute_pass_) wgpuComputePassEncoderEnd(std::exchange(compute_pass_, {}).get());
  return encoder_.get();
}

void Commands::compute(std::string_view name, const ComputePipeline& pipeline, Bindings bindings, IVec2 groups) {
  if (!compute_pass_ || name != compute_name_) {
    WGPUComputePassTimestampWrites stamps{};
    if (const auto query = time(name)) stamps = {timer_->queries_.get(), *query, *query + 1};
    const WGPUComputePassDescriptor descriptor{.label = to_native(name),
                                               .timestampWrites = stamps.querySet != nullptr ? &stamps : nullptr};
    compute_pass_.reset(wgpuCommandEncoderBeginComputePass(encoder(), &descriptor));
    compute_name_ = name;
  }
  WGPUComputePassEncoder pass = compute_pass_.get();
  const Handle<WGPUBindGroupLayoutImpl> layout(wgpuComputePipelineGetBindGroupLayout(pipeline.handle(), 0));
  wgpuComputePassEncoderSetPipeline(pass, pipeline.handle());
  wgpuComputePassEncoderSetBindGroup(pass, 0, make_group(device_, layout, bindings, &pipeline).get(), 0, nullptr);
  wgpuComputePassEncoderDispatchWorkgroups(pass, groups.x, groups.y, 1);
}

RasterPass Commands::raster(std::string_view name, const Attachments& attachments) {
  WGPURenderPassTimestampWrites stamps{};
  if (const auto query = time(name)) stamps = {timer_->queries_.get(), *query, *query + 1};
  WGPURenderPassDescriptor descriptor{.label = to_native(name),
                                      .timestampWrites = stamps.querySet != nullptr ? &stamps : nullptr};
  WGPURenderPassColorAttachment color{.depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                      .loadOp = load_op(attachments.clear_color),
                                      .storeOp = WGPUStoreOp_Store};
  if (attachments.color != nullptr) {
    color.view = attachments.color->view();
    descriptor.colorAttachmentCount = 1;
    descriptor.colorAttachments = &color;
  }
  WGPURenderPassDepthStencilAttachment depth{.depthLoadOp = load_op(attachments.clear_depth),
                                             .depthStoreOp = WGPUStoreOp_Store};
  Handle<WGPUTextureViewImpl> layer;
  if (attachments.depth != nullptr) {
    layer = create_view(*attachments.depth, WGPUTextureViewDimension_2D, attachments.depth_layer, 1);
    depth.view = layer.get();
    descriptor.depthStencilAttachment = &depth;
  }
  return {device_, wgpuCommandEncoderBeginRenderPass(encoder(), &descriptor)};
}

void Commands::zero(const Buffer& buffer, std::optional<std::size_t> bytes) {
  wgpuCommandEncoderClearBuffer(encoder(), buffer.handle(), 0, bytes.value_or(buffer.size()));
}

void Commands::copy(const Buffer& from, std::size_t bytes, const Readback& to, std::size_t offset) {
  wgpuCommandEncoderCopyBufferToBuffer(encoder(), from.handle(), 0, to.handle(), offset, bytes);
}

void Commands::copy_rows(const Texture& from, int first_row, int rows, const Readback& to, std::size_t row_bytes) {
  const WGPUExtent3D extent = to_native(IVec2(from.size().x, rows));
  const WGPUTexelCopyTextureInfo source{.texture = from.handle(),
                                        .origin = {0, static_cast<std::uint32_t>(first_row), 0},
                                        .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo destination{{0, static_cast<std::uint32_t>(row_bytes), extent.height}, to.handle()};
  wgpuCommandEncoderCopyTextureToBuffer(encoder(), &source, &destination, &extent);
}

Result<> Commands::submit() {
  if (timer_ != nullptr) {
    if (!timer_->names_.empty()) {
      wgpuCommandEncoderResolveQuerySet(encoder(), timer_->queries_.get(), 0, 2 * timer_->names_.size(),
                                        timer_->resolved_.handle(), 0);
    }
    copy(timer_->resolved_, sizeof(Timestamps), timer_->result_);
  }
  const Handle<WGPUCommandBufferImpl> finished(wgpuCommandEncoderFinish(encoder(), nullptr));
  // wgpu-native aborts the process when it is given invalid commands.
  TALUS_TRY(device_.check());
  WGPUCommandBuffer buffer = finished.get();
  wgpuQueueSubmit(device_.queue(), 1, &buffer);
  if (timer_ != nullptr) timer_->result_.request();
  return device_.check();
}

}  // namespace talus::gpu
