#include "client/ambience/surroundings.hpp"

namespace talus {
namespace {

// Metres. Any deeper it is as dark as it gets.
constexpr double deepest_measured = 20;

}  // namespace

const Chunk& Surroundings::chunk_holding(const IVec3& cell) {
  const IVec3 position = chunk_of(cell);
  if (last_ != nullptr && position == last_position_) return *last_;
  ChunkRef& chunk = chunks_[position];
  if (!chunk) {
    const EditedChunkRef* edited = world_.edited->find(position);
    chunk = edited != nullptr ? (*edited)->chunk() : world_.generated->chunk(position);
  }
  last_position_ = position;
  last_ = chunk.get();
  return *last_;
}

Voxel Surroundings::fluid_in(const IVec3& cell) {
  const Chunk& chunk = chunk_holding(cell);
  const Voxel voxel = chunk.may_hold_passable() ? chunk.at(within_chunk(cell)) : air;
  return voxel != air && palette().material(voxel).fluid ? voxel : air;
}

bool Surroundings::is_wet_at(const DVec3& point) {
  const IVec3 cell = voxel_at(point, voxel_size());
  const Voxel fluid = fluid_in(cell);
  if (fluid == air) return false;
  return (point.y / voxel_size() - cell.y) * Condition::full_fill < palette()[fluid].condition.fill() ||
         fluid_in(cell + IVec3(0, 1, 0)) != air;
}

bool Surroundings::is_clear(const DVec3& from, int axis, double distance) {
  IVec3 cell = voxel_at(from, voxel_size());
  const auto last = static_cast<int>(glm::floor((from[axis] + distance) / voxel_size()));
  while (cell[axis] != last) {
    cell[axis] += distance > 0 ? 1 : -1;
    if (is_solid_cell(cell)) return false;
  }
  return true;
}

std::optional<std::pair<Voxel, double>> Surroundings::ground_under(const DVec3& point, double depth) {
  for (IVec3 cell = voxel_at(point, voxel_size()); (cell.y + 1) * voxel_size() > point.y - depth; --cell.y) {
    if (is_solid_cell(cell)) return std::pair(chunk_holding(cell).at(within_chunk(cell)), (cell.y + 1) * voxel_size());
  }
  return std::nullopt;
}

std::optional<Submersion> Surroundings::submersion_at(const DVec3& eye) {
  if (!is_wet_at(eye)) return std::nullopt;
  IVec3 cell = voxel_at(eye, voxel_size());
  const Voxel fluid = palette().sound(fluid_in(cell));
  while (cell.y * voxel_size() < eye.y + deepest_measured && fluid_in(cell + IVec3(0, 1, 0)) != air) ++cell.y;
  const double fill = palette()[fluid_in(cell)].condition.fill() / double{Condition::full_fill};
  return Submersion{fluid, static_cast<float>((cell.y + fill) * voxel_size() - eye.y)};
}

}  // namespace talus
