#include <algorithm>

#include "host/open_world.hpp"

namespace talus {
namespace {

constexpr int max_revisions_kept = 256;  // A view that is further behind starts afresh.

bool touches(const IVec3& chunk, int lod, double voxel_size, const std::optional<std::vector<DBox>>& changed) {
  // Thin ops are widened by the voxels of their level of detail. The boxes already allow for the finest.
  const double voxel = std::ldexp(voxel_size, lod);
  const DBox box = DBox{DVec3(chunk) * (voxel * chunk_edge), DVec3(chunk + 1) * (voxel * chunk_edge)}.grown(
      2 * (voxel - voxel_size));
  return !changed || std::ranges::any_of(*changed, [&](const DBox& other) { return box.overlaps(other); });
}

// The voxels that were written, on the new ground.
std::shared_ptr<const EditedChunks> transplanted(const EditedChunks& edits, GeneratedChunks& ground, double voxel_size,
                                                 const std::optional<std::vector<DBox>>& changed) {
  auto moved = std::make_shared<EditedChunks>(edits);
  edits.for_each([&](const IVec3& position, const EditedChunkRef& edited) {
    if (!touches(position, 0, voxel_size, changed)) return;
    const auto [old, written] = edited->peek();
    if (!written) return;
    ChunkRef chunk = ground.chunk(position)->painted(*written, air);
    for (std::size_t entry = 0; entry < old->entries().size(); ++entry) {
      Mask mask = old->mask_of_entry(entry);
      mask &= *written;
      if (mask.any()) chunk = chunk->painted(mask, old->entries()[entry]);
    }
    moved->set(position, std::make_shared<const EditedChunk>(EditedChunk::Contents{std::move(chunk), written}));
  });
  return moved;
}

std::shared_ptr<const LevelRevision> latest_revisions(const std::shared_ptr<const LevelRevision>& revision, int count) {
  if (!revision || count == 0) return nullptr;
  return std::make_shared<const LevelRevision>(revision->replaced, revision->changed,
                                               latest_revisions(revision->earlier, count - 1));
}

}  // namespace

WorldMaker::Made WorldMaker::revise(OpenWorld& present, LevelSources sources, std::vector<std::string>& warnings,
                                    Rebuilt& rebuilt) const {
  Checkpoint state = present.simulation.checkpoint();
  auto palette = state.world.palette->with_materials(std::move(sources.materials));
  TALUS_TRY(palette);
  WorldOrigin origin{sources.level,          present.origin->voxel_size, present.origin->seed,
                     present.origin->extent, generator_version,          std::move(sources.files)};
  // A bounded world's floor follows from the start, so there it must be what a save would find.
  const auto start = origin.extent ? std::nullopt : std::optional(present.level->start());
  const auto description = describe(origin, false, std::move(*palette), &warnings, start);
  TALUS_TRY(description);
  std::unique_ptr<OpenWorld> world = make(std::make_shared<const WorldOrigin>(std::move(origin)), *description);

  const World& before = present.simulation.world();
  const World& after = world->simulation.world();
  const auto changed = before.limits() == after.limits() ? world->level->changes_since(*present.level) : std::nullopt;
  const auto is_stale = [&](const IVec3& chunk, int lod) { return touches(chunk, lod, after.voxel_size(), changed); };
  rebuilt.resident = before.generated()->size();
  rebuilt.dropped = after.generated()->inherit(*before.generated(), is_stale);

  const bool has_moved = !changed || !changed->empty();
  state.world.palette = description->palette;
  state.world.edited = transplanted(*state.world.edited, *after.generated(), after.voxel_size(), changed);
  for (SystemState& system : state.systems) {
    if (has_moved) system.cache.reset();
  }
  TALUS_TRY(world->simulation.restore(state));
  for (const BodyState& body : has_moved ? world->simulation.physics().bodies() : std::vector<BodyState>())
    TALUS_ASSERT(world->simulation.physics().wake(body.id));

  world->revision = std::make_shared<const LevelRevision>(before.generated(), changed,
                                                          latest_revisions(present.revision, max_revisions_kept));
  world->workshop = present.workshop;
  world->alive = present.alive;
  world->camera = present.camera;
  world->data = std::move(present.data);
  world->foreign_systems = std::move(present.foreign_systems);
  world->foreign_settings = std::move(present.foreign_settings);
  world->foreign_records = std::move(present.foreign_records);
  return world;
}

}  // namespace talus
