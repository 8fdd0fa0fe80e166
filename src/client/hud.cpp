#include "talus/client/hud.hpp"

#include <algorithm>
#include <span>

#include "client/hud_style.hpp"

namespace talus {
namespace {

using namespace hud_style;

constexpr float margin = 8;
constexpr Vec2 slot_size{84, 82};
constexpr float line_height = 20;

void draw_crosshair(Sprite& sprite, float scale) {
  Canvas canvas(Vec2(24), scale);
  canvas.set_origin(Vec2(12));
  for (const auto& [color, width] : {std::pair{panel.faded(0.7F), 4.0F}, {ink, 2.0F}}) {
    for (const Vec2 arm : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) canvas.line({arm * 5.0F, arm * 9.0F});
    canvas.stroke(color, width);
  }
  sprite.replace(canvas);
}

void draw_slot(Canvas& canvas, const HotbarSlot& slot, Vec2 corner) {
  canvas.set_origin(corner);
  canvas.rectangle(Vec2(1), slot_size - 2.0F, 9).fill(slot.selected ? Color::hex(0x2b2a28, 0.88F) : panel);
  canvas.rectangle(Vec2(1), slot_size - 2.0F, 9)
      .stroke(slot.selected ? accent : ink.faded(0.14F), slot.selected ? 2 : 1);
  canvas.text(slot.key, {8, 16}, {.size = 12, .color = slot.selected ? accent : dim_ink, .bold = true});
  TextStyle name{.size = 14, .color = ink, .bold = true, .align = 0.5F};
  name.size *= std::min(1.0F, (slot_size.x - 10) / Canvas::text_width(slot.name, name));
  canvas.text(slot.name, {slot_size.x / 2, 62}, name);
  canvas.text(slot.detail, {slot_size.x / 2, 75},
              {.size = 12, .color = slot.selected ? accent : dim_ink, .align = 0.5F});
  canvas.set_origin(corner + Vec2(slot_size.x / 2, 29));
  if (slot.icon != nullptr) slot.icon(canvas, slot.color);
}

void draw_hotbar(Sprite& sprite, std::span<const HotbarSlot> slots, float scale) {
  std::vector<float> lefts;
  float width = 0;
  for (const HotbarSlot& slot : slots) {
    lefts.push_back(lefts.empty() ? 0 : width + (slot.apart ? 20.0F : 4.0F));
    width = lefts.back() + slot_size.x;
  }
  Canvas canvas({width + 1, slot_size.y}, scale);
  for (std::size_t i = 0; i < slots.size(); ++i) draw_slot(canvas, slots[i], {lefts[i], 0});
  sprite.replace(canvas);
}

struct Phrase {
  std::string text;
  TextStyle style;
  std::string tail;  // Follows in plain, dim letters, on the same line.
};

// Phrases on a rounded panel, in centred lines no wider than `room`.
void draw_banner(Sprite& sprite, std::span<const Phrase> phrases, float gap, float room, float scale) {
  constexpr Vec2 padding{12, 3};
  const auto tail_style = [](const Phrase& phrase) { return TextStyle{.size = phrase.style.size, .color = dim_ink}; };
  std::vector<float> line_widths;
  std::vector<std::pair<std::size_t, float>> places;  // The line of each phrase, and where in it.
  for (const Phrase& phrase : phrases) {
    const float width =
        Canvas::text_width(phrase.text, phrase.style) + Canvas::text_width(phrase.tail, tail_style(phrase));
    if (line_widths.empty() || line_widths.back() + gap + width > room - 2 * padding.x) line_widths.push_back(-gap);
    places.emplace_back(line_widths.size() - 1, line_widths.back() + gap);
    line_widths.back() += gap + width;
  }
  if (line_widths.empty()) return sprite.replace(Canvas(Vec2(0), scale));
  const Vec2 size = glm::min(
      Vec2(std::ranges::max(line_widths), line_height * static_cast<float>(line_widths.size())) + 2.0F * padding, room);
  Canvas canvas(size, scale);
  canvas.rectangle(Vec2(0), size, 9).fill(panel);
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    const auto [line, left] = places[i];
    const Vec2 start{(size.x - line_widths[line]) / 2 + left,
                     padding.y + 14.5F + line_height * static_cast<float>(line)};
    canvas.text(phrases[i].text, start, phrases[i].style);
    canvas.text(phrases[i].tail, start + Vec2(Canvas::text_width(phrases[i].text, phrases[i].style), 0),
                tail_style(phrases[i]));
  }
  sprite.replace(canvas);
}

void draw_help(Sprite& sprite, std::span<const KeyHint> hints, float room, float scale) {
  std::vector<Phrase> phrases;
  for (const KeyHint& hint : hints) phrases.push_back({hint.key, {.color = ink, .bold = true}, ' ' + hint.meaning});
  draw_banner(sprite, phrases, 18, room, scale);
}

void draw_sentence(Sprite& sprite, std::string_view text, const Color& color, float room, float scale) {
  const TextStyle style{.size = 16, .color = color, .bold = true};
  std::vector<Phrase> words;
  while (!text.empty()) {
    words.push_back({std::string(text.substr(0, text.find(' '))), style});
    text.remove_prefix(std::min(text.size(), words.back().text.size() + 1));
  }
  draw_banner(sprite, words, Canvas::text_width(" ", style), room, scale);
}

}  // namespace

Hud::Hud(OverlayTextures& textures)
    : crosshair_(textures), hotbar_(textures), help_(textures), prompt_(textures), notice_(textures) {}

void Hud::notify(std::string text, double time) {
  notice_text_ = std::move(text);
  notice_time_ = time;
}

OverlayList Hud::draw(const HudContent& content, IVec2 size, double time) {
  const float scale = scale_for(size);
  const float room = static_cast<float>(size.x) / scale - 2 * margin;
  const double notice_left = notice_time_ + notice_seconds - time;
  if (notice_left <= 0) notice_text_.clear();

  const bool resized = size != drawn_size_;
  if (resized) draw_crosshair(crosshair_, scale);
  if (resized || content.hotbar != drawn_.hotbar) draw_hotbar(hotbar_, drawn_.hotbar = content.hotbar, scale);
  if (resized || content.help != drawn_.help) draw_help(help_, drawn_.help = content.help, room, scale);
  if (resized || content.prompt != drawn_.prompt)
    draw_sentence(prompt_, drawn_.prompt = content.prompt, accent, room, scale);
  if (resized || notice_text_ != drawn_notice_)
    draw_sentence(notice_, drawn_notice_ = notice_text_, alarm, room, scale);
  drawn_size_ = size;

  OverlayList list;
  const Vec2 centre = Vec2(size) / 2.0F;
  crosshair_.show(list, centre, Vec2(0.5F));
  if (!content.prompt.empty()) prompt_.show(list, centre + Vec2(0, 28 * scale), {0.5F, 0});
  Vec2 bottom{centre.x, static_cast<float>(size.y) - margin * scale};
  for (const Sprite* sprite : {&help_, &hotbar_}) {
    sprite->show(list, bottom, {0.5F, 1});
    bottom.y -= sprite->size().y + margin * scale;
  }
  if (!notice_text_.empty()) notice_.show(list, bottom, {0.5F, 1}, static_cast<float>(std::min(1.0, notice_left * 2)));
  return list;
}

}  // namespace talus
