#pragma once

#include "client/cast/cast_view.hpp"
#include "client/view/stages.hpp"
#include "talus/client/pictures.hpp"

namespace talus {

/// Takes pictures of snapshots, and keeps the meshes from one to the next.
class Studio {
 public:
  Studio(std::unique_ptr<gpu::Device> device, JobSystem& jobs, std::size_t pool_quads = Renderer::default_pool_quads);

  /// A picture that is one of many. Its particles are those that were followed.
  struct FilmFrame {
    double fraction = 1;  ///< Of the snapshot's tick.
    int samples = 0;      ///< 0 for the preset's.
  };

  void follow(const Snapshot& snapshot, double fraction, std::span<const Events> events);
  /// From the snapshot's camera, with its settings, and with the particles that `past` leaves.
  Result<Picture> take(const std::shared_ptr<const Snapshot>& snapshot, const PictureOptions& options,
                       const std::deque<Trail::Moment>& past = {}, const std::optional<FilmFrame>& film = {});

 private:
  CastView cast_;
  std::unique_ptr<gpu::Device> device_;
  Stages stages_;
};

}  // namespace talus
