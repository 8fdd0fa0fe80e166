#pragma once

#include <deque>
#include <functional>
#include <map>

#include "talus/client/client.hpp"
#include "talus/client/sprite.hpp"

namespace talus {

namespace ui_colors {
inline constexpr Color panel = Color::hex(0x1a1622, 0.8F);
inline constexpr Color raised = Color::hex(0x3a3248, 0.92F);
inline constexpr Color paper = Color::hex(0xfdf6e6);
inline constexpr Color faint = Color::hex(0xc2bacb);
inline constexpr Color gold = Color::hex(0xffc65c);
inline constexpr Color blood = Color::hex(0xf0604d);
inline constexpr Color moon = Color::hex(0x9db8ff);
inline constexpr Color leaf = Color::hex(0x8fdc6a);
}  // namespace ui_colors

struct Rect {
  Vec2 corner{0};
  Vec2 size{0};

  static Rect around(Vec2 centre, Vec2 size) { return {centre - size / 2.0F, size}; }
  Vec2 centre() const { return corner + size / 2.0F; }
  Vec2 at(float x, float y) const { return corner + size * Vec2(x, y); }
  bool contains(Vec2 point) const { return glm::clamp(point, corner, corner + size) == point; }
};

/// Draws an interface anew in each frame, from drawings that it keeps for as long as they are in use. Lengths are
/// units, which grow with the window.
class Ui {
 public:
  /// Draws the icon of a name, in a square of `icon_side` canvas units.
  using IconPainter = std::function<void(Canvas&, std::string_view name)>;
  static constexpr float icon_side = 48;

  /// `textures` must outlive it.
  explicit Ui(OverlayTextures& textures, IconPainter icons = {}) : textures_(textures), icons_(std::move(icons)) {}

  /// Notes the pointer and clicks, and the keys and gamepad buttons of menus. It acts on one press in each frame, so
  /// that their order holds however slow the frames are.
  void handle(const InputEvent& event);
  /// Drops the input that it has not acted on, for a page that opens.
  void forget_input();
  /// Units shrink so that the window is at least `least` of them.
  void begin(const ClientFrame& frame, Vec2 least = {900, 560});
  /// Gives the frame what was drawn.
  void end(ClientFrame& frame);

  Rect window() const { return {Vec2(0), size_}; }
  float scale() const { return scale_; }
  Vec2 pointer() const { return pointer_ / scale_; }
  bool clicked(const Rect& rect) const { return press_.click && rect.contains(*press_.click / scale_); }
  /// Which of `rects` the pointer or the arrows have picked out, and whether a click or Enter chose that. An arrow goes
  /// to the nearest that lies its way, or round to the other side. `selected` is the caller's memory of it.
  std::pair<int, bool> pick(std::span<const Rect> rects, int& selected) const;
  /// 1 for an arrow to the right, -1 for one to the left, or 0.
  int sideways() const { return static_cast<int>(press_.arrow.x); }

  /// `key` names the drawing, whose size is that of `rect`.
  void draw(const std::string& key, const Rect& rect, const std::function<void(Canvas&)>& paint,
            const Color& tint = {});
  /// `position` is on the baseline.
  void text(const std::string& words, Vec2 position, const TextStyle& style);
  void icon(const std::string& name, Vec2 centre, float side, float opacity = 1);
  void panel(const Rect& rect, const Color& color = ui_colors::panel, std::optional<Color> rim = {});
  void fill(const Rect& rect, const Color& color);
  void bar(const Rect& rect, float share, const Color& color);
  void dot(Vec2 centre, float radius, const Color& color);
  /// For shapes of its own, in pixels.
  OverlayList& list() { return list_; }
  OverlayTextures& textures() { return textures_; }

 private:
  struct Drawing {
    explicit Drawing(OverlayTextures& textures) : sprite(textures) {}
    Sprite sprite;
    int last_frame = 0;
  };

  struct Press {
    std::optional<Vec2> click;  // Pixels.
    Vec2 arrow{0};
    bool enters = false;
  };

  OverlayTextures& textures_;
  IconPainter icons_;
  std::map<std::string, Drawing> drawings_;
  OverlayList list_;
  int frame_ = 0;
  float scale_ = 1;  // Pixels a unit.
  Vec2 size_{1};

  Vec2 pointer_{0};  // Pixels.
  bool pointer_moved_ = false;
  Press press_;
  std::deque<Press> waiting_;
};

/// Whether it is a press of Esc or of a gamepad's east button, which leave a page.
bool goes_back(const InputEvent& event);

}  // namespace talus
