#include "client/view/prop_meshes.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr double patches_in_reach = 5;
constexpr double widest_patch = 256;  // Metres.
constexpr double patch_slack = 0.25;  // Of an edge, that the eye moves before patches are chosen again.
constexpr double shadow_margin = 4;   // Heights by which a prop may be outside a still and shade it.
constexpr std::size_t prop_jobs_a_worker = 32;

bool is_carved_away(const TerrainSource& source, const gen::Prop& prop, double height) {
  const double voxel_size = source.world.voxel_size;
  return std::ranges::any_of(std::array{-0.5 * voxel_size, 0.1 * height, 0.3 * height, 0.6 * height}, [&](double rise) {
    const IVec3 voxel = voxel_at(prop.transform.apply({0, rise, 0}), voxel_size);
    const EditedChunkRef* edited = source.edited->find(chunk_of(voxel));
    return edited != nullptr && !(*edited)->peek().chunk->solid().test(within_chunk(voxel)) &&
           source.generated->chunk(chunk_of(voxel))->solid().test(within_chunk(voxel));
  });
}

std::shared_ptr<const PropPlan> plan_patch(const TerrainSource& source, int prop_class, const IBox& tiles) {
  const FarWorld& world = source.world;
  const double height = world.level->prop_classes()[prop_class].height;
  std::vector<gen::Prop> props;
  for_each_cell(tiles, [&](const IVec3& tile) {
    const std::shared_ptr<const gen::PropTile> planted = world.level->props(prop_class, {tile.x, tile.z});
    for (const gen::Prop& prop : *planted) {
      const IVec3 foot = voxel_at(prop.transform.position, world.voxel_size);
      if (world.limits && !world.limits->contains(foot)) continue;
      const bool is_near_edits =
          !source.edited_bounds.empty() && source.edited_bounds.grown(1).contains(chunk_of(foot));
      if (!is_near_edits || !is_carved_away(source, prop, height)) props.push_back(prop);
    }
  });
  return plan_props(prop_class, props);
}

}  // namespace

PropMeshes::PropMeshes(FarTerrain& far_terrain, MeshQueue& queue, TerrainSource source, int levels)
    : far_(far_terrain), queue_(queue), source_(std::move(source)) {
  far_.forget_props();
  const std::span<const gen::PropClass> classes = source_.world.level->prop_classes();
  for (int index = 0; index < std::ssize(classes); ++index) {
    const gen::PropClass& props = classes[index];
    Kind kind{.prop_class = index, .reach = source_.prop_reach(props)};
    while (kind.held_lod < levels && source_.style.has_cubes(kind.held_lod + 1) &&
           source_.world.voxel_size * (1 << (kind.held_lod + 1)) <= props.solid_up_to * 1.0001)
      ++kind.held_lod;
    if (kind.held_lod + 1 >= levels || kind.reach <= 0) continue;
    kind.tiles = std::max(static_cast<int>(std::min(kind.reach / patches_in_reach, widest_patch) / props.tile), 1);
    kind.edge = kind.tiles * props.tile;
    kind.looks =
        queue_.add(MeshQueue::Priority::scenery, [level = source_.world.level, index, smooth = source_.style.smooth] {
          return plan_prop_looks(*level, index, smooth);
        });
    if (kind.held_lod >= 0) held_versions_[kind.held_lod] = ~std::uint64_t{0};
    kinds_.push_back(std::move(kind));
  }
}

DBox PropMeshes::box_of(const Kind& kind, const IVec3& patch) const {
  DBox box = in_metres({patch, patch + 1}, kind.edge);
  box.min.y = eye_.y - kind.reach;
  box.max.y = eye_.y + kind.reach;
  return box;
}

void PropMeshes::choose(const Rings& rings, bool still) {
  eye_ = rings.eye();
  for (Kind& kind : kinds_) {
    if (!still && kind.anchor && glm::distance(*kind.anchor, eye_) < patch_slack * kind.edge) continue;
    kind.anchor = eye_;
    idle_ = false;
    const double reach = kind.reach + (still ? 0 : patch_slack * kind.edge);
    const double margin = shadow_margin * source_.world.level->prop_classes()[kind.prop_class].height;
    const auto is_wanted = [&](const IVec3& patch) {
      return distance_to(box_of(kind, patch), eye_) < reach && rings.in_picture(box_of(kind, patch).grown(margin));
    };
    std::erase_if(kind.patches, [&](const auto& entry) { return !is_wanted(entry.first); });
    const DVec3 under(eye_.x, 0, eye_.z);
    const DVec3 spread(reach, 0, reach);
    for_each_cell(voxels_touching({under - spread, under + spread}, kind.edge), [&](const IVec3& patch) {
      if (is_wanted(patch)) kind.patches.try_emplace(patch);
    });
  }
}

void PropMeshes::follow(const TerrainSource& source) {
  const std::shared_ptr<const EditedChunks> earlier = std::exchange(source_, source).edited;
  if (earlier == source.edited || kinds_.empty()) return;
  source.edited->for_each_difference(*earlier, [&](const IVec3& position) {
    const EditedChunkRef* before = earlier->find(position);
    const EditedChunkRef* after = source.edited->find(position);
    // Most changes are only of water.
    if (before != nullptr && after != nullptr && (*before)->in_memory() && (*after)->in_memory() &&
        (*before)->chunk()->solid() == (*after)->chunk()->solid())
      return;
    invalidate(in_metres(voxels_of(position), source.world.voxel_size));
  });
}

void PropMeshes::invalidate(const DBox& box) {
  for (Kind& kind : kinds_) {
    IBox touched = voxels_touching(box, kind.edge);
    touched.min.y = 0;
    touched.max.y = 1;
    const auto end = kind.patches.upper_bound(touched.max - 1);
    for (auto entry = kind.patches.lower_bound(touched.min); entry != end; ++entry) {
      if (touched.contains(entry->first)) entry->second.stale = true;
    }
  }
  idle_ = false;
}

void PropMeshes::tell_held_blocks(const TerrainMeshes& terrain, int lod) {
  const IVec3 middle = voxel_at(eye_, source_.world.voxel_size * (2 * chunk_edge << lod));
  far_.set_held_blocks(lod, middle - FarTerrain::held_side / 2, terrain.shown_blocks(lod));
}

std::size_t PropMeshes::stream(const TerrainMeshes& terrain) {
  for (auto& [lod, version] : held_versions_) {
    if (std::exchange(version, terrain.showings(lod)) != terrain.showings(lod)) tell_held_blocks(terrain, lod);
  }
  if (idle_) return 0;

  struct Candidate {
    double urgency;
    const Kind* kind;
    IVec3 position;
    Patch* patch;
  };
  std::vector<Candidate> candidates;
  std::size_t running = 0;
  for (Kind& kind : kinds_) {
    if (kind.looks && kind.looks->done) {
      far_.define_props(kind.prop_class, *std::exchange(kind.looks, {})->result, kind.held_lod);
      far_.set_prop_reach(kind.prop_class, kind.reach);
    }
    running += kind.looks ? 1 : 0;
    for (auto& [position, patch] : kind.patches) {
      if (patch.job && patch.job->done && !kind.looks) {
        patch.mesh.reset();
        if (const std::shared_ptr<const PropPlan> plan = std::exchange(patch.job, {})->result) {
          patch.mesh = far_.make(*plan);
          patch.mesh->show({});
          overflowed_ = overflowed_ || patch.mesh->state() == FarMesh::State::no_room;
        }
      }
      running += patch.job ? 1 : 0;
      if (patch.stale && !patch.job)
        candidates.push_back({distance_to(box_of(kind, position), eye_) / kind.reach, &kind, position, &patch});
    }
  }
  const std::size_t limit = prop_jobs_a_worker * (queue_.workers() + 1);
  const std::size_t count = std::min(candidates.size(), limit - std::min(limit, running));
  std::ranges::partial_sort(candidates, candidates.begin() + count, {}, &Candidate::urgency);
  for (const auto& [urgency, kind, position, patch] : std::span(candidates).first(count)) {
    const IVec3 first = position * kind->tiles;
    patch->stale = false;
    patch->job = queue_.add(
        MeshQueue::Priority::scenery,
        [source = source_, index = kind->prop_class, tiles = IBox{first, first + IVec3(kind->tiles, 1, kind->tiles)}] {
          return plan_patch(source, index, tiles);
        });
  }
  idle_ = running + candidates.size() == 0;
  return running + candidates.size();
}

}  // namespace talus
