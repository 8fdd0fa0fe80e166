#include "talus/gpu/detail/surface.hpp"

#include <algorithm>

#include "gpu/native/window_surface.hpp"

namespace talus::gpu {

WGPUSurface create_surface(WGPUInstance instance, const NativeWindow& window) {
  const auto create = [&](const auto& source) {
    const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
    return wgpuInstanceCreateSurface(instance, &descriptor);
  };
  switch (window.system) {
    case NativeWindow::System::x11:
      return create(
          WGPUSurfaceSourceXlibWindow{{nullptr, WGPUSType_SurfaceSourceXlibWindow}, window.display, window.x11_window});
    case NativeWindow::System::wayland:
      return create(WGPUSurfaceSourceWaylandSurface{
          {nullptr, WGPUSType_SurfaceSourceWaylandSurface}, window.display, window.handle});
    case NativeWindow::System::windows:
      return create(
          WGPUSurfaceSourceWindowsHWND{{nullptr, WGPUSType_SurfaceSourceWindowsHWND}, window.display, window.handle});
    case NativeWindow::System::macos:
      return create(WGPUSurfaceSourceMetalLayer{{nullptr, WGPUSType_SurfaceSourceMetalLayer}, window.handle});
  }
  return nullptr;
}

Result<Surface> Surface::open(Device& device) {
  TALUS_ASSERT(device.surface_ != nullptr);
  WGPUSurfaceCapabilities offered{};
  wgpuSurfaceGetCapabilities(device.surface_.get(), device.adapter_.get(), &offered);
  const std::span formats(offered.formats, offered.formatCount);
  const bool bgra = std::ranges::contains(formats, to_native(Format::bgra8));
  const bool rgba = std::ranges::contains(formats, to_native(Format::rgba8));
  // A software adapter is slow enough without also waiting for the screen.
  const bool mailbox =
      device.software() &&
      std::ranges::contains(std::span(offered.presentModes, offered.presentModeCount), WGPUPresentMode_Mailbox);
  wgpuSurfaceCapabilitiesFreeMembers(offered);
  if (!bgra && !rgba) return fail("{} offers no 8-bit colour format for this window", device.name());
  return Surface(device, bgra ? Format::bgra8 : Format::rgba8, mailbox);
}

void Surface::configure() {
  size_ = wanted_size_;
  const WGPUExtent3D extent = to_native(glm::min(size_, Texture::max_side));
  const WGPUSurfaceConfiguration configuration{
      .device = device_->handle(),
      .format = to_native(format_),
      .usage = WGPUTextureUsage_RenderAttachment,
      .width = extent.width,
      .height = extent.height,
      .alphaMode = WGPUCompositeAlphaMode_Auto,
      .presentMode = mailbox_ ? WGPUPresentMode_Mailbox : WGPUPresentMode_Fifo};
  wgpuSurfaceConfigure(device_->surface_.get(), &configuration);
}

Result<const Texture*> Surface::acquire() {
  present();
  TALUS_TRY(device_->check());
  if (wanted_size_.x <= 0 || wanted_size_.y <= 0) return nullptr;
  if (size_ != wanted_size_) configure();
  WGPUSurfaceTexture next{.status = WGPUSurfaceGetCurrentTextureStatus_Error};
  wgpuSurfaceGetCurrentTexture(device_->surface_.get(), &next);
  Handle<WGPUTextureImpl> texture(next.texture);
  switch (next.status) {
    case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
    case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal:
      break;
    case WGPUSurfaceGetCurrentTextureStatus_Outdated:
    case WGPUSurfaceGetCurrentTextureStatus_Lost:
      size_ = IVec2(0);
      return nullptr;
    case WGPUSurfaceGetCurrentTextureStatus_Timeout:
      return nullptr;
    default:
      return fail("{} can no longer draw in the window", device_->name());
  }
  current_.device_ = device_;
  current_.view_.reset(wgpuTextureCreateView(texture.get(), nullptr));
  current_.texture_ = std::move(texture);
  current_.size_ = glm::min(size_, Texture::max_side);
  current_.format_ = format_;
  return &current_;
}

void Surface::present() {
  if (!current_) return;
  if (!device_->lost()) wgpuSurfacePresent(device_->surface_.get());
  current_ = {};
}

}  // namespace talus::gpu
