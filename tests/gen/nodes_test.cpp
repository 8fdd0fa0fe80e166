#include <cmath>

#include "gen/noise.hpp"
#include "support.hpp"
#include "talus/core/simd.hpp"

namespace talus::gen {
namespace {

// The format's definitions, one sample at a time: in float for its exact bits, in double for the truth far away.
template <class Real>
struct Reference {
  using Point = glm::vec<3, Real>;
  std::uint32_t seed;

  Real hash(const IVec3& cell) const {
    const glm::uvec3 word(cell);
    std::uint32_t n = 374761393U * word.x + 668265263U * word.y + 2246822519U * word.z + 2654435769U * seed;
    n = 1274126177U * (n ^ (n >> 13));
    return static_cast<Real>((n ^ (n >> 16)) % (1U << 24)) / (1 << 24);
  }

  Real noise(const Point& p) const {
    const Point f = p - glm::floor(p);
    const Point t = f * f * f * (f * (f * Real(6) - Real(15)) + Real(10));
    const auto mix = [](Real a, Real b, Real share) { return a + (b - a) * share; };
    const IVec3 cell(glm::floor(p));
    const auto edge = [&](int j, int k) { return mix(hash(cell + IVec3(0, j, k)), hash(cell + IVec3(1, j, k)), t.x); };
    return mix(mix(edge(0, 0), edge(1, 0), t.y), mix(edge(0, 1), edge(1, 1), t.y), t.z);
  }

  Real fbm(Point p, Point scale, int octaves, NoiseMode mode = NoiseMode::fbm) const {
    Real sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const Real n = noise(p * (scale * Real(1 << octave)));
      const Real folded = std::abs(2 * n - 1) - Real(0.5);
      sum += (mode == NoiseMode::fbm      ? n - Real(0.5)
              : mode == NoiseMode::billow ? folded
                                          : -folded) /
             Real(2 << octave);
    }
    return sum;
  }

  Real flat_fbm(Real x, Real z, float scale, int octaves, NoiseMode mode = NoiseMode::fbm) const {
    return fbm({x, z, 0}, Point(scale), octaves, mode);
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
    fbm_2d({.seed = seed}, at, zeros.data(), zeros.data(), out);
    return as_integer(out[0]);
  };
  on_every_target([&] {
    EXPECT_EQ(flat({0, 0}, 0), 0);
    EXPECT_EQ(flat({1, 0}, 0), 1339862);
    EXPECT_EQ(flat({-3, 7}, 0), 15740959);
    EXPECT_EQ(flat({0, 0}, 1), 14767139);
    std::array<float, chunk_rows> layer{};
    fbm_3d_layer({}, 1, {5, -2, 9}, 1, layer);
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
      fbm_2d({0.037F, 5, mode, 77}, {0, 0}, x.data(), z.data(), out);
      for (int i = 0; i < chunk_rows; ++i) ASSERT_EQ(out[i], reference.flat_fbm(x[i], z[i], 0.037F, 5, mode));
    }
    // Its octaves range from many samples a cell to many cells a sample.
    fbm_3d_layer({0.21F, 6, NoiseMode::fbm, 77}, 0.5F, {0, -3.25, 0}, 0.7F, out);
    for (int i = 0; i < chunk_rows; ++i) {
      const Vec3 cell(i % chunk_edge, 0, i >> chunk_shift);
      ASSERT_EQ(out[i], reference.fbm({cell.x * 0.7F, -3.25F, cell.z * 0.7F}, {0.21F, 0.5F, 0.21F}, 6));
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

}  // namespace
}  // namespace talus::gen
