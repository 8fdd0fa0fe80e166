#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "talus/core/math.hpp"
#include "talus/gpu/detail/device.hpp"

namespace talus::gpu {

/// Every buffer can be written by the processor and copied to and from.
class Buffer {
 public:
  enum Use : unsigned { uniform = 1, storage = 2, vertex = 4, index = 8, indirect = 16, queries = 32 };

  Buffer() = default;
  /// `uses` combines values of Use. It starts as zeros.
  Buffer(Device& device, std::size_t bytes, unsigned uses);

  std::size_t size() const { return size_; }
  WGPUBufferImpl* handle() const { return buffer_.get(); }

  /// Takes effect before the next submitted commands. The offset and the size are multiples of 4.
  void write_bytes(std::size_t offset, std::span<const std::byte> bytes);
  /// Writes a contiguous range of plain values, starting at the one numbered `first`.
  template <class Range>
  void write(const Range& values, std::size_t first = 0) {
    write_bytes(first * sizeof(*std::data(values)), std::as_bytes(std::span(values)));
  }
  template <class Value>
  void set(const Value& value) {
    write(std::span(&value, 1));
  }

 private:
  Device* device_ = nullptr;
  Handle<WGPUBufferImpl> buffer_;
  std::size_t size_ = 0;
};

enum class Format { rgba8, bgra8, rgba16_float, rg32_uint, depth32 };

/// A 2D texture with one mip level, or an array of them. Shaders can read every one.
class Texture {
 public:
  enum Use : unsigned { attachment = 1, storage = 2, copy = 4 };
  static constexpr int max_side = 8192;

  Texture() = default;
  /// `uses` combines values of Use. With `layers`, even 1, it is an array.
  Texture(Device& device, IVec2 size, Format format, unsigned uses, int layers = 0);

  explicit operator bool() const { return texture_ != nullptr; }
  IVec2 size() const { return size_; }
  Format format() const { return format_; }
  WGPUTextureImpl* handle() const { return texture_.get(); }
  WGPUTextureViewImpl* view() const { return view_.get(); }

  /// Replaces a rectangle of a texture of four bytes a pixel.
  void write(IVec2 origin, IVec2 size, std::span<const std::uint8_t> pixels);
  /// Waits for all submitted work, and returns the pixels of a texture of four bytes each.
  Result<> read(std::span<std::uint8_t> pixels) const;

 private:
  friend class Surface;

  Device* device_ = nullptr;
  Handle<WGPUTextureImpl> texture_;
  Handle<WGPUTextureViewImpl> view_;
  IVec2 size_{0};
  Format format_ = Format::rgba8;
};

/// Filters linearly.
class Sampler {
 public:
  /// `color` clamps to the edge, and `repeating` does not. `at_least` repeats, and gives the share of depths that the
  /// reference reaches.
  enum class Kind { color, repeating, at_least };

  Sampler(Device& device, Kind kind);
  WGPUSamplerImpl* handle() const { return sampler_.get(); }

 private:
  Handle<WGPUSamplerImpl> sampler_;
};

/// Memory that commands copy into and that the processor reads later, without waiting.
class Readback {
 public:
  Readback(Device& device, std::size_t bytes);

  /// Call it after submitting the copies.
  void request();
  /// Requested, and not yet seen to finish by `Device::poll` or `wait`.
  bool waiting() const;
  /// Copies out what arrived and makes the memory ready for more. False if nothing arrived.
  bool take(std::span<std::byte> bytes);

  WGPUBufferImpl* handle() const { return buffer_.get(); }

 private:
  enum class State { idle, waiting, arrived };

  Handle<WGPUBufferImpl> buffer_;
  std::size_t size_;
  std::shared_ptr<State> state_;  // The callback may come after this has gone.
};

}  // namespace talus::gpu
