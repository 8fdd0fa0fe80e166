#pragma once

#include "talus/client/client.hpp"

namespace talus {

/// While it lives, Ctrl+C in the terminal or a request to terminate closes the window in good order, so that the world
/// is saved. A second one ends the program at once.
class QuitOnSignal final : public Layer {
 public:
  explicit QuitOnSignal(Client& client);
  ~QuitOnSignal() override;
  QuitOnSignal(const QuitOnSignal&) = delete;
  QuitOnSignal& operator=(const QuitOnSignal&) = delete;

  bool handle(const InputEvent&) override { return false; }
  void update(ClientFrame& frame) override;

 private:
  Client& client_;
};

}  // namespace talus
