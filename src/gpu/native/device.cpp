#include "talus/gpu/detail/device.hpp"

#include <wgpu.h>

#include <cstdio>
#include <mutex>

#include "gpu/native/software_driver.hpp"
#include "gpu/native/window_surface.hpp"

namespace talus::gpu {
namespace {

void record(void* place, std::string_view kind, WGPUStringView message) {
  auto& error = *static_cast<std::optional<Error>*>(place);
  if (!error) error = Error{format_text("{}: {}", kind, from_native(message))};
}

void on_error(const WGPUDevice*, WGPUErrorType type, WGPUStringView message, void* place, void*) {
  record(place, type == WGPUErrorType_OutOfMemory ? "the GPU is out of memory" : "the GPU refused a call", message);
}

void on_loss(const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* place, void* lost) {
  record(place, "the GPU was lost", message);
  *static_cast<bool*>(lost) = true;
}

// wgpu-native answers requests before they return.
template <class Status, class Object>
void on_answer(Status, Object* object, WGPUStringView message, void* handle, void* reason) {
  static_cast<Handle<Object>*>(handle)->reset(object);
  if (reason != nullptr) *static_cast<std::string*>(reason) = from_native(message);
}

}  // namespace

Result<std::unique_ptr<Device>> Device::open(const std::optional<NativeWindow>& window) {
  std::unique_ptr<Device> device(new Device);
  const auto attempt = [&] { return device->find_adapter(window); };
  if (!attempt()) {
    const char* purpose = window ? " that can draw in this window" : "";
    if (driver_is_chosen()) {
      return fail("no GPU{}: the Vulkan driver named in VK_DRIVER_FILES or VK_ICD_FILENAMES offers none", purpose);
    }
    if (!try_software_drivers(attempt)) {
      return fail("no GPU{}, and no software renderer: install a Vulkan driver or Mesa's lavapipe", purpose);
    }
  }
  TALUS_TRY(device->start());
  if (device->software()) {
    static std::once_flag said;
    std::call_once(said, [&] {
      std::fprintf(stderr, "talus: no GPU; drawing in software with lavapipe, %s\n", device->name().c_str());
    });
  }
  return device;
}

bool Device::find_adapter(const std::optional<NativeWindow>& window) {
  surface_.reset();
  const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                  .backends = WGPUInstanceBackend_Primary,
                                  .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  instance_.reset(wgpuCreateInstance(&descriptor));
  // Making a surface with no driver at all would abort.
  if (!instance_ || wgpuInstanceEnumerateAdapters(instance_.get(), nullptr, nullptr) == 0) return false;
  if (window) surface_.reset(create_surface(instance_.get(), *window));

  const WGPURequestAdapterOptions options{.featureLevel = WGPUFeatureLevel_Core,
                                          .powerPreference = WGPUPowerPreference_HighPerformance,
                                          .compatibleSurface = surface_.get()};
  wgpuInstanceRequestAdapter(
      instance_.get(), &options,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_answer, .userdata1 = &adapter_});
  return adapter_ != nullptr;
}

Result<> Device::start() {
  WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
  wgpuAdapterGetInfo(adapter_.get(), &info);
  name_ = from_native(info.device);
  software_ = info.adapterType == WGPUAdapterType_CPU;
  wgpuAdapterInfoFreeMembers(info);

  const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
  const bool timed = wgpuAdapterHasFeature(adapter_.get(), timestamps) != 0;
  const WGPUDeviceDescriptor descriptor{.requiredFeatureCount = timed ? 1U : 0U,
                                        .requiredFeatures = &timestamps,
                                        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                                                   .callback = on_loss,
                                                                   .userdata1 = &error_,
                                                                   .userdata2 = &lost_},
                                        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = &error_}};
  std::string reason;
  wgpuAdapterRequestDevice(
      adapter_.get(), &descriptor,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_answer, .userdata1 = &device_, .userdata2 = &reason});
  if (!device_) return fail("cannot open {}: {}", name_, reason);
  queue_.reset(wgpuDeviceGetQueue(device_.get()));
  if (timed) timestamp_period_ = wgpuQueueGetTimestampPeriod(queue_.get());
  return {};
}

void Device::lose() {
  wait();
  wgpuDeviceDestroy(device_.get());
  on_loss(nullptr, WGPUDeviceLostReason_Destroyed, to_native("it was destroyed"), &error_, &lost_);
}

// wgpu-native aborts the process when a lost device is polled.
void Device::poll() {
  if (!lost_) wgpuDevicePoll(device_.get(), 0, nullptr);
}

void Device::wait() {
  if (!lost_) wgpuDevicePoll(device_.get(), 1, nullptr);
}

}  // namespace talus::gpu
