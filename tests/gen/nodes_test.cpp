#include <cmath>

#include "gen/file/level_reader.hpp"
#include "gen/point/scalar_column.hpp"
#include "gen/point/tape_column.hpp"
#include "support.hpp"
#include "talus/core/simd.hpp"

namespace talus::gen {
namespace {

// The format's definitions, one sample at a time: in float for its exact bits, in double for the truth far away.
template <class Number>
struct Reference {
  using Place = glm::vec<3, Number>;
  std::uint32_t seed;

  Number hash(const IVec3& cell) const {
    const glm::uvec3 word(cell);
    std::uint32_t n = 374761393U * word.x + 668265263U * word.y + 2246822519U * word.z + 2654435769U * seed;
    n = 1274126177U * (n ^ (n >> 13));
    return static_cast<Number>((n ^ (n >> 16)) % (1U << 24)) / (1 << 24);
  }

  Number noise(const Place& p) const {
    const Place f = p - glm::floor(p);
    const Place t = f * f * f * (f * (f * Number(6) - Number(15)) + Number(10));
    const auto mix = [](Number a, Number b, Number share) { return a + (b - a) * share; };
    const IVec3 cell(glm::floor(p));
    const auto edge = [&](int j, int k) { return mix(hash(cell + IVec3(0, j, k)), hash(cell + IVec3(1, j, k)), t.x); };
    return mix(mix(edge(0, 0), edge(1, 0), t.y), mix(edge(0, 1), edge(1, 1), t.y), t.z);
  }

  Number fbm(Place p, Place scale, int octaves, NoiseMode mode = NoiseMode::fbm) const {
    Number sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const Number n = noise(p * (scale * Number(1 << octave)));
      const Number folded = std::abs(2 * n - 1) - Number(0.5);
      sum += (mode == NoiseMode::fbm      ? n - Number(0.5)
              : mode == NoiseMode::billow ? folded
                                          : -folded) /
             Number(2 << octave);
    }
    return sum;
  }

  Number flat_fbm(Number x, Number z, float scale, int octaves, NoiseMode mode = NoiseMode::fbm) const {
    return fbm({x, z, 0}, Place(scale), octaves, mode);
  }
};

template <class Check>
void on_every_target(Check check) {
  for (const std::string& target : simd_targets()) {
    SCOPED_TRACE(target);
    ASSERT_TRUE(use_simd_target(target));
    check();
  }
  ASSERT_TRUE(use_simd_target(""));
}

TEST(Noise, HashHasThePublishedCheckValues) {
  const auto as_integer = [](float octave) { return static_cast<int>((2.0 * octave + 0.5) * (1 << 24)); };
  const auto flat = [&](DVec2 at, std::uint32_t seed) {
    const std::array<float, lane_block> zeros{};
    std::array<float, lane_block> out{};
    fbm_2d({{}, 2, seed, {at.x, 0, at.y}}, zeros.data(), zeros.data(), out);
    return as_integer(out[0]);
  };
  on_every_target([&] {
    EXPECT_EQ(flat({0, 0}, 0), 0);
    EXPECT_EQ(flat({1, 0}, 0), 1339862);
    EXPECT_EQ(flat({-3, 7}, 0), 15740959);
    EXPECT_EQ(flat({0, 0}, 1), 14767139);
    std::array<float, chunk_rows> layer{};
    fbm_3d_layer({{}, 3, 0, {5, -2, 9}}, 0, 1, layer);
    EXPECT_EQ(as_integer(layer[0]), 8846530);
  });
}

TEST(Noise, HasTheBitsOfTheScalarDefinition) {
  Random random(1);
  std::array<float, chunk_rows> x{};
  std::array<float, chunk_rows> z{};
  std::array<float, chunk_rows> out{};
  for (int i = 0; i < chunk_rows; ++i) {
    x[i] = random.between(-300, 300);
    z[i] = random.between(-300, 300);
  }
  const Reference<float> reference{77};
  on_every_target([&] {
    for (const NoiseMode mode : {NoiseMode::fbm, NoiseMode::ridged, NoiseMode::billow}) {
      fbm_2d({{0.037F, 5, mode}, 2, 77, DVec3(0)}, x.data(), z.data(), out);
      for (int i = 0; i < chunk_rows; ++i) ASSERT_EQ(out[i], reference.flat_fbm(x[i], z[i], 0.037F, 5, mode));
    }
    // Its octaves range from many samples a cell to many cells a sample.
    fbm_3d_layer({{.scale = 0.21F, .octaves = 6, .y_ratio = 2}, 3, 77, DVec3(0)}, -3.25F, 0.7F, out);
    for (int i = 0; i < chunk_rows; ++i) {
      const Vec3 cell(i % chunk_edge, 0, i >> chunk_shift);
      ASSERT_EQ(out[i], reference.fbm({cell.x * 0.7F, -3.25F, cell.z * 0.7F}, {0.21F, 0.42F, 0.21F}, 6));
    }
  });
}

constexpr std::string_view every_published_kind = R"("nodes": [
  {"kind": "height_zero", "name": "h0"}, {"kind": "warp_none", "name": "w0"}, {"kind": "sdf_void", "name": "s0"},
  {"kind": "warp_xz", "name": "w1", "in": {"warp": "w0"}, "scale": 0.2, "amp": 3, "octaves": 2, "offset": [5, 6]},
  {"kind": "height_fbm", "name": "h1", "in": {"height": "h0", "warp": "w1"}, "scale": 0.3, "amp": 4, "octaves": 3,
   "offset": [-40, 9], "mode": "ridged"},
  {"kind": "height_step", "name": "h2", "in": {"height": "h1"}, "start": 0, "end": 0.5, "amp": 0.7},
  {"kind": "height_offset", "name": "h3", "in": {"height": "h2"}, "value": 0.75},
  {"kind": "height_surface", "name": "s1", "in": {"height": "h3", "sdf": "s0"}},
  {"kind": "fbm3", "name": "s2", "in": {"sdf": "s1"}, "scale": 0.9, "octaves": 2, "threshold": 0.1, "width": 5,
   "y_ratio": 2, "offset": [1, 2, 3], "material": 2},
  {"kind": "fbm3", "in": {"sdf": "s2"}, "scale": 0.6, "octaves": 1, "threshold": 0.12, "width": 3, "carve": true}],
  "materials": [{"id": 1, "type": "plain"}, {"id": 2, "type": "plain", "physical": "brick"}])";

// What that level has at `p`, or nothing where rounding could decide.
std::optional<std::string> expected_material(const DVec3& p, std::uint32_t seed) {
  const Reference<double> noise{seed};
  const double x = p.x + 3 * noise.flat_fbm(p.x + 5, p.z + 6, 0.2F, 2);
  const double z = p.z + 3 * noise.flat_fbm(p.x + 5 + 713, p.z + 6 - 337, 0.2F, 2);
  double height = 4 * noise.flat_fbm(x - 40, z + 9, 0.3F, 3, NoiseMode::ridged);
  height += 0.7 * glm::smoothstep(0.0, 0.5, height) + 0.75;
  const double ground = p.y - height;
  const double lumps = (0.1 - noise.fbm(p + DVec3(1, 2, 3), {0.9F, 1.8F, 0.9F}, 2)) * 5;
  const double distance = std::max(std::min(ground, lumps), -(0.12 - noise.fbm(p, DVec3(0.6F), 1)) * 3);
  if (std::abs(distance) < 1e-4 || std::abs(ground - lumps) < 1e-4) return std::nullopt;
  if (distance > 0) return "air";
  return lumps < ground ? "brick" : "stone";
}

TEST(PointNodes, FollowTheFormatToATenthOfAMillimetreEven900KmOut) {
  on_every_target([] {
    OpenLevel level = open_text(level_with(every_published_kind), 0.1, 0x500000009);
    std::unordered_map<std::string, int> seen;
    for (const IVec3 chunk : {IVec3(0, 0, -1), IVec3(281'250, 0, -281'250)}) {
      for_each_cell(voxels_of(chunk), [&](const IVec3& cell) {
        const DVec3 centre = (DVec3(cell) + 0.5) * 0.1;
        if (const auto expected = expected_material(centre, 9)) {
          ++seen[level.material_at(centre) == *expected ? *expected : "wrong"];
        }
      });
    }
    EXPECT_EQ(seen["wrong"], 0);
    for (const char* material : {"air", "stone", "brick"}) EXPECT_GT(seen[material], 1000) << material;
  });
}

TEST(PointNodes, MasksDecideWhereHeightsAndCoversApply) {
  OpenLevel level = open_text(level_with(R"("nodes": [
    {"kind": "height_zero", "name": "h0"}, {"kind": "warp_none", "name": "w"}, {"kind": "sdf_void", "name": "s0"},
    {"kind": "mask_lines", "name": "ridge", "in": {"warp": "w"}, "lines": [[[0, 0], [20, 0]]], "radius": [2, 4]},
    {"kind": "mask_lines", "name": "spot", "in": {"warp": "w"}, "lines": [[[10, 0]]], "radius": [1, 1.2]},
    {"kind": "height_mix", "name": "h1", "in": {"height": "h0", "where": "ridge"}, "value": 5},
    {"kind": "height_surface", "name": "s1", "in": {"height": "h1", "sdf": "s0"}},
    {"kind": "cover", "in": {"height": "h1", "sdf": "s1", "except": "spot"}, "material": 2, "depth": 0.5, "up": [0.7, 1]}],
    "materials": [{"id": 1, "type": "plain"}, {"id": 2, "type": "plain", "physical": "dirt"}])"));
  EXPECT_EQ(level.top(50, 15), 50);
  EXPECT_EQ(level.top(50, 45), 0);
  EXPECT_NEAR(level.top(50, 30), 25, 2);
  EXPECT_EQ(level.material_at({5, 4.55, 0}), "dirt");
  EXPECT_EQ(level.material_at({5, 4.45, 0}), "stone");
  EXPECT_EQ(level.material_at({10, 4.95, 0}), "stone") << "in the excepted spot";
  EXPECT_EQ(level.palette.material(level.voxel({50, level.top(50, 30) - 1, 30})).name, "stone") << "too steep";
}

TEST(PointNodes, TheSimdEvaluatorHasTheBitsOfTheScalarOneAndItsProofsHold) {
  std::vector<std::string> names{"valley", "continent", "arcology", "citadel"};
  if (const char* data = std::getenv("TALUS_TEST_DATA")) {
    for (const char* name : {"planet", "purgatory", "megastructure", "brutalist"})
      names.push_back(format_text("{}/levels/{}.json", data, name));
  }
  Random random(4);
  std::vector<float> scalar(chunk_volume);
  for (const std::string& name : names) {
    Palette palette(MaterialTable::built_in());
    SourceFiles files;
    const auto level = read_level(name, 3, palette, {.files = &files}).value();
    for (const auto& [size, range] : {std::pair(0.4, 100.0F), {6.4, 9e5F}}) {
      DVec3 place{random.between(-range, range), 0, random.between(-range, range)};
      place.y = level->ground.height(place);
      const IVec3 chunk = chunk_of(voxel_at(place, size));
      ScalarColumn reference(level->voxels, {chunk.x, chunk.z}, size);
      for (const VoxelOutput output : {index_output, distance_output}) {
        reference.fill(output, chunk.y, std::span(scalar).first<chunk_volume>());
        on_every_target([&] {
          int different = 0;
          TapeColumn(level->voxels, {chunk.x, chunk.z}, size)
              .for_each_layer(output, chunk.y, [&](int y, const Operand& layer) {
                for (int i = 0; i < chunk_rows; ++i) different += layer.at(i) != scalar[y * chunk_rows + i] ? 1 : 0;
              });
          EXPECT_EQ(different, 0) << name << " at " << size << " m";
        });
      }
      const Range proved = range_in(level->distance, 0,
                                    {DVec3(chunk) * (size * chunk_edge), DVec3(chunk + 1) * (size * chunk_edge)}, size);
      EXPECT_LE(proved.low, std::ranges::min(scalar)) << name;
      EXPECT_GE(proved.high, std::ranges::max(scalar)) << name;
    }
  }
}

TEST(PointNodes, AScopeHasQuantisedEdgesAndACoverCanLieUnderTheTop) {
  // 0.3 is 76.5 255ths, which rounds up. The inner scope's own low edge is further out, and so does not count.
  OpenLevel level = open_text(level_with(R"("nodes": [
    {"kind": "height_zero", "name": "h"}, {"kind": "sdf_void", "name": "s0"},
    {"kind": "region_xz", "origin": [0, 0], "span": [255, 255]},
    {"kind": "region", "axes": [0.3, 1, 0, 1], "nodes": [{"kind": "region", "axes": [0.1, 0.4, 0, 1], "nodes": [
      {"kind": "height_offset", "name": "step", "in": {"height": "h"}, "value": 2}]}]},
    {"kind": "height_surface", "name": "s1", "in": {"height": ["step", "h"], "sdf": "s0"}},
    {"kind": "cover", "in": {"height": ["h", "step"], "sdf": "s1"}, "material": 2, "depth": 0.5, "under": true}],
    "materials": [{"id": 1, "type": "plain"}, {"id": 2, "type": "plain", "physical": "dirt"}])"));
  for (const auto& [x, ground] : {std::pair(76.9, 0), {77.1, 2}, {101.9, 2}, {102.1, 0}})
    EXPECT_EQ(level.generator->ground({x, 9}), ground) << x;
  EXPECT_EQ(level.material_at({90, 1.55, 9}), "stone");
  EXPECT_EQ(level.material_at({90, 1.45, 9}), "dirt");
}

}  // namespace
}  // namespace talus::gen
