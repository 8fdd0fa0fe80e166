#pragma once

#include <webgpu.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/detail/page.hpp"

namespace talus::gpu {

/// The calls for one GPUDevice, on their way to web/site/runtime/gpu.js. WebGPU answers only through its thread's event
/// loop, which a program that blocks never reaches, so the page's thread makes the calls for it.
class Wire {
 public:
  /// The numbers of the objects that the page starts with.
  enum Fixed : std::uint32_t { session, device, queue };

  /// `number` is the one that "gpu.open" gave.
  explicit Wire(int number) : number_(number) {}
  ~Wire();
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  /// `arguments` are JSON values, among which may be what `Remote::reference` and `attach` return.
  void call(std::uint32_t target, std::string_view method, std::string_view arguments = {}, std::uint32_t result = 0);
  /// Returns the number of what the call makes.
  std::uint32_t make(std::uint32_t target, std::string_view method, std::string_view arguments = {});
  /// Copies bytes for an argument of the next call.
  std::string attach(const void* data, std::size_t size);
  void release(std::uint32_t object) { released_.push_back(object); }

  /// Sends the calls so far.
  void flush();
  /// Sends them, and then calls a method of the "gpu" service with this device's number and `arguments`.
  PageCall ask(std::string_view method, std::string_view arguments = {});

  /// The bytes of a buffer that was mapped, in this memory.
  struct Mapping {
    PageCall call;
    WGPUBufferMapCallbackInfo listener;
    std::shared_ptr<std::string> bytes;
  };
  void expect(Mapping mapping) { mappings_.push_back(std::move(mapping)); }
  /// Tells the listeners of the mappings that have arrived, or with `all` of every one as it does.
  void deliver(bool all);

  /// The page destroys what is released, so it is told only while no encoder may still need it.
  void count_encoder(int change) { encoders_ += change; }

 private:
  int number_;
  std::uint32_t next_object_ = queue + 1;
  std::string calls_;
  std::string attached_;
  std::vector<std::uint32_t> released_;
  std::vector<Mapping> mappings_;
  int encoders_ = 0;
};

/// An object that lives on the page.
struct Remote {
  Remote(std::shared_ptr<Wire> to, std::uint32_t numbered) : wire(std::move(to)), number(numbered) {}
  ~Remote() {
    if (number > Wire::queue) wire->release(number);
  }
  Remote(const Remote&) = delete;
  Remote& operator=(const Remote&) = delete;

  std::string reference() const { return format_text(R"({{"$":{}}})", number); }

  template <class... Values>
  void call(std::string_view method, fmt::format_string<Values...> arguments, Values&&... values) const {
    wire->call(number, method, format_text(arguments, std::forward<Values>(values)...));
  }

  template <class Object, class... Values>
  Object* make(std::string_view method, fmt::format_string<Values...> arguments, Values&&... values) const {
    return new Object{{wire, wire->make(number, method, format_text(arguments, std::forward<Values>(values)...))}};
  }

  std::shared_ptr<Wire> wire;
  std::uint32_t number;
};

}  // namespace talus::gpu

// What the handles of <webgpu.h> point to.
struct WGPUAdapterImpl {};
struct WGPUBindGroupImpl : talus::gpu::Remote {};
struct WGPUBindGroupLayoutImpl : talus::gpu::Remote {};
struct WGPUCommandBufferImpl : talus::gpu::Remote {};
struct WGPUCommandEncoderImpl : talus::gpu::Remote {};
struct WGPUComputePassEncoderImpl : talus::gpu::Remote {};
struct WGPUComputePipelineImpl : talus::gpu::Remote {};
struct WGPUInstanceImpl {};
struct WGPUQuerySetImpl : talus::gpu::Remote {};
struct WGPUQueueImpl : talus::gpu::Remote {};
struct WGPURenderPassEncoderImpl : talus::gpu::Remote {};
struct WGPURenderPipelineImpl : talus::gpu::Remote {};
struct WGPUSamplerImpl : talus::gpu::Remote {};
struct WGPUShaderModuleImpl : talus::gpu::Remote {};
struct WGPUTextureImpl : talus::gpu::Remote {};
struct WGPUTextureViewImpl : talus::gpu::Remote {};

struct WGPUBufferImpl : talus::gpu::Remote {
  std::shared_ptr<std::string> mapped;
};

struct WGPUDeviceImpl : talus::gpu::Remote {
  std::optional<talus::PageCall> failure;  ///< Is answered at the first error.
};

struct WGPUSurfaceImpl {
  bool acquired = false;
  std::optional<talus::PageCall> refresh;  ///< Is answered when the screen is ready for the next picture.
};
