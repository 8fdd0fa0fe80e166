#include <glm/packing.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "render/far/plans.hpp"
#include "talus/mesh/quad.hpp"

namespace talus {
namespace {

constexpr std::array<double, 3> model_cells{12, 20, 36};  // Along the longest side of each model.
constexpr double finest_model_cell = 0.04;                // Metres.
constexpr float rounding = 0.7F;                          // How far a smooth model's corners move towards its net.
constexpr double plan_cells = 63;                         // That the bits of a prop's place can span.

// A face of a model's voxel.
struct ModelFace {
  IVec3 voxel;
  int face;
  Voxel entry;
};

IVec3 step_across(int face) {
  IVec3 step(0);
  step[normal_axis(face)] = normal_sign(face);
  return step;
}

std::vector<ModelFace> faces_of(const ChunkMap& model) {
  std::vector<ModelFace> faces;
  model.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    chunk->filled().for_each([&](const IVec3& local) {
      const IVec3 voxel = chunk_origin(position) + local;
      for (int face = 0; face < face_count; ++face) {
        if (model.voxel(voxel + step_across(face)) == air) faces.push_back({voxel, face, chunk->at(local)});
      }
    });
  });
  return faces;
}

double size_of(const ChunkMap& model, double cell) {
  IBox voxels;
  model.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    if (!chunk->empty()) voxels = voxels.merged(chunk->filled().bounds().moved(chunk_origin(position)));
  });
  return std::max(max_component(voxels.size()), 4) * cell;
}

// As far_vertex.wgsl packs it.
std::uint32_t short_normal(const Vec3& normal) {
  const Vec3 n = normal / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
  Vec2 flat(n.x, n.z);
  if (n.y < 0) flat = {std::copysign(1 - std::abs(n.z), n.x), std::copysign(1 - std::abs(n.x), n.z)};
  const IVec2 bits(flat * 127.0F + 128.5F);
  return bits.x | bits.y << 8;
}

// Moves a corner of voxels to the mean of the crossings around it, and adds to `normal` the way out of the solid.
Vec3 rounded_corner(const ChunkMap& model, const IVec3& corner, Vec3& normal) {
  std::array<bool, 8> solid{};
  const auto offset = [](int i) { return IVec3(i & 1, i >> 1 & 1, i >> 2); };
  for (int i = 0; i < 8; ++i) solid[i] = model.voxel(corner - 1 + offset(i)) != air;
  Vec3 sum(0);
  float crossings = 0;
  for (int i = 0; i < 8; ++i) {
    if (!solid[i]) continue;
    normal -= Vec3(offset(i)) - 0.5F;
    for (const int across : {1, 2, 4}) {
      if (solid[i ^ across]) continue;
      sum += Vec3(offset(i) + offset(i ^ across) - 1) / 2.0F;
      ++crossings;
    }
  }
  return Vec3(corner) + sum * (rounding / crossings);
}

void add_model_quads(const ChunkMap& model, std::span<const ModelFace> faces, float cell, bool smooth,
                     std::vector<std::uint32_t>& words) {
  for (const auto& [voxel, face, entry] : faces) {
    IVec3 u(0);
    IVec3 v(0);
    u[(normal_axis(face) + 1) % 3] = v[(normal_axis(face) + 2) % 3] = 1;
    if (normal_sign(face) < 0) std::swap(u, v);
    const IVec3 first = voxel + glm::max(step_across(face), 0);
    for (const IVec3& corner : {first, first + u, first + u + v, first + v}) {
      Vec3 normal = Vec3(step_across(face)) * 0.1F;
      const Vec3 at = (smooth ? rounded_corner(model, corner, normal) : Vec3(corner)) * cell;
      words.push_back(glm::packHalf2x16({at.x, at.y}));
      words.push_back(glm::packHalf2x16({at.z, 0}) | short_normal(normal) << 16);
    }
    words.push_back(palette_index(entry));
  }
}

std::uint32_t commonest_entry(std::span<const ModelFace> faces, int low, int high) {
  std::map<Voxel, int> counts{{faces.front().entry, 0}};
  for (const ModelFace& face : faces) counts[face.entry] += face.voxel.y >= low && face.voxel.y <= high ? 1 : 0;
  return palette_index(std::ranges::max_element(counts, {}, &std::pair<const Voxel, int>::second)->first);
}

// A trunk, and four rings around what is wide.
layout::PropShape silhouette(std::span<const ModelFace> faces, float cell) {
  std::vector<Vec2> sums;  // For each layer, of the distances of its faces from the axis, and of 1.
  for (const ModelFace& face : faces) {
    const std::size_t layer = std::max(face.voxel.y, 0);
    if (layer >= sums.size()) sums.resize(layer + 1);
    sums[layer] += Vec2(glm::length(Vec2(face.voxel.x, face.voxel.z) + 0.5F), 1);
  }
  std::vector<float> radii;
  radii.reserve(sums.size());
  for (const Vec2& sum : sums) radii.push_back((1.1F * sum.x / std::max(sum.y, 1.0F) + 0.3F) * cell);
  const float widest = std::ranges::max(radii);
  const int bottom = std::ranges::find_if(radii, [&](float radius) { return radius > 0.5F * widest; }) - radii.begin();
  const int top = radii.size();

  layout::PropShape shape{};
  const layout::vec4f layers = static_cast<float>(bottom) + layout::vec4f(0, 0.3F, 0.7F, 1) * float(top - bottom);
  shape.heights = layers * cell;
  for (int ring = 0; ring < 4; ++ring) shape.radii[ring] = radii[std::min(static_cast<int>(layers[ring]), top - 1)];
  shape.radii.w *= 0.6F;
  for (int band = 0; band < 3; ++band) shape.entries[band] = commonest_entry(faces, layers[band], layers[band + 1]);
  shape.entries.w = commonest_entry(faces, 0, bottom / 2);
  if (10 * bottom > top) shape.trunk_radius = 0.7F * radii[bottom / 2];
  return shape;
}

std::uint32_t prop_byte(double value) { return static_cast<std::uint32_t>(std::clamp(std::round(value), 0.0, 255.0)); }

}  // namespace

std::shared_ptr<const PropLooks> plan_prop_looks(const Level& level, int prop_class, bool smooth) {
  const gen::PropClass& described = level.prop_classes()[prop_class];
  auto looks = std::make_shared<PropLooks>();
  for (int index = 0; index < described.models; ++index) {
    layout::PropShape shape{};
    layout::vec4u ends(looks->quads.size() / PropLooks::quad_words);
    const double rough_cell = std::max(described.height / model_cells[1], finest_model_cell);
    const double size = size_of(level.prop_model(prop_class, index, rough_cell), rough_cell);
    for (std::size_t detail = 0; detail < model_cells.size(); ++detail) {
      const double cell = std::max(size / model_cells[detail], finest_model_cell);
      const ChunkMap model = level.prop_model(prop_class, index, cell);
      const std::vector<ModelFace> faces = faces_of(model);
      add_model_quads(model, faces, static_cast<float>(cell), smooth, looks->quads);
      ends[detail + 1] = looks->quads.size() / PropLooks::quad_words;
      if (!faces.empty()) shape = silhouette(faces, static_cast<float>(cell));
    }
    shape.model_quads = ends;
    looks->shapes.push_back(shape);
    looks->size = std::max<double>({looks->size, 1.2 * shape.heights.w, 2 * shape.radii.x, 2 * shape.radii.y});
  }
  return looks;
}

std::shared_ptr<const PropPlan> plan_props(int prop_class, std::span<const gen::Prop> props) {
  if (props.empty()) return nullptr;
  auto plan = std::make_shared<PropPlan>(PropPlan{.prop_class = prop_class});
  for (const gen::Prop& prop : props) {
    plan->feet = plan->feet.merged({prop.transform.position, prop.transform.position + 0.01});
    plan->largest_scale = std::max(plan->largest_scale, prop.transform.scale);
  }
  plan->origin = plan->feet.min;
  plan->cell = max_component(plan->feet.size()) / plan_cells;
  plan->words.reserve(3 * props.size());
  for (const gen::Prop& prop : props) {
    const auto& [position, yaw, scale, lean] = prop.transform;
    const glm::uvec3 place(glm::round((position - plan->origin) / plan->cell * DVec3(64, 256, 64)));
    const auto turn = static_cast<std::uint32_t>(std::lround(std::atan2(yaw.sin, yaw.cos) * 128 / std::numbers::pi));
    const auto size = static_cast<std::uint32_t>(std::clamp((std::log2(scale) + 8) * 512 + 0.5, 0.0, 8191.0));
    plan->words.push_back(place.x | place.z << 12 | turn << 24);
    plan->words.push_back(place.y | prop_byte(128 + 64 * lean.x) << 14 | prop_byte(128 + 64 * lean.y) << 22);
    plan->words.push_back(prop.model | size << 15 | 15U << 28);
  }
  return plan;
}

}  // namespace talus
