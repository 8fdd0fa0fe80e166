#pragma once

#include "talus/canvas/canvas.hpp"

/// The hotbar's pictures, as `HotbarSlot::Icon`s.
namespace talus::icons {

void pick(Canvas& canvas, const Color& color);
void shovel(Canvas& canvas, const Color& color);
void bomb(Canvas& canvas, const Color& color);
void laser(Canvas& canvas, const Color& color);
void drop(Canvas& canvas, const Color& color);
void flame(Canvas& canvas, const Color& color);
void magnet(Canvas& canvas, const Color& color);
void cube(Canvas& canvas, const Color& color);

}  // namespace talus::icons
