#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/core/native_window.hpp"
#include "talus/gpu/detail/handle.hpp"

namespace talus::gpu {

struct Recipe;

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
  /// The system has taken the device away, as when a driver restarts. Another can be opened.
  bool lost() const { return lost_; }
  /// Does to it what the system would.
  void lose();

  std::chrono::system_clock::time_point opened() const { return opened_; }
  /// Makes again the pipelines whose shaders' sources have changed. If one has a mistake, all stay as they were.
  Result<> recompile();

  /// Notices finished work.
  void poll();
  /// Blocks until all submitted work has finished.
  void wait();

  WGPUDeviceImpl* handle() const { return device_.get(); }
  WGPUQueueImpl* queue() const { return queue_.get(); }

 private:
  friend class Surface;
  friend class ComputePipeline;
  friend class RasterPipeline;
  Device() = default;
  bool find_adapter(const std::optional<NativeWindow>& window);
  Result<> start();
  std::shared_ptr<Recipe> keep(Recipe recipe);

  std::optional<Error> error_;
  bool lost_ = false;
  Handle<WGPUInstanceImpl> instance_;
  Handle<WGPUSurfaceImpl> surface_;
  Handle<WGPUAdapterImpl> adapter_;
  Handle<WGPUDeviceImpl> device_;
  Handle<WGPUQueueImpl> queue_;
  std::string name_;
  std::vector<std::weak_ptr<Recipe>> recipes_;
  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  bool software_ = false;
  double timestamp_period_ = 0;
};

}  // namespace talus::gpu
