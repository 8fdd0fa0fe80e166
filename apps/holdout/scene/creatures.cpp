#include <algorithm>

#include "scene/drawings.hpp"
#include "talus/client/inker.hpp"

namespace holdout {
namespace {

using namespace talus;

constexpr Color bone = Color::hex(0xfff6dc);
constexpr Color glare = Color::hex(0xffe45c);
constexpr Color venom = Color::hex(0xc8f04a);
constexpr std::array both_sides{-1.0F, 1.0F};

// Lengths are from between the feet, with y down.
struct Stance {
  float turned;  // 1 from the side, where it faces right, and otherwise 0.
  bool back;
  float swing;  // -1 to 1.
};

void eye(Inker& pen, Vec2 at, float radius, const Stance& stance, const Color& color = glare) {
  pen.ball(at, radius, color);
  pen.dab(at + Vec2(0.3F * radius * stance.turned, 0), Vec2(0.6F, 1.2F) * radius, Inker::ink);
}

void fang(Inker& pen, Vec2 root, float width, Vec2 tip) {
  pen.patch({{root - Vec2(width, 0), root + Vec2(width, 0), root + tip, root - Vec2(width, 0)}}, bone);
}

// Three a side, which step in turn.
void legs(Inker& pen, const Stance& stance, float spread, const Color& color) {
  for (const float side : both_sides) {
    for (const float leg : {2.0F, 1.0F, 0.0F}) {
      const float lift = 2 * stance.swing * side * (leg == 1 ? -1.0F : 1.0F);
      const Vec2 knee(side * (spread + 3.5F * leg), -14 - 3 * leg - lift);
      pen.limb({side * 5, -11}, knee, 2.6F, color);
      pen.limb(knee, {side * (spread + 1 + 5.5F * leg) + lift, -1.5F - 1.5F * leg - std::max(lift, 0.0F)}, 2.2F, color);
    }
  }
}

void crawler(Inker& pen, const Stance& stance) {
  constexpr Color shell = Color::hex(0xd9503c);
  constexpr Color chitin = Color::hex(0x6a3552);
  legs(pen, stance, 14, chitin);
  const Vec2 body(-4 * stance.turned, -19 - std::abs(stance.swing));
  pen.blob(body, {29 + 3 * stance.turned, 23}, 11, shell);
  pen.mark(body + Vec2(0, -11), body + Vec2(-5 * stance.turned, 0), body + Vec2(0, 11));
  for (const Vec2& spot : {Vec2(-7, -4), Vec2(7, -5), Vec2(-9, 4), Vec2(8, 3)})
    pen.dab(body + spot, Vec2(4), Color::hex(0xffc47a));
  if (stance.back) return;
  const Vec2 head(12 * stance.turned, -11);
  for (const float side : both_sides)
    fang(pen, head + Vec2(5 * side + 2 * stance.turned, 4), 2, {-3 * side + 3 * stance.turned, 6});
  pen.blob(head, {20, 14}, 7, chitin);
  for (const float side : both_sides) eye(pen, head + Vec2(4.6F * side + 2 * stance.turned, -1), 3.3F, stance);
}

void spitter(Inker& pen, const Stance& stance) {
  constexpr Color hide = Color::hex(0x8b62c4);
  for (const float side : both_sides) {
    const float lift = 2.5F * std::max(stance.swing * side, 0.0F);
    pen.blob({16 * side, -9 - lift}, {12, 14}, 6, hide.shaded(0.85F));
    pen.blob({17 * side, -2.4F - lift}, {13, 4.4F}, 2.2F, hide.shaded(0.85F));
  }
  const Vec2 face(5 * stance.turned, -std::abs(stance.swing));
  pen.blob({0, -18 + face.y}, {37, 31}, 15, hide);
  for (const Vec2& wart : {Vec2(-13, -23), Vec2(13, -21), Vec2(-8, -29), Vec2(2, -13), Vec2(-9, -12), Vec2(4, -26)})
    pen.dab(wart, Vec2(3.6F), venom);
  for (const float side : both_sides) {
    const Vec2 at = face + Vec2(9 * side, -34);
    pen.ball(at, 6.2F, hide);
    if (!stance.back) eye(pen, at + Vec2(stance.turned, 0), 4.2F, stance);
  }
  if (stance.back) return;
  pen.blob(face * 1.5F + Vec2(0, -12), Vec2(25, 17) + 1.5F * stance.swing, 9, venom);
  pen.mark(face + Vec2(-12, -21), face + Vec2(0, -28), face + Vec2(12, -21), 1.5F);
  pen.dab(face + Vec2(9, -19), {2.6F, 5}, Color::hex(0xf0ffb0));
}

void brute(Inker& pen, const Stance& stance) {
  constexpr Color hide = Color::hex(0xc9825a);
  constexpr Color iron = Color::hex(0x7f8996);
  const float wide = 1 - 0.3F * stance.turned;
  const auto arm = [&](float side) {
    const Vec2 fist = stance.turned > 0 ? Vec2(9 - 7 * stance.swing * side + 5 * side, -14)
                                        : Vec2(22 * side, -14 + 2.5F * stance.swing * side);
    pen.limb({15 * side * (1 - stance.turned) - 3 * stance.turned, -35}, fist, 9, hide);
    pen.blob(fist - Vec2(0, 5), {11, 5}, 1.5F, iron);
    pen.ball(fist + Vec2(0, 2), 6.4F, hide);
  };
  if (stance.turned > 0) arm(1);
  for (const float side : both_sides) {
    const Vec2 foot(7 * side * wide + 3 * stance.turned * stance.swing * side,
                    -3 - 2.5F * std::max(stance.swing * side, 0.0F));
    pen.limb({6 * side * wide, -14}, foot, 7.5F, hide.shaded(0.85F));
    pen.blob(foot + Vec2(stance.turned, 0.6F), {10.5F, 4.6F}, 2.3F, hide.shaded(0.85F));
  }
  pen.blob({0, -14}, {24 * wide, 11}, 3, Color::hex(0x5a3a4a));
  pen.blob({-stance.turned, -30}, {35 * wide, 29}, 12, hide);
  if (!stance.back) pen.dab({5 * stance.turned, -24}, {19 * wide, 13}, Color::hex(0xecb890));
  if (stance.turned == 0) arm(1);
  arm(-1);
  const Vec2 head(8 * stance.turned, -44 - std::abs(stance.swing));
  for (const float side : both_sides) fang(pen, head + Vec2(6.5F * side, -5), 2.4F, {4.5F * side, -8});
  pen.blob(head, {19, 17}, 7, hide);
  pen.blob(head - Vec2(0, 5.5F), {20, 6.5F}, 3, iron);
  if (stance.back) return;
  const Vec2 face = head + Vec2(2 * stance.turned, 0);
  pen.mark(face + Vec2(-5, 5.5F), face + Vec2(0, 4), face + Vec2(5, 5.5F), 1.3F);
  for (const float side : both_sides) {
    eye(pen, face + Vec2(3.8F * side, 0), 1.9F, stance);
    fang(pen, face + Vec2(5 * side, 6), 1.2F, {side, -4});
  }
}

void bat(Inker& pen, const Stance& stance) {
  constexpr Color fur = Color::hex(0x6f64a8);
  constexpr Color skin = Color::hex(0xc4679a);
  for (const float side : both_sides) {
    const Vec2 wrist(16 * side, -29 + 8 * stance.swing);
    const Vec2 tip(29 * side, -22 + 14 * stance.swing);
    pen.patch({{{5 * side, -20}, wrist, {17 * side, -13 + 5 * stance.swing}, {5 * side, -10}}}, skin);
    pen.patch({{wrist, tip, {17 * side, -13 + 5 * stance.swing}, wrist}}, skin);
    pen.limb({5 * side, -20}, wrist, 2.2F, fur);
    pen.limb(wrist, tip, 1.8F, fur);
    pen.patch({{{2 * side, -24}, {9 * side, -21}, {9 * side, -34}, {2 * side, -24}}}, fur);
  }
  pen.blob({0, -16}, {19, 20}, 9, fur);
  if (stance.back) return;
  for (const float side : both_sides) {
    eye(pen, {4 * side + 2.5F * stance.turned, -18}, 3, stance);
    fang(pen, {2.4F * side + 2.5F * stance.turned, -12}, 1, {0, 3.4F});
  }
}

void queen(Inker& pen, const Stance& stance) {
  constexpr Color belly = Color::hex(0x8fae58);
  constexpr Color chitin = Color::hex(0x59407a);
  constexpr Color gold = Color::hex(0xf2c14e);
  legs(pen, stance, 16, chitin);
  const Vec2 sac(-7 * stance.turned, -29);
  pen.blob(sac, Vec2(45, 39) + stance.swing, 19, belly);
  for (const Vec2& egg :
       {Vec2(-15, -3), Vec2(15, -4), Vec2(-9, -12), Vec2(10, -12), Vec2(0, -3), Vec2(-13, 8), Vec2(13, 8)})
    pen.ball(sac + egg, 3.4F, venom);
  const Vec2 head = stance.back ? Vec2(0, -47) : Vec2(13 * stance.turned, -19 - std::abs(stance.swing));
  for (const float x : {-7.0F, 7.0F, 0.0F})
    pen.patch({{head + Vec2(x - 3.5F, -7), head + Vec2(x + 3.5F, -7),
                head + Vec2(1.3F * x, stance.back ? -12 : -18 + std::abs(x) / 3), head + Vec2(x - 3.5F, -7)}},
              gold);
  if (stance.back) return;
  const Vec2 face = head + Vec2(2 * stance.turned, 0);
  for (const float side : both_sides) fang(pen, face + Vec2(7 * side, 7), 2.8F, {-3.5F * side, 9});
  pen.blob(head, {27, 20}, 9, chitin);
  pen.blob(head - Vec2(0, 8), {22, 3.4F}, 1, gold);
  for (const float side : both_sides) {
    eye(pen, face + Vec2(4.6F * side, 0.5F), 3.6F, stance, Color::hex(0xff7a5c));
    pen.ball(face + Vec2(10 * side, -2.5F), 1.6F, Color::hex(0xff7a5c));
  }
  pen.mark(face + Vec2(-4, 7), face + Vec2(0, 5), face + Vec2(4, 7));
}

}  // namespace

bool draw_creature(Canvas& canvas, std::string_view name, const SpriteFrame& frame) {
  using Artist = std::pair<std::string_view, void (*)(Inker&, const Stance&)>;
  constexpr std::array<Artist, 5> artists{
      {{"crawler", crawler}, {"spitter", spitter}, {"brute", brute}, {"bat", bat}, {"queen", queen}}};
  const auto* artist = std::ranges::find(artists, name, &Artist::first);
  if (artist == artists.end()) return false;
  Inker pen;
  pen.shift({SpriteFrame::side / 2, SpriteFrame::side - 2});
  artist->second(pen, {frame.view == SpriteFrame::View::side ? 1.0F : 0.0F, frame.view == SpriteFrame::View::back,
                       frame.step % 2 == 0 ? 0.0F : static_cast<float>(2 - frame.step)});
  pen.draw(canvas);
  return true;
}

}  // namespace holdout
