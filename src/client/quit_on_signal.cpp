#include "talus/client/quit_on_signal.hpp"

#include <csignal>
#include <ctime>

namespace talus {
namespace {

// A signal handler can reach nothing else.
volatile std::sig_atomic_t signalled = 0;
volatile std::time_t signalled_at = 0;

// A later signal ends a program that is stuck. One that follows at once is an echo: `timeout` sends two.
void note_signal(int number) {
  const bool insists = signalled != 0 && std::time(nullptr) > signalled_at + 1;
  if (signalled == 0) signalled_at = std::time(nullptr);
  signalled = 1;
  std::signal(number, insists ? SIG_DFL : note_signal);
  if (insists) std::raise(number);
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
