#include "talus/gpu/detail/device.hpp"

namespace talus::gpu {

Device::~Device() {
  if (device_) wait();
}

Result<> Device::check() const {
  if (error_) return std::unexpected(*error_);
  return {};
}

}  // namespace talus::gpu
