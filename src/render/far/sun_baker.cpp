#include "render/far/sun_baker.hpp"

#include <algorithm>
#include <cmath>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr double finest_square = 500;  // Metres wide. Within it the shadow map has the detail.
constexpr double square_slack = 0.12;  // The share of its width that the eye may be from a square's centre.
constexpr float stale_light = 0.012F;  // Radians.
constexpr double march_span = 1200;    // From the first step to the last.
constexpr std::size_t max_squares = std::tuple_size_v<decltype(layout::FarSun::squares)>;
constexpr std::size_t max_boxes = std::tuple_size_v<decltype(layout::FarSun::boxes)> / 2;

std::uint32_t vertices_of(const PooledMesh& mesh) {
  return mesh.is_net() ? mesh.counts.vertices + mesh.counts.parents : mesh.range.words / 3;
}

}  // namespace

SunBaker::SunBaker(gpu::Device& device, FarScene& scene)
    : device_(device),
      scene_(scene),
      side_(layout::net_tile * (device.software() ? 12 : 28)),
      heights_(device, max_squares * side_ * side_ * sizeof(float), gpu::Buffer::storage),
      uniforms_(device, sizeof(layout::FarSun), gpu::Buffer::uniform) {}

std::vector<PooledMesh*> SunBaker::choose(std::span<PooledMesh* const> meshes, const Vec3& light, bool all) const {
  const auto staleness = [&](const PooledMesh* mesh) { return glm::distance(mesh->baked_for, light); };
  std::vector<PooledMesh*> chosen;
  std::vector<PooledMesh*> stale;
  for (PooledMesh* mesh : meshes) {
    if (vertices_of(*mesh) == 0 || staleness(mesh) <= (all ? 0 : stale_light)) continue;
    (all || mesh->baked_for == Vec3(0) ? chosen : stale).push_back(mesh);
  }
  std::ranges::sort(stale, std::greater(), staleness);
  std::int64_t budget = device_.software() ? 8'000 : 200'000;
  for (auto next = stale.begin(); next != stale.end() && budget > 0; ++next) {
    budget -= vertices_of(**next);
    chosen.push_back(*next);
  }
  return chosen;
}

void SunBaker::follow(gpu::Commands& commands, const DVec3& eye, double view_distance) {
  const std::shared_ptr<const Level>& level = scene_.world().level;
  if (level_.lock() != level) corners_.clear();
  level_ = level;
  const double squares = std::ceil(std::log2(view_distance / (finest_square * (0.5 - square_slack)))) + 1;
  corners_.resize(static_cast<std::size_t>(std::clamp<double>(squares, 2, max_squares)));

  FieldInputs inputs;
  const DVec2 under(eye.x, eye.z);
  for (std::uint32_t square = 0; square < corners_.size(); ++square) {
    const double width = std::ldexp(finest_square, square);
    const double texel = width / side_;
    if (corners_[square]) {
      const DVec2 drift = glm::abs(*corners_[square] + width / 2 - under);
      if (std::max(drift.x, drift.y) < (square_slack - 0.02) * width) continue;
    }
    const DVec2 corner = *(corners_[square] = glm::round((under - width / 2) / texel) * texel);
    layout::NetTile tile{.cell = static_cast<float>(texel),
                         .base = square * side_ * side_,
                         .side = static_cast<std::uint32_t>(side_),
                         .anchors = inputs.add_anchors(level->shader(), {corner.x, 0, corner.y}),
                         .heights_only = 1};
    for (int z = 0; z < side_; z += layout::net_tile) {
      for (int x = 0; x < side_; x += layout::net_tile) {
        tile.columns = x | z << 8 | layout::net_tile << 16 | layout::net_tile << 24;
        inputs.tiles.push_back(tile);
      }
    }
  }
  if (!inputs.tiles.empty()) scene_.field().run(commands, inputs, inputs_, heights_);
}

layout::FarSun SunBaker::describe(const DVec3& eye, const Vec3& light) const {
  const FarWorld& world = scene_.world();
  const HeightBounds bounds = world.level->everywhere();
  const std::uint32_t steps = device_.software() ? 14 : 28;
  layout::FarSun sun{.direction = light,
                     .eye_height = static_cast<float>(eye.y),
                     .side = static_cast<std::uint32_t>(side_),
                     .square_count = static_cast<std::uint32_t>(corners_.size()),
                     // What lies beyond a bounded world casts no shadow.
                     .steps = world.limits ? 0 : steps,
                     .growth = static_cast<float>(std::pow(march_span, 1.0 / steps)),
                     .finest_reach = static_cast<float>(finest_square * (0.5 - square_slack)),
                     .relief = static_cast<float>((1.0 * bounds.air_from - bounds.solid_below) * world.voxel_size)};
  for (std::size_t square = 0; square < corners_.size(); ++square)
    sun.squares[square] = {*corners_[square] - DVec2(eye.x, eye.z), side_ / std::ldexp(finest_square, square), 0};
  for (const auto& [box, cut] : world.level->appearance().masses) {
    if (sun.box_count == max_boxes) break;
    sun.boxes[2 * sun.box_count] = {box.min - eye, cut ? 1 : 0};
    sun.boxes[2 * sun.box_count++ + 1] = {box.max - eye, 0};
  }
  return sun;
}

void SunBaker::bake(gpu::Commands& commands, std::span<PooledMesh* const> meshes, const DVec3& eye, const Vec3& light,
                    double view_distance, bool all) {
  const std::vector<PooledMesh*> chosen = choose(meshes, light, all);
  if (chosen.empty()) return;
  if (!pipeline_) pipeline_ = {device_, load_shader(device_, {"far_vertex.wgsl", "far_bake.wgsl"})};
  follow(commands, eye, view_distance);
  uniforms_.set(describe(eye, light));

  FarPool& pool = *scene_.pool();
  std::vector<std::vector<layout::BakeItem>> by_page(pool.page_count());
  for (PooledMesh* mesh : chosen) {
    mesh->baked_for = light;
    std::vector<layout::BakeItem>& items = by_page[mesh->range.page];
    const Vec3 origin(mesh->origin - eye);
    const auto cell = static_cast<float>(mesh->cell);
    if (mesh->is_net()) {
      items.push_back({origin, cell, mesh->range.first, mesh->counts.vertices, 0.6F * cell});
      items.push_back({origin - cell, 2 * cell, mesh->parts().first_parent, mesh->counts.parents, 1.2F * cell});
    } else {
      const auto middle = static_cast<float>(scene_.kind_of(*mesh).size / 2);
      items.push_back({origin, cell, mesh->range.first, vertices_of(*mesh), 0, middle});
    }
  }
  page_items_.resize(by_page.size());
  for (std::size_t page = 0; page < by_page.size(); ++page) {
    if (by_page[page].empty()) continue;
    upload_all(device_, page_items_[page], by_page[page]);
    commands.compute("far shadows", pipeline_, {uniforms_, page_items_[page], heights_, pool.page(page)},
                     {device_.software() ? 1 : 16, by_page[page].size()});
  }
}

}  // namespace talus
