#include "talus/client/quit_on_signal.hpp"

#include <csignal>

namespace talus {
namespace {

// A signal handler can reach nothing else.
volatile std::sig_atomic_t signalled = 0;

void note_signal(int number) {
  signalled = 1;
  std::signal(number, SIG_DFL);
}

}  // namespace

StopSignals::StopSignals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_signal);
}

StopSignals::~StopSignals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

bool StopSignals::received() const { return signalled != 0; }

void QuitOnSignal::update(ClientFrame& /*frame*/) {
  if (signals_.received()) client_.quit_at_once();
}

}  // namespace talus
