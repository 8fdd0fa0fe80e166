#pragma once

#include "talus/client/client.hpp"
#include "talus/client/fly_camera.hpp"
#include "talus/client/hud.hpp"
#include "talus/client/input_actions.hpp"

namespace talus {

struct ExplorerOptions {
  bool free_camera = false;
  double autopilot = 0;           ///< m/s; 0 for none.
  std::string screenshots;        ///< A folder; empty for none.
  double screenshot_seconds = 1;  ///< Between them.
};

/// The sandbox's means of looking around large worlds: the free camera and its autopilot, portals, the terrain's
/// overlays and periodic screenshots.
class Explorer {
 public:
  /// All must outlive it.
  Explorer(Client& client, Hud& hud, FirstPersonCamera& camera, ExplorerOptions options);

  /// Returns whether the sandbox should leave the event alone.
  bool handle(const InputEvent& event);
  /// `way` is as for FlyCamera. It moves the camera if that is free, and may put the frame in the next world early.
  void update(ClientFrame& frame, const Vec3& way, bool boosted);
  /// Has the frame saved if a screenshot is due.
  void offer_screenshot(ClientFrame& frame);

  bool is_free() const { return options_.free_camera; }
  /// The free camera has passed through a portal, and so is in the right place for the world that the host has entered.
  bool take_arrival(const Snapshot& world);
  Message status() const;

 private:
  void toggle_free_camera();
  void toggle_portal(const std::string& level);
  void toggle_overlay(const std::string& overlay);
  void fly(ClientFrame& frame, const Vec3& way, bool boosted);
  void tell(std::string news) { hud_.notify(std::move(news), now_, Hud::Tone::news); }

  Client& client_;
  Hud& hud_;
  FirstPersonCamera& camera_;
  ExplorerOptions options_;
  InputActions actions_;
  FlyCamera flight_;
  std::shared_ptr<const Snapshot> world_;
  std::optional<int> bound_for_;  // The world beyond a portal that the free camera has crossed.
  double now_ = 0;
  double next_screenshot_ = 0;
  int screenshots_ = 0;
};

}  // namespace talus
