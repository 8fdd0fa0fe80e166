#pragma once

#include "play/state.hpp"
#include "ui/ui.hpp"

// What opens over the game. `selected` is the caller's memory of which entry is picked out.
namespace holdout {

struct MenuItem {
  std::string label;
  std::function<void()> choose;
};

/// A heading, a line or two under it, and a column of buttons.
struct Menu {
  std::string heading;
  Color color = colors::gold;
  std::vector<std::string> lines;
  std::vector<MenuItem> items;
  float heading_size = 48;
  bool lists_controls = false;
};

void show_menu(Ui& ui, const Menu& menu, int& selected);
/// Each returns the index of what was chosen in this frame.
std::optional<int> show_recipes(Ui& ui, const State& state, int& selected);
std::optional<int> show_offers(Ui& ui, const State& state, int& selected);

}  // namespace holdout
