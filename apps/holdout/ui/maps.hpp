#pragma once

#include "scene/moment.hpp"
#include "talus/client/charts.hpp"
#include "talus/gen/features.hpp"
#include "ui/theme.hpp"

namespace holdout {

/// The minimap, and the map of the island.
class Maps {
 public:
  /// `ui` must outlive it.
  explicit Maps(Ui& ui) : ui_(ui) {}
  ~Maps();
  Maps(const Maps&) = delete;
  Maps& operator=(const Maps&) = delete;

  /// It turns, so that `ahead` (x, z) is up.
  void draw_minimap(const Moment& moment, const DVec2& ahead);
  Rect minimap() const;
  void draw_island(const Moment& moment, const Bindings& keys);

 private:
  void follow_level(const std::shared_ptr<const Level>& level);
  void upload(OverlayTexture& texture, const Image& image);
  void draw_landmark(const std::string& kind, Vec2 at);
  /// `place` gives where a point is shown, if it is.
  void draw_marks(const Moment& moment, const std::function<std::optional<Vec2>(const DVec3&, bool always)>& place);

  Ui& ui_;
  TerrainCharter near_;
  std::optional<LevelCharter> island_;
  std::weak_ptr<const Level> level_;
  std::vector<gen::Marker> landmarks_;
  OverlayTexture near_texture_ = 0;
  OverlayTexture island_texture_ = 0;
};

}  // namespace holdout
