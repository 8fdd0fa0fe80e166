#include "client/view/terrain_overlay.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "client/hud_style.hpp"
#include "client/view/view_settings.hpp"
#include "talus/gen/planning.hpp"

namespace talus {
namespace {

constexpr double planning_radius = 1500;  // Metres.
constexpr double marker_height = 30;
constexpr Vec2 legend_row(300, 16);
constexpr float legend_top = 72;  // Below the level editor's bar.
constexpr Color river_color = Color::hex(0x4fc3ff);
constexpr Color road_color = Color::hex(0xffe27a);

// Neighbouring numbers get far different hues.
Color numbered_color(std::size_t number) {
  const Vec3 phases = glm::fract(static_cast<float>(number) * 0.29F + Vec3(0, 2, 1) / 3.0F);
  return {0.3F + 0.7F * glm::clamp(glm::abs(6.0F * phases - 3.0F) - 1.0F, 0.0F, 1.0F)};
}

// Draws lines between points of the world.
class Wires {
 public:
  Wires(const Frame& frame, IVec2 size, OverlayList& list)
      : eye_(frame.camera.position),
        axes_(camera_axes(frame.camera)),
        reach_(picture_reach(frame)),
        size_(size),
        list_(list) {}

  void line(const DVec3& from, const DVec3& to, const Color& color, float pixels = 1) {
    Vec3 a = in_clip(from);
    Vec3 b = in_clip(to);
    for (const Vec3& inwards : {Vec3(1, 0, 1), Vec3(-1, 0, 1), Vec3(0, 1, 1), Vec3(0, -1, 1)}) {
      const Vec2 room(glm::dot(a, inwards), glm::dot(b, inwards));
      if (room.x <= 0 && room.y <= 0) return;
      if (room.x < 0 || room.y < 0) (room.x < 0 ? a : b) = glm::mix(a, b, room.x / (room.x - room.y));
    }
    if (std::min(a.z, b.z) <= 0) return;
    const Vec2 start = in_pixels(a);
    const Vec2 end = in_pixels(b);
    const Vec2 side =
        Vec2(start.y - end.y, end.x - start.x) * (pixels / 2 / std::max(glm::distance(start, end), 1e-3F));
    add_quad(list_, 0, {start - side, end - side, end + side, start + side}, color);
  }

  // `share` is how much of each edge is drawn from each corner.
  void box(const DBox& box, const Color& color, double share = 0.5) {
    const auto corner = [&](int bits) { return box.min + box.size() * DVec3(bits & 1, bits >> 1 & 1, bits >> 2); };
    for (int bits = 0; bits < 8; ++bits) {
      for (const int along : {1, 2, 4}) line(corner(bits), glm::mix(corner(bits), corner(bits ^ along), share), color);
    }
  }

 private:
  Vec3 in_clip(const DVec3& point) const { return Vec3(point - eye_) * axes_ / Vec3(reach_, 1); }
  Vec2 in_pixels(const Vec3& clip) const { return (Vec2(clip.x, -clip.y) / clip.z + 1.0F) * size_ / 2.0F; }

  DVec3 eye_;
  Mat3 axes_;
  Vec2 reach_;
  Vec2 size_;
  OverlayList& list_;
};

}  // namespace

void TerrainOverlay::show_legend(const std::vector<Row>& rows, IVec2 size, OverlayList& list) {
  const float scale = hud_style::scale_for(size);
  if (rows != drawn_rows_ || size != drawn_size_) {
    const Vec2 whole = legend_row * Vec2(1, static_cast<float>(rows.size())) + 16.0F;
    Canvas canvas(whole, scale);
    canvas.rectangle(Vec2(0), whole, 6).fill(hud_style::panel);
    for (Vec2 corner(8); const Row& row : rows) {
      if (row.bar > 0)
        canvas.rectangle(corner, {legend_row.x * std::min(row.bar, 1.0F), legend_row.y - 2})
            .fill(row.color.faded(0.45F));
      canvas.text(row.name, corner + Vec2(3, 11), {.size = 12, .color = row.bar > 0 ? hud_style::ink : row.color});
      canvas.text(row.value, corner + Vec2(legend_row.x - 3, 11), {.size = 12, .color = hud_style::ink, .align = 1});
      corner.y += legend_row.y;
    }
    legend_.replace(canvas);
    drawn_rows_ = rows;
    drawn_size_ = size;
  }
  legend_.show(list, {static_cast<float>(size.x) - 8 * scale, legend_top * scale}, {1, 0});
}

OverlayList TerrainOverlay::chunks(const TerrainMeshes& terrain, const TerrainStats& stats, const Frame& frame,
                                   IVec2 size) {
  OverlayList list;
  Wires wires(frame, size, list);
  std::vector<Row> rows(terrain.levels());
  float most = 1;
  for (int lod = terrain.levels() - 1; lod >= 0; --lod) {
    const double cell = frame.voxel_size * (1 << lod);
    const std::vector<IVec3> drawn = terrain.drawn_chunks(lod);
    for (const IVec3& chunk : drawn)
      wires.box(in_metres(voxels_of(chunk), cell), numbered_color(lod).faded(0.6F), 0.14);
    rows[lod] = {format_text("{:2}  {:.4g} m {}", lod, cell, terrain.source().style.has_nets(lod) ? "nets" : "cubes"),
                 format_text("{} chunks", drawn.size()), numbered_color(lod), static_cast<float>(drawn.size())};
    most = std::max(most, rows[lod].bar);
  }
  for (Row& row : rows) row.bar /= most;
  rows.push_back({"pool of nets and props",
                  format_text("{} of {} MB", stats.pool_bytes >> 20, stats.pool_capacity >> 20), hud_style::ink,
                  static_cast<float>(stats.pool_bytes) / static_cast<float>(stats.pool_capacity)});
  rows.push_back({"pool of cubes", format_text("{:.0f}%", 100 * stats.cube_pool_share), hud_style::ink,
                  static_cast<float>(stats.cube_pool_share)});
  rows.push_back({"props", format_text("{}", stats.props), hud_style::ink});
  show_legend(rows, size, list);
  return list;
}

OverlayList TerrainOverlay::planning(const std::shared_ptr<const Level>& level, MeshQueue& queue, const Frame& frame,
                                     IVec2 size) {
  const DVec3& eye = frame.camera.position;
  if (!job_ && (plans_.level.lock() != level || glm::distance(plans_.centre, eye) > planning_radius / 10)) {
    job_ = queue.add(MeshQueue::Priority::scenery, [level, eye] {
      return Plans{level, eye, level->markers(eye, planning_radius),
                   level->ribbons(DBox{eye, eye}.grown(planning_radius), 0)};
    });
  }
  while (job_ && !job_->done && frame.kind != Frame::Kind::live) {
    if (!queue.help()) std::this_thread::yield();
  }
  if (job_ && job_->done) plans_ = std::move(std::exchange(job_, {})->result);

  OverlayList list;
  Wires wires(frame, size, list);
  for (const gen::Ribbon& ribbon : plans_.ribbons)
    wires.line(ribbon.from, ribbon.to, ribbon.river ? river_color : road_color, 2);
  std::vector<Row> rows{{"rivers", "", river_color}, {"roads", "", road_color}};
  std::map<std::string, std::vector<DVec3>> markers;
  for (const gen::Marker& marker : plans_.markers) markers[marker.kind].push_back(marker.at);
  for (const auto& [kind, places] : markers) {
    rows.push_back({kind, format_text("{} near", places.size()), numbered_color(rows.size() + 1)});
    for (const DVec3& at : places) {
      wires.line(at, at + DVec3(0, marker_height, 0), rows.back().color, 3);
      wires.box(DBox{at, at}.grown(marker_height / 10), rows.back().color);
    }
  }
  for (const auto& [name, weight] : level->biomes({eye.x, eye.z})) {
    if (weight > 0.005F)
      rows.push_back(
          {"biome " + name, format_text("{:.0f}%", 100 * weight), hud_style::accent, std::round(100 * weight) / 100});
  }
  for (const gen::Planner::LayerStatus& layer : level->planner().status()) {
    if (layer.cells > 0 &&
        (static_cast<float>(rows.size()) + 10) * legend_row.y * hud_style::scale_for(size) < static_cast<float>(size.y))
      rows.push_back({layer.name, format_text("{} of {:g} m", layer.cells, layer.grid.cell), hud_style::dim_ink});
  }
  show_legend(rows, size, list);
  return list;
}

}  // namespace talus
