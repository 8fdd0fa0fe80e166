#include "gpu/browser/wire.hpp"
#include "talus/gpu/detail/surface.hpp"

// A canvas's own texture lasts only until the page's task ends, so frames are drawn into ours and then copied.
namespace talus::gpu {

Result<Surface> Surface::open(Device& device) {
  TALUS_ASSERT(device.surface_ != nullptr);
  return device.device_->wire->ask("gpu.attach").take().transform([&](const std::string& format) {
    // A software adapter is slow enough without also waiting for the screen.
    return Surface(device, format == "bgra8unorm" ? Format::bgra8 : Format::rgba8, device.software());
  });
}

void Surface::configure() {
  size_ = wanted_size_;
  current_ = Texture(*device_, glm::min(size_, Texture::max_side), format_, Texture::attachment | Texture::copy);
}

Result<const Texture*> Surface::acquire() {
  present();
  TALUS_TRY(device_->check());
  if (wanted_size_.x <= 0 || wanted_size_.y <= 0) return nullptr;
  if (size_ != wanted_size_) configure();
  device_->surface_->acquired = true;
  return &current_;
}

void Surface::present() {
  WGPUSurfaceImpl& surface = *device_->surface_;
  if (!std::exchange(surface.acquired, false)) return;
  Wire& wire = *device_->device_->wire;
  wire.call(Wire::session, "present", current_.handle()->reference());
  wire.flush();
  if (mailbox_) return;
  // Returns at once if the screen has refreshed since the last frame.
  if (surface.refresh) std::ignore = surface.refresh->take();
  surface.refresh.emplace("window.refresh");
}

}  // namespace talus::gpu
