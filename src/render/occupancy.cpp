#include "render/occupancy.hpp"

#include <algorithm>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr double cells_a_move = 16;
constexpr std::size_t prompt_levels = 2;
constexpr int most_frames_behind = 4;

}  // namespace

void Occupancy::configure(const Effects& effects) {
  const int levels = effects.traces() ? effects.occupancy_levels : 0;
  if (side_ == effects.occupancy_side && levels == std::ssize(levels_)) return;
  side_ = effects.occupancy_side;
  levels_.assign(levels, {});
  stale_levels_ = 0;
  const std::size_t bricks = std::max<std::size_t>(levels_.size() * side_ * side_ * side_ / 128, 1);
  bricks_ = {device_, bricks * sizeof(std::uint64_t), gpu::Buffer::storage};
  occupants_ = {device_, bricks * sizeof(std::uint32_t), gpu::Buffer::storage};
  voxelise_ = {};
}

std::string Occupancy::constants() const {
  return format_text("const occupancy_side = {}; const occupancy_levels = {};\n", side_, levels_.size());
}

void Occupancy::follow(const Frame& frame, std::span<const DBox> changed, layout::Shading& shading) {
  const DVec3& eye = frame.camera.position;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const double cell = std::ldexp(frame.voxel_size, static_cast<int>(level));
    const DVec3 centre = glm::round(eye / (cell * cells_a_move)) * cells_a_move;
    const DVec3 half = DVec3(0.5, 0.25, 0.5) * static_cast<double>(side_);
    const DBox box{(centre - half) * cell, (centre + half) * cell};
    if (box != levels_[level]) stale_levels_ = std::max(stale_levels_, level + 1);
    levels_[level] = box;
    shading.occupancy_eyes[level] = {eye / cell - (centre - half), 1 / cell};
  }
  if (levels_.empty()) return;
  const bool differs = std::ranges::any_of(changed, [&](const DBox& place) { return place.overlaps(levels_.back()); });
  if (differs) stale_levels_ = std::max(stale_levels_, prompt_levels);
  if (differs || frames_behind_ > 0) ++frames_behind_;
  if (frames_behind_ >= (frame.kind == Frame::Kind::live ? most_frames_behind : 1)) stale_levels_ = levels_.size();
  if (stale_levels_ == levels_.size()) frames_behind_ = 0;
  shading.stale_levels = stale_levels_;
}

void Occupancy::update(gpu::Commands& commands, const gpu::Buffer& shading) {
  const std::size_t stale = std::exchange(stale_levels_, 0);
  if (stale == 0) return;
  if (!voxelise_)
    voxelise_ = {device_, load_shader(device_, {"look.wgsl", "bricks.wgsl", "voxelise.wgsl"}, constants())};
  for (const gpu::Buffer* buffer : {&bricks_, &occupants_})
    commands.zero(*buffer, buffer->size() / levels_.size() * stale);
  jobs_.run(commands, "occupancy", voxelise_, shading, bricks_, occupants_);
}

}  // namespace talus
