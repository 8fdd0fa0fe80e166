#include "talus/client/hud.hpp"

#include <algorithm>
#include <numeric>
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

void draw_hotbar(Sprite& sprite, std::span<const HotbarSlot> slots, float room, float scale) {
  std::vector<float> lefts;
  float width = 0;
  for (const HotbarSlot& slot : slots) {
    lefts.push_back(lefts.empty() ? 0 : width + (slot.apart ? 20.0F : 4.0F));
    width = lefts.back() + slot_size.x;
  }
  Canvas canvas({width + 1, slot_size.y}, scale * std::min(1.0F, room / (width + 1)));
  for (std::size_t i = 0; i < slots.size(); ++i) draw_slot(canvas, slots[i], {lefts[i], 0});
  sprite.replace(canvas);
}

struct Phrase {
  std::string text;
  TextStyle style;
  std::string tail;  // Follows in plain, dim letters, on the same line.
};

struct Line {
  std::size_t first = 0;
  std::size_t end = 0;
  float width = 0;
};

// Breaks a run of `widths` into lines of about equal length, each within `room` if it holds more than one.
std::vector<Line> break_lines(std::span<const float> widths, float gap, float room) {
  const float total = std::accumulate(widths.begin(), widths.end(), gap * (static_cast<float>(widths.size()) - 1));
  const float even = total / std::ceil(total / room);
  std::vector<Line> lines;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const bool full = lines.empty() || lines.back().width >= even || lines.back().width + gap + widths[i] > room;
    if (full) lines.push_back({i, i, -gap});
    lines.back().end = i + 1;
    lines.back().width += gap + widths[i];
  }
  return lines;
}

// Phrases on a rounded panel no wider than `room`, in centred lines.
void draw_banner(Sprite& sprite, std::span<const Phrase> phrases, float gap, float room, float scale) {
  constexpr Vec2 padding{12, 3};
  if (phrases.empty()) return sprite.replace(Canvas(Vec2(0), scale));
  std::vector<float> widths;
  for (const Phrase& phrase : phrases) widths.push_back(Canvas::text_width(phrase.text + phrase.tail, phrase.style));
  const std::vector<Line> lines = break_lines(widths, gap, room - 2 * padding.x);
  const Vec2 text_size(std::ranges::max(lines, {}, &Line::width).width, line_height * static_cast<float>(lines.size()));
  const Vec2 size = glm::min(text_size + 2.0F * padding, room);
  Canvas canvas(size, scale);
  canvas.rectangle(Vec2(0), size, 9).fill(panel);
  Vec2 pen(0, padding.y + 14.5F);
  for (const Line& line : lines) {
    pen.x = (size.x - line.width) / 2;
    for (std::size_t i = line.first; i < line.end; ++i) {
      const auto& [text, style, tail] = phrases[i];
      canvas.text(text, pen, style);
      canvas.text(tail, pen + Vec2(Canvas::text_width(text, style), 0), {.size = style.size, .color = dim_ink});
      pen.x += widths[i] + gap;
    }
    pen.y += line_height;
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

void draw_badge(Sprite& sprite, const std::string& text, float room, float scale) {
  constexpr float text_left = 30;
  TextStyle style{.size = 16, .color = ink, .bold = true};
  style.size *= std::min(1.0F, (room - text_left - 12) / std::max(1.0F, Canvas::text_width(text, style)));
  const Vec2 size(text_left + Canvas::text_width(text, style) + 12, 28);
  Canvas canvas(size, scale);
  canvas.rectangle(Vec2(0), size, 9).fill(panel);
  canvas.circle({16, 14}, 5.5F).fill(Color::hex(0xff4d5e));
  canvas.text(text, {text_left, 19.5F}, style);
  sprite.replace(canvas);
}

void draw_timeline(Sprite& sprite, const Timeline& timeline, float room, float scale) {
  const Vec2 size(std::min(room, 720.0F), 52);
  Canvas canvas(size, scale);
  canvas.rectangle(Vec2(0), size, 9).fill(panel);
  if (timeline.paused) {
    canvas.rectangle({16, 11}, {4, 13}, 1).rectangle({23, 11}, {4, 13}, 1).fill(accent);
  } else {
    canvas.polygon({{16, 11}, {28, 17.5F}, {16, 24}}).fill(accent);
  }
  canvas.text("Replay", {38, 23}, {.size = 16, .color = ink, .bold = true});
  canvas.text(timeline.label, {size.x - 16, 23}, {.size = 16, .color = dim_ink, .align = 1});
  const Vec2 start(18, 38);
  const Vec2 end(size.x - 18, 38);
  const Vec2 now = glm::mix(start, end, std::clamp(timeline.fraction, 0.0F, 1.0F));
  canvas.line({start, end}).stroke(ink.faded(0.25F), 4);
  canvas.line({start, now}).stroke(accent, 4);
  canvas.circle(now, 6).fill(accent);
  sprite.replace(canvas);
}

}  // namespace

Hud::Hud(OverlayTextures& textures)
    : crosshair_(textures),
      hotbar_(textures),
      help_(textures),
      prompt_(textures),
      notice_(textures),
      badge_(textures),
      timeline_(textures) {}

void Hud::notify(std::string text, double time, Tone tone) {
  notice_tone_ = tone;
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
  if (resized || content.hotbar != drawn_.hotbar) draw_hotbar(hotbar_, drawn_.hotbar = content.hotbar, room, scale);
  if (resized || content.help != drawn_.help) draw_help(help_, drawn_.help = content.help, room, scale);
  if (resized || content.prompt != drawn_.prompt)
    draw_sentence(prompt_, drawn_.prompt = content.prompt, accent, room, scale);
  if (resized || notice_text_ != drawn_notice_)
    draw_sentence(notice_, drawn_notice_ = notice_text_, notice_tone_ == Tone::news ? ink : alarm, room, scale);
  if (resized || content.badge != drawn_.badge) draw_badge(badge_, drawn_.badge = content.badge, room, scale);
  if (content.timeline && (resized || content.timeline != drawn_.timeline))
    draw_timeline(timeline_, *content.timeline, room, scale);
  drawn_.timeline = content.timeline;
  drawn_size_ = size;

  OverlayList list;
  const Vec2 centre = Vec2(size) / 2.0F;
  if (content.crosshair) crosshair_.show(list, centre, Vec2(0.5F));
  if (!content.badge.empty()) badge_.show(list, {centre.x, margin * scale}, {0.5F, 0});
  if (!content.prompt.empty()) prompt_.show(list, centre + Vec2(0, 28 * scale), {0.5F, 0});
  Vec2 bottom{centre.x, static_cast<float>(size.y) - margin * scale};
  for (const Sprite* sprite : {&help_, content.timeline ? &timeline_ : &hotbar_}) {
    sprite->show(list, bottom, {0.5F, 1});
    bottom.y -= sprite->size().y + margin * scale;
  }
  if (!notice_text_.empty()) notice_.show(list, bottom, {0.5F, 1}, static_cast<float>(std::min(1.0, notice_left * 2)));
  return list;
}

}  // namespace talus
