#pragma once

#include <span>
#include <vector>

#include "render/layouts.hpp"
#include "render/lens.hpp"

namespace talus {

/// A frame's lamps, sorted into the clusters of the view that lamps.wgsl describes.
class LampClusters {
 public:
  explicit LampClusters(gpu::Device& device) : device_(device) {}

  /// Keeps those of `lamps` that reach the view.
  void update(std::span<const Lamp> lamps, const DVec3& eye, const Lens& lens);

  std::size_t count() const { return records_.size(); }
  /// Of 32 bits, in a mask.
  std::uint32_t words() const { return (records_.size() + 31) / 32; }
  const gpu::Buffer& lamps() const { return lamps_; }
  const gpu::Buffer& masks() const { return masks_; }

 private:
  gpu::Device& device_;
  std::vector<layout::LampRecord> records_;
  gpu::Buffer lamps_;
  gpu::Buffer masks_;
};

}  // namespace talus
