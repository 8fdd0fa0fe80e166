#include "ui/panels.hpp"

#include <sstream>

namespace holdout {
namespace {

std::vector<std::string> wrapped(const std::string& text, std::size_t columns) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const bool fits = !lines.empty() && lines.back().size() + 1 + word.size() <= columns;
    (fits ? lines.back() += ' ' : lines.emplace_back()) += word;
  }
  return lines;
}

void show_recipe(Ui& ui, const State& state, const Recipe& recipe, const Rect& box, bool selected) {
  const Item& item = state.rules->items[recipe.makes.item];
  const bool affordable = state.can_afford(recipe);
  ui.panel(box, colors::raised.faded(affordable ? 1 : 0.45F),
           selected ? std::optional(affordable ? colors::gold : colors::faint) : std::nullopt);
  ui.icon(item.name, box.corner + Vec2(32, 28), 40, affordable ? 1 : 0.45F);
  ui.text(format_text("{} {}", recipe.makes.count, item.label), box.corner + Vec2(60, 25),
          {17, affordable ? colors::paper : colors::faint, true});
  ui.text(format_text("have {}", state.hero.stock[recipe.makes.item]), box.corner + Vec2(60, 43), {13, colors::faint});
  Vec2 at = box.at(1, 0.5F) - Vec2(48.0F * static_cast<float>(recipe.from.size()) - 6, 0);
  for (const Amount& cost : recipe.from) {
    ui.icon(state.rules->items[cost.item].name, at, 26);
    ui.text(std::to_string(cost.count), at + Vec2(15, 6),
            {16, state.hero.stock[cost.item] >= cost.count ? colors::paper : colors::blood, true});
    at.x += 48;
  }
}

}  // namespace

std::optional<int> show_recipes(Ui& ui, const State& state, const Bindings& keys, int& selected) {
  constexpr Vec2 row(330, 56);
  const std::vector<Recipe>& recipes = state.rules->recipes;
  const std::size_t rows = (recipes.size() + 1) / 2;
  const Rect whole =
      Rect::around(ui.window().centre() + Vec2(0, 4), {2 * row.x + 36, (row.y + 4) * static_cast<float>(rows) + 62});
  ui.panel(whole, colors::panel.faded(1.15F));
  ui.text("Craft", whole.corner + Vec2(18, 34), {24, colors::gold, true});
  ui.text(format_text("{} makes. {} closes", keys.uses_gamepad() ? name_of(Button::pad_south) : "A click",
                      keys.hint("craft")),
          whole.at(1, 0) + Vec2(-18, 32), {14, colors::faint, false, 1});
  std::vector<Rect> boxes(recipes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i)
    boxes[i] = {whole.corner + Vec2(15, 50) + Vec2(i / rows, i % rows) * (row + Vec2(6, 4)), row};
  const auto [picked, chosen] = ui.pick(boxes, selected);
  for (int i = 0; i < std::ssize(boxes); ++i) show_recipe(ui, state, recipes[i], boxes[i], i == picked);
  return chosen && state.can_afford(recipes[picked]) ? std::optional(picked) : std::nullopt;
}

std::optional<int> show_offers(Ui& ui, const State& state, int& selected) {
  const std::vector<std::int32_t>& offers = state.clock.offers;
  const Vec2 centre = ui.window().centre();
  ui.text("Dawn", centre - Vec2(0, 150), {52, colors::gold, true, 0.5F});
  ui.text(format_text("You held out through night {}. Take one:", state.clock.night - 1), centre - Vec2(0, 116),
          {18, colors::paper, true, 0.5F});
  std::vector<Rect> boxes(offers.size());
  for (std::size_t i = 0; i < boxes.size(); ++i)
    boxes[i] = Rect::around(centre + Vec2(236 * (static_cast<float>(i) - static_cast<float>(boxes.size() - 1) / 2), 30),
                            {220, 240});
  const auto [picked, chosen] = ui.pick(boxes, selected);
  for (int i = 0; i < std::ssize(boxes); ++i) {
    const Upgrade& upgrade = state.rules->upgrades[offers[i]];
    i == picked ? ui.panel(boxes[i], colors::raised, colors::gold) : ui.panel(boxes[i], colors::panel.faded(1.15F));
    ui.icon(upgrade.icon, boxes[i].at(0.5F, 0.28F), 92);
    Vec2 at = boxes[i].at(0.5F, 0.62F);
    ui.text(upgrade.label, at, {21, colors::gold, true, 0.5F});
    at.y += 8;
    for (const std::string& line : wrapped(upgrade.text, 23))
      ui.text(line, at += Vec2(0, 21), {16, colors::paper, false, 0.5F});
  }
  return chosen ? std::optional(picked) : std::nullopt;
}

}  // namespace holdout
