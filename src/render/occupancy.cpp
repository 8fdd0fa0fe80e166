#include "render/occupancy.hpp"

#include <algorithm>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr double cells_a_move = 16;

}  // namespace

void Occupancy::configure(const Effects& effects) {
  const int levels = effects.traces() ? effects.occupancy_levels : 0;
  if (side_ == effects.occupancy_side && levels == std::ssize(levels_)) return;
  side_ = effects.occupancy_side;
  levels_.assign(levels, {});
  const std::size_t bricks = std::max<std::size_t>(levels_.size() * side_ * side_ * side_ / 128, 1);
  bricks_ = {device_, bricks * sizeof(std::uint64_t), gpu::Buffer::storage};
  occupants_ = {device_, bricks * sizeof(std::uint32_t), gpu::Buffer::storage};
  voxelise_ = {};
}

std::string Occupancy::constants() const {
  return format_text("const occupancy_side = {}; const occupancy_levels = {};\n", side_, levels_.size());
}

void Occupancy::follow(const DVec3& eye, double voxel_size, std::span<const DBox> changed, layout::Shading& shading) {
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const double cell = std::ldexp(voxel_size, static_cast<int>(level));
    const DVec3 centre = glm::round(eye / (cell * cells_a_move)) * cells_a_move;
    const DVec3 half = DVec3(0.5, 0.25, 0.5) * static_cast<double>(side_);
    const DBox box{(centre - half) * cell, (centre + half) * cell};
    stale_ = stale_ || box != levels_[level];
    levels_[level] = box;
    shading.occupancy_eyes[level] = {eye / cell - (centre - half), 1 / cell};
  }
  stale_ = stale_ || (!levels_.empty() &&
                      std::ranges::any_of(changed, [&](const DBox& place) { return place.overlaps(levels_.back()); }));
}

void Occupancy::update(gpu::Commands& commands, const gpu::Buffer& shading) {
  if (levels_.empty() || !std::exchange(stale_, false)) return;
  if (!voxelise_)
    voxelise_ = {device_, load_shader(device_, {"look.wgsl", "bricks.wgsl", "voxelise.wgsl"}, constants())};
  commands.zero(bricks_);
  commands.zero(occupants_);
  jobs_.run(commands, "occupancy", voxelise_, shading, bricks_, occupants_);
}

}  // namespace talus
