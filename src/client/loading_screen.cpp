#include "talus/client/loading_screen.hpp"

#include <utility>

#include "client/hud_style.hpp"

namespace talus {
namespace {

constexpr double longest_seconds = 10;
constexpr double patient_seconds = 3;  // After which a coarse view will do.
constexpr double fade_seconds = 0.3;

}  // namespace

LoadingScreen::LoadingScreen(OverlayTextures& textures, std::string title, std::string caption)
    : words_(textures), title_(std::move(title)), caption_(std::move(caption)) {}

void LoadingScreen::update(ClientFrame& frame) {
  using namespace hud_style;
  const bool has_statistics = drawn_size_ != IVec2(0);  // They describe the previous frame.
  const std::size_t pending = frame.stats.pending_jobs;
  const double enough_seconds = frame.stats.terrain.has_horizon ? patient_seconds : longest_seconds;
  if (!finished_at_ && ((has_statistics && pending == 0) || frame.time > enough_seconds)) finished_at_ = frame.time;
  const auto opacity = static_cast<float>(1 - (frame.time - finished_at_.value_or(frame.time)) / fade_seconds);
  if (opacity <= 0) return;

  const float scale = scale_for(frame.size);
  if (std::exchange(drawn_size_, frame.size) != frame.size) {
    Canvas canvas({480, 100}, scale);
    canvas.text(title_, {240, 52}, {.size = 56, .color = ink, .bold = true, .align = 0.5F});
    canvas.text(caption_, {240, 88}, {.size = 16, .color = dim_ink, .align = 0.5F});
    words_.replace(canvas);
  }
  most_pending_ = std::max(most_pending_, pending);
  if (pending > 0) progress_ = std::max(progress_, 1 - static_cast<float>(pending) / static_cast<float>(most_pending_));
  OverlayList& list = frame.overlay.emplace_back();
  const Vec2 centre = Vec2(frame.size) / 2.0F;
  const Vec2 bar = Vec2(240, 4) * scale;
  const Vec2 bar_corner = centre + Vec2(-bar.x / 2, 24 * scale);
  add_rectangle(list, 0, Vec2(0), frame.size, {panel.rgb, opacity});
  add_rectangle(list, 0, bar_corner, bar, ink.faded(0.15F * opacity));
  add_rectangle(list, 0, bar_corner, bar * Vec2(finished() ? 1 : progress_, 1), accent.faded(opacity));
  words_.show(list, centre + Vec2(0, 16 * scale), {0.5F, 1}, opacity);
}

}  // namespace talus
