#include "icons.hpp"

namespace talus::icons {
namespace {

constexpr Color handle = Color::hex(0xc98f55);
constexpr Color white = Color::hex(0xffffff);

void spark(Canvas& canvas, Vec2 centre, float radius, const Color& color) {
  canvas.circle(centre, radius * 1.5F).glow(color.faded(0.8F), centre, radius * 1.5F);
  const float waist = radius / 4;
  canvas
      .polygon({centre + Vec2(0, -radius), centre + Vec2(waist, -waist), centre + Vec2(radius, 0), centre + waist,
                centre + Vec2(0, radius), centre + Vec2(-waist, waist), centre + Vec2(-radius, 0), centre - waist})
      .fill(Color::hex(0xfff6d8));
}

}  // namespace

void pick(Canvas& canvas, const Color& color) {
  canvas.line({{-13, 14}, {9, -10}}).stroke(handle, 4);
  canvas.polygon({{-10, -13}, {0, -15.5F}, {10, -11}, {15, -1}, {15, 9}, {11, -0.5F}, {6.5F, -6.5F}, {-0.5F, -11}})
      .fill(color);
  canvas.line({{-10, -13}, {0, -15.5F}, {10, -11}, {15, -1}, {15, 9}}).stroke(color.shaded(1.25F), 1.2F);
}

void shovel(Canvas& canvas, const Color& color) {
  canvas.line({{-3, 3}, {12, -12}}).line({{8.5F, -15.5F}, {15.5F, -8.5F}}).stroke(handle, 3.6F);
  canvas.polygon({{-7, -4}, {4, 7}, {-4, 14}, {-15, 15}, {-14, 4}}).fill(color);
  canvas.polygon({{-1.5F, 1.5F}, {4, 7}, {-4, 14}, {-15, 15}}).fill(color.shaded(0.78F));
}

void bomb(Canvas& canvas, const Color& color) {
  canvas.curve({5, -6}, {7, -14}, {13, -11}).stroke(handle, 2);
  canvas.polygon({{0, -7}, {3, -10.5F}, {9, -5.5F}, {6, -2}}).fill(color.shaded(1.4F));
  canvas.circle({-3, 4}, 12).fill(color);
  canvas.circle({-3, 4}, 12).glow(white.faded(0.4F), {-7, 0}, 11);
  canvas.curve({-11, 3}, {-10.5F, -3}, {-5, -4}).stroke(white.faded(0.7F), 1.6F);
  spark(canvas, {13.5F, -11.5F}, 5.5F, Color::hex(0xff9a2e));
}

void laser(Canvas& canvas, const Color& color) {
  for (const auto& [paint, width] : {std::pair{color.faded(0.25F), 9.0F}, {color, 4.0F}, {white, 1.4F}}) {
    canvas.line({{-6, 6}, {11, -11}}).stroke(paint, width);
  }
  canvas.polygon({{-9, 1}, {-1, 9}, {-9, 16}, {-16, 9}}).fill(Color::hex(0x9aa6b5));
  canvas.line({{-9.5F, 0.5F}, {-0.5F, 9.5F}}).stroke(Color::hex(0xdfe6ee), 3);
  spark(canvas, {11, -11}, 6.5F, color);
}

void drop(Canvas& canvas, const Color& color) {
  canvas.polygon({{0, -17}, {9.3F, -1.2F}, {-9.3F, -1.2F}}).fill(color);
  canvas.circle({0, 4.5F}, 11).fill(color);
  canvas.circle({0, 4.5F}, 11).glow(white.faded(0.35F), {-3, 3}, 8);
  canvas.curve({-7, 4}, {-6.5F, 10}, {-1, 11.5F}).stroke(white.faded(0.85F), 2);
}

void flame(Canvas& canvas, const Color& color) {
  canvas.circle({0, 3}, 18).glow(color.faded(0.45F), {0, 3}, 18);
  canvas
      .polygon({{1, -17},
                {4, -10},
                {6.5F, -5},
                {9, -9},
                {11.5F, 0},
                {11.5F, 7},
                {7, 13.5F},
                {0, 15.5F},
                {-7, 13.5F},
                {-11.5F, 7},
                {-11, 0},
                {-8, -7},
                {-5.5F, -3.5F},
                {-4, -10}})
      .fill(color);
  canvas.polygon({{0.5F, -4}, {5.2F, 6}, {-5.2F, 6}}).fill(Color::hex(0xffd84d));
  canvas.circle({0, 8.5F}, 5.8F).fill(Color::hex(0xffd84d));
}

void magnet(Canvas& canvas, const Color& color) {
  canvas.line({{-9, -6}, {-9, 3}})
      .curve({-9, 3}, {-9, 12}, {0, 12})
      .curve({0, 12}, {9, 12}, {9, 3})
      .line({{9, 3}, {9, -6}})
      .stroke(color, 7);
  for (const float x : {-12.5F, 5.5F})
    canvas.polygon({{x, -13}, {x + 7, -13}, {x + 7, -5}, {x, -5}}).fill(Color::hex(0xdfe6ee));
  spark(canvas, {0, -12}, 4.5F, color);
}

void cube(Canvas& canvas, const Color& color) {
  canvas.polygon({{0, -16}, {14, -8}, {14, 8}, {0, 16}, {-14, 8}, {-14, -8}}).stroke(white.faded(0.35F), 1.5F);
  canvas.polygon({{0, -16}, {14, -8}, {14, 8}, {0, 16}, {-14, 8}, {-14, -8}}).fill(color.shaded(0.82F));
  canvas.polygon({{0, -16}, {14, -8}, {0, 0}, {-14, -8}}).fill(color);
  canvas.polygon({{0, 0}, {14, -8}, {14, 8}, {0, 16}}).fill(color.shaded(0.62F));
}

}  // namespace talus::icons
