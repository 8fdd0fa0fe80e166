#include "render/glows.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "render/scene.hpp"

namespace talus {
namespace {

constexpr double group_width = 1.6;       // Metres.
constexpr double farthest_glow = 320;     // Metres. Beyond, it glows but lights nothing.
constexpr double fine_glow_range = 40;    // Groups double in width with each doubling of this.
constexpr float longest_glow_reach = 26;  // Metres.
constexpr std::size_t most_candidates = 4096;

}  // namespace

void Glows::Glow::absorb(const Glow& other) {
  area += other.area;
  at = glm::mix(at, other.at, double{other.area / area});
  power += other.power;
  radius = std::max(radius, other.radius);
}

// It gives far more light than its faces show, and a large one less than in proportion.
Lamp Glows::Glow::lamp(const DVec3& eye) const {
  const Vec3 color = power / area * (6.5F * std::sqrt(area / (1 + area / 3)));
  const float reach = 11 * std::pow(max_component(color) / 5, 0.4F);
  return {eye + at, color, std::clamp(reach, 1.5F + 3 * radius, std::max(longest_glow_reach, 4 * radius)), radius};
}

void Glows::add(MeshStore::MeshId mesh, const ChunkMesh& quads, const Looks& looks, double voxel_size) {
  const int shift = std::clamp(std::ilogb(group_width * 1.01 / voxel_size), 0, chunk_shift);
  std::map<IVec3, Glow, CellOrder> groups;
  for (const Quad& quad : quads.quads) {
    const Vec3 glow = looks.glow(quad.voxel());
    if (glow == Vec3(0)) continue;
    IVec3 size(1);
    size[u_axis(quad.face())] = quad.width();
    size[v_axis(quad.face())] = quad.height();
    const IBox voxels{quad.position(), quad.position() + size};
    for_each_cell({voxels.min >> shift, ((voxels.max - 1) >> shift) + 1}, [&](const IVec3& group) {
      const IBox part = voxels.intersection({group << shift, (group + 1) << shift});
      DVec3 centre = in_metres(part, voxel_size).centre();
      centre[normal_axis(quad.face())] += normal_sign(quad.face()) * voxel_size;
      const auto area = static_cast<float>(part.size().x * part.size().y * part.size().z * voxel_size * voxel_size);
      groups[group].absorb({centre, glow * area, area, static_cast<float>(0.7 * voxel_size)});
    });
  }
  for (const auto& [group, glow] : groups) by_mesh_[mesh].push_back(glow);
}

// A lantern may lie across groups or chunks, so each looks for a neighbour in the eight cells nearest to it.
std::vector<Glows::Glow> Glows::merged(const std::vector<Glow>& glows) {
  std::vector<Glow> kept;
  std::unordered_map<std::uint64_t, std::size_t> by_cell;
  for (const Glow& glow : glows) {
    const int doublings = std::max(std::ilogb(glm::length(glow.at) / fine_glow_range + 1e-9) + 1, 0);
    const double near = std::max(std::ldexp(0.4 * group_width, doublings), 1.2 * glow.radius);
    const DVec3 place = glow.at / (2 * near);
    const IVec3 first(glm::floor(place - 0.5));
    Glow* found = nullptr;
    for_each_cell({first, first + 2}, [&](const IVec3& cell) {
      const auto other = by_cell.find(hash_cell(doublings, cell));
      if (other != by_cell.end() && glm::distance(kept[other->second].at, glow.at) < near) found = &kept[other->second];
    });
    if (found != nullptr) {
      found->absorb(glow);
    } else {
      by_cell[hash_cell(doublings, IVec3(glm::floor(place)))] = kept.size();
      kept.push_back(glow);
    }
  }
  return kept;
}

std::vector<Lamp> Glows::lamps(const Scene& scene, const DVec3& eye, const Lens& lens, std::size_t count) const {
  if (count == 0) return {};
  std::vector<Glow> seen;
  for (const auto& [id, glows] : by_mesh_) {
    const DBox box = scene.bounds(id).moved(-eye);
    if (scene.mesh(id).shown_groups == 0 || glm::length(box.centre()) > farthest_glow ||
        !lens.may_see(box.grown(longest_glow_reach))) {
      continue;
    }
    const GridPlacement& grid = scene.placement(id);
    const DMat3 basis = grid.pose.basis();
    const DVec3 corner = grid.pose.to_world(DVec3(chunk_origin(scene.mesh(id).chunk)) * grid.voxel_size) - eye;
    for (const Glow& glow : glows) seen.push_back({corner + basis * glow.at, glow.power, glow.area, glow.radius});
  }
  // In an order that does not depend on when the meshes came.
  const auto nearness = [](const Glow& glow) { return std::tuple(glm::dot(glow.at, glow.at), glow.at.x, glow.at.z); };
  const auto end = seen.begin() + static_cast<std::ptrdiff_t>(std::min(seen.size(), most_candidates));
  std::ranges::partial_sort(seen, end, {}, nearness);
  seen.erase(end, seen.end());

  std::vector<Lamp> lit;
  for (const Glow& glow : merged(seen)) {
    Lamp lamp = glow.lamp(eye);
    lamp.color *= static_cast<float>(std::clamp(4 - 4 * glm::length(glow.at) / farthest_glow, 0.0, 1.0));
    if (lens.may_see(DBox{glow.at, glow.at}.grown(lamp.reach))) lit.push_back(lamp);
  }
  std::ranges::stable_sort(lit, {}, [&](const Lamp& lamp) { return glm::distance(lamp.at, eye) / lamp.reach; });
  lit.resize(std::min(lit.size(), count));
  return lit;
}

}  // namespace talus
