#pragma once

#include "editor/lens.hpp"
#include "talus/host/host_thread.hpp"

namespace talus::editor {

struct SurfacePoint {
  DVec3 at{0};
  DVec3 normal{0, 1, 0};
  std::string material;
  Vec3 color{0};
};

/// Asks the host what a ray hits, with one question out at a time, so its answer is a frame or two old.
class Probe {
 public:
  /// `host` must outlive it.
  explicit Probe(HostThread& host) : host_(host) {}

  const std::optional<SurfacePoint>& follow(const Ray& ray);

 private:
  HostThread& host_;
  bool is_asking_ = false;
  std::optional<SurfacePoint> hit_;
};

/// Three numbers of a reply, or zeros.
DVec3 triple_in(const Reply& reply, const char* key);

}  // namespace talus::editor
