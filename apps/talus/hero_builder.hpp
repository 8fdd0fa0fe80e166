#pragma once

#include "talus/client/client.hpp"
#include "talus/client/sprite.hpp"
#include "talus/figure/hero.hpp"

namespace talus {

/// A screen on which the player dresses the hero. Each thumbnail is the hero with that one choice changed.
class HeroBuilder {
 public:
  /// `textures` must outlive it. `look` is its words.
  HeroBuilder(OverlayTextures& textures, const std::string& look);

  void handle(const InputEvent& event);
  void update(ClientFrame& frame);
  std::string look() const { return wardrobe_.describe(look_); }
  /// The player has chosen to play.
  bool finished() const { return finished_; }

  struct Layout;

 private:
  /// Slots that can be chosen: all but the form.
  int rows() const { return static_cast<int>(wardrobe_.index_of("form")); }
  int choices(int row) const { return static_cast<int>(wardrobe_.slots()[row].items.size()); }
  void press(Button button);
  void click(Vec2 at);
  void surprise();
  void draw_panel();
  void draw_row(Canvas& canvas, int row);
  void draw_preview(double time);

  Wardrobe wardrobe_;
  HeroMeshes meshes_{wardrobe_};
  HeroLook look_;
  int row_ = 0;
  Random random_{0};
  Vec2 pointer_{0};  // Pixels, as is the next.
  Vec2 corner_{0};
  float scale_ = 0;                 // Pixels a unit.
  const Layout* layout_ = nullptr;  // Null before the first frame.
  bool stale_ = true;
  bool finished_ = false;
  Sprite panel_;
  Sprite preview_;
};

/// Draws a hero into a square of a canvas that has `scale` pixels a unit. `close` shows only its head and hat.
void draw_hero(Canvas& canvas, float scale, Vec2 corner, float side, const FigureMesh& mesh, const HeroMotion& motion,
               float turn, bool close = false);

}  // namespace talus
