#include "talus/client/cutaway.hpp"

#include <algorithm>
#include <cmath>

#include "talus/client/picking.hpp"

namespace talus {
namespace {

// Metres.
constexpr double kept_height = 2;
constexpr double highest_roof = 12;
constexpr double circle_radius = 4.5;
constexpr double room_radius = 7.5;
constexpr double side_radius = 30;
constexpr double opening_speed = 40;  // A second.
constexpr double lingering_seconds = 0.5;

// How far along a line its last solid is, or 0.
double last_solid(SnapshotTerrain& terrain, const DVec3& from, const DVec3& to) {
  const double length = glm::distance(from, to);
  const std::optional<RayHit> hit = raycast(terrain, to, (from - to) / length, length);
  return hit ? length - hit->distance : 0;
}

// The columns of a chunk that a cut covers.
std::array<std::uint32_t, chunk_edge> footprint(const Cut& cut, const IVec2& column) {
  std::array<std::uint32_t, chunk_edge> rows{};
  const Vec2 along(cut.to - cut.from);
  for (int z = 0; z < chunk_edge; ++z) {
    for (int x = 0; x < chunk_edge; ++x) {
      const Vec2 offset(column * chunk_edge + IVec2(x, z) - cut.from);
      const float share = std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1.0F), 0.0F, 1.0F);
      if (glm::distance(offset, along * share) < static_cast<float>(cut.radius) + 0.3F) rows[z] |= 1U << x;
    }
  }
  return rows;
}

}  // namespace

Cut Cutaway::choose(const Snapshot& world, const DVec3& feet, const DVec3& camera, double elapsed) {
  SnapshotTerrain terrain(world);
  const double size = world.voxel_size;
  const DVec3 head = feet + DVec3(0, kept_height - 0.4, 0);
  const double range = glm::distance(head, camera);
  const double hidden = last_solid(terrain, head, camera);
  const bool buried = hidden >= range;
  const bool roofed = raycast(terrain, head, {0, 1, 0}, highest_roof).has_value();
  const DVec2 to_camera = DVec2(camera.x - head.x, camera.z - head.z) / range;

  seconds_clear_ = hidden > 0 ? 0 : seconds_clear_ + elapsed;
  if (hidden > 0) {
    wanted_radius_ = buried ? side_radius : roofed ? room_radius : circle_radius;
    length_ = hidden;
  } else if (seconds_clear_ > lingering_seconds) {
    wanted_radius_ = 0;
  }
  radius_ += std::clamp(wanted_radius_ - radius_, -opening_speed * elapsed, opening_speed * elapsed);

  // A wide cut moves towards the camera, so that its far edge stays just beyond the character.
  const DVec2 way = to_camera / std::max(glm::length(to_camera), 1e-6);
  const DVec2 from = DVec2(feet.x, feet.z) + way * std::max(radius_ - room_radius, roofed ? 0 : 0.5 * radius_);
  const auto voxels = [&](double metres) { return static_cast<int>(std::floor(metres / size + 0.5)); };
  return {.height = voxels(feet.y + kept_height),
          .top = voxels(feet.y + kept_height + 4 * std::ceil(std::max(highest_roof, camera.y - feet.y) / 4 + 2)),
          .from = glm::floor(from / size),
          .to = glm::floor((from + to_camera * length_) / size),
          .radius = static_cast<int>(radius_ / size)};
}

void Cutaway::cut_column(const Snapshot& world, const IVec2& column, Voxel cap, CutChunks& chunks) const {
  SnapshotTerrain terrain(world);
  const auto covered = footprint(cut_, column);
  const ChunkRef at_plane = terrain.chunk({column.x, cut_.height >> chunk_shift, column.y});
  for (int y = (cut_.height - 1) >> chunk_shift; y * chunk_edge < cut_.top; ++y) {
    const IVec3 position(column.x, y, column.y);
    CutChunk chunk{terrain.chunk(position)};
    if (chunk.whole->empty()) continue;
    for (int row = 0; row < chunk_rows; ++row) {
      const int height = y * chunk_edge + row / chunk_edge;
      const int z = row % chunk_edge;
      if (height >= cut_.height) chunk.removed.rows[row] = covered[z] & chunk.whole->filled().rows[row];
      if (height == cut_.height - 1) {
        chunk.capped.rows[row] = covered[z] & chunk.whole->solid().rows[row] &
                                 at_plane->solid().rows[row_index(cut_.height & (chunk_edge - 1), z)];
      }
    }
    if (!chunk.removed.any() && !chunk.capped.any()) continue;
    // The same pointer spares a chunk from being meshed again.
    const auto known = chunks_.find(position);
    const bool is_same = known != chunks_.end() && known->second.whole == chunk.whole &&
                         known->second.removed == chunk.removed && known->second.capped == chunk.capped;
    chunk.left = is_same ? known->second.left
                         : std::make_shared<const EditedChunk>(EditedChunk::Contents{
                               chunk.whole->painted(chunk.removed, air)->painted(chunk.capped, cap)});
    chunks.emplace(position, std::move(chunk));
  }
}

std::shared_ptr<const Snapshot> Cutaway::apply(const std::shared_ptr<const Snapshot>& world, const Cut& cut,
                                               Voxel cap) {
  if (cut.radius == 0) return world;
  if (world == whole_ && cut == cut_) return shown_;
  const bool same_ground = whole_ && whole_->edited == world->edited && whole_->generated == world->generated;
  const auto shown = std::make_shared<Snapshot>(*world);
  if (std::exchange(cut_, cut) == cut && same_ground) {
    shown->edited = shown_->edited;
  } else {
    CutChunks chunks;
    const IVec2 low = (glm::min(cut.from, cut.to) - cut.radius) >> chunk_shift;
    const IVec2 high = (glm::max(cut.from, cut.to) + cut.radius) >> chunk_shift;
    for_each_cell({{low.x, 0, low.y}, {high.x + 1, 1, high.y + 1}},
                  [&](const IVec3& column) { cut_column(*world, {column.x, column.z}, cap, chunks); });
    chunks_ = std::move(chunks);
    const auto edited = std::make_shared<EditedChunks>(*world->edited);
    for (const auto& [position, chunk] : chunks_) edited->set(position, chunk.left);
    shown->edited = edited;
  }
  whole_ = world;
  return shown_ = shown;
}

}  // namespace talus
