// A canvas notes down what is drawn, and web/site/runtime/drawing.js draws that when its pixels are asked for.
#include <algorithm>
#include <cmath>

#include "talus/canvas/canvas.hpp"
#include "talus/canvas/png.hpp"
#include "talus/core/detail/page.hpp"

namespace talus {
namespace {

// Of one character of ASCII, in ems. The font has a fixed pitch, so most text is measured without asking the page.
float font_pitch() {
  static const float pitch = [] {
    for (const bool bold : {false, true})
      demand_of_page("drawing.addFont", bold ? "true" : "false", std::string(canvas_font(bold).contents));
    return std::stof(demand_of_page("drawing.measure", R"("m",false)"));
  }();
  return pitch;
}

// JSON has no infinities.
std::string argument(float number) { return std::isfinite(number) ? format_text("{}", number) : "0"; }
std::string argument(Vec2 point) { return argument(point.x) + ',' + argument(point.y); }
std::string argument(const Color& color) { return format_text("{}", color.packed()); }
std::string argument(std::string_view text) { return quoted_for_page(text); }

}  // namespace

struct Canvas::State {
  template <class... Values>
  void note(std::string_view step, const Values&... values) {
    steps += format_text(R"({}["{}")", steps.empty() ? "" : ",", step);
    (((steps += ',') += argument(values)), ...);
    steps += ']';
  }

  IVec2 size{1};
  float scale = 1;
  Vec2 origin{0};  // Pixels.
  std::string steps;
  std::string images;  // Straight R, G, B, A of each in turn.
};

Canvas::Canvas(Vec2 size, float scale)
    : state_(std::make_unique<State>(State{glm::max(IVec2(glm::ceil(size * scale)), 1), scale})) {
  set_origin(Vec2(0));
}

Canvas::~Canvas() = default;

void Canvas::set_origin(Vec2 origin) {
  state_->origin = glm::round(origin * state_->scale);
  state_->note("place", state_->origin, state_->scale);
}

Canvas& Canvas::rectangle(Vec2 corner, Vec2 size, float rounding) {
  state_->note("rectangle", corner, size, std::max(rounding, 0.0F));
  return *this;
}

Canvas& Canvas::circle(Vec2 centre, float radius) {
  state_->note("circle", centre, std::abs(radius));
  return *this;
}

Canvas& Canvas::line(std::initializer_list<Vec2> points) {
  for (const Vec2& point : points) state_->note(&point == points.begin() ? "move" : "line", point);
  return *this;
}

Canvas& Canvas::polygon(std::initializer_list<Vec2> points) {
  line(points).state_->note("close");
  return *this;
}

Canvas& Canvas::curve(Vec2 from, Vec2 control, Vec2 to) {
  line({from}).state_->note("curve", control, to);
  return *this;
}

void Canvas::fill(const Color& color) { state_->note("fill", color); }

void Canvas::glow(const Color& color, Vec2 centre, float radius) {
  state_->note("glow", color, centre, std::abs(radius));
}

void Canvas::stroke(const Color& color, float width) { state_->note("stroke", color, width); }

void Canvas::image(Vec2 corner, IVec2 size, std::span<const std::uint8_t> rgba) {
  TALUS_ASSERT(std::ssize(rgba) == 4 * size.x * size.y);
  if (rgba.empty()) return;
  state_->note("image", glm::round(state_->origin + corner * state_->scale), Vec2(size));
  const std::size_t first = state_->images.size();
  state_->images.append(reinterpret_cast<const char*>(rgba.data()), rgba.size());
  for (std::size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
    const int alpha = rgba[pixel + 3];
    for (std::size_t i = pixel; i < pixel + 3 && alpha % 255 != 0; ++i)
      state_->images[first + i] = static_cast<char>(std::min(255, (rgba[i] * 255 + alpha / 2) / alpha));
  }
}

void Canvas::text(std::string_view text, Vec2 position, const TextStyle& style) {
  position.x -= style.align * text_width(text, style);
  position = glm::round(position * state_->scale) / state_->scale;
  state_->note("text", text, position, style.color, style.size, style.bold ? 1.0F : 0.0F);
}

float Canvas::text_width(std::string_view text, const TextStyle& style) {
  const float pitch = font_pitch();
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    return style.size * pitch * static_cast<float>(text.size());
  return style.size * std::stof(demand_of_page("drawing.measure", format_text("{},{}", argument(text), style.bold)));
}

IVec2 Canvas::pixel_size() const { return state_->size; }

std::vector<std::uint8_t> Canvas::pixels() const {
  const std::string straight = demand_of_page(
      "drawing.draw", format_text("{},{},[{}]", state_->size.x, state_->size.y, state_->steps), state_->images);
  std::vector<std::uint8_t> rgba(straight.begin(), straight.end());
  for (std::size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
    const int alpha = rgba[pixel + 3];
    for (std::size_t i = pixel; i < pixel + 3 && alpha % 255 != 0; ++i) rgba[i] = (rgba[i] * alpha + 127) / 255;
  }
  return rgba;
}

Result<std::string> encode_png(IVec2 size, std::span<const std::uint8_t> rgba, bool /*quick*/) {
  std::string opaque(rgba.begin(), rgba.end());
  for (std::size_t alpha = 3; alpha < opaque.size(); alpha += 4) opaque[alpha] = '\xff';
  return ask_page("drawing.encodePng", format_text("{},{}", size.x, size.y), std::move(opaque));
}

}  // namespace talus
