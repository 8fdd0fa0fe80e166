#include "ui/maps.hpp"

#include <cmath>
#include <numbers>

#include "talus/gen/level.hpp"

namespace holdout {
namespace {

constexpr double island_side = 5120;  // Metres, as is the next.
constexpr double minimap_reach = 72;
constexpr float minimap_radius = 76;
constexpr int island_pixels = 512;

struct Landmark {
  std::string_view kind;
  const char* label;
  Color color;
};

constexpr std::array<Landmark, 5> landmark_kinds{{{"castle", "Your castle", colors::gold},
                                                  {"fort", "Fort", Color::hex(0xe8865a)},
                                                  {"village", "Village", colors::paper},
                                                  {"watchtower", "Watchtower", Color::hex(0xcaa0f0)},
                                                  {"reservoir", "Reservoir", Color::hex(0x7fdcff)}}};

}  // namespace

Maps::~Maps() {
  for (const OverlayTexture texture : {near_texture_, island_texture_}) {
    if (texture != 0) ui_.textures().destroy(texture);
  }
}

void Maps::follow_level(const std::shared_ptr<const Level>& level) {
  if (std::exchange(level_, level).lock() == level) return;
  landmarks_ = level->markers(DVec3(0), island_side / 2);
  island_.emplace(level, DVec2(-island_side / 2), island_side, island_pixels);
}

void Maps::upload(OverlayTexture& texture, const Image& image) {
  if (texture != 0) return ui_.textures().update(texture, IVec2(0), image.size, image.rgba);
  texture = ui_.textures().create(image.size, image.rgba, OverlayTextures::Alpha::straight);
}

void Maps::draw_landmark(const std::string& kind, Vec2 at) {
  const auto* known = std::ranges::find(landmark_kinds, kind, &Landmark::kind);
  if (known == landmark_kinds.end()) return;
  const float half = known == landmark_kinds.begin() ? 7.5F : 4.5F;
  const auto paint = [&](Canvas& canvas) {
    const Vec2 middle(half + 1);
    for (const auto& [reach, color] : {std::pair{half + 1, Color::hex(0x14101a)}, {half - 0.8F, Color()}})
      canvas
          .polygon({middle - Vec2(reach, 0), middle - Vec2(0, reach), middle + Vec2(reach, 0), middle + Vec2(0, reach)})
          .fill(color);
  };
  ui_.draw("landmark", Rect::around(at, Vec2(2 * half + 2)), paint, known->color);
}

void Maps::draw_marks(const Moment& moment, const std::function<std::optional<Vec2>(const DVec3&, bool)>& place) {
  for (const gen::Marker& landmark : landmarks_) {
    if (const auto at = place(landmark.at, landmark.kind == landmark_kinds[0].kind)) draw_landmark(landmark.kind, *at);
  }
  for (const Enemy& enemy : moment.state.enemies) {
    const Actor* actor = moment.actor(enemy.actor);
    const bool is_boss = enemy.actor == moment.state.clock.boss;
    const auto at = actor != nullptr ? place(actor->position, is_boss) : std::nullopt;
    if (at) ui_.dot(*at, is_boss ? 6 : 2, is_boss ? Color::hex(0xff4fd8) : colors::blood);
  }
  if (const auto at = place(moment.feet(), true)) ui_.dot(*at, 3.5F, Color::hex(0x8ff0ff));
}

Rect Maps::minimap() const {
  return Rect::around(ui_.window().at(1, 0) + Vec2(-1, 1) * (minimap_radius + 16), Vec2(2 * minimap_radius + 8));
}

void Maps::draw_minimap(const Moment& moment, const DVec2& ahead) {
  follow_level(moment.world.level);
  if (near_.follow(moment.world, moment.feet())) upload(near_texture_, near_.chart().image);
  const Chart& chart = near_.chart();
  const Rect box = minimap();
  const DVec2 right(-ahead.y, ahead.x);
  const DVec2 centre = on_map(moment.feet());
  ui_.dot(box.centre(), minimap_radius + 1.5F, colors::paper);

  constexpr int wedges = 48;
  OverlayList& list = ui_.list();
  const auto rim = [](int wedge) {
    const double angle = 2 * std::numbers::pi * wedge / wedges;
    return DVec2(std::cos(angle), std::sin(angle));
  };
  for (int wedge = 0; wedge < wedges; wedge += 2) {
    add_quad(list, near_texture_, {}, {});
    const std::array points{DVec2(0), rim(wedge), rim(wedge + 1), rim(wedge + 2)};
    for (std::size_t i = 0; i < points.size(); ++i) {
      OverlayVertex& vertex = list.vertices[list.vertices.size() - points.size() + i];
      vertex.position = (box.centre() + Vec2(points[i]) * minimap_radius) * ui_.scale();
      vertex.uv = (centre + (right * points[i].x - ahead * points[i].y) * minimap_reach - chart.corner) / chart.metres;
    }
  }
  draw_marks(moment, [&](const DVec3& point, bool always) -> std::optional<Vec2> {
    const DVec2 away = (on_map(point) - centre) / minimap_reach;
    if (glm::length(away) > 0.96 && !always) return std::nullopt;
    return box.centre() +
           Vec2(DVec2(glm::dot(away, right), -glm::dot(away, ahead)) / std::max(glm::length(away), 1.0)) *
               minimap_radius;
  });
  ui_.text("N", box.centre() + Vec2(-right.y, ahead.y) * (minimap_radius - 11) + Vec2(0, 5),
           {14, colors::paper, true, 0.5F});
}

void Maps::draw_island(const Moment& moment, const Bindings& keys) {
  follow_level(moment.world.level);
  if (island_->work(48)) upload(island_texture_, island_->chart().image);
  const Chart& chart = island_->chart();
  const float side = ui_.window().size.y - 60;
  const Rect whole = Rect::around(ui_.window().centre(), {side + 200, side + 24});
  const Rect box{whole.corner + 12.0F, Vec2(side)};
  ui_.panel(whole, colors::panel.faded(1.2F));
  add_rectangle(ui_.list(), island_texture_, box.corner * ui_.scale(), box.size * ui_.scale(), {});
  const auto place = [&](const DVec3& point, bool) {
    return box.corner + box.size * Vec2(glm::clamp((on_map(point) - chart.corner) / chart.metres, 0.0, 1.0));
  };
  draw_marks(moment, place);
  const Vec2 hero = place(moment.feet(), true);
  ui_.draw("ring", Rect::around(hero, Vec2(36)), [](Canvas& canvas) {
    canvas.circle(Vec2(18), 14).stroke(Color::hex(0x14101a), 5.5F);
    canvas.circle(Vec2(18), 14).stroke(Color::hex(0x8ff0ff), 2.5F);
  });
  ui_.text("You", hero - Vec2(0, 22), {16, Color::hex(0x8ff0ff), true, 0.5F});

  Vec2 at = box.at(1, 0) + Vec2(26, 60);
  ui_.text("The isle", at - Vec2(8, 32), {24, colors::gold, true});
  const auto label = [&](const char* words) {
    ui_.text(words, at + Vec2(16, 5), {15, colors::paper});
    at.y += 26;
  };
  ui_.dot(at, 3.5F, Color::hex(0x8ff0ff));
  label("You");
  ui_.dot(at, 2, colors::blood);
  label("Enemies");
  for (const Landmark& kind : landmark_kinds) {
    draw_landmark(std::string(kind.kind), at);
    label(kind.label);
  }
  ui_.fill({at + Vec2(-6, 14), {side * 1000 / island_side, 3}}, colors::paper);
  ui_.text("1 km", at + Vec2(-6, 36), {14, colors::faint});
  ui_.text(keys.hint("map") + " closes", box.at(1, 1) + Vec2(18, -6), {14, colors::faint});
}

}  // namespace holdout
