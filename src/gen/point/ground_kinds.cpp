#include "gen/point/noise.hpp"
#include "gen/point/point_kinds.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t max_line_points = 1024;

DVec3 level_offset(const DVec2& offset) { return {offset.x, 0, offset.y}; }

Noise flat_noise(const Value& node) {
  return {.scale = node["scale"].real(),
          .octaves = node["octaves"].integer(),
          .offset = level_offset(node["offset"].pair())};
}

Real warped_noise(const Value& node, const Point& point) {
  Noise noise = flat_noise(node);
  noise.mode = static_cast<NoiseMode>(node["mode"].word());
  return point.noise_2d(noise, point.warp_x, point.warp_z);
}

Real amplified_noise(const Value& node, const Point& point) { return warped_noise(node, point) * node["amp"].real(); }

void name_start_value(const Value& /*node*/, Point& /*point*/) {}

void height_fbm(const Value& node, Point& point) { point.height = point.height + amplified_noise(node, point); }

void height_offset(const Value& node, Point& point) { point.height = point.height + node["value"].real(); }

void height_step(const Value& node, Point& point) {
  point.height =
      point.height + node["amp"].real() * smooth_step(node["start"].real(), node["end"].real(), point.height);
}

void height_band_fbm(const Value& node, Point& point) {
  const Vec2 a(node["a"].pair());
  const Vec2 b(node["b"].pair());
  const float feather = node["feather"].given() ? node["feather"].real() : std::min(0.06F, (a.y - a.x) * 0.3F);
  const Real weight = min(window(point.alpha, a.x, a.y, feather), window(point.beta, b.x, b.y, feather));
  const auto raised = [&] { return weight * (node["lift"].real() + amplified_noise(node, point)); };
  point.height = point.height + point.when(less(0, weight), raised, 0);
}

// In this form, weights of 0 and 1 give exactly the height and the target. The clamp only tightens the proofs.
void height_mix(const Value& node, Point& point) {
  const Real target = point.height * node["keep"].real() + node["value"].real();
  const Real mixed = point.height * (1 - point.weight) + target * point.weight;
  point.height = clamp(mixed, min(point.height, target), max(point.height, target));
}

void warp_xz(const Value& node, Point& point) {
  Noise noise = flat_noise(node);
  point.warp_x = point.warp_x + point.noise_2d(noise) * node["amp"].real();
  noise.offset += DVec3(713, 0, -337);
  point.warp_z = point.warp_z + point.noise_2d(noise) * node["amp"].real();
}

void density_field(const Value& node, Point& point) {
  point.result = node["bias"].real() + amplified_noise(node, point);
}

void region_axes(const Value& node, Point& point) {
  const auto axis = [&](int index) {
    const DVec2 offset(node["offset"].at(2 * index), node["offset"].at(2 * index + 1));
    const auto scale = static_cast<float>(node["scale"].at(index));
    return point.noise_2d({.scale = scale, .octaves = node["octaves"].integer(), .offset = level_offset(offset)}) +
           0.5F;
  };
  point.alpha = axis(0);
  point.beta = axis(1);
}

void region_xz(const Value& node, Point& point) {
  const Vec2 span(node["span"].pair());
  if (std::abs(span.x) < 1e-3F || std::abs(span.y) < 1e-3F) return node["span"].refuse(R"("span" must not be zero)");
  point.alpha = point.coordinate(0, node["origin"].at(0)) * (1 / span.x);
  point.beta = point.coordinate(2, node["origin"].at(1)) * (1 / span.y);
}

Real banded(const Value& node, Real value) {
  const Vec2 band(node["band"].pair());
  if (band.x > band.y) node["band"].refuse(R"("band" must start with its lower end)");
  return window(value, band.x, band.y, node["feather"].real());
}

void mask_noise(const Value& node, Point& point) { point.result = banded(node, warped_noise(node, point)); }

void mask_height(const Value& node, Point& point) { point.result = banded(node, point.height); }

// Chaikin's corner cutting, which keeps both ends.
std::vector<DVec2> rounded(const std::vector<DVec2>& line) {
  std::vector<DVec2> result{line.front()};
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    if (i > 0) result.push_back(line[i] * 0.75 + line[i + 1] * 0.25);
    if (i + 2 < line.size()) result.push_back(line[i] * 0.25 + line[i + 1] * 0.75);
  }
  result.push_back(line.back());
  return result;
}

void mask_lines(const Value& node, Point& point) {
  const Vec2 radius(node["radius"].pair());
  if (radius.x + 0.001F > radius.y)
    return node["radius"].refuse(R"(the second "radius" must be greater than the first)");
  std::vector<DVec2> ends;
  std::size_t points = 0;
  for (const Value& given : node["lines"].items()) {
    std::vector<DVec2> line;
    for (const Value& corner : given.items()) line.push_back(corner.pair());
    points += line.size();
    if (points > max_line_points)
      return given.refuse(format_text(R"("lines" has more than the limit of {} points)", max_line_points));
    for (int pass = 0; pass < node["smooth"].integer(); ++pass) line = rounded(line);
    if (line.size() == 1) line.push_back(line.front());
    for (std::size_t i = 0; i + 1 < line.size(); ++i) ends.insert(ends.end(), {line[i], line[i + 1]});
  }
  const float wobble = node["wobble"].real();
  const Real away = point.distance_to_lines(ends, radius.y, point.warp_x * wobble, point.warp_z * wobble);
  point.result = smooth_step(radius.y, radius.x, away);
}

}  // namespace

std::array<Field, 2> band_fields() {
  return {field::numbers("a", 2, {-1e6, 1e6}, "The range of the axis α").ascending().like("[0, 0.5]"),
          field::numbers("b", 2, {-1e6, 1e6}, "The range of the axis β").ascending().or_else("[0, 1]")};
}

void add_ground_kinds(std::vector<NodeKind>& kinds) {
  using namespace field;
  const Port height = port("height");
  const Port warp = port("warp");
  const Field scale = number("scale", {-100, 100}, "Cells of the noise's first octave").like("0.01").in("1/m");
  const Field amp = length("amp", any_height, "What the noise, which is within ±0.5, is multiplied by").like("20");
  const Field octaves =
      integer("octaves", {0, max_octaves}, "Each has twice the frequency and half the amplitude").like("4");
  const Field offset = numbers("offset", 2, {-1e7, 1e7}, "Moves the noise along x and z").in("m").or_else("[0, 0]");
  const Field mode = word("mode", {"fbm", "ridged", "billow"}, "Rolling, with sharp crests, or with sharp creases");
  const auto [a, b] = band_fields();
  const auto add = [&](const char* name, std::vector<Port> inputs, const char* output,
                       void (*point)(const Value&, Point&), const char* about,
                       std::vector<Field> fields = {}) -> NodeKind& {
    return kinds.emplace_back(name, about, std::move(inputs), output, std::move(fields), point);
  };

  add("height_zero", {}, "height", name_start_value, "Names the starting height, 0.");
  add("warp_none", {}, "warp", name_start_value, "Names the starting warp, which is none.");
  add("sdf_void", {}, "sdf", name_start_value, "Names the starting solid, which is empty.");
  add("height_fbm", {height, warp}, "height", height_fbm, "Adds noise to the height.",
      {scale, amp, octaves, offset, mode});
  add("height_offset", {height}, "height", height_offset, "Raises the ground.",
      {length("value", any_height, "By this much")});
  add("height_step", {height}, "height", height_step, "Makes a cliff along a contour.",
      {length("start", any_height, "The height at which it starts to rise").like("0"),
       length("end", any_height, "The height at which it has risen").like("2"),
       length("amp", any_height, "How far it rises").like("5")});
  add("height_band_fbm", {height, warp, port("regions")}, "height", height_band_fbm,
      "Adds noise to the height within a soft band of the region axes.",
      {scale, amp, octaves, offset, mode, a, b, length("lift", any_height, "Is added with the noise").or_else(0),
       number("feather", {0, 1e6}, "Half the width of the band's edges; 0.3 of `a`'s width by default, up to 0.06")
           .optional()});
  add("height_mix", with_masks({height}), "height", height_mix,
      "Moves the height h towards h × `keep` + `value`, by the weight of its masks.",
      {number("keep", {0, 4}, "0 levels the ground; 1 only raises or sinks it").or_else(0),
       length("value", any_height, "The height to level at, or to add").or_else(0)})
      .is_own = true;
  add("warp_xz", {warp}, "warp", warp_xz, "Displaces the position at which later nodes read 2D noise.",
      {scale, amp, octaves, offset});
  add("field", {warp}, "field", density_field, "Noise for the density of populations. It ignores scopes.",
      {scale, Field(amp).in(""), octaves, offset, mode, number("bias", any_height, "Is added to it").or_else(0)});
  add("region_axes", {}, "regions", region_axes, "Lays the region axes α and β over the world as two noises about 0.5.",
      {numbers("scale", 2, {-100, 100}, "Of α and of β").like("[0.002, 0.002]").in("1/m"),
       numbers("offset", 4, {-1e7, 1e7}, "x and z for α, then for β").like("[0, 0, 500, 500]").in("m"),
       Field(octaves).or_else(2)});
  add("region_xz", {}, "regions", region_xz,
      "Makes α a ramp along x and β one along z, so a scope is a rectangle on the map.",
      {numbers("origin", 2, any_position, "Where both are 0").like("[-128, -128]").in("m"),
       numbers("span", 2, {-2 * world_limit, 2 * world_limit}, "How far on they are 1").like("[255, 255]").in("m")});
  add("mask_noise", {warp}, "mask", mask_noise, "1 where noise is within a band.",
      {scale, octaves, offset, mode, numbers("band", 2, {-1, 1}, "The range of the noise").ascending().like("[0, 1]"),
       number("feather", {0.0001, 1}, "Half the width of its edges").or_else(0.01)})
      .is_own = true;
  add("mask_height", {height}, "mask", mask_height, "1 where the height so far is within a band.",
      {numbers("band", 2, any_height, "The range of heights").ascending().like("[-100, 1]").in("m"),
       length("feather", {0, 1e5}, "Half the width of its edges").or_else(1)})
      .is_own = true;
  const Field line =
      list("line", {1, max_line_points}, numbers("point", 2, any_position, "x and z").like("[0, 0]").in("m"), "");
  add("mask_lines", {warp}, "mask", mask_lines, "1 near some lines on the map.",
      {list("lines", {0, max_line_points}, line, "Each is a list of [x, z]; one point makes a disc").like("[[[0, 0]]]"),
       numbers("radius", 2, {0, 1e5}, "It is 1 within the first, and 0 beyond the second").like("[20, 60]").in("m"),
       integer("smooth", {0, 3}, "How many times corners are rounded").or_else(0),
       number("wobble", {0, 100}, "The share of the warp that applies").or_else(0)})
      .is_own = true;
}

}  // namespace talus::gen
