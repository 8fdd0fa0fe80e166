#pragma once

#include "talus/gpu/detail/resources.hpp"

namespace talus::gpu {

/// The pictures of the window that a device was opened with. They hold sRGB values that shaders encode themselves.
class Surface {
 public:
  static Result<Surface> open(Device& device);

  /// Takes effect at the next `acquire`.
  void resize(IVec2 size) { wanted_size_ = size; }

  /// The texture to draw the next picture in, valid until `present`. Null when the window has none to give just now,
  /// as while it is minimised.
  Result<const Texture*> acquire();
  /// Shows the acquired texture, if there is one.
  void present();

 private:
  Surface(Device& device, Format format, bool mailbox) : device_(&device), format_(format), mailbox_(mailbox) {}
  void configure();

  Device* device_;
  Format format_;
  bool mailbox_;
  IVec2 wanted_size_{0};
  IVec2 size_{0};
  Texture current_;
};

}  // namespace talus::gpu
