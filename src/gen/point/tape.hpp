#pragma once

#include <array>
#include <glm/vec4.hpp>
#include <vector>

#include "talus/gen/expression.hpp"

namespace talus::gen {

/// Inclusive.
struct Range {
  float low = 0;
  float high = 0;

  static Range of(float value) { return {value, value}; }
  bool is_point() const { return low == high; }
};

enum class Code : std::uint8_t {
  constant,
  anchor,
  input,
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  abs,
  floor,
  sqrt,
  less,
  select,
  hash,
  noise_2d,
  noise_3d,
  lines
};

/// What an evaluator is given. x, y and z are metres from its origin; `paint` is a material id or -1.
enum class Input : std::uint8_t { x, y, z, voxel_size, ground_low, ground_high, paint, up, drop };
inline constexpr int input_count = 9;

/// When a value is known: for a column, once its neighbours' heights are too, or only for a point.
enum class Stage : std::uint8_t { column, slope, point };

/// A number that is worked out from the origin, in doubles.
struct Anchor {
  enum class Kind : std::uint8_t { from_place, cell_index, cell_offset };

  Kind kind = Kind::from_place;
  int axis = 0;
  double length = 0;  ///< The place, or the size of a cell.

  float at(const DVec3& origin) const;
  auto operator<=>(const Anchor&) const = default;
};

struct Lines {
  std::vector<glm::vec4> segments;  ///< x and z of one end, and of the other.
  float reach = 0;
};

struct Step {
  Code code = Code::constant;
  Stage stage = Stage::column;
  std::array<int, 3> operands{-1, -1, -1};
  int guard = -1;           ///< A condition. Where it is 0 nothing uses this value, which may then be taken for 0.
  std::uint32_t index = 0;  ///< Into the table that goes with the code; an `Input`; or a hash's key.
  float value = 0;

  bool is_leaf() const { return code <= Code::input; }
};

/// Steps in an order in which they can run.
struct Tape {
  std::uint32_t seed = 0;
  std::vector<Step> steps;
  std::vector<Anchor> anchors;
  std::vector<Noise> noises;
  std::vector<Lines> lines;

  std::vector<int> outputs;
  std::array<std::vector<int>, 3> stages;  ///< The steps of each `Stage`.
  std::vector<int> handed_on;              ///< Earlier values that the point stage uses, and earlier outputs.
  std::vector<int> last_use;               ///< The step after which a value's array is free, or -1 for never.
  int ground = -1;                         ///< The height of which slopes are taken, if a step needs them.

  std::span<const int> stage(Stage which) const { return stages[static_cast<int>(which)]; }
};

/// The result of one of the codes from `add` to `hash`. Every evaluator gives these bits.
float apply(const Step& step, float a, float b, float c);

}  // namespace talus::gen
