#include "render/scene.hpp"

#include <glm/exponential.hpp>

#include <algorithm>
#include <bit>

namespace talus {
namespace {

// Both tables must fit one storage binding of 128 MiB.
constexpr std::size_t max_clusters = (std::size_t{128} << 20) / sizeof(layout::Cluster);
constexpr std::size_t max_meshes = std::size_t{1} << 20;
constexpr std::size_t pool_quads_a_fluid_quad = 16;
constexpr std::uint32_t surface_groups = (1U << face_count) - 1;

std::uint32_t group_end(const layout::Mesh& mesh, int group) { return mesh.group_end[group / 4][group % 4]; }

std::uint32_t quads_in(const layout::Mesh& mesh) { return group_end(mesh, layout::quad_groups - 1); }

std::size_t most_clusters(const layout::Mesh& mesh) {
  std::size_t clusters = 0;
  std::uint32_t begin = 0;
  for (std::uint32_t group = 0; group < layout::quad_groups; ++group) {
    clusters += (group_end(mesh, group) - begin + layout::cluster_quads - 1) / layout::cluster_quads;
    begin = group_end(mesh, group);
  }
  return clusters;
}

std::uint32_t packed_bounds(const ChunkQuads& quads) {
  IVec3 low(chunk_edge - 1);
  IVec3 high(0);
  for (const ChunkMesh* part : {&quads.surface, &quads.caps}) {
    for (int face = 0; face < face_count; ++face) {
      IVec3 u(0);
      IVec3 v(0);
      u[u_axis(face)] = v[v_axis(face)] = 1;
      for (const Quad& quad : part->facing(face)) {
        low = glm::min(low, quad.position());
        high = glm::max(high, quad.position() + u * (quad.width() - 1) + v * (quad.height() - 1));
      }
    }
  }
  const auto pack = [](const IVec3& cell) { return cell.x | cell.y << 5 | cell.z << 10; };
  return pack(low) | pack(high) << 15;
}

IBox voxels_in(const layout::Mesh& mesh) {
  const auto unpack = [](int bits) { return within_chunk({bits, bits >> 5, bits >> 10}); };
  return IBox{unpack(mesh.bounds), unpack(mesh.bounds >> 15) + 1}.moved(chunk_origin(mesh.chunk));
}

glm::vec4 as_vector(const DQuat& q) { return {q.x, q.y, q.z, q.w}; }

}  // namespace

DBox Scene::Grid::in_world(const IBox& box) const {
  return transformed(in_metres(box, placement.voxel_size), placement.pose.basis(), placement.pose.position);
}

layout::Grid Scene::Grid::record(const DVec3& eye, const DVec3& previous_eye) const {
  const Pose& pose = placement.pose;
  const DVec3 eye_voxels = pose.to_local(eye) / placement.voxel_size;
  const DVec3 eye_cell = glm::floor(eye_voxels);
  const double cells_per_voxel = 1 << placement.lod;
  const DVec3 pattern_eye = eye_voxels * cells_per_voxel + DVec3(placement.pattern_origin);
  const DVec3 metres = pattern_eye * (placement.voxel_size / cells_per_voxel);
  const bool is_loose = pose.position != DVec3(0) || pose.rotation != Pose().rotation;
  const DQuat rotation = glm::normalize(DQuat(pose.rotation));
  const DQuat turn_back = glm::normalize(DQuat(drawn.rotation)) * glm::conjugate(rotation);
  return {.rotation = as_vector(rotation),
          .eye_cell = eye_cell,
          .voxel_size = static_cast<float>(placement.voxel_size),
          .eye_fraction = eye_voxels - eye_cell,
          .pattern_scale = static_cast<float>(cells_per_voxel / placement.voxel_size),
          .pattern_eye = glm::mod(pattern_eye, double{layout::pattern_period}),
          .role = placement.unseen ? layout::unseen_role
                  : is_loose       ? layout::body_role
                                   : layout::terrain_role,
          .recipe_eye = {glm::mod(metres.x, double{layout::recipe_period}), metres.y,
                         glm::mod(metres.z, double{layout::recipe_period})},
          .motion_rotation = as_vector(turn_back),
          .motion_shift = {turn_back * (eye - pose.position) + drawn.position - previous_eye, 0}};
}

Scene::Scene(gpu::Device& device, std::size_t pool_quads)
    : device_(device),
      page_quads_(pool_quads / layout::max_pages),
      fluids_(device, pool_quads / pool_quads_a_fluid_quad),
      looks_(device) {
  grids_.add({});  // The world's own, for surfaces that are not cubes.
}

void Scene::set_palette(const Palette& palette) { looks_.set_palette(palette); }

MeshStore::GridId Scene::add_grid(const GridPlacement& placement) {
  return grids_.add({placement, placement.pose, {}});
}

void Scene::move_grid(GridId grid, const Pose& pose) {
  Grid& moved = grids_[grid];
  if (pose.position == moved.placement.pose.position && pose.rotation == moved.placement.pose.rotation) return;
  const DBox before = moved.in_world(moved.voxels);
  moved.placement.pose = pose;
  if (moved.voxels.empty()) return;
  const DBox after = moved.in_world(moved.voxels);
  if (!after.overlaps(before)) moved_places_.push_back(before);
  moved_places_.push_back(after.overlaps(before) ? after.merged(before) : after);
}

void Scene::remove_grid(GridId grid) { grids_.remove(grid); }

bool Scene::allocate(layout::Mesh& mesh, std::uint32_t quads) {
  for (mesh.page = 0; mesh.page < layout::max_pages; ++mesh.page) {
    if (mesh.page == pages_.size()) {
      pages_.push_back({{device_, page_quads_ * sizeof(Quad), gpu::Buffer::storage}, RangeAllocator(page_quads_)});
    }
    if (const auto first = pages_[mesh.page].space.allocate(quads)) {
      mesh.first_quad = *first;
      return true;
    }
  }
  return false;
}

std::optional<MeshStore::MeshId> Scene::add_mesh(GridId grid, const IVec3& chunk, const ChunkQuads& quads) {
  TALUS_ASSERT(!quads.empty());
  layout::Mesh mesh{.chunk = chunk, .grid = grid, .bounds = packed_bounds(quads)};
  const std::uint32_t surface_size = quads.surface.quads.size();
  for (int face = 0; face < face_count; ++face) {
    const int cap = face_count + face;
    mesh.group_end[face / 4][face % 4] = quads.surface.face_begin[face + 1];
    mesh.group_end[cap / 4][cap % 4] = surface_size + quads.caps.face_begin[face + 1];
  }
  const std::size_t clusters = most_clusters(mesh);
  if (cluster_count_ + clusters > max_clusters || meshes_.count() == max_meshes) return {};
  if (quads.opaque_count() > 0) {
    if (!allocate(mesh, quads.opaque_count())) return {};
    Page& page = pages_[mesh.page];
    page.quads.write(quads.surface.quads, mesh.first_quad);
    page.quads.write(quads.caps.quads, mesh.first_quad + surface_size);
    page.clusters += clusters;
    cluster_count_ += clusters;
    quad_count_ += quads.opaque_count();
    grids_[grid].voxels = grids_[grid].voxels.merged(voxels_in(mesh));
  }
  const MeshId added = meshes_.add(mesh);
  glows_.add(added, quads.surface, looks_, grids_[grid].placement.voxel_size);
  if (std::ranges::any_of(quads.surface.quads,
                          [](const Quad& quad) { return (quad.shape & layout::clear_quad_bit) != 0; }))
    glazed_.insert(added);
  if (replace_fluid(added, quads.fluid)) return added;
  remove_mesh(added);
  return {};
}

void Scene::set_groups(MeshId mesh, std::uint32_t groups) {
  layout::Mesh& record = meshes_[mesh];
  if (record.shown_groups == groups) return;
  record.shown_groups = groups;
  changed_meshes_.push_back(mesh);
  if (quads_in(record) > 0) changed_places_.push_back(grids_[record.grid].in_world(voxels_in(record)));
}

void Scene::show_mesh(MeshId mesh, unsigned capped_sides) {
  set_groups(mesh, surface_groups | capped_sides << face_count);
}

void Scene::hide_mesh(MeshId mesh) { set_groups(mesh, 0); }

void Scene::remove_mesh(MeshId mesh) {
  hide_mesh(mesh);
  replace_fluid(mesh, {});
  glows_.remove(mesh);
  glazed_.erase(mesh);
  if (const layout::Mesh& record = meshes_[mesh]; quads_in(record) > 0) {
    Page& page = pages_[record.page];
    page.space.release(record.first_quad, quads_in(record));
    page.clusters -= most_clusters(record);
    cluster_count_ -= most_clusters(record);
    quad_count_ -= quads_in(record);
  }
  meshes_.remove(mesh);
}

double Scene::fullness() const {
  return std::max(static_cast<double>(quad_count_) / (static_cast<double>(page_quads_) * layout::max_pages),
                  static_cast<double>(cluster_count_) / max_clusters);
}

DBox Scene::bounds(MeshId id) const { return grids_.all()[mesh(id).grid].in_world(voxels_in(mesh(id))); }

IVec2 Scene::mesh_groups() const {
  return {std::min<std::size_t>(mesh_slots(), layout::mesh_job_width), mesh_slots() / layout::mesh_job_width + 1};
}

bool Scene::reserve(gpu::Buffer& table, std::size_t bytes) {
  if (table.size() > bytes) return false;
  table = {device_, std::bit_ceil(bytes + 4096), gpu::Buffer::storage};
  return true;
}

bool Scene::has_mesh_near(const DVec3& point, double range) {
  std::optional<GridId> seen_from;
  DVec3 local(0);
  for (std::size_t tried = 0; tried < mesh_slots(); ++tried, ++near_mesh_) {
    near_mesh_ %= mesh_slots();
    const layout::Mesh& record = mesh(static_cast<MeshId>(near_mesh_));
    if (record.shown_groups == 0) continue;
    const GridPlacement& grid = grids_[record.grid].placement;
    if (record.grid != seen_from) local = grid.pose.to_local(point);
    seen_from = record.grid;
    if (distance_to(in_metres(voxels_in(record), grid.voxel_size), local) < range) return true;
  }
  return false;
}

std::vector<DBox> Scene::upload(const DVec3& eye) {
  const std::span<const layout::Mesh> meshes = meshes_.all();
  if (reserve(mesh_table_, meshes.size_bytes())) {
    mesh_table_.write(meshes);
  } else if (!changed_meshes_.empty()) {
    const auto [first, last] = std::ranges::minmax(changed_meshes_);
    mesh_table_.write(meshes.subspan(first, last - first + 1), first);
  }
  changed_meshes_.clear();

  std::vector<layout::Grid> records;
  records.reserve(grids_.all().size());
  for (Grid& grid : grids_.all()) {
    records.push_back(grid.record(eye, previous_eye_));
    grid.drawn = grid.placement.pose;
  }
  reserve(grid_table_, std::span(records).size_bytes());
  grid_table_.write(records);
  previous_eye_ = eye;
  return std::exchange(changed_places_, {});
}

}  // namespace talus
