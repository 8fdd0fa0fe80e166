#include <algorithm>

#include "scene/drawings.hpp"
#include "talus/client/inker.hpp"

namespace holdout {
namespace {

using namespace talus;

constexpr Color steel = Color::hex(0xcdd5df);
constexpr Color gunmetal = Color::hex(0x788292);
constexpr Color timber = Color::hex(0xa86a3c);
constexpr Color deal = Color::hex(0xe3b573);
constexpr Color brass = Color::hex(0xf2c14e);
constexpr Color olive = Color::hex(0x7fa04e);
constexpr Color scarlet = Color::hex(0xe2503f);
constexpr Color chalk = Color::hex(0xfffaf0);

// Lengths are from the middle, with y down.
void arms(Inker& pen, std::string_view name) {
  if (name == "pistol") {
    pen.limb({-8, -2}, {-11, 11}, 8, timber);
    pen.mark({-3, 0}, {2, 7}, {-6, 6}, 1.6F);
    pen.blob({1, -6}, {31, 9}, 2, steel);
  } else if (name == "shotgun") {
    pen.limb({-4, 2}, {19, -10}, 5, gunmetal);
    pen.limb({2, 3}, {10, -1}, 4.5F, timber);
    pen.patch({{{-5, -1}, {-1, 4}, {-17, 16}, {-21, 8}}}, timber);
  } else if (name == "smg") {
    pen.blob({3, 7}, {6, 18}, 1, brass);
    pen.limb({-9, 0}, {-11, 9}, 6, timber);
    pen.blob({15, -6}, {12, 4}, 1, steel);
    pen.blob({-3, -5}, {29, 10}, 2, gunmetal);
  } else if (name == "launcher") {
    pen.limb({-2, 4}, {1, 12}, 5, gunmetal);
    pen.patch({{{11, -12}, {16, -2}, {21, -11}, {11, -12}}}, scarlet);
    pen.limb({-15, 6}, {10, -5}, 11, olive);
  } else if (name == "grenades") {
    pen.blob({0, -12}, {8, 8}, 1.5F, steel);
    pen.blob({0, 4}, {24, 28}, 12, olive);
    for (const float line : {-4.0F, 4.0F}) {
      pen.mark({-11, 4 + line}, {0, 7 + line}, {11, 4 + line});
      pen.mark({line, -9}, {2 * line, 4}, {line, 17});
    }
    pen.limb({3, -14}, {14, -5}, 2.6F, steel);
  } else if (name == "turret") {
    for (const float foot : {-11.0F, 11.0F, 0.0F}) pen.limb({-2, 0}, {foot - 2, 16}, 3.4F, steel);
    pen.blob({12, -8}, {17, 5}, 1, gunmetal);
    pen.blob({-4, -7}, {21, 15}, 4, Color::hex(0x56a9c0));
    pen.ball({-4, -7}, 2.6F, brass);
  }
}

void ammunition(Inker& pen, std::string_view name) {
  if (name == "rounds") {
    for (const float x : {-11.0F, 0.0F, 11.0F}) {
      pen.blob({x, -6}, {7, 18}, 3.5F, timber);
      pen.blob({x, 6}, {8, 19}, 1, brass);
    }
  } else if (name == "shells") {
    for (const float x : {-7.5F, 7.5F}) {
      pen.blob({x, -3}, {12, 25}, 2, scarlet);
      pen.blob({x, 11}, {13, 8}, 1, brass);
    }
  } else if (name == "rockets") {
    pen.patch({{{-4, -2}, {2, 4}, {-6, 18}, {-18, 6}}}, scarlet);
    pen.patch({{{5, -13}, {13, -5}, {17, -17}, {5, -13}}}, scarlet);
    pen.limb({-8, 8}, {7, -7}, 10, steel);
  } else if (name == "tnt") {
    pen.mark({0, -10}, {1, -19}, {9, -17}, 1.8F, deal);
    for (const float x : {-9.0F, 9.0F, 0.0F}) pen.blob({x, 3}, {10, 28}, 3, scarlet);
    pen.blob({0, 3}, {29, 7}, 1, chalk);
  }
}

void materials(Inker& pen, std::string_view name) {
  if (name == "wood") {
    for (const Vec2& end : {Vec2(-3, -5), Vec2(-10, 9), Vec2(4, 10)}) {
      pen.limb(end, end + Vec2(9, -6), 12, timber);
      pen.ball(end, 6, deal);
      pen.dab(end, Vec2(3.4F), timber);
    }
  } else if (name == "stone") {
    pen.patch({{{-9, -12}, {8, -14}, {17, 11}, {-17, 11}}}, Color::hex(0xaaa8a6));
    pen.blob({9, 9}, {17, 12}, 5, Color::hex(0xc4c1bc));
  } else if (name == "metal") {
    for (const Vec2& at : {Vec2(-4, 8), Vec2(4, -4)})
      pen.patch({{at + Vec2(-11, -6), at + Vec2(11, -6), at + Vec2(15, 6), at + Vec2(-15, 6)}}, Color::hex(0xbcd6ea));
  } else if (name == "goo") {
    pen.patch({{{-9, -1}, {1, -18}, {10, -1}, {-9, -1}}}, Color::hex(0xb6ea48));
    pen.blob({0, 6}, {26, 22}, 11, Color::hex(0xb6ea48));
    pen.dab({-5, 2}, {4, 6}, chalk);
  } else if (name == "planks") {
    for (const float y : {-10.0F, 0.0F, 10.0F}) {
      pen.blob({y / 5, y}, {33, 9}, 1, deal);
      for (const float x : {-12.0F, 12.0F}) pen.dab({x + y / 5, y}, Vec2(1.8F), Inker::ink);
    }
  } else if (name == "bricks") {
    for (const Vec2& at : {Vec2(-9, 11), Vec2(9, 11), Vec2(0, 0), Vec2(-9, -11), Vec2(9, -11)})
      pen.blob(at, {17, 10}, 1, Color::hex(0xcf6a4a));
  }
}

void kit(Inker& pen, std::string_view name) {
  if (name == "lantern") {
    pen.mark({-6, -12}, {0, -25}, {6, -12}, 1.8F, steel);
    pen.blob({0, 2}, {19, 22}, 4, Color::hex(0xffd867));
    pen.dab({0, 3}, {7, 11}, chalk);
    for (const float y : {-10.0F, 15.0F}) pen.blob({0, y}, {23, 5}, 2, gunmetal);
  } else if (name == "medkit") {
    pen.blob({0, -12}, {14, 7}, 2, gunmetal);
    pen.blob({0, 3}, {34, 26}, 4, chalk);
    pen.dab({0, 2}, {6, 17}, Color::hex(0x3cb06a));
    pen.dab({0, 2}, {17, 6}, Color::hex(0x3cb06a));
  } else if (name == "heart") {
    for (const float x : {-7.5F, 7.5F}) pen.ball({x, -6}, 9, scarlet);
    pen.patch({{{-15, -1}, {0, -6}, {15, -1}, {0, 16}}}, scarlet);
    pen.dab({0, -3}, {24, 9}, scarlet);
    pen.dab({-9, -8}, Vec2(4), chalk);
  } else if (name == "boot") {
    pen.blob({-5, -3}, {15, 26}, 2, timber);
    pen.blob({2, 9}, {30, 13}, 6, timber);
    pen.blob({-5, -14}, {19, 6}, 2, deal);
  } else if (name == "pick") {
    pen.limb({-13, 15}, {8, -8}, 4.5F, timber);
    pen.patch({{{-11, -15}, {11, -12}, {5, -6}, {-11, -15}}}, steel);
    pen.patch({{{15, 11}, {11, -12}, {5, -6}, {15, 11}}}, steel);
  } else if (name == "magnet") {
    for (const float x : {-10.0F, 10.0F}) {
      pen.blob({x, -1}, {9, 28}, 3, scarlet);
      pen.blob({x, -13}, {9, 8}, 1, steel);
    }
    pen.blob({0, 12}, {29, 10}, 5, scarlet);
  }
}

}  // namespace

bool draw_icon(Canvas& canvas, std::string_view name) {
  Inker pen;
  pen.shift(Vec2(icon_side / 2));
  for (const auto draw : {arms, ammunition, materials, kit}) draw(pen, name);
  const bool known = !pen.empty();
  if (!known) pen.blob({0, 0}, Vec2(26), 4, deal);
  pen.draw(canvas);
  return known;
}

}  // namespace holdout
