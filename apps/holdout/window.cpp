#include "window.hpp"

#include "talus/client/quit_on_signal.hpp"
#include "ui/shell.hpp"

namespace holdout {
namespace {

Result<> run_window(Host& host, SaveSlot& slot, const Options& options) {
  const auto client = Window::open("Holdout", {1280, 720}).and_then([&](std::unique_ptr<Window> window) {
    return Client::open(host, std::move(window));
  });
  TALUS_TRY(client);
  QuitOnSignal signals(**client);
  SoundLayer sound;
  Shell shell(**client, sound, slot, options);
  return (*client)->run(std::array<Layer*, 3>{&signals, &shell, &sound});
}

}  // namespace

Result<> play_in_window(Host& host, const Options& options, const std::optional<std::string>& save) {
  SaveSlot slot(options.saves, save);
  const Result<> played = run_window(host, slot, options);
  const State& state = game_of(host).state();
  // Even if the window has failed.
  const Result<> saved =
      state.is_running() && slot.has_file() ? host.execute(slot.save(state, true)).result() : Result<>();
  return played ? saved : played;
}

}  // namespace holdout
