#include "figure_tools.hpp"

#include <chrono>

#include "hero_builder.hpp"
#include "staging.hpp"
#include "talus/client/inked_sprites.hpp"
#include "talus/client/pictures.hpp"

namespace talus {
namespace {

constexpr Color sheet_paper = Color::hex(0xdfe6ea);

// Between them they wear every item.
constexpr std::array sheet_heroes{"",
                                  "wizard robe staff whiskers silver long violet",
                                  "helm armour stern bronze raven crimson",
                                  "cap ponytail grin ginger fair moss blaster",
                                  "straw dungarees mallet curly umber raven amber",
                                  "cloak wink axe olive moss",
                                  "crown long blond robe fair azure staff",
                                  "buns rose wink dungarees violet blaster",
                                  "spiky blond grin armour azure axe",
                                  "curly raven umber crimson unarmed",
                                  "ponytail silver stern cloak crown bronze crimson",
                                  "whiskers ginger helm tunic amber mallet"};

Result<> write_canvas(const std::string& path, const Canvas& canvas) {
  return write_png(path, {canvas.pixel_size(), canvas.pixels()});
}

Result<> write_hero_sheet(const Wardrobe& wardrobe, const SheetOptions& options) {
  constexpr int columns = 6;
  const auto side = static_cast<float>(options.side);
  const Vec2 size = Vec2(columns, sheet_heroes.size() / columns) * side;
  Canvas canvas(size, 1);
  canvas.rectangle(Vec2(0), size).fill(sheet_paper);
  for (std::size_t i = 0; i < sheet_heroes.size(); ++i) {
    const Vec2 corner = Vec2(i % columns, i / columns) * side;
    canvas.rectangle(corner + Vec2(0.32F, 0.885F) * side, Vec2(0.36F, 0.075F) * side, 0.0375F * side)
        .fill(Color::hex(0xbcc8d2));
    HeroMotion motion{.walked = 0.5, .pace = i % 4 == 3 ? 0.8F : 0, .swing = i == 8 ? 0.2F : 0};
    if (i == 9) motion.stance = HeroMotion::Stance::jumping;
    draw_hero(canvas, 1, corner, side, mesh_figure(wardrobe.build(wardrobe.parse(sheet_heroes[i]).value())), motion,
              i % 3 == 2 ? -0.35F : 0.45F);
  }
  return write_canvas(options.output, canvas);
}

Result<> write_sprite_sheet(const Wardrobe& wardrobe, const SheetOptions& options) {
  const std::size_t slot = wardrobe.index_of("form");
  const auto forms = static_cast<int>(wardrobe.slots()[slot].items.size());
  const Vec2 size = Vec2(3 * SpriteFrame::steps, forms - 1) * SpriteFrame::side;
  Canvas canvas(size, static_cast<float>(options.side) / SpriteFrame::side);
  canvas.rectangle(Vec2(0), size).fill(sheet_paper);
  HeroLook look(wardrobe.slots().size());
  for (look[slot] = 1; look[slot] < forms; ++look[slot]) {
    for (int column = 0; column < 3 * SpriteFrame::steps; ++column) {
      canvas.set_origin(Vec2(column, look[slot] - 1) * SpriteFrame::side);
      draw_sprite(canvas, wardrobe, look,
                  {static_cast<SpriteFrame::View>(column / SpriteFrame::steps), column % SpriteFrame::steps});
    }
  }
  return write_canvas(options.output, canvas);
}

}  // namespace

Result<> write_sheet(const SheetOptions& options) {
  return (options.kind == "heroes" ? write_hero_sheet : write_sprite_sheet)(Wardrobe(), options);
}

Result<Message> describe_box_model(const std::string& path) {
  const Result<BoxModel> model = read_box_model(path);
  TALUS_TRY(model);
  const auto start = std::chrono::steady_clock::now();
  FigureMesh mesh = mesh_figure(*model);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  Message info = Message().add("format", "boxes").add("parts", model->parts.size()).add("boxes", model->box_count());
  info.add("size", model->bounds().size()).add("quads", mesh.quad_count()).add("area", mesh.area());
  merge_quads(mesh);
  return info.add("mesh_ms", taken.count()).add("if_merged", mesh.quad_count());
}

Result<DBox> stage_box_model(Host& host, const PlayOptions& options) {
  constexpr double least_side = 1;  // Metres, as is the next: outside these it would be lost in the grass or the haze.
  constexpr double largest_side = 40;
  const std::string& path = options.world.level;
  const Result<BoxModel> model = read_box_model(path);
  TALUS_TRY(model);
  const Bounds<float> units = model->bounds();
  if (units.empty()) return fail("{} has no boxes", path);
  const double longest = max_component(units.size());
  const double fitting = std::clamp(hero_unit * longest, least_side, largest_side) / longest;
  const double scale = options.has_scale ? options.world.voxel_size : std::clamp(fitting, 1e-4, 100.0);
  WorldOptions world = options.world;
  world.level = stage_level;
  TALUS_TRY(host.open_world(world));
  const DVec3 shift = -DVec3(units.centre().x, units.min.y, units.centre().z) * scale;
  TALUS_TRY(host.execute(Message::command("scenery").add("file", path).add("at", shift).add("scale", scale)).result());
  const DBox box = DBox{DVec3(units.min) * scale, DVec3(units.max) * scale}.moved(shift);
  TALUS_TRY(host.set_camera(framing(box)));
  return box;
}

}  // namespace talus
