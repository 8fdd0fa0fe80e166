#include <sstream>

#include "gpu/browser/wire.hpp"
#include "talus/gpu/detail/device.hpp"

namespace talus::gpu {

// A page has one canvas, so it matters only whether there is a window.
Result<std::unique_ptr<Device>> Device::open(const std::optional<NativeWindow>& window) {
  std::unique_ptr<Device> device(new Device);
  TALUS_TRY(device->start());
  if (window) device->surface_.reset(new WGPUSurfaceImpl);
  return device;
}

Result<> Device::start() {
  const Result<std::string> opened = ask_page("gpu.open");
  TALUS_TRY(opened);
  int number = 0;
  std::istringstream fields(*opened);
  std::getline(fields >> number >> software_ >> timestamp_period_ >> std::ws, name_);
  const auto wire = std::make_shared<Wire>(number);
  device_.reset(new WGPUDeviceImpl{{wire, Wire::device}, wire->ask("gpu.failure")});
  queue_.reset(new WGPUQueueImpl{{wire, Wire::queue}});
  return {};
}

void Device::lose() {
  device_->call("destroy", "");
  if (!device_->failure) return;
  std::ignore = device_->wire->ask("gpu.failure").take();
  wait();
}

void Device::poll() {
  device_->wire->flush();
  device_->wire->deliver(false);
  if (!device_->failure || !device_->failure->answered()) return;
  // A loss is returned, and any other error is thrown.
  const Result<std::string> loss = std::exchange(device_->failure, {})->take();
  lost_ = loss.has_value();
  error_ = lost_ ? Error{*loss} : loss.error();
}

void Device::wait() {
  std::ignore = device_->wire->ask("gpu.finish").take();
  device_->wire->deliver(true);
  poll();
}

}  // namespace talus::gpu
