#pragma once

#include <string_view>
#include <vector>

#include "client/ambience/ambience_model.hpp"
#include "client/view/detail.hpp"
#include "client/view/governor.hpp"
#include "talus/host/settings.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// What the settings ask of one frame or picture.
struct ViewPlan {
  std::string_view preset;
  Detail detail;
  Frame frame;      ///< All but its camera, its ambience and its overlay.
  int samples = 1;  ///< Frames to blend for a still.
  AmbienceBudget ambience;
};

/// The settings that `plan_view` reads, besides the host's `quality` and `time_of_day`.
std::vector<Setting> view_settings();

/// `size` is that of the window or the picture. `effort` applies to a window in software, unless settings override it.
/// The world must outlive the plan.
ViewPlan plan_view(const Snapshot& world, bool software, Frame::Kind kind, IVec2 size, const Effort& effort = {});

/// From the centre of a frame's picture to its edges, at a distance of 1.
Vec2 picture_reach(const Frame& frame);

}  // namespace talus
