#include "gen/safe_start.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace talus::gen {
namespace {

constexpr double eye_height = 1.62;
constexpr double headroom = 2.4;        // Metres.
constexpr double floor_search = 128;    // Metres above and below the ground.
constexpr double highest_terrace = 20;  // Metres above the ground. Anything higher is a roof.
constexpr double good_view = 24;        // Metres.
constexpr double least_view = 6;
constexpr int search_rings = 36;  // The last is 40 km out.
constexpr Vec3 north(0, 0, -1);

class StartSearch {
 public:
  StartSearch(const Level& level, const LevelData& data, double voxel_size)
      : level_(level), data_(data), size_(voxel_size) {}

  std::optional<Viewpoint> try_column(const DVec3& column) {
    const double ground = data_.has_ground ? data_.ground.height(column) : 0;
    // Roads and rivers take 0 for the shore, with or without a sea.
    if (data_.has_ground &&
        (data_.ground.normals({&column, 1})[0].y < 0.88F || (ground < 0 && data_.emitters.has_ribbons())))
      return std::nullopt;
    chunks_.clear();
    for (const double floor : floors(column, ground)) {
      const std::optional<DVec3> feet = footing({column.x, floor, column.z});
      if (!feet) continue;
      const DVec3 eye = *feet + DVec3(0, eye_height, 0);
      std::pair<double, Vec3> best{0, north};
      for (int turn = 0; turn < 8 && best.first < good_view; ++turn) {
        const DVec3 look = Yaw::from_degrees(45 * turn).turn(north);
        if (const double room = view(eye, look); room > best.first) best = {room, look};
      }
      if (best.first >= least_view) return Viewpoint{eye, best.second};
    }
    return std::nullopt;
  }

 private:
  // The three that are nearest to the ground.
  std::vector<double> floors(const DVec3& column, double ground) const {
    if (data_.has_ground && data_.is_only_ground) return {ground};
    constexpr double step = 0.2;
    std::vector<DVec3> points;
    for (int i = 0; i * step < 2 * floor_search; ++i)
      points.emplace_back(column.x, ground - floor_search + (i + 0.5) * step, column.z);
    const std::vector<float> distances = data_.solid(points, size_);
    std::vector<double> found;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const double height = points[i].y + step / 2;
      if (distances[i] < 0 && distances[i + 1] >= 0 &&
          (!data_.has_ground || (height > ground - 1 && height < ground + highest_terrace)))
        found.push_back(height);
    }
    std::ranges::stable_sort(found, {}, [&](double height) { return std::abs(height - ground); });
    found.resize(std::min<std::size_t>(found.size(), 3));
    return found;
  }

  Voxel at(const IVec3& voxel) {
    ChunkRef& chunk = chunks_[chunk_of(voxel)];
    if (!chunk) chunk = level_.generate(chunk_of(voxel), 0);
    return chunk->at(within_chunk(voxel));
  }

  // On the highest voxel under a player, if all of those are solid within a step of it and there is only air above.
  std::optional<DVec3> footing(const DVec3& floor) {
    const IBox under =
        voxels_touching({floor - DVec3(0.35, 0.5 + size_, 0.35), floor + DVec3(0.35, headroom + size_, 0.35)}, size_);
    int feet = under.min.y;
    for (int z = under.min.z; z < under.max.z; ++z) {
      for (int x = under.min.x; x < under.max.x; ++x) {
        int y = under.max.y - 1;
        while (y >= under.min.y && at({x, y, z}) == air) --y;
        if (y < under.min.y || !is_solid(at({x, y, z}))) return std::nullopt;
        feet = std::max(feet, y + 1);
      }
    }
    return (under.max.y - feet) * size_ >= 2 ? std::optional(DVec3(floor.x, feet * size_, floor.z)) : std::nullopt;
  }

  double view(const DVec3& eye, const DVec3& look) {
    double distance = 0;
    while (distance < good_view && at(voxel_at(eye + look * distance, size_)) == air) distance += size_;
    return distance;
  }

  const Level& level_;
  const LevelData& data_;
  double size_;
  std::unordered_map<IVec3, ChunkRef, CellHash> chunks_;
};

}  // namespace

Viewpoint find_start(const Level& level, const LevelData& data, double voxel_size) {
  const DVec3 to_eye(0, eye_height, 0);
  if (data.start.feet) return {*data.start.feet + to_eye, data.start.look.value_or(north)};
  if (data.start.found) return *data.start.found;
  StartSearch search(level, data, voxel_size);
  const bool is_empty = level.everywhere().air_from == -HeightBounds::endless;
  double radius = 0;
  for (int ring = 0; ring < search_rings && !is_empty; ++ring, radius = radius * 1.25 + 4) {
    for (int turn = 0; turn < (ring == 0 ? 1 : 8); ++turn) {
      const DVec3 column = glm::round(Yaw::from_degrees(45 * turn + 17 * ring).turn({radius, 0, 0})) + 0.0;
      if (const std::optional<Viewpoint> found = search.try_column(column))
        return {found->position, data.start.look.value_or(found->look)};
    }
  }
  return {to_eye + DVec3(0, data.ground.height(DVec3(0)), 0), data.start.look.value_or(north)};
}

}  // namespace talus::gen
