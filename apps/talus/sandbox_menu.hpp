#pragma once

#include <set>

#include "play.hpp"
#include "sandbox.hpp"
#include "talus/client/preferences.hpp"

namespace talus {

/// The sandbox's menu, which pauses the world: new worlds, saves, settings and controls.
class SandboxMenu final : public Layer {
 public:
  /// It is the top layer. `client` and `sandbox` must outlive it, and the bindings must be complete.
  SandboxMenu(Client& client, Sandbox& sandbox, const PlayOptions& options);

  /// For a layer that has its own use for the menu's key.
  void keep_shut_while(std::function<bool()> is_busy) { is_busy_ = std::move(is_busy); }

  bool handle(const InputEvent& event) override;
  void update(ClientFrame& frame) override;
  Message status() const;

 private:
  enum class Page : std::uint8_t { closed, main, world, load, settings, controls };

  void open(Page page);
  MenuItem link(const char* label, Page page);
  Menu main_menu();
  Menu world_menu();
  Menu load_menu();
  Menu settings_menu();
  void apply_preferences();
  void write_preferences();

  Client& client_;
  Sandbox& sandbox_;
  InputActions actions_;
  Preferences preferences_;
  std::set<std::string> imposed_;  // Preferences that go before the world's own settings.
  Ui ui_;
  ControlsPage controls_;
  std::function<bool()> is_busy_;

  Page page_ = Page::closed;
  int selected_ = 0;
  std::string selected_label_;
  bool was_captured_ = false;
  double now_ = 0;
  std::optional<std::uint64_t> world_;  // The one that the preferences were last applied to.
  WorldOptions next_;
  std::vector<std::string> saves_;
  std::size_t first_save_ = 0;  // Of those that are listed.
};

}  // namespace talus
