#pragma once

#include <memory>

#include "talus/client/client.hpp"

namespace talus {

/// A panel of timings, counts and live settings, which F3 shows and hides. It changes settings with the `set` command,
/// and takes the mouse only while that is free and over it.
class DebugOverlay final : public Layer {
 public:
  /// `client` must outlive it.
  explicit DebugOverlay(Client& client);
  ~DebugOverlay() override;

  bool handle(const InputEvent& event) override;
  void update(ClientFrame& frame) override;
  bool visible() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
