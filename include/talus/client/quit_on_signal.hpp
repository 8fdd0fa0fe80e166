#pragma once

#include "talus/client/client.hpp"

namespace talus {

/// While it lives, the first SIGINT or SIGTERM is only noted. Another, two seconds later, ends the program.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  bool received() const;
};

/// Lets such a signal end the game in good order, so that it is saved.
class QuitOnSignal final : public Layer {
 public:
  explicit QuitOnSignal(Client& client) : client_(client) {}

  void update(ClientFrame& frame) override;

 private:
  Client& client_;
  StopSignals signals_;
};

}  // namespace talus
