#include "gen/terrain.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

// Slopes need one more column on each side of the chunk.
constexpr int grid_edge = chunk_edge + 2;
constexpr int first_inner = grid_edge + 1;
// From the first inner column to past the last, border columns between them included.
constexpr int inner_run = grid_edge * chunk_edge;
static_assert(inner_run % lane_block == 0);
constexpr int grid_size = first_inner + inner_run + grid_edge;

constexpr float far_distance = 1e6F;
constexpr std::uint8_t first_material = 1;

template <class Value>
void drop_border(const Value* run, Value* inner) {
  for (int z = 0; z < chunk_edge; ++z) std::copy_n(run + z * grid_edge, chunk_edge, inner + z * chunk_edge);
}

HeightBounds proved_bounds(const Program& program, int lowest_top, int highest_top) {
  HeightBounds bounds;
  if (program.solid_under_ground) bounds.solid_below = lowest_top;
  if (program.solid_only_under_ground) bounds.air_from = program.has_ground ? highest_top : -HeightBounds::endless;
  return bounds;
}

}  // namespace

Columns::Columns(const DVec2& near, std::size_t count, int masks)
    : origin(near), blocks_((count + lane_block - 1) / lane_block), storage_(blocks_ * (fixed_arrays + masks)) {
  x = array(0);
  z = array(1);
  warp_x = array(2);
  warp_z = array(3);
  height = array(4);
  scratch = {array(5), array(6), array(7)};
}

Values Columns::weights(const Coverage& coverage) {
  kernels().fill(scratch[0], 1);
  for (const int index : coverage.where) kernels().weigh(scratch[0], mask(index).data(), false);
  for (const int index : coverage.except) kernels().weigh(scratch[0], mask(index).data(), true);
  return scratch[0];
}

double ground_at(const Program& program, const DVec2& position) {
  Columns columns(position, 1, program.masks);
  program.run(columns);
  return columns.height[0];
}

HeightBounds terrain_bounds(const Program& program, double voxel_size) {
  // Heights round differently from their range, by far less than this.
  const double slack = 1e-4 * std::max(std::abs(program.height.low), std::abs(program.height.high));
  const auto top = [&](double height) { return static_cast<int>(std::ceil(height / voxel_size - 0.5)); };
  return proved_bounds(program, top(program.height.low - slack), top(program.height.high + slack));
}

TerrainColumn::TerrainColumn(const Program& program, const IVec2& chunk_xz, double finest_voxel, int lod)
    : program_(program),
      origin_((DVec2(chunk_xz) * double{chunk_edge} + 0.5) * std::ldexp(finest_voxel, lod)),
      voxel_size_(std::ldexp(finest_voxel, lod)) {
  Columns columns(origin_, grid_size, program.masks);
  const auto step = static_cast<float>(voxel_size_);
  for (int i = 0; i < grid_edge; ++i) columns.x[i] = static_cast<float>(i - 1) * step;
  for (int z = 0; z < grid_edge; ++z) {
    if (z > 0) std::copy_n(columns.x.data(), grid_edge, &columns.x[z * grid_edge]);
    std::fill_n(&columns.z[z * grid_edge], grid_edge, columns.x[z]);
  }
  program.run(columns);

  // A voxel is under the ground when its centre is.
  kernels().scale_and_shift(columns.height, static_cast<float>(1 / voxel_size_), -0.5F);
  drop_border(&columns.height[first_inner], levels_.data());
  const Range levels = kernels().range(levels_);
  lowest_top_ = static_cast<int>(std::ceil(levels.low));
  highest_top_ = static_cast<int>(std::ceil(levels.high));
  bounds_ = proved_bounds(program, lowest_top_, highest_top_);
  lay_covers(columns);
  pour_waters(columns, finest_voxel, lod);
}

void TerrainColumn::pour_waters(Columns& columns, double finest_voxel, int lod) {
  for (int index = 0; index < std::ssize(program_.waters); ++index) {
    const Water& water = program_.waters[index];
    const int top = water.top(finest_voxel, lod);
    if (program_.has_ground && top <= lowest_top_ && !waters_.top()) continue;
    std::array<float, chunk_rows> weights;  // The next line fills it.
    drop_border(&columns.weights(water.coverage)[first_inner], weights.data());
    waters_.claim(index, top, weights.data(), program_.has_ground ? levels_.data() : nullptr);
  }
}

void TerrainColumn::lay_covers(Columns& columns) {
  const Values up = columns.scratch[1].first(inner_run);
  float* exposed = columns.scratch[2].data();
  kernels().measure_slopes(up, exposed, &columns.height[first_inner], grid_edge);
  for (std::size_t index = 0; index < program_.covers.size(); ++index) {
    const Cover& cover = program_.covers[index];
    const float voxels = std::max(1.0F, std::floor(cover.depth / static_cast<float>(voxel_size_) + 0.5F));
    std::array<std::uint8_t, inner_run> run;  // The kernel fills it.
    const int thickest = kernels().cover_thickness(run, &columns.weights(cover.coverage)[first_inner], up.data(),
                                                   exposed, cover.up, voxels);
    if (thickest > 0)
      drop_border(run.data(), patches_.emplace_back(CoverPatch{index, lowest_top_ - thickest}).thickness.data());
  }
  patches_.shrink_to_fit();
}

void TerrainColumn::fill(int chunk_y, Indices& indices) const {
  alignas(64) std::array<float, chunk_rows> distances{};
  alignas(64) LayerBytes depths{};
  std::vector<const std::uint8_t*> covers(program_.covers.size());
  const int bottom = chunk_y * chunk_edge;
  for (int y = bottom; y < bottom + chunk_edge; ++y) {
    std::uint8_t* materials = &indices[(y - bottom) * chunk_rows];
    if (y >= bounds_.air_from) {
      std::fill(materials, indices.data() + indices.size(), 0);
      break;
    }
    bool covered = false;
    for (const CoverPatch& patch : patches_) {
      const bool reached = y >= patch.from_y && y < highest_top_;
      covers[patch.cover] = reached ? patch.thickness.data() : nullptr;
      covered |= reached;
    }
    if (covered) kernels().layer_depths(depths.data(), levels_.data(), static_cast<float>(y));
    kernels().fill(distances, far_distance);
    std::fill_n(materials, chunk_rows, first_material);
    const Layer layer{.origin = {origin_.x, (y + 0.5) * voxel_size_, origin_.y},
                      .y = static_cast<float>(y),
                      .voxel_size = static_cast<float>(voxel_size_),
                      .levels = levels_.data(),
                      .depths = depths.data(),
                      .covers = covers,
                      .distances = distances.data(),
                      .materials = materials};
    for (const auto& step : program_.layer_steps) step(layer);
    kernels().resolve_layer(materials, distances.data());
  }
}

}  // namespace talus::gen
