#pragma once

#include "talus/client/hud.hpp"
#include "talus/client/ui.hpp"

namespace talus {

struct MenuItem {
  std::string label;
  /// Gets 1 when it is chosen. An item with a `value` also gets -1 and 1 from the arrows to the left and right.
  std::function<void(int step)> choose;
  std::string value;
};

/// A heading, a line or two under it, and a column of buttons.
struct Menu {
  std::string heading;
  Color color = ui_colors::gold;
  std::vector<std::string> lines;
  std::vector<MenuItem> items;
  float heading_size = 48;
  std::vector<KeyHint> hints;  ///< Listed beside it.
};

/// Draws it, and calls the item that was chosen. `selected` is as for `Ui::pick`.
void show_menu(Ui& ui, const Menu& menu, int& selected);

/// The page on which a player changes the buttons of actions.
class ControlsPage {
 public:
  /// They must outlive it.
  explicit ControlsPage(Bindings& bindings) : bindings_(bindings) {}

  /// Offer it each event first. While it waits for a button, it takes the next press and returns true.
  bool handle(const InputEvent& event);

  enum class Outcome : std::uint8_t { nothing, changed, closed };
  /// It needs a window of 900 by 560 units.
  Outcome show(Ui& ui);

 private:
  Bindings& bindings_;
  int selected_ = 0;
  std::string awaited_;  // An action.
  std::string news_;
  bool changed_ = false;
};

}  // namespace talus
