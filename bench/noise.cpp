#include "gen/point/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "peers/stb_perlin.hpp"
#include "suites.hpp"

namespace talus::bench {
namespace {

struct Grid {
  Vec3 origin;
  float step;  // Lattice cells between samples. At 1 or more, neighbouring samples share little or no work.
};

constexpr std::array<Grid, 4> grids{{{{0.3F, 7.1F, -4.6F}, 1 / 32.0F},
                                     {{-51.7F, 2.4F, 18.2F}, 0.11F},
                                     {{90.5F, -33.3F, 61.9F}, 0.37F},
                                     {{-8.8F, 14.6F, -120.4F}, 1.13F}}};

// Whether every sample was written, and they vary as noise does.
bool looks_like_noise(std::span<const float> samples) {
  const auto [low, high] = std::ranges::minmax(samples);
  return high - low > 0.25F && std::ranges::all_of(samples, [](float sample) { return std::abs(sample) < 1.5F; });
}

Result<Measurement> noise_3d() {
  std::vector<float> ours(grids.size() * chunk_volume, NAN);
  std::vector<float> theirs = ours;
  const auto run_ours = [&] {
    float* out = ours.data();
    for (const Grid& grid : grids) {
      const gen::PlacedNoise noise({}, 3, 0, grid.origin);
      for (int y = 0; y < chunk_edge; ++y, out += chunk_rows) {
        gen::fbm_3d_layer(noise, static_cast<float>(y) * grid.step, grid.step,
                          std::span<float, chunk_rows>(out, chunk_rows));
      }
    }
  };
  std::function<void()> run_peer;
#ifdef TALUS_HAS_STB
  run_peer = [&] {
    for (std::size_t i = 0; i < grids.size(); ++i) {
      const auto& [origin, step] = grids[i];
      stb_perlin_grid(origin.x, origin.y, origin.z, step, chunk_edge, &theirs[i * chunk_volume]);
    }
  };
#endif
  Measurement result = compare(run_ours, run_peer);
  if (!looks_like_noise(ours) || (run_peer && !looks_like_noise(theirs))) return fail("a grid was not filled");
  result.ours_ms /= grids.size();
  if (result.peer_ms) *result.peer_ms /= grids.size();
  result.detail =
      format_text("{:.0f} million samples a second, over 4 frequencies", chunk_volume / result.ours_ms / 1e3);
  return result;
}

}  // namespace

void add_noise_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"noise/3d", "stb_perlin", noise_3d});
}

}  // namespace talus::bench
