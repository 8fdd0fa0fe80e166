#pragma once

#include <memory>
#include <optional>
#include <string>

#include "talus/core/error.hpp"
#include "talus/gpu/handle.hpp"
#include "talus/gpu/native_window.hpp"

namespace talus::gpu {

/// A WebGPU device with the default limits. It must outlive all that is made from it, and one thread uses them all.
class Device {
 public:
  /// Opens the best GPU (that can show `window`, if there is one), or else lavapipe, which it says once on standard
  /// error. A driver named in VK_DRIVER_FILES is the only one tried.
  static Result<std::unique_ptr<Device>> open(const std::optional<NativeWindow>& window = {});
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const std::string& name() const { return name_; }
  /// The adapter is the processor.
  bool software() const { return software_; }
  /// Nanoseconds a timestamp tick, or 0 if passes cannot be timed.
  double timestamp_period() const { return timestamp_period_; }

  /// Fails from the first validation error, exhausted memory or loss of the device onwards.
  Result<> check() const;
  /// Notices finished work.
  void poll();
  /// Blocks until all submitted work has finished.
  void wait();

  WGPUDeviceImpl* handle() const { return device_.get(); }
  WGPUQueueImpl* queue() const { return queue_.get(); }

 private:
  friend class Surface;
  Device() = default;
  bool find_adapter(const std::optional<NativeWindow>& window);
  Result<> start();

  std::optional<Error> error_;
  Handle<WGPUInstanceImpl> instance_;
  Handle<WGPUSurfaceImpl> surface_;
  Handle<WGPUAdapterImpl> adapter_;
  Handle<WGPUDeviceImpl> device_;
  Handle<WGPUQueueImpl> queue_;
  std::string name_;
  bool software_ = false;
  double timestamp_period_ = 0;
};

}  // namespace talus::gpu
