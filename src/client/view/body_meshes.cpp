#include "client/view/body_meshes.hpp"

#include <algorithm>
#include <unordered_set>

#include "client/view/chunk_quads.hpp"

namespace talus {
namespace {

constexpr std::size_t chunks_a_job = 8;

const Chunk* chunk_in(const ChunkMap& map, const IVec3& position) {
  const ChunkRef* chunk = map.find(position);
  return chunk != nullptr ? chunk->get() : nullptr;
}

}  // namespace

BodyMeshes::BodyMeshes(MeshStore& store, MeshQueue& queue, double voxel_size)
    : store_(store), queue_(queue), voxel_size_(voxel_size) {}

BodyMeshes::~BodyMeshes() {
  for (const auto& [id, body] : bodies_) release(body);
}

void BodyMeshes::release(const Body& body) {
  for (const auto& [position, mesh] : body.meshes) store_.remove_mesh(mesh);
  store_.remove_grid(body.grid);
}

void BodyMeshes::remesh(VolumeId id, const ChunkMap& earlier, const std::shared_ptr<const ChunkMap>& chunks,
                        bool comparable) {
  std::unordered_set<IVec3, CellHash> affected;
  chunks->for_each_difference(earlier, [&](const IVec3& position) {
    const Chunk* before = chunk_in(earlier, position);
    const Chunk* after = chunk_in(*chunks, position);
    affected.insert(position);
    if (earlier.empty()) return;
    const bool replaced = comparable && before != nullptr && after != nullptr;
    for_each_cell(replaced ? chunks_affected(position, *before, *after, *palette_) : IBox{position - 1, position + 2},
                  [&](const IVec3& near) {
                    if (chunks->find(near) != nullptr) affected.insert(near);
                  });
  });

  for (auto next = affected.begin(); next != affected.end();) {
    std::vector<IVec3> positions;
    while (next != affected.end() && positions.size() < chunks_a_job) positions.push_back(*next++);
    const auto work = [chunks, positions, palette = palette_] {
      const auto lookup = [&](const IVec3& at) { return chunk_in(*chunks, at); };
      std::vector<MeshedChunk> meshes;
      meshes.reserve(positions.size());
      for (const IVec3& position : positions)
        meshes.push_back({position, opaque_quads(neighbourhood_of(position, lookup), *palette, Caps::without)});
      return meshes;
    };
    jobs_.emplace_back(id, queue_.add(MeshQueue::Priority::edit, work));
  }
}

void BodyMeshes::begin_change(std::span<const BodySnapshot> bodies, std::shared_ptr<const Palette> palette,
                              bool comparable) {
  palette_ = std::move(palette);
  const ChunkMap nothing;
  for (auto& [id, body] : bodies_) body.exists = false;
  for (const BodySnapshot& snapshot : bodies) {
    const Volume& volume = snapshot.volume;
    const auto [entry, is_new] = bodies_.try_emplace(volume.id);
    Body& body = entry->second;
    body.exists = true;
    if (is_new) {
      body.grid =
          store_.add_grid({.pose = volume.pose, .voxel_size = voxel_size_, .pattern_origin = volume.pattern_origin});
    }
    if (body.chunks == volume.chunks) continue;
    remesh(volume.id, is_new ? nothing : *body.chunks, volume.chunks, comparable);
    body.chunks = volume.chunks;
  }
}

std::size_t BodyMeshes::unfinished_jobs() const {
  return std::ranges::count_if(jobs_, [](const auto& entry) { return !entry.second->done; });
}

bool BodyMeshes::commit_change() {
  std::erase_if(bodies_, [&](const auto& entry) {
    if (!entry.second.exists) release(entry.second);
    return !entry.second.exists;
  });
  bool all_fit = true;
  for (const auto& [id, job] : std::exchange(jobs_, {})) {
    Body& body = bodies_.at(id);
    for (const auto& [position, quads, net] : job->result) {
      if (const auto old = body.meshes.extract(position)) store_.remove_mesh(old.mapped());
      if (quads.empty()) continue;
      const std::optional<MeshStore::MeshId> mesh = store_.add_mesh(body.grid, position, quads);
      all_fit = all_fit && mesh.has_value();
      if (!mesh) continue;
      store_.show_mesh(*mesh, 0);
      body.meshes.emplace(position, *mesh);
    }
  }
  return all_fit;
}

void BodyMeshes::move(std::span<const BodySnapshot> bodies, double fraction) {
  for (const BodySnapshot& snapshot : bodies) {
    const auto body = bodies_.find(snapshot.volume.id);
    if (body != bodies_.end()) store_.move_grid(body->second.grid, interpolated_pose(snapshot, fraction));
  }
}

}  // namespace talus
