#include "scene/art.hpp"

#include "scene/drawings.hpp"

namespace holdout {
namespace {

std::shared_ptr<const Cutout> cut_out(const Canvas& canvas) {
  return std::make_shared<const Cutout>(Image{canvas.pixel_size(), canvas.pixels()});
}

}  // namespace

Art::Art() {
  const EmbeddedFile& file = embedded::holdout_models().front();
  const BoxModel all = parse_box_model(file.contents, file.name).value();
  // One by one, or they would shade each other.
  for (const BoxModel::Part& part : all.parts)
    models_[part.name] = std::make_shared<const std::vector<FigureQuad>>(mesh_figure({{part}}).parts[0]);
}

const std::shared_ptr<const Cutout>& Art::sprite(const std::string& name, const SpriteFrame& frame) {
  std::shared_ptr<const Cutout>& picture = sprites_[{name, frame}];
  if (picture) return picture;
  Canvas canvas(Vec2(SpriteFrame::side), 4);
  if (!draw_creature(canvas, name, frame)) {
    const Result<HeroLook> look = wardrobe_.parse(name);
    draw_sprite(canvas, wardrobe_, look && is_sprite(wardrobe_, *look) ? *look : wardrobe_.parse("goblin").value(),
                frame);
  }
  return picture = cut_out(canvas);
}

const std::shared_ptr<const Cutout>& Art::icon(const std::string& name) {
  std::shared_ptr<const Cutout>& picture = icons_[name];
  if (picture) return picture;
  Canvas canvas(Vec2(icon_side), 2);
  draw_icon(canvas, name);
  return picture = cut_out(canvas);
}

const Art::Model& Art::model(const std::string& name) const {
  const auto found = models_.find(name);
  return found != models_.end() ? found->second : models_.at("mallet");
}

}  // namespace holdout
