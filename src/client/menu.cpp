#include "talus/client/menu.hpp"

#include <utility>

namespace talus {
namespace {

constexpr Vec2 menu_button(330, 42);

void show_hints(Ui& ui, std::span<const KeyHint> hints, Vec2 corner) {
  ui.panel({corner, {250, 22.0F * static_cast<float>(hints.size()) + 18}});
  for (const auto& [key, meaning] : hints) {
    corner.y += 22;
    ui.text(key, corner + Vec2(118, 3), {14, ui_colors::gold, true, 1});
    ui.text(meaning, corner + Vec2(130, 3), {14, ui_colors::paper});
  }
}

// `style`, shrunk until the words fit a width.
TextStyle fitted(TextStyle style, const std::string& words, float width) {
  style.size *= std::min(1.0F, width / std::max(Canvas::text_width(words, style), 1.0F));
  return style;
}

void show_button(Ui& ui, const Rect& box, const MenuItem& item, bool picked) {
  picked ? ui.panel(box, ui_colors::raised, ui_colors::gold) : ui.panel(box);
  const Color ink = picked ? ui_colors::gold : ui_colors::paper;
  const Vec2 baseline = box.centre() + Vec2(0, 6);
  if (item.value.empty())
    return ui.text(item.label, baseline, fitted({19, ink, true, 0.5F}, item.label, box.size.x - 24));
  const Vec2 to_edge(box.size.x / 2 - 16, 0);
  const std::string value = picked ? format_text("< {} >", item.value) : format_text("  {}  ", item.value);
  ui.text(item.label, baseline - to_edge, {19, ui_colors::paper, true});
  ui.text(value, baseline + to_edge, fitted({19, picked ? ink : ui_colors::faint, true, 1}, value, box.size.x / 2));
}

void show_binding(Ui& ui, const Rect& box, const Binding& binding, bool picked, bool awaited) {
  picked ? ui.panel(box, ui_colors::raised, ui_colors::gold) : ui.panel(box);
  const auto column = [&](const std::string& words, float from, float to, const Color& color) {
    ui.text(words, box.at(from, 0.5F) + Vec2(0, 4.5F), fitted({14, color, true}, words, (to - from) * box.size.x - 8));
  };
  column(binding.label, 0.03F, 0.44F, ui_colors::paper);
  if (awaited) return column("Press a button", 0.44F, 1, ui_colors::leaf);
  column(binding.key ? name_of(*binding.key) : "-", 0.44F, 0.68F, ui_colors::gold);
  column(binding.pad ? name_of(*binding.pad) : "-", 0.68F, 0.99F, ui_colors::moon);
}

}  // namespace

void show_menu(Ui& ui, const Menu& menu, int& selected) {
  const float height = menu.heading_size + 26.0F * static_cast<float>(menu.lines.size()) + 24 +
                       (menu_button.y + 8) * static_cast<float>(menu.items.size());
  Vec2 at = ui.window().centre() + Vec2(0, 0.75F * menu.heading_size - height / 2);
  ui.text(menu.heading, at, {menu.heading_size, menu.color, true, 0.5F});
  at.y += 10;
  for (const std::string& line : menu.lines)
    ui.text(line, at += Vec2(0, 26), fitted({18, ui_colors::paper, true, 0.5F}, line, ui.window().size.x - 16));
  at.y += 24;
  if (!menu.hints.empty()) show_hints(ui, menu.hints, {at.x + menu_button.x / 2 + 24, at.y});
  std::vector<Rect> boxes;
  for (; boxes.size() < menu.items.size(); at.y += menu_button.y + 8)
    boxes.push_back({at - Vec2(menu_button.x / 2, 0), menu_button});
  const auto [picked, chosen] = ui.pick(boxes, selected);
  for (int i = 0; i < std::ssize(boxes); ++i) show_button(ui, boxes[i], menu.items[i], i == picked);
  if (boxes.empty()) return;
  const MenuItem& item = menu.items[picked];
  if (const int step = chosen ? 1 : item.value.empty() ? 0 : ui.sideways(); step != 0) item.choose(step);
}

bool ControlsPage::handle(const InputEvent& event) {
  const auto* change = std::get_if<ButtonEvent>(&event);
  if (awaited_.empty() || change == nullptr || !change->down) return false;
  const std::string action = std::exchange(awaited_, {});
  if (change->button == Button::escape) return true;
  const Binding* rival = bindings_.find(change->button);
  bindings_.rebind(action, change->button);
  changed_ = true;
  if (rival != nullptr && rival->action != action) {
    const std::optional<Button> given = is_on_gamepad(change->button) ? rival->pad : rival->key;
    news_ = format_text("\"{}\" had that, and now has {}", rival->label, given ? name_of(*given) : "none");
  }
  return true;
}

ControlsPage::Outcome ControlsPage::show(Ui& ui) {
  const Vec2 cell(std::clamp(ui.window().size.x / 3 - 16, 290.0F, 390.0F), 25);
  const std::span<const Binding> all = bindings_.all();
  const std::size_t rows = (all.size() + 2) / 3;
  const Vec2 table = (cell + Vec2(4, 2)) * Vec2(3, rows);
  const Vec2 corner = ui.window().centre() - table / 2.0F + Vec2(2, 10);
  std::vector<Rect> boxes(all.size());
  for (std::size_t i = 0; i < boxes.size(); ++i)
    boxes[i] = {corner + Vec2(i / rows, i % rows) * (cell + Vec2(4, 2)), cell};
  for (const float side : {-1.0F, 1.0F})
    boxes.push_back(Rect::around({ui.window().centre().x + side * 110, corner.y + table.y + 28}, {210, 38}));

  const auto [picked, chosen] = awaited_.empty() ? ui.pick(boxes, selected_) : std::pair{selected_, false};
  const int count = static_cast<int>(all.size());
  ui.text("Controls", {ui.window().centre().x, corner.y - 40}, {32, ui_colors::gold, true, 0.5F});
  ui.text(!awaited_.empty() ? "Press a key, a mouse button or a gamepad's control. Esc cancels"
          : news_.empty()   ? "Choose an action, then press its new button"
                            : news_,
          {ui.window().centre().x, corner.y - 14}, {16, ui_colors::paper, true, 0.5F});
  for (int i = 0; i < count; ++i) show_binding(ui, boxes[i], all[i], i == picked, all[i].action == awaited_);
  show_button(ui, boxes[count], {"Restore defaults"}, picked == count);
  show_button(ui, boxes[count + 1], {"Back"}, picked == count + 1);

  if (chosen) news_.clear();
  if (chosen && picked < count) awaited_ = all[picked].action;
  if (chosen && picked == count) bindings_.reset();
  if (std::exchange(changed_, false) || (chosen && picked == count)) return Outcome::changed;
  return chosen && picked > count ? Outcome::closed : Outcome::nothing;
}

}  // namespace talus
