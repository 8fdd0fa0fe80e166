#include "formats/srgb.hpp"

#include <algorithm>
#include <array>

namespace talus::formats {
namespace {

// x^2.4 is x² times the fifth root of x², by Newton's method: a library's power would differ between platforms.
constexpr std::array<float, 256> linear_levels = [] {
  std::array<float, 256> levels{};
  for (int level = 0; level < 256; ++level) {
    const double base = (level / 255.0 + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 20; ++i) root = (4 * root + base * base / (root * root * root * root)) / 5;
    levels[level] = static_cast<float>(level <= 10 ? level / 255.0 / 12.92 : base * base * root);
  }
  return levels;
}();

int nearest_level(float linear) {
  const auto above = std::clamp<int>(std::ranges::lower_bound(linear_levels, linear) - linear_levels.begin(), 1, 255);
  return linear - linear_levels[above - 1] < linear_levels[above] - linear ? above - 1 : above;
}

}  // namespace

Vec3 to_linear(Rgb color) {
  const IVec3 channels = channels_of(color);
  return {linear_levels[channels.r], linear_levels[channels.g], linear_levels[channels.b]};
}

Rgb to_rgb(const Vec3& linear) {
  return rgb_of({nearest_level(linear.r), nearest_level(linear.g), nearest_level(linear.b)});
}

int difference(Rgb a, Rgb b) {
  const IVec3 apart = channels_of(a) - channels_of(b);
  return 3 * apart.r * apart.r + 4 * apart.g * apart.g + 2 * apart.b * apart.b;
}

}  // namespace talus::formats
