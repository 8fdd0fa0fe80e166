#pragma once

#include "talus/client/client.hpp"
#include "talus/client/hud.hpp"

namespace talus {

/// Has the host look at the level's files a few times a second, and tells the player what comes of it.
class LiveReload final : public Layer {
 public:
  static constexpr double interval_seconds = 0.2;

  /// Both must outlive it.
  LiveReload(HostThread& host, Hud& hud) : host_(host), hud_(hud) {}

  void update(ClientFrame& frame) override;

 private:
  HostThread& host_;
  Hud& hud_;
  double asked_at_ = -interval_seconds;
  bool is_asking_ = false;
  std::uint64_t reloads_ = 0;
};

}  // namespace talus
