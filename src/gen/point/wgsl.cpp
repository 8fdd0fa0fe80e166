#include "gen/point/wgsl.hpp"

#include <algorithm>
#include <bit>

#include "gen/point/noise.hpp"
#include "talus/core/error.hpp"

namespace talus::gen {
namespace {

// In the order of `ShaderValues`.
enum ShaderOutput { out_distance, out_material, out_ground, out_water, out_water_level, out_cover };

constexpr int octave_words = 4;  // The key, and the fraction on each axis.

constexpr std::string_view wgsl_library = R"(
const level_primes = vec3u(374761393u, 668265263u, 2246822519u);

fn level_real(index: u32) -> f32 { return bitcast<f32>(level_anchor(index)); }

fn level_key(cell: vec3f) -> u32 {
  let parts = bitcast<vec3u>(vec3i(cell)) * level_primes;
  return parts.x + parts.y + parts.z;
}

fn level_hashes(keys: vec4u) -> vec4f {
  let mixed = (keys ^ (keys >> vec4u(13u))) * 1274126177u;
  return vec4f((mixed ^ (mixed >> vec4u(16u))) & vec4u(0xffffffu)) * (1.0 / 16777216.0);
}

fn level_hash(key: u32, cell: vec3f) -> f32 { return level_hashes(vec4u(key + level_key(cell))).x; }

fn level_face(key: u32, weights: vec2f) -> f32 {
  let corners = level_hashes(vec4u(key) + vec4u(0u, 374761393u, 668265263u, 1043026656u));
  let edges = corners.xz + (corners.yw - corners.xz) * weights.x;
  return edges.x + (edges.y - edges.x) * weights.y;
}

// Shapes: 0 is fbm, 1 ridged, 2 billow, and 3 is fbm in three dimensions.
fn level_noise(first: u32, octaves: u32, shape: u32, offset: vec3f, scale: vec3f) -> f32 {
  var sum = 0.0;
  var weight = 0.5;
  var frequency = scale;
  for (var at = first; at < first + 4u * octaves; at += 4u) {
    let place = vec3f(level_real(at + 1u), level_real(at + 2u), level_real(at + 3u)) + offset * frequency;
    let cell = floor(place);
    let f = place - cell;
    let weights = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let key = level_anchor(at) + level_key(cell);
    var value = level_face(key, weights.xy);
    if (shape == 3u) { value += (level_face(key + level_primes.z, weights.xy) - value) * weights.z; }
    let folded = abs(value + value - 1.0) - 0.5;
    sum += select(select(value - 0.5, -folded, shape == 1u), folded, shape == 2u) * weight;
    weight *= 0.5;
    frequency *= 2.0;
  }
  return sum;
}

fn level_segment(p: vec2f, start: vec2f, along: vec2f, per_length: f32) -> f32 {
  let gap = p - start - along * saturate(dot(p - start, along) * per_length);
  return dot(gap, gap);
}
)";

std::string literal(float value) {
  return format_text(value < 0 ? fmt::format_string<float>("({}f)") : fmt::format_string<float>("{}f"),
                     std::clamp(value, -3e38F, 3e38F) + 0.0F);
}

std::string literal(const Vec2& value) { return format_text("vec2f({}, {})", literal(value.x), literal(value.y)); }

std::string lines_function(std::size_t index, const Lines& lines) {
  Vec2 low(1e30F);
  Vec2 high(-1e30F);
  std::string body;
  for (const glm::vec4& segment : lines.segments) {
    const Vec2 start(segment.x, segment.y);
    const Vec2 end(segment.z, segment.w);
    low = glm::min(low, glm::min(start, end) - lines.reach);
    high = glm::max(high, glm::max(start, end) + lines.reach);
    const float squared = glm::dot(end - start, end - start);
    body += format_text("  least = min(least, level_segment(p, {}, {}, {}));\n", literal(start), literal(end - start),
                        literal(squared > 1e-12F ? 1 / squared : 0));
  }
  return format_text(
      "\nfn level_lines_{0}(p: vec2f) -> f32 {{\n  if (any(p < {1}) || any(p > {2})) {{ return {3}; }}\n"
      "  var least = 1e30;\n{4}  return min(sqrt(least), {3});\n}}\n",
      index, literal(low), literal(high), literal(lines.reach), body);
}

class TapeShader final : public DensityShader {
 public:
  explicit TapeShader(Tape tape) : tape_(std::move(tape)), words_(tape_.anchors.size()) {
    for (const Noise& noise : tape_.noises) {
      first_words_.push_back(words_);
      words_ += static_cast<std::size_t>(octave_words) * noise.octaves;
    }
    source_ = wgsl_library;
    for (std::size_t index = 0; index < tape_.lines.size(); ++index)
      source_ += lines_function(index, tape_.lines[index]);
    write_column();
    needs_slope_ = write_reader("level_density", "offset: vec3f", out_distance, 2, "  let xz = offset.xz;\n");
    write_reader("level_cover", "xz: vec2f", out_cover, 3, "");
  }

  const std::string& source() const override { return source_; }
  bool needs_slope() const override { return needs_slope_; }
  std::size_t anchor_words() const override { return words_; }

  void anchors(const DVec3& origin, std::span<std::uint32_t> words) const override {
    TALUS_ASSERT(words.size() >= words_);
    for (const Step& step : tape_.steps) {
      if (step.code == Code::anchor)
        words[step.index] = std::bit_cast<std::uint32_t>(tape_.anchors[step.index].at(origin));
      if (step.code != Code::noise_2d && step.code != Code::noise_3d) continue;
      const PlacedNoise noise(tape_.noises[step.index], step.code == Code::noise_2d ? 2 : 3, tape_.seed, origin);
      for (std::size_t at = first_words_[step.index]; const PlacedNoise::Octave& octave : noise.octaves()) {
        words[at++] = octave.key;
        for (int axis = 0; axis < 3; ++axis) words[at++] = std::bit_cast<std::uint32_t>(octave.fraction[axis]);
      }
    }
  }

 private:
  bool is_passed(int index) const {
    const Step& step = tape_.steps[index];
    const bool is_limit = step.code == Code::input && (step.index == static_cast<unsigned>(Input::ground_low) ||
                                                       step.index == static_cast<unsigned>(Input::ground_high));
    return step.stage == Stage::column && (!step.is_leaf() || is_limit);
  }

  std::string name_of(int index, bool in_column) const {
    constexpr std::array<const char*, input_count> inputs{
        "xz.x", "offset.y", "xz.y", "voxel_size", "ground_limits.x", "ground_limits.y", "(-1f)", "slope.x", "slope.y"};
    if (index < 0) return "0f";
    const Step& step = tape_.steps[index];
    if (!in_column && is_passed(index)) return format_text("column.v{}", index);
    if (step.code == Code::constant) return literal(step.value);
    if (step.code == Code::anchor) return format_text("level_real({}u)", step.index);
    return step.code == Code::input ? inputs[step.index] : format_text("v{}", index);
  }

  std::string expression_of(const Step& step, bool in_column) const {
    const std::string a = name_of(step.operands[0], in_column);
    const std::string b = name_of(step.operands[1], in_column);
    const std::string c = name_of(step.operands[2], in_column);
    // From `add` to `hash`.
    constexpr std::array<const char*, 12> forms{"{0} + {1}",
                                                "{0} - {1}",
                                                "{0} * {1}",
                                                "{0} / {1}",
                                                "min({0}, {1})",
                                                "max({0}, {1})",
                                                "abs({0})",
                                                "floor({0})",
                                                "sqrt(max({0}, 0f))",
                                                "f32({0} < {1})",
                                                "select({2}, {1}, {0} > 0f)",
                                                "level_hash({3}u, vec3f({0}, {1}, {2}))"};
    if (step.code <= Code::hash) {
      return format_packed(forms[static_cast<int>(step.code) - static_cast<int>(Code::add)],
                           fmt::make_format_args(a, b, c, step.index));
    }
    if (step.code == Code::lines) return format_text("level_lines_{}(vec2f({}, {}))", step.index, a, b);
    const Noise& noise = tape_.noises[step.index];
    const bool solid = step.code == Code::noise_3d;
    return format_text("level_noise({}u, {}u, {}u, vec3f({}, {}, {}), vec3f({}, {}, {}))", first_words_[step.index],
                       noise.octaves, solid ? 3 : static_cast<int>(noise.mode), a, b, c, literal(noise.scale),
                       literal(solid ? noise.scale * noise.y_ratio : noise.scale), literal(noise.scale));
  }

  // Steps that follow each other under one guard share an `if`.
  void write_steps(std::span<const int> steps, bool in_column) {
    std::string statements;
    int open = -1;
    for (const int index : steps) {
      const Step& step = tape_.steps[index];
      if (step.is_leaf()) continue;
      if (step.guard != open) {
        if (open >= 0) statements += "  }\n";
        open = step.guard;
        if (open >= 0) statements += format_text("  if ({} > 0f) {{\n", name_of(open, in_column));
      }
      if (open >= 0) source_ += format_text("  var v{} = 0f;\n", index);
      statements += format_text("  {}v{} = {};\n", open >= 0 ? "  " : "let ", index, expression_of(step, in_column));
    }
    source_ += statements + (open >= 0 ? "  }\n" : "");
  }

  // The later steps that some outputs need. Marks the column's values that those use.
  std::vector<int> later_steps(int first_output, int count, std::vector<bool>& needed) const {
    for (int output = first_output; output < first_output + count; ++output) needed[tape_.outputs[output]] = true;
    std::vector<int> steps;
    for (int index = static_cast<int>(tape_.steps.size()) - 1; index >= 0; --index) {
      const Step& step = tape_.steps[index];
      if (!needed[index] || step.stage == Stage::column) continue;
      steps.push_back(index);
      for (const int other : {step.operands[0], step.operands[1], step.operands[2], step.guard}) {
        if (other >= 0) needed[other] = true;
      }
    }
    std::ranges::reverse(steps);
    return steps;
  }

  void write_column() {
    std::vector<bool> needed(tape_.steps.size());
    later_steps(out_distance, 2, needed);
    later_steps(out_cover, 3, needed);
    std::string members = "ground: f32, water: f32, water_level: f32";
    std::string values =
        format_text("{}, {}, {}", name_of(tape_.outputs[out_ground], true), name_of(tape_.outputs[out_water], true),
                    name_of(tape_.outputs[out_water_level], true));
    for (const int index : tape_.stage(Stage::column)) {
      if (!needed[index] || !is_passed(index)) continue;
      members += format_text(", v{}: f32", index);
      values += format_text(", {}", name_of(index, true));
    }
    source_ += format_text(
        "\nstruct LevelColumn {{ {} }}\n\n"
        "fn level_column(xz: vec2f, voxel_size: f32, ground_limits: vec2f) -> LevelColumn {{\n",
        members);
    write_steps(tape_.stage(Stage::column), true);
    source_ += format_text("  return LevelColumn({});\n}}\n", values);
  }

  // A function of a `LevelColumn`. Returns whether it uses the slope.
  bool write_reader(const char* name, const char* position, int first_output, int count, const char* opening) {
    std::vector<bool> needed(tape_.steps.size());
    const std::vector<int> steps = later_steps(first_output, count, needed);
    source_ += format_text("\nfn {}(column: LevelColumn, {}, voxel_size: f32, slope: vec2f) -> vec{}f {{\n{}", name,
                           position, count, opening);
    write_steps(steps, false);
    source_ += format_text("  return vec{}f({}", count, name_of(tape_.outputs[first_output], false));
    for (int output = first_output + 1; output < first_output + count; ++output)
      source_ += format_text(", {}", name_of(tape_.outputs[output], false));
    source_ += ");\n}\n";
    return std::ranges::any_of(steps, [&](int index) { return tape_.steps[index].stage == Stage::slope; });
  }

  Tape tape_;
  std::size_t words_;
  std::vector<std::size_t> first_words_;  // Of each noise.
  std::string source_;
  bool needs_slope_ = false;
};

}  // namespace

std::unique_ptr<const DensityShader> make_shader(Graph& graph, const ShaderValues& values) {
  return std::make_unique<TapeShader>(
      graph.extract(std::array{values.distance, values.material, values.ground, values.water, values.water_level,
                               values.cover_share, values.cover_material, values.cover_from}));
}

}  // namespace talus::gen
