#include "hero_builder.hpp"

#include <chrono>

#include "talus/figure/portrait.hpp"

namespace talus {
namespace {

// Lengths are units of the panel.
constexpr Vec2 builder_size{1000, 672};
constexpr Vec2 first_thumbnail{516, 22};
constexpr float thumbnail_side = 72;
constexpr float thumbnail_pitch = 79;
constexpr Vec2 preview_corner{24, 110};
constexpr float preview_side = 360;
constexpr Color builder_ink = Color::hex(0xf4f1ea);
constexpr Color builder_dim_ink = Color::hex(0xa9b2bf);
constexpr Color builder_accent = Color::hex(0xffc15e);

}  // namespace

void draw_hero(Canvas& canvas, float scale, Vec2 corner, float side, const FigureMesh& mesh, const HeroMotion& motion,
               float turn, bool close) {
  const PortraitView view{static_cast<int>(side * scale), {0, close ? 13.5F : 10.3F, 0}, close ? 15.0F : 24.0F, turn};
  canvas.image(corner, IVec2(view.side), draw_portrait(mesh, pose_hero(motion), view));
}

HeroBuilder::HeroBuilder(OverlayTextures& textures, const std::string& look)
    : look_(wardrobe_.parse(look).value_or(HeroLook(wardrobe_.slots().size()))), panel_(textures), preview_(textures) {
  look_[rows()] = 0;
}

void HeroBuilder::handle(const InputEvent& event) {
  if (const auto* pointer = std::get_if<PointerEvent>(&event)) pointer_ = pointer->position;
  if (const auto* button = std::get_if<ButtonEvent>(&event); button != nullptr && button->down) press(button->button);
}

void HeroBuilder::press(Button button) {
  using enum Button;
  const auto either = [&](Button one, Button other) { return button == one || button == other ? 1 : 0; };
  row_ = (row_ + rows() + either(down, s) - either(up, w)) % rows();
  look_[row_] = (look_[row_] + choices(row_) + either(right, d) - either(left, a)) % choices(row_);
  for (int row = 0; row < rows() && button == space; ++row) look_[row] = random_.below(choices(row));
  if (button == mouse_left && scale_ > 0) {
    const IVec2 cell = glm::floor(((pointer_ - corner_) / scale_ - first_thumbnail) / thumbnail_pitch);
    if (cell.y >= 0 && cell.y < rows() && cell.x >= 0 && cell.x < choices(cell.y)) look_[row_ = cell.y] = cell.x;
  }
  stale_ = true;
}

void HeroBuilder::draw_panel() {
  Canvas canvas(builder_size, scale_);
  canvas.rectangle(Vec2(0), builder_size, 18).fill(Color::hex(0x161c26, 0.95F));
  canvas.text("Your hero", {32, 58}, {.size = 32, .color = builder_ink, .bold = true});
  canvas.rectangle(preview_corner - 20.0F, Vec2(preview_side + 40))
      .glow(Color::hex(0x5c7496), preview_corner + preview_side / 2, 200);

  // Without the cache, since this is what a new look costs.
  const auto start = std::chrono::steady_clock::now();
  const BoxModel model = wardrobe_.build(look_);
  const std::size_t quads = mesh_figure(model).quad_count();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  const float middle = preview_corner.x + preview_side / 2;
  canvas.text(format_text("{} boxes · {} quads · {:.2f} ms", model.box_count(), quads, taken.count()), {middle, 510},
              {.size = 18, .color = builder_ink, .align = 0.5F});
  canvas.text("Click or use the arrows to choose", {middle, 606},
              {.size = 17, .color = builder_dim_ink, .align = 0.5F});
  canvas.text("Space: surprise me   Enter: play", {middle, 632}, {.size = 17, .color = builder_dim_ink, .align = 0.5F});

  for (int row = 0; row < rows(); ++row) {
    const Wardrobe::Slot& slot = wardrobe_.slots()[row];
    const Vec2 first = first_thumbnail + Vec2(0, row) * thumbnail_pitch;
    canvas.text(slot.name, first + Vec2(-14, 30), {.size = 15, .color = builder_dim_ink, .align = 1});
    canvas.text(slot.items[look_[row]].name, first + Vec2(-14, 51),
                {.size = 18, .color = row == row_ ? builder_accent : builder_ink, .bold = true, .align = 1});
    HeroLook tried = look_;
    // A hat or a hood would hide what is being chosen.
    if (slot.name.starts_with("hair")) tried[wardrobe_.index_of("hat")] = tried[wardrobe_.index_of("outfit")] = 0;
    const bool close = slot.name != "outfit" && slot.name != "held" && slot.name != "cloth";
    if (const int held = static_cast<int>(wardrobe_.index_of("held")); close) tried[held] = choices(held) - 1;  // None.
    for (tried[row] = 0; tried[row] < choices(row); ++tried[row]) {
      const Vec2 corner = first + Vec2(tried[row], 0) * thumbnail_pitch;
      const bool chosen = tried[row] == look_[row];
      canvas.rectangle(corner, Vec2(thumbnail_side), 9).fill(Color::hex(chosen ? 0x566a88 : 0x2e3a4c));
      draw_hero(canvas, scale_, corner, thumbnail_side, *meshes_.of(tried), {}, slot.name == "hair" ? 0.8F : 0.45F,
                close);
      if (chosen)
        canvas.rectangle(corner, Vec2(thumbnail_side), 9).stroke(row == row_ ? builder_accent : builder_ink, 2.5F);
    }
  }
  panel_.replace(canvas);
}

// It turns from side to side, and by turns stands, walks and swings.
void HeroBuilder::draw_preview(double time) {
  const auto beat = static_cast<float>(std::fmod(time, 6));
  const HeroMotion motion{.time = time,
                          .walked = 2.8 * time,
                          .pace = 0.8F * (glm::smoothstep(1.5F, 2.0F, beat) - glm::smoothstep(4.0F, 4.5F, beat)),
                          .swing = std::clamp((beat - 5) / 0.6F, 0.0F, 1.0F)};
  // Drawn by the processor in every frame, so never at more pixels than this.
  const float scale = std::min(scale_, 1.0F);
  Canvas canvas(Vec2(preview_side), scale);
  draw_hero(canvas, scale, Vec2(0), preview_side, *meshes_.of(look_), motion,
            static_cast<float>(0.3 + 0.8 * std::sin(time / 2)));
  preview_.replace(canvas);
}

void HeroBuilder::update(ClientFrame& frame) {
  const Vec2 fit = Vec2(frame.size) / (builder_size + 32.0F);
  const float scale = std::max(std::min(fit.x, fit.y), 0.1F);
  if (std::exchange(scale_, scale) != scale || stale_) draw_panel();
  stale_ = false;
  draw_preview(frame.time);
  corner_ = glm::round((Vec2(frame.size) - panel_.size()) / 2.0F);
  OverlayList& list = frame.overlay.emplace_back();
  panel_.show(list, corner_, Vec2(0));
  add_rectangle(list, preview_.texture(), corner_ + preview_corner * scale_, Vec2(preview_side * scale_), {});
}

}  // namespace talus
