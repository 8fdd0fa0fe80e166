#include "talus/client/charts.hpp"

#include <algorithm>
#include <cmath>

#include "talus/canvas/canvas.hpp"
#include "talus/client/third_person_camera.hpp"
#include "talus/gen/level.hpp"

namespace talus {
namespace {

constexpr int chart_tiles = TerrainCharter::side / chunk_edge;
constexpr int charted_chunks = 8;  // Down from the top of a column.
constexpr int built_chunks = 2;    // Above what is generated.
constexpr float chart_gain = 1.35F;

Vec3 sea_color(float depth) {
  return glm::mix(Vec3(0.1F, 0.36F, 0.44F), Vec3(0.025F, 0.11F, 0.24F), depth / (depth + 6));
}

// Lit from the north-west, by the rise of the ground from there.
float relief(float slope) { return 1 + 0.55F * slope / (std::abs(slope) + 0.8F); }

void set_pixel(Image& image, int x, int y, const Vec3& linear) {
  const std::uint32_t color = Color::from_linear(glm::min(linear * chart_gain, 1.0F)).packed();
  for (int channel = 0; channel < 4; ++channel)
    image.rgba[(y * image.size.x + x) * 4 + channel] = color >> (8 * channel);
}

Image blank_image(int side) { return {IVec2(side), std::vector<std::uint8_t>(std::size_t{4} * side * side)}; }

}  // namespace

std::vector<TerrainCharter::Spot> TerrainCharter::read(const Snapshot& world, const IVec3& column) {
  SnapshotTerrain terrain(world);
  std::vector<Spot> spots(chunk_rows);
  const int air_from = world.generated->column({column.x, column.z}).air_from;
  const int camera = voxel_at(world.camera.position, world.voxel_size).y;
  const int top = air_from < HeightBounds::endless ? (air_from >> chunk_shift) + built_chunks : camera >> chunk_shift;
  std::array<std::uint32_t, chunk_edge> done{};
  const auto is_done = [](std::uint32_t row) { return row == ~0U; };
  for (int y = top; y > top - charted_chunks && !std::ranges::all_of(done, is_done); --y) {
    const ChunkRef chunk = terrain.chunk({column.x, y, column.z});
    for (int row = chunk_rows - 1; row >= 0 && !chunk->empty(); --row) {
      const int z = row % chunk_edge;
      for (std::uint32_t bits = chunk->filled().rows[row] & ~done[z]; bits != 0; bits &= bits - 1) {
        const IVec3 local(std::countr_zero(bits), row / chunk_edge, z);
        Spot& spot = spots[z * chunk_edge + local.x];
        if (spot.top == air) spot = {y * chunk_edge + local.y, 0, chunk->at(local)};
        if (!chunk->solid().test(local)) ++spot.depth;
      }
      done[z] |= chunk->solid().rows[row];
    }
  }
  return spots;
}

void TerrainCharter::paint(const Palette& palette, const IVec3& first) {
  chart_.image = blank_image(side);
  std::vector<int> heights(std::size_t{side} * side);
  for (const auto& [column, tile] : tiles_) {
    for (int i = 0; i < std::ssize(tile.spots); ++i) {
      const Spot& spot = tile.spots[i];
      const IVec2 at =
          IVec2(column.x - first.x, column.z - first.z) * chunk_edge + IVec2(i % chunk_edge, i / chunk_edge);
      heights[at.y * side + at.x] = spot.height;
      if (spot.top == air) continue;
      const int rise = spot.height - heights[std::max(at.y - 1, 0) * side + std::max(at.x - 1, 0)];
      set_pixel(chart_.image, at.x, at.y,
                palette.material(spot.top).fluid
                    ? sea_color(static_cast<float>(spot.depth))
                    : palette[spot.top].look.color * relief(0.6F * static_cast<float>(rise)));
    }
  }
}

bool TerrainCharter::follow(const Snapshot& world, const DVec3& centre, int most_columns) {
  if (std::exchange(generated_, world.generated).lock() != world.generated) {
    tiles_.clear();
  } else if (edited_ != world.edited) {
    world.edited->for_each_difference(*edited_, [&](const IVec3& chunk) {
      if (const auto tile = tiles_.find({chunk.x, 0, chunk.z}); tile != tiles_.end()) tile->second.stale = true;
    });
  }
  edited_ = world.edited;
  const IVec3 middle = chunk_of(voxel_at(centre, world.voxel_size)) * IVec3(1, 0, 1);
  const IVec3 first = middle - IVec3(chart_tiles / 2, 0, chart_tiles / 2);
  const IBox window{first, first + IVec3(chart_tiles, 1, chart_tiles)};
  bool changed = std::erase_if(tiles_, [&](const auto& tile) { return !window.contains(tile.first); }) > 0;
  for (int ring = 0; ring <= chart_tiles / 2; ++ring) {
    for_each_cell(IBox{middle, middle + 1}.grown(ring).intersection(window), [&](const IVec3& column) {
      if (!tiles_[column].stale || most_columns-- <= 0) return;
      tiles_[column] = {read(world, column), false};
      changed = true;
    });
  }
  chart_.corner = DVec2(first.x, first.z) * (chunk_edge * world.voxel_size);
  chart_.metres = side * world.voxel_size;
  if (changed) paint(*world.palette, first);
  return changed;
}

LevelCharter::LevelCharter(std::shared_ptr<const Level> level, const DVec2& corner, double metres, int pixels)
    : level_(std::move(level)), chart_{blank_image(pixels), corner, metres} {}

bool LevelCharter::work(int rows) {
  const int side = chart_.image.size.x;
  if (rows_done_ == side) return false;
  const double spacing = chart_.metres / side;
  const double sea = level_->sea_level() ? level_->water_levels().front() : -world_limit;
  std::vector<DVec3> points(side);
  for (const int end = std::min(rows_done_ + rows, side); rows_done_ < end; ++rows_done_) {
    for (int x = 0; x < side; ++x)
      points[x] = DVec3(chart_.corner.x, 0, chart_.corner.y) + DVec3(x + 0.5, 0, rows_done_ + 0.5) * spacing;
    std::vector<float> heights = level_->grounds(points);
    if (heights_.empty()) heights_ = heights;
    for (int x = 0; x < side; ++x) points[x].y = heights[x] - 0.2;
    const std::vector<LevelSample> samples = level_->sample(points, 1);
    for (int x = 0; x < side; ++x) {
      const Vec2 slope = (heights[x] - Vec2(heights[std::max(x - 1, 0)], heights_[x])) / static_cast<float>(spacing);
      const gen::Recipe& recipe = level_->appearance().recipes[samples[x].material];
      set_pixel(chart_.image, x, rows_done_,
                heights[x] < sea ? sea_color(static_cast<float>(sea - heights[x]))
                                 : recipe.color(heights[x], 1 / std::sqrt(1 + glm::dot(slope, slope))) *
                                       relief(2 * (slope.x + slope.y)));
    }
    heights_ = std::move(heights);
  }
  return true;
}

}  // namespace talus
