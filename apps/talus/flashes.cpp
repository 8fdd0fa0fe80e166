#include "flashes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace talus {
namespace {

constexpr float shake_seconds = 0.7F;
constexpr float beam_seconds = 0.3F;
constexpr float strongest_shake = 0.02F;  // Radians.
constexpr float nearest_depth = 0.1F;

Vec3 right_of(const Vec3& look) { return glm::normalize(glm::cross(look, Vec3(0, 1, 0))); }

// Draws soft lights where the camera sees points of the world.
class Painter {
 public:
  Painter(const ClientFrame& frame, OverlayTexture glow)
      : camera_(frame.camera),
        right_(right_of(camera_.look)),
        centre_(Vec2(frame.size) / 2.0F),
        focal_(centre_.y /
               static_cast<float>(std::tan(glm::radians(frame.snapshot->settings->number("field_of_view")) / 2))),
        glow_(glow) {}

  void ball(const DVec3& centre, float radius, const Color& color) {
    if (const auto seen = project(centre)) {
      const float pixels = std::min(radius * seen->scale, 2 * centre_.y);
      add_rectangle(list_, glow_, seen->at - pixels, Vec2(2 * pixels), color);
    }
  }

  void streak(const DVec3& from, const DVec3& to, float radius, const Color& color) {
    const auto a = project(from);
    const auto b = project(to);
    if (!a || !b || a->at == b->at) return;
    const Vec2 across = glm::normalize(Vec2(a->at.y - b->at.y, b->at.x - a->at.x));
    const Vec2 at_a = across * std::max(radius * a->scale, 1.5F);
    const Vec2 at_b = across * std::max(radius * b->scale, 1.5F);
    // In two halves, or the taper would bend the bright middle.
    for (const float side : {-1.0F, 1.0F}) {
      add_quad(list_, glow_, {a->at + side * at_a, b->at + side * at_b, b->at, a->at}, color);
      for (OverlayVertex& vertex : std::span(list_.vertices).last(4)) vertex.uv = {0.5F, vertex.uv.y / 2};
    }
  }

  OverlayList finish() { return std::move(list_); }

 private:
  struct Seen {
    Vec2 at;
    float scale;  // Pixels a metre.
  };

  std::optional<Seen> project(const DVec3& point) const {
    const Vec3 offset = point - camera_.position;
    const float depth = glm::dot(offset, camera_.look);
    if (depth < nearest_depth) return std::nullopt;
    const Vec2 sideways(glm::dot(offset, right_), glm::dot(offset, glm::cross(camera_.look, right_)));
    return Seen{centre_ + sideways * (focal_ / depth), focal_ / depth};
  }

  Viewpoint camera_;
  Vec3 right_;
  Vec2 centre_;
  float focal_;
  OverlayTexture glow_;
  OverlayList list_;
};

// `life` runs from 0 to 1.
void paint_beam(Painter& painter, const Viewpoint& aim, const Viewpoint& camera, float life) {
  const Vec3 right = right_of(camera.look);
  const DVec3 hand =
      camera.position + DVec3(0.3F * camera.look + 0.16F * right + 0.22F * glm::cross(camera.look, right));
  const DVec3 far_end = aim.position + DVec3(aim.look * 200.0F);
  painter.streak(hand, far_end, 0.05F * (1 - life / 2), Color::hex(0xff3048, 0.85F * (1 - life)));
  painter.streak(hand, far_end, 0.014F * (1 - life), Color::hex(0xffffff, 1 - life));
  painter.ball(far_end, 14, Color::hex(0xff8a96, 1 - life));
}

}  // namespace

Flashes::Flashes(OverlayTextures& textures) : glow_(textures) {
  Canvas canvas(Vec2(64), 1);
  canvas.rectangle(Vec2(0), Vec2(64)).glow(Color(), Vec2(32), 31);
  glow_.replace(canvas);
}

void Flashes::add_blast(const Blast& blast) { shocks_.push_back({blast}); }

void Flashes::add_beam(const Viewpoint& aim) { beams_.push_back({aim}); }

void Flashes::update(ClientFrame& frame) {
  std::erase_if(shocks_, [](const Shock& shock) { return shock.age >= shake_seconds; });
  std::erase_if(beams_, [](const Beam& beam) { return beam.age >= beam_seconds; });
  if (shocks_.empty() && beams_.empty()) return;

  float shake = 0;
  for (auto& [blast, age] : shocks_) {
    const double nearness = 3 * blast.radius / (glm::distance(blast.at, frame.camera.position) + blast.radius);
    shake += static_cast<float>(nearness) * std::exp(-9 * age) * std::cos(45 * age);
    age += static_cast<float>(frame.elapsed);
  }
  frame.camera.look = glm::normalize(frame.camera.look + Vec3(0, std::clamp(shake, -1.0F, 1.0F) * strongest_shake, 0));

  Painter painter(frame, glow_.texture());
  for (auto& [aim, age] : beams_) {
    paint_beam(painter, aim, frame.camera, age / beam_seconds);
    age += static_cast<float>(frame.elapsed);
  }
  frame.overlay.push_back(painter.finish());
}

}  // namespace talus
