#pragma once

#include "options.hpp"
#include "talus/client/loading_screen.hpp"
#include "talus/client/sound_layer.hpp"
#include "ui/controls.hpp"
#include "ui/feedback.hpp"
#include "ui/maps.hpp"
#include "ui/panels.hpp"
#include "ui/save_slot.hpp"
#include "ui/settings.hpp"

namespace holdout {

/// The game in its window: which page is up, and what leads from one to another.
class Shell final : public Layer {
 public:
  /// All but `options` must outlive it.
  Shell(Client& client, SoundLayer& sound, SaveSlot& slot, Options options);

  bool handle(const InputEvent& event) override;
  void update(ClientFrame& frame) override;

 private:
  /// The last three open by themselves.
  enum class Page : std::uint8_t { title, waiting, play, craft, map, pause, settings, controls, dawn, victory, death };

  void open(Page page);
  void define_actions();
  bool take_click();
  void write_settings();
  bool is_in_game() const { return page_ >= Page::play && page_ <= Page::pause; }
  void new_game();
  void load();
  void save();
  void tell(std::string news, bool is_bad = false);
  void follow_game(const Snapshot& world);
  void show_world(ClientFrame& frame);
  void show_page(const ClientFrame& frame);
  Menu menu_of(const State& state);
  void print_status(const ClientFrame& frame);

  Client& client_;
  SoundLayer& sound_;
  SaveSlot& slot_;
  Options options_;
  Preferences preferences_;
  Viewer viewer_;
  Controls controls_;
  InputActions actions_;
  ControlsPage controls_page_;
  Feedback feedback_;
  Ui ui_;
  Maps maps_{ui_};
  LoadingScreen loading_;

  Page page_ = Page::title;
  Page before_settings_ = Page::title;
  int selected_ = 0;
  double now_ = 0;
  double opened_at_ = 0;
  double reported_at_ = 0;
  std::string news_;
  bool news_is_bad_ = false;
  double news_at_ = 0;
  SaveStatus saves_;
  std::vector<Rect> slots_;  // Of the hotbar, in the last frame.
};

}  // namespace holdout
