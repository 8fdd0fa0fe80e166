#include <plutovg.h>

#include <array>

#include "talus/canvas/canvas.hpp"
#include "talus/core/error.hpp"

namespace talus {
namespace {

using Font = std::unique_ptr<plutovg_font_face_t, decltype(&plutovg_font_face_destroy)>;

Font load_font(bool bold) {
  const std::string_view file = canvas_font(bold).contents;
  Font font(plutovg_font_face_load_from_data(file.data(), file.size(), 0, nullptr, nullptr), plutovg_font_face_destroy);
  TALUS_ASSERT(font != nullptr);
  return font;
}

float advance(const Font& font, std::string_view text, float size) {
  return plutovg_font_face_text_extents(font.get(), size, text.data(), static_cast<int>(text.size()),
                                        PLUTOVG_TEXT_ENCODING_UTF8, nullptr);
}

plutovg_color_t native(const Color& color) { return {color.rgb.r, color.rgb.g, color.rgb.b, color.alpha}; }

}  // namespace

struct Canvas::State {
  plutovg_canvas_t* pen = nullptr;
  float scale = 1;
  std::array<Font, 2> fonts{load_font(false), load_font(true)};

  void use(const Color& color) const {
    const plutovg_color_t paint = native(color);
    plutovg_canvas_set_color(pen, &paint);
  }
};

Canvas::Canvas(Vec2 size, float scale) : state_(std::make_unique<State>()) {
  const IVec2 pixels = glm::max(IVec2(glm::ceil(size * scale)), 1);
  plutovg_surface_t* surface = plutovg_surface_create(pixels.x, pixels.y);
  TALUS_ASSERT(surface != nullptr);
  state_->pen = plutovg_canvas_create(surface);
  state_->scale = scale;
  plutovg_surface_destroy(surface);
  plutovg_canvas_set_line_cap(state_->pen, PLUTOVG_LINE_CAP_ROUND);
  plutovg_canvas_set_line_join(state_->pen, PLUTOVG_LINE_JOIN_ROUND);
  set_origin(Vec2(0));
}

Canvas::~Canvas() { plutovg_canvas_destroy(state_->pen); }

void Canvas::set_origin(Vec2 origin) {
  const Vec2 on_a_pixel = glm::round(origin * state_->scale);
  plutovg_canvas_reset_matrix(state_->pen);
  plutovg_canvas_translate(state_->pen, on_a_pixel.x, on_a_pixel.y);
  plutovg_canvas_scale(state_->pen, state_->scale, state_->scale);
}

Canvas& Canvas::rectangle(Vec2 corner, Vec2 size, float rounding) {
  plutovg_canvas_round_rect(state_->pen, corner.x, corner.y, size.x, size.y, rounding, rounding);
  return *this;
}

Canvas& Canvas::circle(Vec2 centre, float radius) {
  plutovg_canvas_circle(state_->pen, centre.x, centre.y, radius);
  return *this;
}

Canvas& Canvas::line(std::initializer_list<Vec2> points) {
  for (const Vec2& point : points) {
    (&point == points.begin() ? plutovg_canvas_move_to : plutovg_canvas_line_to)(state_->pen, point.x, point.y);
  }
  return *this;
}

Canvas& Canvas::polygon(std::initializer_list<Vec2> points) {
  line(points);
  plutovg_canvas_close_path(state_->pen);
  return *this;
}

Canvas& Canvas::curve(Vec2 from, Vec2 control, Vec2 to) {
  line({from});
  plutovg_canvas_quad_to(state_->pen, control.x, control.y, to.x, to.y);
  return *this;
}

void Canvas::fill(const Color& color) {
  state_->use(color);
  plutovg_canvas_fill(state_->pen);
}

void Canvas::glow(const Color& color, Vec2 centre, float radius) {
  std::array<plutovg_gradient_stop_t, 9> stops{};
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const float distance = static_cast<float>(i) / (stops.size() - 1);
    stops[i] = {distance, native(color.faded(1 - glm::smoothstep(0.0F, 1.0F, distance)))};
  }
  plutovg_canvas_set_radial_gradient(state_->pen, centre.x, centre.y, radius, centre.x, centre.y, 0,
                                     PLUTOVG_SPREAD_METHOD_PAD, stops.data(), stops.size(), nullptr);
  plutovg_canvas_fill(state_->pen);
}

void Canvas::stroke(const Color& color, float width) {
  state_->use(color);
  plutovg_canvas_set_line_width(state_->pen, width);
  plutovg_canvas_stroke(state_->pen);
}

void Canvas::image(Vec2 corner, IVec2 size, std::span<const std::uint8_t> rgba) {
  TALUS_ASSERT(std::ssize(rgba) == 4 * size.x * size.y);
  plutovg_canvas_map(state_->pen, corner.x, corner.y, &corner.x, &corner.y);
  const IVec2 first = glm::round(corner);
  const IVec2 own = pixel_size();
  const IVec2 end = glm::min(first + size, own);
  std::uint8_t* bgra = plutovg_surface_get_data(plutovg_canvas_get_surface(state_->pen));
  for (int y = glm::max(first.y, 0); y < end.y; ++y) {
    for (int x = glm::max(first.x, 0); x < end.x; ++x) {
      const std::uint8_t* over = &rgba[4 * ((y - first.y) * size.x + x - first.x)];
      std::uint8_t* under = &bgra[4 * (y * own.x + x)];
      for (int i = 0; i < 4; ++i) under[i] = over[i < 3 ? 2 - i : 3] + under[i] * (255 - over[3]) / 255;
    }
  }
}

void Canvas::text(std::string_view text, Vec2 position, const TextStyle& style) {
  const Font& font = state_->fonts[style.bold ? 1 : 0];
  position.x -= style.align * advance(font, text, style.size);
  position = glm::round(position * state_->scale) / state_->scale;  // Unhinted glyphs blur between pixels.
  state_->use(style.color);
  plutovg_canvas_set_font(state_->pen, font.get(), style.size);
  plutovg_canvas_fill_text(state_->pen, text.data(), static_cast<int>(text.size()), PLUTOVG_TEXT_ENCODING_UTF8,
                           position.x, position.y);
}

float Canvas::text_width(std::string_view text, const TextStyle& style) {
  return advance(load_font(style.bold), text, style.size);
}

IVec2 Canvas::pixel_size() const {
  const plutovg_surface_t* surface = plutovg_canvas_get_surface(state_->pen);
  return {plutovg_surface_get_width(surface), plutovg_surface_get_height(surface)};
}

std::vector<std::uint8_t> Canvas::pixels() const {
  const std::uint8_t* bgra = plutovg_surface_get_data(plutovg_canvas_get_surface(state_->pen));
  std::vector<std::uint8_t> rgba(bgra, bgra + 4 * pixel_size().x * pixel_size().y);
  for (std::size_t i = 0; i < rgba.size(); i += 4) std::swap(rgba[i], rgba[i + 2]);
  return rgba;
}

}  // namespace talus
