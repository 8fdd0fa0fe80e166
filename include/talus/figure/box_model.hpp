#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus {

struct FigureBox {
  Vec3 min{0};
  Vec3 max{0};
  std::uint32_t color = 0;  ///< sRGB, as 0xRRGGBB.
};

/// A figure of coloured boxes, which may lie anywhere and overlap. Its lengths are units of its own, with Y up.
struct BoxModel {
  static constexpr std::size_t max_boxes = 1'000'000;
  static constexpr float max_coordinate = 1e6;

  /// What moves as one.
  struct Part {
    std::string name;
    std::vector<FigureBox> boxes;
  };

  std::vector<Part> parts;

  std::size_t box_count() const;
  Bounds<float> bounds() const;
};

/// Whether it has a volume, and is within `max_coordinate`.
bool is_sound(const FigureBox& box);

/// By its name, `*.boxes.json`.
bool is_box_model_file(std::string_view path);
/// An error names `source` and the place in it.
Result<BoxModel> parse_box_model(std::string_view text, std::string_view source);
Result<BoxModel> read_box_model(const std::string& path);

/// Cuts each box into `times`³, which leaves the shape as it is.
BoxModel subdivided(const BoxModel& model, int times);

}  // namespace talus
