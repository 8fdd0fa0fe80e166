#include "talus/gpu/detail/resources.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "gpu/conversions.hpp"
#include "talus/gpu/detail/commands.hpp"

namespace talus::gpu {
namespace {

constexpr std::size_t pixel_bytes = 4;

WGPUFlags flag_if(unsigned used, WGPUFlags flags) { return used != 0 ? flags : 0; }

WGPUBuffer create_buffer(const Device& device, std::size_t bytes, WGPUBufferUsage usage) {
  const WGPUBufferDescriptor descriptor{.usage = usage, .size = bytes};
  return wgpuDeviceCreateBuffer(device.handle(), &descriptor);
}

}  // namespace

WGPUTextureFormat to_native(Format format) {
  switch (format) {
    case Format::rgba8:
      return WGPUTextureFormat_RGBA8Unorm;
    case Format::bgra8:
      return WGPUTextureFormat_BGRA8Unorm;
    case Format::rgba16_float:
      return WGPUTextureFormat_RGBA16Float;
    case Format::rg32_uint:
      return WGPUTextureFormat_RG32Uint;
    case Format::depth32:
      return WGPUTextureFormat_Depth32Float;
  }
  return WGPUTextureFormat_Undefined;
}

Handle<WGPUTextureViewImpl> create_view(const Texture& texture, WGPUTextureViewDimension dimension,
                                        std::uint32_t first_layer, std::uint32_t layers) {
  const WGPUTextureViewDescriptor descriptor{.dimension = dimension,
                                             .mipLevelCount = 1,
                                             .baseArrayLayer = first_layer,
                                             .arrayLayerCount = layers,
                                             .aspect = WGPUTextureAspect_All};
  return Handle<WGPUTextureViewImpl>(wgpuTextureCreateView(texture.handle(), &descriptor));
}

Buffer::Buffer(Device& device, std::size_t bytes, unsigned uses) : device_(&device), size_(bytes) {
  const WGPUBufferUsage usage =
      WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | flag_if(uses & uniform, WGPUBufferUsage_Uniform) |
      flag_if(uses & storage, WGPUBufferUsage_Storage) | flag_if(uses & vertex, WGPUBufferUsage_Vertex) |
      flag_if(uses & index, WGPUBufferUsage_Index) | flag_if(uses & indirect, WGPUBufferUsage_Indirect) |
      flag_if(uses & queries, WGPUBufferUsage_QueryResolve);
  buffer_.reset(create_buffer(device, bytes, usage));
}

void Buffer::write_bytes(std::size_t offset, std::span<const std::byte> bytes) {
  if (!bytes.empty()) wgpuQueueWriteBuffer(device_->queue(), handle(), offset, bytes.data(), bytes.size());
}

Texture::Texture(Device& device, IVec2 size, Format format, unsigned uses, int layers)
    : device_(&device), size_(size), format_(format) {
  const WGPUTextureUsage usage = WGPUTextureUsage_TextureBinding |
                                 flag_if(uses & attachment, WGPUTextureUsage_RenderAttachment) |
                                 flag_if(uses & storage, WGPUTextureUsage_StorageBinding) |
                                 flag_if(uses & copy, WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst);
  WGPUTextureDescriptor descriptor{.usage = usage,
                                   .dimension = WGPUTextureDimension_2D,
                                   .size = to_native(size),
                                   .format = to_native(format),
                                   .mipLevelCount = 1,
                                   .sampleCount = 1};
  descriptor.size.depthOrArrayLayers = std::max(layers, 1);
  texture_.reset(wgpuDeviceCreateTexture(device.handle(), &descriptor));
  view_ = create_view(*this, layers > 0 ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D, 0,
                      std::max(layers, 1));
}

void Texture::write(IVec2 origin, IVec2 size, std::span<const std::uint8_t> pixels) {
  TALUS_ASSERT(pixels.size() == pixel_bytes * size.x * size.y);
  const WGPUExtent3D corner = to_native(origin);
  const WGPUExtent3D extent = to_native(size);
  const WGPUTexelCopyTextureInfo destination{
      .texture = handle(), .origin = {corner.width, corner.height, 0}, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{.bytesPerRow = static_cast<std::uint32_t>(pixel_bytes * size.x),
                                         .rowsPerImage = extent.height};
  wgpuQueueWriteTexture(device_->queue(), &destination, pixels.data(), pixels.size(), &layout, &extent);
}

Result<> Texture::read(std::span<std::uint8_t> pixels) const {
  const std::size_t row_bytes = pixel_bytes * size_.x;
  TALUS_ASSERT(pixels.size() == row_bytes * size_.y);
  // In strips, so that the largest picture needs little more memory than itself.
  const int strip_rows = std::min(size_.y, 512);
  const std::size_t padded_row = (row_bytes + 255) / 256 * 256;
  std::vector<std::byte> strip(padded_row * strip_rows);
  Readback readback(*device_, strip.size());
  for (int first = 0; first < size_.y; first += strip_rows) {
    const int rows = std::min(strip_rows, size_.y - first);
    Commands commands(*device_);
    commands.copy_rows(*this, first, rows, readback, padded_row);
    TALUS_TRY(commands.submit());
    readback.request();
    device_->wait();
    TALUS_TRY(device_->check());
    if (!readback.take(strip)) return fail("the GPU did not return the picture");
    for (int row = 0; row < rows; ++row) {
      std::memcpy(&pixels[(first + row) * row_bytes], &strip[row * padded_row], row_bytes);
    }
  }
  return {};
}

Sampler::Sampler(Device& device, Kind kind) {
  const WGPUAddressMode beyond = kind != Kind::color ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
  const WGPUSamplerDescriptor descriptor{
      .addressModeU = beyond,
      .addressModeV = beyond,
      .addressModeW = beyond,
      .magFilter = WGPUFilterMode_Linear,
      .minFilter = WGPUFilterMode_Linear,
      .mipmapFilter = WGPUMipmapFilterMode_Nearest,
      .compare = kind == Kind::at_least ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Undefined,
      .maxAnisotropy = 1};
  sampler_.reset(wgpuDeviceCreateSampler(device.handle(), &descriptor));
}

Readback::Readback(Device& device, std::size_t bytes)
    : buffer_(create_buffer(device, bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst)),
      size_(bytes),
      state_(std::make_shared<State>(State::idle)) {}

void Readback::request() {
  *state_ = State::waiting;
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* shared, void*) {
    const std::unique_ptr<std::shared_ptr<State>> state(static_cast<std::shared_ptr<State>*>(shared));
    **state = status == WGPUMapAsyncStatus_Success ? State::arrived : State::idle;
  };
  wgpuBufferMapAsync(handle(), WGPUMapMode_Read, 0, size_,
                     {.mode = WGPUCallbackMode_AllowProcessEvents,
                      .callback = on_mapped,
                      .userdata1 = new std::shared_ptr<State>(state_)});
}

bool Readback::waiting() const { return *state_ == State::waiting; }

bool Readback::take(std::span<std::byte> bytes) {
  TALUS_ASSERT(bytes.size() <= size_);
  if (*state_ != State::arrived) return false;
  std::memcpy(bytes.data(), wgpuBufferGetConstMappedRange(handle(), 0, size_), bytes.size());
  wgpuBufferUnmap(handle());
  *state_ = State::idle;
  return true;
}

}  // namespace talus::gpu
