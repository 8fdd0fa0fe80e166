#pragma once

#include "client/view/world_view.hpp"
#include "talus/client/pictures.hpp"
#include "talus/render/renderer.hpp"

namespace talus {

/// Takes pictures of snapshots, and keeps the meshes from one to the next.
class Studio {
 public:
  Studio(std::unique_ptr<gpu::Device> device, JobSystem& jobs, std::size_t pool_quads = Renderer::default_pool_quads);

  /// From the snapshot's camera, with its settings.
  Result<Picture> take(const std::shared_ptr<const Snapshot>& snapshot, const PictureOptions& options);

 private:
  std::unique_ptr<gpu::Device> device_;
  Renderer renderer_;
  WorldView view_;
};

}  // namespace talus
