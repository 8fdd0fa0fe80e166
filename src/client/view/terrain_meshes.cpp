#include "client/view/terrain_meshes.hpp"

#include <algorithm>
#include <cmath>

#include "client/view/chunk_quads.hpp"

namespace talus {
namespace {

// Enough to keep the workers busy for a slow frame, and few enough that the order stays fresh.
constexpr std::size_t streaming_jobs_a_worker = 96;
// The rest of the pool is kept for bodies.
constexpr double terrain_share = 0.875;
// Past this many, comparing voxels to spare a neighbour would delay the frame.
constexpr std::size_t most_compared_chunks = 512;

int index_in_block(const IVec3& chunk) { return (chunk.x & 1) | (chunk.y & 1) << 1 | (chunk.z & 1) << 2; }
int bit_in_block(const IVec3& chunk) { return 1 << index_in_block(chunk); }
IBox chunks_in(const IVec3& block) { return {block * 2, block * 2 + 2}; }

}  // namespace

TerrainMeshes::TerrainMeshes(MeshStore& store, MeshQueue& queue, TerrainSource source, double voxel_size, int levels)
    : store_(store), queue_(queue), source_(std::move(source)), levels_(levels) {
  for (int lod = 0; lod < levels; ++lod) {
    levels_[lod].grid = store.add_grid({.voxel_size = std::ldexp(voxel_size, lod), .lod = lod});
  }
}

TerrainMeshes::~TerrainMeshes() {
  for (Level& level : levels_) {
    for (auto& [position, block] : level.blocks) remove_meshes(block, 0xff);
    store_.remove_grid(level.grid);
  }
}

std::size_t TerrainMeshes::block_count() const {
  std::size_t count = 0;
  for (const Level& level : levels_) count += level.blocks.size();
  return count;
}

TerrainMeshes::Block* TerrainMeshes::find(const IVec3& position, int lod) {
  if (lod >= levels()) return nullptr;
  const auto found = levels_[lod].blocks.find(position);
  return found != levels_[lod].blocks.end() ? &found->second : nullptr;
}

// A chunk that a finer block has replaced is left out of date until that block is to go.
TerrainMeshes::Chunks TerrainMeshes::needed(const Block& block) const {
  return ~(still_ ? block.to_refine : block.to_refine & block.refined);
}

void TerrainMeshes::choose(const Rings& rings, bool still) {
  rings_ = rings;
  still_ = still;
  idle_ = false;
  for (Level& level : levels_) {
    for (auto& [position, block] : level.blocks) {
      block.wanted = false;
      block.to_refine = 0;
    }
  }
  const int top = levels() - 1;
  for_each_cell(rings.roots(), [&](const IVec3& position) {
    if (rings_.wants(position, top, find(position, top) != nullptr)) want(position, top);
  });
}

void TerrainMeshes::want(const IVec3& position, int lod) {
  Block& block = levels_[lod].blocks[position];
  block.wanted = true;
  if (lod == 0) return;
  for_each_cell(chunks_in(position), [&](const IVec3& chunk) {
    if (!rings_.wants(chunk, lod - 1, (block.refined & bit_in_block(chunk)) != 0)) return;
    block.to_refine |= bit_in_block(chunk);
    want(chunk, lod - 1);
  });
}

void TerrainMeshes::invalidate(const IBox& chunks, int lod, Parts parts) {
  for_each_cell(chunks, [&](const IVec3& chunk) {
    levels_[lod].changing.insert(chunk >> 1);
    Block* block = find(chunk >> 1, lod);
    if (block == nullptr) return;
    block->stale |= bit_in_block(chunk);
    if (parts == Parts::all) block->opaque_stale |= bit_in_block(chunk);
    // A first job runs on, or a block that is edited in every frame would never arrive.
    if (block->built) {
      block->stale |= std::exchange(block->in_job, 0);
      block->opaque_stale |= std::exchange(block->opaque_in_job, 0);
      block->job.reset();
    }
  });
}

// Chunks that were passed over as buried need caps once a neighbour is edited.
void TerrainMeshes::unearth_around(const IVec3& edited) {
  for (int lod = 0; lod < levels(); ++lod) {
    for_each_cell({(edited >> lod) - 1, (edited >> lod) + 2}, [&](const IVec3& chunk) {
      const Block* block = find(chunk >> 1, lod);
      if (block != nullptr && !block->meshes[index_in_block(chunk)]) invalidate({chunk, chunk + 1}, lod);
    });
  }
}

void TerrainMeshes::begin_change(std::shared_ptr<const EditedChunks> edited, std::shared_ptr<const Palette> palette) {
  if (edited == source_.edited) return;
  idle_ = false;
  source_.palette = std::move(palette);
  const std::shared_ptr<const EditedChunks> earlier = std::exchange(source_.edited, std::move(edited));
  const auto chunk_in = [&](const EditedChunks& map, const IVec3& position) {
    const EditedChunkRef* chunk = map.find(position);
    return chunk != nullptr ? (*chunk)->chunk() : source_.generated->chunk(position);
  };
  std::size_t compared = 0;
  source_.edited->for_each_difference(*earlier, [&](const IVec3& position) {
    const bool was_edited = earlier->find(position) != nullptr;
    bool coarse_solids_stay = false;
    if ((was_edited || find(position >> 1, 0) != nullptr) && ++compared <= most_compared_chunks) {
      const ChunkRef before = chunk_in(*earlier, position);
      const ChunkRef after = chunk_in(*source_.edited, position);
      const bool only_fluid = differ_only_in_fluid(*before, *after, *source_.palette);
      if (!only_fluid) invalidate(chunks_affected(position, *before, *after, *source_.palette), 0);
      invalidate(fluid_chunks_affected(position, *before, *after), 0, Parts::fluid);
      coarse_solids_stay = only_fluid && was_edited && source_.edited->find(position) != nullptr;
    } else {
      invalidate({position - 1, position + 2}, 0);
    }
    if (!was_edited) unearth_around(position);
    for (int lod = 1; lod < levels(); ++lod) {
      const IBox voxels{chunk_origin(position) >> lod, ((chunk_origin(position + 1) - 1) >> lod) + 1};
      if (!coarse_solids_stay) invalidate(chunks_of(voxels.grown(1)), lod);
      invalidate(chunks_of(voxels.grown(2)), lod, Parts::fluid);
    }
  });
  for (int lod = 0; lod < levels(); ++lod) {
    for (const IVec3& position : levels_[lod].changing) {
      Block* block = find(position, lod);
      if (block != nullptr && block->built) start_job(position, lod, *block, MeshQueue::Priority::edit);
    }
  }
}

bool TerrainMeshes::change_is_ready() const {
  return std::ranges::all_of(levels_, [](const Level& level) {
    return std::ranges::all_of(level.changing, [&](const IVec3& position) {
      const auto found = level.blocks.find(position);
      return found == level.blocks.end() || !found->second.built || !found->second.job || found->second.job->done;
    });
  });
}

void TerrainMeshes::commit_change() {
  for (int lod = 0; lod < levels(); ++lod) {
    for (const IVec3& position : std::exchange(levels_[lod].changing, {})) {
      if (Block* block = find(position, lod)) take_in(position, lod, *block);
      idle_ = false;
    }
  }
}

void TerrainMeshes::start_job(const IVec3& position, int lod, Block& block, MeshQueue::Priority priority) {
  block.in_job = block.stale & needed(block);
  if (block.in_job == 0) return;
  block.stale &= ~block.in_job;
  block.opaque_in_job = block.opaque_stale & block.in_job;
  block.opaque_stale &= ~block.in_job;
  std::vector<MeshOrder> chunks;
  for_each_cell(chunks_in(position), [&](const IVec3& chunk) {
    if ((block.in_job & bit_in_block(chunk)) != 0)
      chunks.push_back({chunk, (block.opaque_in_job & bit_in_block(chunk)) == 0});
  });
  block.job = queue_.add(priority, [source = source_, chunks, lod] { return source.mesh(chunks, lod); });
}

void TerrainMeshes::remove_meshes(Block& block, Chunks chunks) {
  for (std::size_t i = 0; i < block.meshes.size(); ++i) {
    if ((chunks >> i & 1) != 0 && block.meshes[i]) store_.remove_mesh(*std::exchange(block.meshes[i], {}));
  }
}

void TerrainMeshes::take_in(const IVec3& position, int lod, Block& block) {
  if (!block.job || !block.job->done) return;
  remove_meshes(block, std::exchange(block.opaque_in_job, 0));
  for (std::size_t i = 0; i < block.meshes.size(); ++i) {
    if ((block.in_job >> i & 1) != 0 && block.meshes[i]) store_.replace_fluid(*block.meshes[i], {});
  }
  block.in_job = 0;
  for (const auto& [chunk, quads] : block.job->meshes) {
    auto& mesh = block.meshes[index_in_block(chunk)];
    if (mesh) {
      if (store_.replace_fluid(*mesh, quads.fluid)) continue;
    } else if (store_.fullness() < terrain_share) {
      mesh = store_.add_mesh(levels_[lod].grid, chunk, quads);
      if (mesh) continue;
    }
    overflowed_ = true;
    if (give_up_) continue;
    block.stale |= bit_in_block(chunk);
    block.opaque_stale |= bit_in_block(chunk);
  }
  block.job.reset();
  block.built = true;
  levels_[lod].to_present.insert(position);
}

bool TerrainMeshes::take_overflow(bool give_up) {
  give_up_ = give_up;
  return std::exchange(overflowed_, false);
}

void TerrainMeshes::set_shown(const IVec3& position, int lod, Block& block, bool shown) {
  block.shown = shown;
  levels_[lod].to_present.insert(position);
  for (int face = 0; face < face_count; ++face) levels_[lod].to_present.insert(position + face_step(face));
  Block* parent = find(position >> 1, lod + 1);
  if (parent == nullptr) return;
  parent->refined ^= bit_in_block(position);
  for (int face = 0; face < face_count; ++face) levels_[lod + 1].to_present.insert((position + face_step(face)) >> 1);
}

void TerrainMeshes::remove_unwanted(int lod) {
  auto& blocks = levels_[lod].blocks;
  for (auto entry = blocks.begin(); entry != blocks.end();) {
    auto& [position, block] = *entry;
    bool stays = block.wanted || block.refined != 0;
    if (!stays && block.shown && !still_) {
      const Block* parent = find(position >> 1, lod + 1);
      stays = parent != nullptr && ((parent->stale | parent->in_job) & bit_in_block(position)) != 0;
    }
    if (stays) {
      ++entry;
      continue;
    }
    if (block.shown) set_shown(position, lod, block, false);
    remove_meshes(block, 0xff);
    entry = blocks.erase(entry);
  }
}

void TerrainMeshes::show_complete(int lod) {
  Level& level = levels_[lod];
  for (auto& [position, block] : level.blocks) {
    if (block.job && !level.changing.contains(position)) take_in(position, lod, block);
    if (block.shown || ((block.stale | block.in_job) & needed(block)) != 0) continue;
    const Block* parent = find(position >> 1, lod + 1);
    if (parent == nullptr || parent->shown) set_shown(position, lod, block, true);
  }
}

void TerrainMeshes::present(const IVec3& position, int lod) {
  const auto is_drawn = [&](const IVec3& chunk) {
    const Block* holder = find(chunk >> 1, lod);
    return holder != nullptr && holder->shown && (holder->refined & bit_in_block(chunk)) == 0;
  };
  const Block* block = find(position, lod);
  if (block == nullptr) return;
  for_each_cell(chunks_in(position), [&](const IVec3& chunk) {
    const auto& mesh = block->meshes[index_in_block(chunk)];
    if (!mesh) return;
    if (!is_drawn(chunk)) {
      store_.hide_mesh(*mesh);
      return;
    }
    unsigned capped_sides = 0;
    for (int face = 0; face < face_count; ++face) capped_sides |= is_drawn(chunk + face_step(face)) ? 0 : 1U << face;
    store_.show_mesh(*mesh, capped_sides);
  });
}

std::size_t TerrainMeshes::start_streaming(const Vec3& look) {
  struct Candidate {
    double urgency;
    IVec3 position;
    int lod;
    Block* block;
  };
  std::vector<Candidate> candidates;
  std::size_t running = 0;
  std::size_t leaving = 0;
  for (int lod = 0; lod < levels(); ++lod) {
    for (auto& [position, block] : levels_[lod].blocks) {
      if (block.job) {
        ++running;
      } else if ((block.stale & needed(block)) != 0) {
        candidates.push_back({rings_.urgency(position, lod, look), position, lod, &block});
      } else if (!block.wanted) {
        ++leaving;
      }
    }
  }
  const std::size_t limit = streaming_jobs_a_worker * (std::min(queue_.workers(), 7) + 1);
  const std::size_t count = std::min(candidates.size(), limit - std::min(limit, running));
  std::ranges::partial_sort(candidates, candidates.begin() + count, {}, &Candidate::urgency);
  for (const Candidate& next : std::span(candidates).first(count)) {
    start_job(next.position, next.lod, *next.block, MeshQueue::Priority::streaming);
  }
  return running + candidates.size() + leaving;
}

std::size_t TerrainMeshes::stream(const Vec3& look) {
  if (idle_) return 0;
  for (int lod = 0; lod < levels(); ++lod) remove_unwanted(lod);
  for (int lod = levels() - 1; lod >= 0; --lod) show_complete(lod);
  for (int lod = 0; lod < levels(); ++lod) {
    for (const IVec3& position : std::exchange(levels_[lod].to_present, {})) present(position, lod);
  }
  const std::size_t unfinished = start_streaming(look);
  idle_ = unfinished == 0;
  return unfinished;
}

}  // namespace talus
