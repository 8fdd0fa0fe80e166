#include "talus/client/ui.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr int frames_kept = 120;
constexpr Color ui_shadow = Color::hex(0x14101a);

int neighbour(std::span<const Rect> rects, int from, Vec2 way) {
  const auto cost = [&](const Rect& rect) {
    const Vec2 away = rect.centre() - rects[from].centre();
    const float along = glm::dot(away, way);
    if (std::abs(along) < 1) return &rect == &rects[from] ? 1e8F : 1e9F;
    // What is behind comes after all that is ahead, the farthest first.
    return along + 3 * glm::length(away - way * along) + (along < 0 ? 1e5F : 0);
  };
  return static_cast<int>(std::ranges::min_element(rects, {}, cost) - rects.begin());
}

}  // namespace

bool goes_back(const InputEvent& event) {
  const auto* change = std::get_if<ButtonEvent>(&event);
  return change != nullptr && change->down && (change->button == Button::escape || change->button == Button::pad_east);
}

void Ui::handle(const InputEvent& event) {
  if (const auto* moved = std::get_if<PointerEvent>(&event)) {
    pointer_ = moved->position;
    pointer_moved_ = true;
  }
  const auto* change = std::get_if<ButtonEvent>(&event);
  if (change == nullptr || !change->down) return;
  using enum Button;
  const auto is = [&](auto... buttons) { return ((change->button == buttons) || ...); };
  if (is(mouse_left)) waiting_.push_back({.click = pointer_});
  if (is(left, pad_left, left_stick_left)) waiting_.push_back({.arrow = {-1, 0}});
  if (is(right, pad_right, left_stick_right)) waiting_.push_back({.arrow = {1, 0}});
  if (is(up, pad_up, left_stick_up)) waiting_.push_back({.arrow = {0, -1}});
  if (is(down, pad_down, left_stick_down)) waiting_.push_back({.arrow = {0, 1}});
  if (is(enter, pad_south)) waiting_.push_back({.enters = true});
}

void Ui::forget_input() {
  waiting_.clear();
  press_ = {};
  pointer_moved_ = false;
}

void Ui::begin(const ClientFrame& frame, Vec2 least) {
  const Vec2 pixels(frame.size);
  const float scale = std::min({std::max(pixels.y / 720, frame.density), pixels.x / least.x, pixels.y / least.y});
  if (std::exchange(scale_, scale) != scale) drawings_.clear();
  size_ = pixels / scale;
  ++frame_;
  press_ = waiting_.empty() ? Press() : waiting_.front();
  if (!waiting_.empty()) waiting_.pop_front();
  std::erase_if(drawings_, [&](const auto& drawing) { return drawing.second.last_frame + frames_kept < frame_; });
}

void Ui::end(ClientFrame& frame) {
  frame.overlay.push_back(std::exchange(list_, {}));
  pointer_moved_ = false;
}

std::pair<int, bool> Ui::pick(std::span<const Rect> rects, int& selected) const {
  const int count = static_cast<int>(rects.size());
  if (count == 0) return {0, false};
  selected = std::clamp(selected, 0, count - 1);
  if (press_.arrow != Vec2(0)) selected = neighbour(rects, selected, press_.arrow);
  for (int i = 0; i < count; ++i) {
    if (clicked(rects[i])) return {selected = i, true};
    if (pointer_moved_ && rects[i].contains(pointer())) selected = i;
  }
  return {selected, press_.enters};
}

void Ui::draw(const std::string& key, const Rect& rect, const std::function<void(Canvas&)>& paint, const Color& tint) {
  const auto [found, is_new] = drawings_.try_emplace(format_text("{} {} {}", rect.size.x, rect.size.y, key), textures_);
  Drawing& drawing = found->second;
  if (is_new) {
    Canvas canvas(rect.size, scale_);
    paint(canvas);
    drawing.sprite.replace(canvas);
  }
  drawing.last_frame = frame_;
  add_rectangle(list_, drawing.sprite.texture(), glm::round(rect.corner * scale_), drawing.sprite.size(), tint);
}

void Ui::text(const std::string& words, Vec2 position, const TextStyle& style) {
  if (words.empty()) return;
  constexpr float fringe = 4;
  const float width = Canvas::text_width(words, style);
  const Vec2 start(fringe, style.size + fringe / 2);
  const auto paint = [&](Canvas& canvas) {
    const float edge = 0.6F + style.size / 30;
    for (const Vec2& offset : {Vec2(-1, 0), Vec2(1, 0), Vec2(0, -1), Vec2(0, 1.5F)})
      canvas.text(words, start + offset * edge, {style.size, ui_shadow.faded(0.7F), style.bold});
    canvas.text(words, start, {style.size, {}, style.bold});
  };
  draw(format_text("{} {}", style.bold, words),
       {position - start - Vec2(width * style.align, 0), Vec2(width, 1.3F * style.size) + 2 * fringe}, paint,
       style.color);
}

void Ui::icon(const std::string& name, Vec2 centre, float side, float opacity) {
  const std::string key = format_text("icon {} {}", side, name);
  const auto [found, is_new] = drawings_.try_emplace(key, textures_);
  if (is_new) {
    Canvas canvas(Vec2(icon_side), scale_ * side / icon_side);
    if (icons_) icons_(canvas, name);
    found->second.sprite.replace(canvas);
  }
  found->second.last_frame = frame_;
  found->second.sprite.show(list_, centre * scale_, Vec2(0.5F), opacity);
}

void Ui::panel(const Rect& rect, const Color& color, std::optional<Color> rim) {
  draw(format_text("panel {} {}", color.packed(), rim ? rim->packed() : 0), rect, [&](Canvas& canvas) {
    canvas.rectangle(Vec2(1), rect.size - 2.0F, 9).fill(color);
    if (rim) canvas.rectangle(Vec2(1.25F), rect.size - 2.5F, 9).stroke(*rim, 2.5F);
  });
}

void Ui::fill(const Rect& rect, const Color& color) {
  add_rectangle(list_, 0, glm::round(rect.corner * scale_), glm::round(rect.size * scale_), color);
}

void Ui::bar(const Rect& rect, float share, const Color& color) {
  fill({rect.corner - 1.5F, rect.size + 3.0F}, ui_shadow.faded(0.8F * color.alpha));
  fill({rect.corner, rect.size * Vec2(glm::clamp(share, 0.0F, 1.0F), 1)}, color);
}

void Ui::dot(Vec2 centre, float radius, const Color& color) {
  const Vec2 middle(radius + 2);
  const auto paint = [&](Canvas& canvas) {
    canvas.circle(middle, radius + 1.2F).fill(ui_shadow);
    canvas.circle(middle, radius).fill({});
  };
  draw("dot", Rect::around(centre, 2.0F * middle), paint, color);
}

}  // namespace talus
