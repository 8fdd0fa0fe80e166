#include "gen/node_table.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr Limits any_height{-1e5, 1e5};
constexpr Limits any_scale{-100, 100};
constexpr Limits any_octaves{0, 16};
constexpr Limits any_offset{-1e7, 1e7};

// The noise of a node that has the fields scale, octaves, offset and mode.
struct PlacedNoise {
  Noise noise;
  DVec2 offset;

  PlacedNoise(const Node& node, const Program& program, NoiseMode mode)
      : noise{node.number("scale"), node.integer("octaves"), mode, program.seed},
        offset(node.number("offset", 0), node.number("offset", 1)) {}
  PlacedNoise(const Node& node, const Program& program)
      : PlacedNoise(node, program, static_cast<NoiseMode>(node.integer("mode"))) {}

  void sample(Columns& columns, Values out) const;
};

// Puts the positions, moved by a share of the warp, in scratch 1 and 2.
void warp_positions(Columns& columns, float share) {
  kernels().add_scaled(columns.scratch[1], columns.x.data(), columns.warp_x.data(), share);
  kernels().add_scaled(columns.scratch[2], columns.z.data(), columns.warp_z.data(), share);
}

void PlacedNoise::sample(Columns& columns, Values out) const {
  warp_positions(columns, 1);
  fbm_2d(noise, columns.origin + offset, columns.scratch[1].data(), columns.scratch[2].data(), out);
}

void add_scratch(Columns& columns, Values sum, float factor) {
  kernels().add_scaled(sum, sum.data(), columns.scratch[0].data(), factor);
}

Result<> names_start_value(const Node& /*node*/, Program& /*program*/) { return {}; }

Result<> height_fbm(const Node& node, Program& program) {
  const float amp = node.number("amp");
  program.column_steps.emplace_back([noise = PlacedNoise(node, program), amp](Columns& columns) {
    noise.sample(columns, columns.scratch[0]);
    add_scratch(columns, columns.height, amp);
  });
  program.height = {program.height.low - std::abs(amp) / 2, program.height.high + std::abs(amp) / 2};
  return {};
}

Result<> height_offset(const Node& node, Program& program) {
  const float value = node.number("value");
  program.column_steps.emplace_back([value](Columns& columns) { kernels().scale_and_shift(columns.height, 1, value); });
  program.height = {program.height.low + value, program.height.high + value};
  return {};
}

Result<> height_step(const Node& node, Program& program) {
  const float start = node.number("start");
  const float end = node.number("end");
  const float amp = node.number("amp");
  if (start == end) return fail(R"("start" and "end" must differ)");
  program.column_steps.emplace_back([start, end, amp](Columns& columns) {
    std::ranges::copy(columns.height, columns.scratch[0].begin());
    kernels().smooth_step(columns.scratch[0], start, end);
    add_scratch(columns, columns.height, amp);
  });
  program.height = {program.height.low + std::min(amp, 0.0F), program.height.high + std::max(amp, 0.0F)};
  return {};
}

Result<> height_mix(const Node& node, Program& program) {
  const float keep = node.number("keep");
  const float value = node.number("value");
  program.column_steps.emplace_back([coverage = node.coverage, keep, value](Columns& columns) {
    kernels().blend(columns.height, columns.weights(coverage).data(), keep, value);
  });
  const Range before = program.height;
  program.height = {std::min(before.low, before.low * keep + value), std::max(before.high, before.high * keep + value)};
  return {};
}

Result<> warp_xz(const Node& node, Program& program) {
  const PlacedNoise placed(node, program, NoiseMode::fbm);
  program.column_steps.emplace_back([placed, amp = node.number("amp")](Columns& columns) {
    const DVec2 origin = columns.origin + placed.offset;
    fbm_2d(placed.noise, origin, columns.x.data(), columns.z.data(), columns.scratch[0]);
    add_scratch(columns, columns.warp_x, amp);
    fbm_2d(placed.noise, origin + DVec2(713, -337), columns.x.data(), columns.z.data(), columns.scratch[0]);
    add_scratch(columns, columns.warp_z, amp);
  });
  return {};
}

Result<> mask_noise(const Node& node, Program& program) {
  const Range band = node.range("band");
  if (band.low > band.high) return fail(R"("band" must start with its lower end)");
  program.column_steps.emplace_back([noise = PlacedNoise(node, program), band, feather = node.number("feather"),
                                     index = program.masks++](Columns& columns) {
    noise.sample(columns, columns.mask(index));
    kernels().window(columns.mask(index), band, feather);
  });
  return {};
}

// Chaikin's corner cutting, which keeps both ends.
Line rounded(const Line& line) {
  Line result{line.front()};
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    if (i > 0) result.push_back(line[i] * 0.75 + line[i + 1] * 0.25);
    if (i + 2 < line.size()) result.push_back(line[i] * 0.25 + line[i + 1] * 0.75);
  }
  result.push_back(line.back());
  return result;
}

struct Segment {
  DVec2 a;
  DVec2 b;
};

void mask_near(std::span<const Segment> segments, Range radius, Columns& columns, Values mask) {
  const Range x = kernels().range(columns.scratch[1]);
  const Range z = kernels().range(columns.scratch[2]);
  const DVec2 low = columns.origin + DVec2(x.low - radius.high, z.low - radius.high);
  const DVec2 high = columns.origin + DVec2(x.high + radius.high, z.high + radius.high);
  bool touched = false;
  for (const auto& [a, b] : segments) {
    const DVec2 least = glm::min(a, b);
    const DVec2 most = glm::max(a, b);
    if (most.x < low.x || most.y < low.y || least.x > high.x || least.y > high.y) continue;
    if (!std::exchange(touched, true)) kernels().fill(mask, 4 * radius.high * radius.high);
    kernels().near_segment(mask, columns.scratch[1].data(), columns.scratch[2].data(), Vec2(a - columns.origin),
                           Vec2(b - columns.origin));
  }
  if (!touched) return;
  kernels().square_root(mask);
  kernels().smooth_step(mask, radius.high, radius.low);
}

Result<> mask_lines(const Node& node, Program& program) {
  const Range radius = node.range("radius");
  if (radius.low + 0.001F > radius.high) return fail(R"(the second "radius" must be greater than the first)");
  std::vector<Segment> segments;
  for (Line line : node.lines) {
    for (int pass = 0; pass < node.integer("smooth"); ++pass) line = rounded(line);
    if (line.size() == 1) line.push_back(line.front());
    for (std::size_t i = 0; i + 1 < line.size(); ++i) segments.push_back({line[i], line[i + 1]});
  }
  program.column_steps.emplace_back([segments = std::move(segments), radius, wobble = node.number("wobble"),
                                     index = program.masks++](Columns& columns) {
    warp_positions(columns, wobble);
    mask_near(segments, radius, columns, columns.mask(index));
  });
  return {};
}

std::uint8_t use_material(const Node& node, Program& program) {
  program.materials.set(node.integer("material"));
  return node.integer("material");
}

Result<> height_surface(const Node& node, Program& program) {
  program.layer_steps.emplace_back([material = use_material(node, program)](const Layer& layer) {
    kernels().add_solid(layer.distances, layer.materials, layer.levels, layer.y, layer.voxel_size, material);
  });
  program.has_ground = true;
  program.solid_under_ground = true;
  return {};
}

Result<> fbm3(const Node& node, Program& program) {
  const Noise noise{node.number("scale"), node.integer("octaves"), NoiseMode::fbm, program.seed};
  const DVec3 offset(node.number("offset", 0), node.number("offset", 1), node.number("offset", 2));
  const bool carve = node.integer("carve") != 0;
  const std::uint8_t material = carve ? 0 : use_material(node, program);
  program.layer_steps.emplace_back([=, y_scale = noise.scale * node.number("y_ratio"),
                                    threshold = node.number("threshold"),
                                    width = node.number("width")](const Layer& layer) {
    alignas(64) std::array<float, chunk_rows> values;  // The kernel fills it.
    fbm_3d_layer(noise, y_scale, layer.origin + offset, layer.voxel_size, values);
    if (carve) {
      kernels().cut_solid(layer.distances, values.data(), threshold, width);
    } else {
      kernels().add_solid(layer.distances, layer.materials, values.data(), threshold, width, material);
    }
  });
  (carve ? program.solid_under_ground : program.solid_only_under_ground) = false;
  return {};
}

Result<> cover(const Node& node, Program& program) {
  program.layer_steps.emplace_back(
      [index = program.covers.size(), material = use_material(node, program)](const Layer& layer) {
        if (const std::uint8_t* thickness = layer.covers[index]) {
          kernels().cover_layer(layer.materials, layer.depths, thickness, material);
        }
      });
  program.covers.push_back({node.coverage, node.range("up"), node.number("depth")});
  return {};
}

Result<> grove(const Node& node, Program& program) {
  const std::vector<double>& prefabs = node.values.find("prefabs")->second;
  const float cell = node.number("cell");
  program.groves.push_back({.prefabs = {prefabs.begin(), prefabs.end()},
                            .coverage = node.coverage,
                            .cell = cell,
                            .chance = node.number("chance"),
                            .up = node.range("up"),
                            .scale = node.range("scale"),
                            // Cells finer than voxels could not be seen, and there would be no end to their number.
                            .max_voxel = std::min(node.number("max_voxel"), cell),
                            .salt = program.groves.size()});
  return {};
}

Result<> lake(const Node& node, Program& program) {
  if (std::ssize(program.waters) == max_lakes) return fail("a level has at most {} lakes", max_lakes);
  program.waters.push_back({node.coverage, node.values.find("level")->second.front(), node.material_name});
  return {};
}

FieldSpec number(const char* name, Limits limits, std::vector<double> fallback = {}) {
  return {name, FieldType::number, limits, std::move(fallback)};
}

FieldSpec integer(const char* name, Limits limits, std::vector<double> fallback = {}) {
  return {name, FieldType::integer, limits, std::move(fallback)};
}

FieldSpec numbers(const char* name, int count, Limits limits, std::vector<double> fallback = {}) {
  return {name, FieldType::number, limits, std::move(fallback), count};
}

std::vector<NodeKind> make_table() {
  const Port height{"height", Wire::height};
  const Port warp{"warp", Wire::warp};
  const Port sdf{"sdf", Wire::sdf};
  const Port where{"where", Wire::mask};
  const Port except{"except", Wire::mask};
  const FieldSpec scale = number("scale", any_scale);
  const FieldSpec amp = number("amp", any_height);
  const FieldSpec octaves = integer("octaves", any_octaves);
  const FieldSpec offset = numbers("offset", 2, any_offset, {0, 0});
  const FieldSpec mode{.name = "mode", .type = FieldType::word, .words = {"fbm", "ridged", "billow"}};
  const FieldSpec material = integer("material", any_material, {1});
  const FieldSpec up = numbers("up", 2, any_fraction, {0, 1});
  // clang-format off
  return {
      {"height_zero", {}, Wire::height, {}, names_start_value},
      {"warp_none", {}, Wire::warp, {}, names_start_value},
      {"sdf_void", {}, Wire::sdf, {}, names_start_value},
      {"height_fbm", {height, warp}, Wire::height, {scale, amp, octaves, offset, mode}, height_fbm},
      {"height_offset", {height}, Wire::height, {number("value", any_height)}, height_offset},
      {"height_step", {height}, Wire::height, {number("start", any_height), number("end", any_height), amp},
       height_step},
      {"warp_xz", {warp}, Wire::warp, {scale, amp, octaves, offset}, warp_xz},
      {"height_surface", {height, sdf}, Wire::sdf, {material}, height_surface},
      {"fbm3", {sdf}, Wire::sdf,
       {scale, octaves, number("threshold", {-10, 10}), number("width", any_height), number("y_ratio", any_scale, {1}),
        numbers("offset", 3, any_offset, {0, 0, 0}), {.name = "carve", .type = FieldType::flag, .fallback = {0}},
        material}, fbm3},
      // Talus's own kinds.
      {"mask_noise", {warp}, Wire::mask,
       {scale, octaves, offset, mode, numbers("band", 2, {-1, 1}), number("feather", {0.0001, 1}, {0.01})}, mask_noise},
      {"mask_lines", {warp}, Wire::mask,
       {{.name = "lines", .type = FieldType::lines}, numbers("radius", 2, {0, 1e5}), integer("smooth", {0, 3}, {0}),
        number("wobble", {0, 100}, {0})}, mask_lines},
      {"height_mix", {height, where, except}, Wire::height,
       {number("keep", {0, 4}, {0}), number("value", any_height, {0})}, height_mix},
      {"cover", {sdf, height, where, except}, Wire::sdf,
       {integer("material", any_material), number("depth", {0, 12}, {0}), up}, cover},
      {"grove", {where, except}, Wire::none,
       {{.name = "prefabs", .type = FieldType::prefabs}, number("cell", {0.5, 1000}),
        number("chance", any_fraction, {1}), up, numbers("scale", 2, {0.1, 10}, {1, 1}),
        number("max_voxel", {0, 1000}, {4})}, grove},
      {"lake", {where, except}, Wire::none,
       {number("level", any_height), {.name = "fluid", .type = FieldType::material_name, .words = {"water"}}}, lake},
  };
  // clang-format on
}

}  // namespace

float Node::number(std::string_view field, int index) const {
  const auto found = values.find(field);
  TALUS_ASSERT(found != values.end());
  return static_cast<float>(found->second[index]);
}

const std::vector<NodeKind>& node_kinds() {
  static const std::vector<NodeKind> table = make_table();
  return table;
}

}  // namespace talus::gen
