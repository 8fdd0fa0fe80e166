#include "hero_builder.hpp"

#include <chrono>

#include "talus/figure/portrait.hpp"

namespace talus {

// Lengths are units of the panel.
struct HeroBuilder::Layout {
  struct Area {
    Vec2 corner;
    Vec2 size;

    bool contains(Vec2 point) const { return glm::clamp(point, corner, corner + size) == point; }
  };

  Vec2 size;
  float margin;  // Around the panel.
  Vec2 title;
  float title_size;
  Vec2 preview;
  float preview_side;
  Vec2 figures;  // The middle of the line on boxes and quads.
  float figures_size;
  Area surprise;
  Area play;
  Vec2 first_thumbnail;
  float thumbnail_side;
  Vec2 pitch;
  bool upright;  // Names go above the rows, and no keys are shown.
};

namespace {

constexpr HeroBuilder::Layout wide_builder{.size = {1000, 672},
                                           .margin = 16,
                                           .title = {32, 58},
                                           .title_size = 32,
                                           .preview = {24, 110},
                                           .preview_side = 360,
                                           .figures = {204, 510},
                                           .figures_size = 18,
                                           .surprise = {{32, 558}, {166, 56}},
                                           .play = {{210, 558}, {166, 56}},
                                           .first_thumbnail = {516, 22},
                                           .thumbnail_side = 72,
                                           .pitch = {79, 79},
                                           .upright = false};
// For a phone, on which a unit is about a point. A finger needs 44 of those.
constexpr HeroBuilder::Layout upright_builder{.size = {378, 756},
                                              .margin = 4,
                                              .title = {14, 38},
                                              .title_size = 26,
                                              .preview = {228, 2},
                                              .preview_side = 148,
                                              .figures = {120, 66},
                                              .figures_size = 13,
                                              .surprise = {{12, 84}, {122, 50}},
                                              .play = {{140, 84}, {88, 50}},
                                              .first_thumbnail = {12, 165},
                                              .thumbnail_side = 54,
                                              .pitch = {60, 75},
                                              .upright = true};
constexpr Color builder_tile = Color::hex(0x2e3a4c);
constexpr Color builder_panel = Color::hex(0x161c26);
constexpr Color builder_ink = Color::hex(0xf4f1ea);
constexpr Color builder_dim_ink = Color::hex(0xa9b2bf);
constexpr Color builder_accent = Color::hex(0xffc15e);

float scale_to_fit(const HeroBuilder::Layout& layout, IVec2 pixels) {
  const Vec2 fit = Vec2(pixels) / (layout.size + 2 * layout.margin);
  return std::max(std::min(fit.x, fit.y), 0.1F);
}

void draw_builder_button(Canvas& canvas, const HeroBuilder::Layout::Area& area, std::string_view label, bool is_main) {
  canvas.rectangle(area.corner, area.size, 10).fill(is_main ? builder_accent : builder_tile);
  canvas.text(label, area.corner + area.size / 2.0F + Vec2(0, 6),
              {.size = 18, .color = is_main ? builder_panel : builder_ink, .bold = true, .align = 0.5F});
}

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
  const auto is = [&](auto... some) { return ((button == some) || ...); };
  row_ = (row_ + rows() + int{is(down, s, pad_down, left_stick_down)} - int{is(up, w, pad_up, left_stick_up)}) % rows();
  const int across = int{is(right, d, pad_right, left_stick_right)} - int{is(left, a, pad_left, left_stick_left)};
  look_[row_] = (look_[row_] + choices(row_) + across) % choices(row_);
  if (is(space, pad_north)) surprise();
  if (button == mouse_left && layout_ != nullptr) click((pointer_ - corner_) / scale_);
  finished_ |= is(enter, escape, pad_south, pad_east);
  stale_ = true;
}

void HeroBuilder::click(Vec2 at) {
  const Layout& layout = *layout_;
  // The gaps belong to the nearest thumbnail.
  const Vec2 between = layout.pitch - layout.thumbnail_side;
  const IVec2 cell = glm::floor((at - layout.first_thumbnail + between / 2.0F) / layout.pitch);
  if (cell.y >= 0 && cell.y < rows() && cell.x >= 0 && cell.x < choices(cell.y)) look_[row_ = cell.y] = cell.x;
  if (layout.surprise.contains(at)) surprise();
  finished_ |= layout.play.contains(at);
}

void HeroBuilder::surprise() {
  for (int row = 0; row < rows(); ++row) look_[row] = random_.below(choices(row));
}

void HeroBuilder::draw_panel() {
  const Layout& layout = *layout_;
  Canvas canvas(layout.size, scale_);
  canvas.rectangle(Vec2(0), layout.size, 18).fill(builder_panel.faded(0.95F));
  canvas.text("Your hero", layout.title, {.size = layout.title_size, .color = builder_ink, .bold = true});
  const Vec2 middle = layout.preview + layout.preview_side / 2;
  const float glow = layout.preview_side * (layout.upright ? 0.5F : 0.55F);
  canvas.circle(middle, glow).glow(Color::hex(0x5c7496), middle, glow);

  // Without the cache, since this is what a new look costs.
  const auto start = std::chrono::steady_clock::now();
  const BoxModel model = wardrobe_.build(look_);
  const std::size_t quads = mesh_figure(model).quad_count();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  canvas.text(format_text("{} boxes · {} quads · {:.2f} ms", model.box_count(), quads, taken.count()), layout.figures,
              {.size = layout.figures_size, .color = builder_dim_ink, .align = 0.5F});
  draw_builder_button(canvas, layout.surprise, "Surprise me", false);
  draw_builder_button(canvas, layout.play, "Play", true);
  if (!layout.upright) {
    canvas.text("Arrows choose · Space surprises · Enter plays", {middle.x, 644},
                {.size = 15, .color = builder_dim_ink, .align = 0.5F});
  }
  for (int row = 0; row < rows(); ++row) draw_row(canvas, row);
  panel_.replace(canvas);
}

void HeroBuilder::draw_row(Canvas& canvas, int row) {
  const Layout& layout = *layout_;
  const Wardrobe::Slot& slot = wardrobe_.slots()[row];
  const Vec2 first = layout.first_thumbnail + Vec2(0, row) * layout.pitch;
  const Color& mark = row == row_ ? builder_accent : builder_ink;
  const std::string& item = slot.items[look_[row]].name;
  if (layout.upright) {
    const TextStyle plain{.size = 14, .color = builder_dim_ink};
    canvas.text(slot.name, first + Vec2(2, -5), plain);
    canvas.text(item, first + Vec2(10 + Canvas::text_width(slot.name, plain), -5),
                {.size = 14, .color = mark, .bold = true});
  } else {
    canvas.text(slot.name, first + Vec2(-14, 30), {.size = 15, .color = builder_dim_ink, .align = 1});
    canvas.text(item, first + Vec2(-14, 51), {.size = 18, .color = mark, .bold = true, .align = 1});
  }
  HeroLook tried = look_;
  // A hat or a hood would hide what is being chosen.
  if (slot.name.starts_with("hair")) tried[wardrobe_.index_of("hat")] = tried[wardrobe_.index_of("outfit")] = 0;
  const bool close = slot.name != "outfit" && slot.name != "held" && slot.name != "cloth";
  if (const int held = static_cast<int>(wardrobe_.index_of("held")); close) tried[held] = choices(held) - 1;  // None.
  const float side = layout.thumbnail_side;
  for (tried[row] = 0; tried[row] < choices(row); ++tried[row]) {
    const Vec2 corner = first + Vec2(tried[row], 0) * layout.pitch;
    const bool chosen = tried[row] == look_[row];
    canvas.rectangle(corner, Vec2(side), 9).fill(chosen ? Color::hex(0x566a88) : builder_tile);
    draw_hero(canvas, scale_, corner, side, *meshes_.of(tried), {}, slot.name == "hair" ? 0.8F : 0.45F, close);
    if (chosen) canvas.rectangle(corner, Vec2(side), 9).stroke(mark, 2.5F);
  }
}

// It turns from side to side, and by turns stands, walks and swings.
void HeroBuilder::draw_preview(double time) {
  const auto beat = static_cast<float>(std::fmod(time, 6));
  const HeroMotion motion{.time = time,
                          .walked = 2.8 * time,
                          .pace = 0.8F * (glm::smoothstep(1.5F, 2.0F, beat) - glm::smoothstep(4.0F, 4.5F, beat)),
                          .swing = std::clamp((beat - 5) / 0.6F, 0.0F, 1.0F)};
  // Drawn by the processor in every frame, so never at more pixels than this.
  constexpr float most_pixels = 360;
  const float side = layout_->preview_side;
  const float scale = std::min(scale_, most_pixels / side);
  Canvas canvas(Vec2(side), scale);
  draw_hero(canvas, scale, Vec2(0), side, *meshes_.of(look_), motion,
            static_cast<float>(0.3 + 0.8 * std::sin(time / 2)));
  preview_.replace(canvas);
}

void HeroBuilder::update(ClientFrame& frame) {
  const Layout* layout = frame.size.y > frame.size.x ? &upright_builder : &wide_builder;
  const float scale = scale_to_fit(*layout, frame.size);
  stale_ |= std::exchange(layout_, layout) != layout;
  if (std::exchange(scale_, scale) != scale || stale_) draw_panel();
  stale_ = false;
  draw_preview(frame.time);
  corner_ = glm::round((Vec2(frame.size) - panel_.size()) / 2.0F);
  OverlayList& list = frame.overlay.emplace_back();
  panel_.show(list, corner_, Vec2(0));
  add_rectangle(list, preview_.texture(), corner_ + layout->preview * scale_, Vec2(layout->preview_side * scale_), {});
}

}  // namespace talus
