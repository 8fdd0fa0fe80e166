#include "physics/destruction/rubble.hpp"

#include <algorithm>
#include <map>

namespace talus {
namespace {

// Rubble is under either of these.
constexpr double max_size = 0.25;  // m³.
constexpr std::int64_t max_voxels = 8;

constexpr std::uint64_t ticks_between_rounds = 15;
constexpr std::size_t bodies_a_round = 64;
constexpr int max_shift = 8;  // Voxels up or down, to find a place.

struct Cell {
  IVec3 position;
  Voxel voxel;
};

// The turn by right angles that is nearest to `basis`. It maps voxels one to one, so none is gained or lost.
DMat3 nearest_upright(const Mat3& basis) {
  DMat3 upright(0);
  Mat3 left = basis;
  for (int column = 0; column < 2; ++column) {
    const Vec3 size = glm::abs(left[column]);
    const int row = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
    upright[column][row] = left[column][row] < 0 ? -1 : 1;
    left[1][row] = 0;
  }
  upright[2] = glm::cross(upright[0], upright[1]);
  return upright;
}

std::vector<Cell> snapped_cells(const World& world, const Body& body) {
  const DMat3 basis = nearest_upright(body.frame.basis);
  const DVec3 corner = glm::round((body.frame.centre - basis * body.shape.mass().centre) / world.voxel_size());
  std::vector<Cell> cells;
  body.volume->chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) {
    chunk->filled().for_each([&](const IVec3& local) {
      cells.push_back(
          {IVec3(glm::floor(corner + basis * (DVec3(chunk_origin(position) + local) + 0.5))), chunk->at(local)});
    });
  });
  return cells;
}

// The nearest height at which the cells are in the air and one of them stands on the terrain.
std::optional<int> find_rest(const World& world, const std::vector<Cell>& cells) {
  for (int i = 0; i <= 2 * max_shift; ++i) {
    const IVec3 shift(0, i % 2 == 0 ? -i / 2 : (i + 1) / 2, 0);
    const auto is_free = [&](const Cell& cell) {
      return world.limits().contains(cell.position + shift) && world.voxel(cell.position + shift) == air;
    };
    const auto stands = [&](const Cell& cell) { return is_solid(world.voxel(cell.position + shift - IVec3(0, 1, 0))); };
    if (std::ranges::all_of(cells, is_free) && std::ranges::any_of(cells, stands)) return shift.y;
  }
  return std::nullopt;
}

}  // namespace

void settle_rubble(Dynamics& dynamics) {
  if (dynamics.tick % ticks_between_rounds != 0) return;
  World& world = dynamics.world;
  const double voxel_volume = world.voxel_size() * world.voxel_size() * world.voxel_size();
  std::vector<VolumeId> chosen;
  for (const auto& [id, body] : dynamics.bodies.all()) {
    const std::int64_t voxels = body.shape.mass().voxels;
    const bool small = voxels <= max_voxels || static_cast<double>(voxels) * voxel_volume <= max_size;
    if (small && body.asleep && body.ground.contact.state.touching && is_debris(body)) chosen.push_back(id);
  }
  std::size_t written = 0;
  for (auto id = chosen.begin(); id != chosen.end() && written < bodies_a_round; ++id) {
    Body& body = *dynamics.bodies.find(*id);
    const std::vector<Cell> cells = snapped_cells(world, body);
    const std::optional<int> shift = find_rest(world, cells);
    if (!shift) continue;
    std::map<IVec3, std::map<Voxel, Mask>, CellOrder> masks;
    for (const Cell& cell : cells) {
      const IVec3 position = cell.position + IVec3(0, *shift, 0);
      masks[chunk_of(position)][cell.voxel].set(within_chunk(position));
    }
    for (const auto& [position, by_voxel] : masks) {
      for (const auto& [voxel, mask] : by_voxel) world.write(terrain_id, position, mask, voxel);
    }
    dynamics.remove(body);
    ++written;
  }
}

}  // namespace talus
