#include "talus/canvas/canvas.hpp"

#include <gtest/gtest.h>

#include <array>

namespace talus {
namespace {

using Pixel = std::array<int, 4>;

Pixel pixel(const Canvas& canvas, int x, int y) {
  const std::vector<std::uint8_t> rgba = canvas.pixels();
  const int first = 4 * (y * canvas.pixel_size().x + x);
  return {rgba[first], rgba[first + 1], rgba[first + 2], rgba[first + 3]};
}

// The pixels that are not transparent, with z from 0 to 1.
IBox inked(const Canvas& canvas) {
  const std::vector<std::uint8_t> rgba = canvas.pixels();
  IBox box;
  for_each_cell({IVec3(0), IVec3(canvas.pixel_size(), 1)}, [&](const IVec3& at) {
    if (rgba[4 * (at.y * canvas.pixel_size().x + at.x) + 3] != 0) box = box.merged({at, at + 1});
  });
  return box;
}

TEST(Canvas, ShapesLandWhereScaleAndOriginPutThem) {
  Canvas canvas({20, 10}, 2);
  EXPECT_EQ(canvas.pixel_size(), IVec2(40, 20));
  canvas.set_origin({5, 1});
  canvas.rectangle({1, 1}, {4, 3}).fill(Color::hex(0xff0033));
  EXPECT_EQ(inked(canvas), (IBox{{12, 4, 0}, {20, 10, 1}}));
  EXPECT_EQ(pixel(canvas, 12, 4), (Pixel{255, 0, 0x33, 255}));
}

TEST(Canvas, PixelsArePremultiplied) {
  Canvas canvas({4, 4}, 1);
  canvas.rectangle({0, 0}, {4, 4}).fill(Color::hex(0x00ff00, 0.2F));
  EXPECT_EQ(pixel(canvas, 2, 2), (Pixel{0, 51, 0, 51}));
}

TEST(Canvas, AGlowFadesFromItsCentre) {
  Canvas canvas({40, 40}, 1);
  canvas.rectangle({0, 0}, {40, 40}).glow(Color(), {20, 20}, 16);
  EXPECT_GT(pixel(canvas, 20, 20)[3], 240);
  EXPECT_NEAR(pixel(canvas, 28, 20)[3], 120, 25);
  EXPECT_EQ(pixel(canvas, 38, 20)[3], 0);
}

TEST(Canvas, CentredTextIsAsWideAsMeasured) {
  const TextStyle style{.size = 20, .align = 0.5F};
  Canvas canvas({200, 40}, 1);
  canvas.text("MMM³MMM", {100, 30}, style);
  const IBox ink = inked(canvas);
  EXPECT_NEAR(ink.size().x, Canvas::text_width("MMM³MMM", style), 3);
  EXPECT_NEAR(ink.centre().x, 100, 1);
  EXPECT_NEAR(ink.max.y, 30, 1);
}

TEST(Color, ConvertsFromLinearAndPacksRedLowest) {
  EXPECT_EQ(Color::from_linear({1, 0.216F, 0}).packed(), 0xff0080ffU);
}

}  // namespace
}  // namespace talus
