#pragma once

#include <optional>
#include <string>

#include "talus/client/client.hpp"
#include "talus/client/sprite.hpp"

namespace talus {

/// Covers the window until the first view of a world is complete, or for ten seconds at most, then fades away.
class LoadingScreen {
 public:
  /// `textures` must outlive it.
  LoadingScreen(OverlayTextures& textures, std::string title, std::string caption);

  /// Adds to the frame's overlay.
  void update(ClientFrame& frame);
  bool finished() const { return finished_at_.has_value(); }

 private:
  Sprite words_;
  std::string title_;
  std::string caption_;
  IVec2 drawn_size_{0};
  std::size_t most_pending_ = 0;
  float progress_ = 0;
  std::optional<double> finished_at_;
};

}  // namespace talus
