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

}  // namespace

TerrainMeshes::TerrainMeshes(MeshStore& store, FarTerrain* far_terrain, MeshQueue& queue, TerrainSource source,
                             int levels)
    : store_(store), far_(far_terrain), queue_(queue), source_(std::move(source)), levels_(levels) {
  for (int lod = 0; lod < levels; ++lod) {
    levels_[lod].grid = store.add_grid(
        {.voxel_size = std::ldexp(source_.world.voxel_size, lod), .lod = lod, .unseen = source_.style.has_nets(lod)});
  }
  source_.edited->for_each([&](const IVec3& at, const EditedChunkRef&) {
    source_.edited_bounds = source_.edited_bounds.merged({at, at + 1});
  });
  if (far_ != nullptr) far_->open(source_.world);
}

TerrainMeshes::~TerrainMeshes() {
  for (Tier& level : levels_) {
    for (auto& [position, block] : level.blocks) remove_meshes(block, 0xff);
    store_.remove_grid(level.grid);
  }
}

std::size_t TerrainMeshes::block_count() const {
  std::size_t count = 0;
  for (const Tier& level : levels_) count += level.blocks.size();
  return count;
}

std::vector<IVec3> TerrainMeshes::shown_blocks(int lod) const {
  std::vector<IVec3> shown;
  for (const auto& [position, block] : levels_[lod].blocks) {
    if (block.shown) shown.push_back(position);
  }
  return shown;
}

std::vector<IVec3> TerrainMeshes::drawn_chunks(int lod) const {
  std::vector<IVec3> drawn;
  for (const auto& [position, block] : levels_[lod].blocks) {
    for_each_cell(block.shown ? chunks_in(position) : IBox(), [&](const IVec3& chunk) {
      const FarMesh* net = block.nets.at(chunk);
      const bool has_surface = net != nullptr ? net->has_surface() : block.meshes[index_in_block(chunk)].has_value();
      if (has_surface && (block.refined & bit_in_block(chunk)) == 0) drawn.push_back(chunk);
    });
  }
  return drawn;
}

bool TerrainMeshes::has_horizon() const {
  return std::ranges::all_of(levels_.back().blocks, [](const auto& entry) { return entry.second.shown; });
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

bool TerrainMeshes::is_settled(const Block& block) const {
  return block.wanted && block.shown && !block.job && (block.stale & needed(block)) == 0;
}

// To be called after whatever may unsettle a block.
void TerrainMeshes::attend_to(const IVec3& position, int lod) {
  auto& entry = *levels_[lod].blocks.find(position);
  if (!std::exchange(entry.second.listed, true)) levels_[lod].unsettled.push_back(&entry);
}

void TerrainMeshes::choose(const Rings& rings, bool still) {
  const Rings earlier = std::exchange(rings_, rings);
  still_ = still;
  idle_ = false;
  if (!rings.morphs_like(earlier)) {
    for (Tier& level : levels_) {
      for (const auto& [position, block] : level.blocks) level.to_present.insert(position);
    }
  }
  // The anchors of the coarse levels seldom move.
  int first = levels() - 1;
  while (first >= 0 && rings.wants_like(earlier, first)) --first;
  for (int lod = first; lod >= 0; --lod) {
    for (auto& [position, block] : levels_[lod].blocks) block.wanted = false;
    if (lod + 1 < levels()) {
      choose_within(lod + 1);
      continue;
    }
    for_each_cell(rings.roots(), [&](const IVec3& position) {
      if (rings.wants(position, lod)) levels_[lod].blocks[position].wanted = true;
    });
  }
  if (first >= 0) choose_within(0);
}

// Once it is known which blocks of a level are wanted, wants the finer ones in them.
void TerrainMeshes::choose_within(int lod) {
  for (auto& [position, block] : levels_[lod].blocks) {
    block.to_refine = 0;
    for_each_cell(block.wanted && lod > 0 ? chunks_in(position) : IBox(), [&](const IVec3& chunk) {
      if (!rings_.wants(chunk, lod - 1)) return;
      block.to_refine |= bit_in_block(chunk);
      levels_[lod - 1].blocks[chunk].wanted = true;
    });
    if (!is_settled(block)) attend_to(position, lod);
  }
}

void TerrainMeshes::cancel_job(Block& block) {
  block.stale |= std::exchange(block.in_job, 0);
  block.opaque_stale |= std::exchange(block.opaque_in_job, 0);
  block.job.reset();
  block.nets.cancel();
}

void TerrainMeshes::invalidate(const IBox& chunks, int lod, Parts parts) {
  for_each_cell(chunks, [&](const IVec3& chunk) {
    levels_[lod].changing.insert(chunk >> 1);
    Block* block = find(chunk >> 1, lod);
    if (block == nullptr) return;
    block->stale |= bit_in_block(chunk);
    if (parts == Parts::all) block->opaque_stale |= bit_in_block(chunk);
    attend_to(chunk >> 1, lod);
    // A first job runs on, or a block that is edited in every frame would never arrive.
    if (block->built) cancel_job(*block);
  });
}

// Chunks that were passed over as buried need caps once a neighbour is edited.
void TerrainMeshes::unearth_around(const IVec3& edited) {
  for (int lod = 0; lod < levels() && !source_.style.has_nets(lod); ++lod) {
    for_each_cell({(edited >> lod) - 1, (edited >> lod) + 2}, [&](const IVec3& chunk) {
      const Block* block = find(chunk >> 1, lod);
      if (block != nullptr && !block->meshes[index_in_block(chunk)]) invalidate({chunk, chunk + 1}, lod);
    });
  }
}

void TerrainMeshes::invalidate_edit(const IVec3& position, const EditedChunks& earlier, bool may_compare) {
  const auto chunk_in = [&](const EditedChunks& map) {
    const EditedChunkRef* chunk = map.find(position);
    return chunk != nullptr ? (*chunk)->chunk() : source_.generated->chunk(position);
  };
  const bool was_edited = earlier.find(position) != nullptr;
  const bool stays_edited = was_edited && source_.edited->find(position) != nullptr;
  const bool is_smooth = source_.style.has_nets(0);
  bool coarse_solids_stay = false;
  // A net takes every sample of an edited chunk from its voxels.
  if (may_compare && (stays_edited || !is_smooth)) {
    const ChunkRef before = chunk_in(earlier);
    const ChunkRef after = chunk_in(*source_.edited);
    const bool only_fluid = differ_only_in_fluid(*before, *after, *source_.palette);
    if (!only_fluid) invalidate(chunks_affected(position, *before, *after, *source_.palette), 0);
    invalidate(fluid_chunks_affected(position, *before, *after), 0,
               is_smooth && !only_fluid ? Parts::all : Parts::fluid);
    coarse_solids_stay = only_fluid && stays_edited;
  } else {
    invalidate({position - 1, position + 2}, 0);
  }
  if (!was_edited) unearth_around(position);
  for (int lod = 1; lod < levels(); ++lod) {
    const IBox voxels{chunk_origin(position) >> lod, ((chunk_origin(position + 1) - 1) >> lod) + 1};
    if (!coarse_solids_stay) invalidate(chunks_of(voxels.grown(source_.style.has_nets(lod) ? 2 : 1)), lod);
    if (source_.style.has_cubes(lod)) invalidate(chunks_of(voxels.grown(2)), lod, Parts::fluid);
  }
}

void TerrainMeshes::begin_change(std::shared_ptr<const EditedChunks> edited, std::shared_ptr<const Palette> palette,
                                 bool comparable) {
  if (edited == source_.edited) return;
  idle_ = false;
  source_.palette = std::move(palette);
  const std::shared_ptr<const EditedChunks> earlier = std::exchange(source_.edited, std::move(edited));
  std::size_t compared = 0;
  source_.edited->for_each_difference(*earlier, [&](const IVec3& position) {
    source_.edited_bounds = source_.edited_bounds.merged({position, position + 1});
    const bool is_at_hand = earlier->find(position) != nullptr || find(position >> 1, 0) != nullptr;
    invalidate_edit(position, *earlier, comparable && is_at_hand && ++compared <= most_compared_chunks);
  });
  for (int lod = 0; lod < levels(); ++lod) {
    for (const IVec3& position : levels_[lod].changing) {
      Block* block = find(position, lod);
      if (block != nullptr && block->built) start_job(position, lod, *block, MeshQueue::Priority::edit);
    }
  }
}

bool TerrainMeshes::job_is_ready(Block& block, bool urgent) {
  return block.job && block.job->done && (far_ == nullptr || block.nets.make(*far_, block.job->result, urgent));
}

bool TerrainMeshes::change_is_ready() {
  bool ready = true;
  for (int lod = 0; lod < levels(); ++lod) {
    for (const IVec3& position : levels_[lod].changing) {
      Block* block = find(position, lod);
      if (block != nullptr && block->built && block->job && !job_is_ready(*block, true)) ready = false;
    }
  }
  return ready;
}

void TerrainMeshes::replace_level(std::shared_ptr<const Level> level, std::shared_ptr<GeneratedChunks> generated,
                                  std::shared_ptr<const Palette> palette,
                                  const std::optional<std::vector<DBox>>& changed) {
  source_.world.level = std::move(level);
  source_.generated = std::move(generated);
  source_.palette = std::move(palette);
  source_.coarse = std::make_shared<CoarseEdits>();
  idle_ = false;
  for (int lod = 0; lod < levels(); ++lod) {
    const double cell = std::ldexp(source_.world.voxel_size, lod);
    for (auto& [position, block] : levels_[lod].blocks) {
      cancel_job(block);
      for_each_cell(chunks_in(position), [&](const IVec3& chunk) {
        // As far as the ops of its parent's samples reach.
        const DBox reach = in_metres(voxels_of(chunk), cell).grown(2 * (NetSource::margin_cells + 1) * cell);
        if (changed && std::ranges::none_of(*changed, [&](const DBox& box) { return box.overlaps(reach); })) return;
        block.stale |= bit_in_block(chunk);
        block.opaque_stale |= bit_in_block(chunk);
        attend_to(position, lod);
      });
    }
  }
  if (far_ != nullptr) far_->open(source_.world);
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
  if (!job_is_ready(block, false)) return;
  Chunks refused = block.nets.take_in(block.opaque_in_job);
  remove_meshes(block, std::exchange(block.opaque_in_job, 0));
  for (std::size_t i = 0; i < block.meshes.size(); ++i) {
    if ((block.in_job >> i & 1) != 0 && block.meshes[i]) store_.replace_fluid(*block.meshes[i], {});
  }
  block.in_job = 0;
  for (const auto& [chunk, quads, net] : block.job->result) {
    if (quads.empty()) continue;
    auto& mesh = block.meshes[index_in_block(chunk)];
    if (mesh) {
      if (store_.replace_fluid(*mesh, quads.fluid)) continue;
    } else if (store_.fullness() < terrain_share) {
      mesh = store_.add_mesh(levels_[lod].grid, chunk, quads);
      if (mesh) continue;
    }
    refused |= bit_in_block(chunk);
  }
  overflowed_ = overflowed_ || refused != 0;
  if (!give_up_) {
    block.stale |= refused;
    block.opaque_stale |= refused;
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
  // Cubes care for the six neighbours that share a side, and nets for all.
  const auto present_around = [&](int level, int shift) {
    const int most_steps = source_.style.has_nets(level) ? 3 : 1;
    for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& step) {
      if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) <= most_steps)
        levels_[level].to_present.insert((position + step) >> shift);
    });
  };
  block.shown = shown;
  ++levels_[lod].showings;
  present_around(lod, 0);
  Block* parent = find(position >> 1, lod + 1);
  if (parent == nullptr) return;
  parent->refined ^= bit_in_block(position);
  attend_to(position >> 1, lod + 1);
  present_around(lod + 1, 1);
}

void TerrainMeshes::remove_unwanted(int lod) {
  std::erase_if(levels_[lod].unsettled, [&](Blocks::value_type* entry) {
    auto& [position, block] = *entry;
    bool stays = block.wanted || block.refined != 0;
    if (!stays && block.shown && !still_) {
      const Block* parent = find(position >> 1, lod + 1);
      stays = parent != nullptr && ((parent->stale | parent->in_job) & bit_in_block(position)) != 0;
    }
    if (stays) return false;
    if (block.shown) set_shown(position, lod, block, false);
    remove_meshes(block, 0xff);
    levels_[lod].blocks.erase(IVec3(position));
    return true;
  });
}

void TerrainMeshes::show_complete(int lod) {
  Tier& level = levels_[lod];
  for (Blocks::value_type* entry : level.unsettled) {
    auto& [position, block] = *entry;
    if (block.job && !level.changing.contains(position)) take_in(position, lod, block);
    if (block.shown || ((block.stale | block.in_job) & needed(block)) != 0) continue;
    const Block* parent = find(position >> 1, lod + 1);
    if (parent == nullptr || parent->shown) set_shown(position, lod, block, true);
  }
  std::erase_if(level.unsettled, [&](Blocks::value_type* entry) {
    entry->second.listed = !is_settled(entry->second);
    return !entry->second.listed;
  });
}

Seams TerrainMeshes::seams_of(const IVec3& chunk, int lod) {
  Seams seams{.morph = rings_.morph(chunk >> 1, lod), .fluid = !source_.style.has_cubes(lod)};
  const int extra = rings_.extra_levels(chunk >> 1, lod);
  for_each_cell({(chunk - 1) >> 1, ((chunk + 1) >> 1) + 1}, [&](const IVec3& position) {
    const Block* block = find(position, lod);
    // Blocks that morph at different distances agree only when both have finished.
    const bool is_alike = block != nullptr && block->shown && rings_.extra_levels(position, lod) == extra;
    for_each_cell(chunks_in(position).intersection({chunk - 1, chunk + 2}), [&](const IVec3& near) {
      const bool is_finer = block != nullptr && (block->refined & bit_in_block(near)) != 0;
      (is_finer ? seams.finer : seams.coarser) |= is_finer || !is_alike ? 1U << Seams::index(near - chunk) : 0;
    });
  });
  if (lod > 0 && !source_.style.has_nets(lod - 1)) seams.cubes = seams.finer;
  for (int face = 0; face < face_count; ++face)
    seams.capped_sides |= ((seams.coarser | seams.finer) >> Seams::index(face_step(face)) & 1) << face;
  return seams;
}

void TerrainMeshes::present(const IVec3& position, int lod) {
  const auto is_drawn = [&](const IVec3& chunk) {
    const Block* holder = find(chunk >> 1, lod);
    return holder != nullptr && holder->shown && (holder->refined & bit_in_block(chunk)) == 0;
  };
  const Block* block = find(position, lod);
  if (block == nullptr) return;
  for_each_cell(chunks_in(position), [&](const IVec3& chunk) {
    if (FarMesh* net = block->nets.at(chunk)) is_drawn(chunk) ? net->show(seams_of(chunk, lod)) : net->hide();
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
    for (Blocks::value_type* entry : levels_[lod].unsettled) {
      auto& [position, block] = *entry;
      if (block.job) {
        ++running;
      } else if ((block.stale & needed(block)) != 0) {
        candidates.push_back({rings_.urgency(position, lod, look), position, lod, &block});
      } else if (!block.wanted) {
        ++leaving;
      }
    }
  }
  const std::size_t limit = streaming_jobs_a_worker * (std::min(queue_.workers(), 15) + 1);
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
