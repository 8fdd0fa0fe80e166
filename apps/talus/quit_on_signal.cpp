#include "quit_on_signal.hpp"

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

QuitOnSignal::QuitOnSignal(Client& client) : client_(client) {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_signal);
}

QuitOnSignal::~QuitOnSignal() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

void QuitOnSignal::update(ClientFrame& /*frame*/) {
  if (signalled != 0) client_.quit();
}

}  // namespace talus
