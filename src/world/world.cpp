#include "talus/world/world.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "talus/world/detail/region.hpp"
#include "world/bounded_generator.hpp"

namespace talus {
namespace {

IBox limits_of(const WorldDescription& description) {
  const int reach = static_cast<int>(std::ceil(world_limit / description.voxel_size));
  const IBox farthest = IBox().grown(reach);
  if (!description.extent) return farthest;
  return bounded_limits(*description.generator, *description.extent, description.voxel_size).intersection(farthest);
}

void hash_mask(Hasher& hasher, const Mask& mask, const IBox& local) {
  hasher(local);
  for (int y = local.min.y; y < local.max.y; ++y) {
    hasher.bytes(&mask.rows[row_index(y, local.min.z)], local.size().z * sizeof(mask.rows[0]));
  }
}

}  // namespace

World::World(WorldDescription description)
    : voxel_size_(description.voxel_size),
      palette_(std::move(description.palette)),
      bounded_(description.extent.has_value()),
      limits_(limits_of(description)),
      generated_(description.generated ? description.generated
                                       : std::make_shared<GeneratedChunks>(
                                             bounded_ ? bounded_generator(description.generator, limits_, voxel_size_)
                                                      : description.generator)),
      generated_bounds_(limits_) {
  generated_bounds_.max.y = std::min(limits_.max.y, generated_->generator().everywhere().air_from);
}

ChunkRef World::chunk(VolumeId volume, const IVec3& position) const {
  if (volume != terrain_id) {
    const auto body = volumes_.find(volume);
    const ChunkRef* found = body != volumes_.end() ? body->second.chunks->find(position) : nullptr;
    return found != nullptr ? *found : Chunk::uniform(air);
  }
  if (const EditedChunkRef* edited = edited_.find(position)) return (*edited)->chunk();
  return position.y * chunk_edge < generated_bounds_.max.y ? generated_->chunk(position) : Chunk::uniform(air);
}

World::Proof World::prove(const IVec3& position) const {
  if (voxels_of(position).max.y > generated_->column({position.x, position.z}).solid_below) return Proof::unknown;
  const auto lowest = lowest_edit_.find({position.x, 0, position.z});
  if (lowest == lowest_edit_.end() || lowest->second > position.y) return Proof::solid_all_the_way_down;
  return edited_.find(position) == nullptr ? Proof::solid : Proof::unknown;
}

int World::write(VolumeId volume, const IVec3& position, const Mask& where, Voxel voxel) {
  ChunkRef before = chunk(volume, position);
  Mask changed = where;
  changed.remove(before->mask_of(voxel));
  const int count = changed.count();
  if (count == 0) return 0;
  ChunkRef after = before->painted(where, voxel);
  const IBox local = count == chunk_volume ? voxels_of(IVec3(0)) : changed.bounds();
  const IBox voxels = local.moved(chunk_origin(position));
  if (volume == terrain_id && voxel != air) edited_bounds_ = edited_bounds_.merged(voxels);
  edits_(volume, position, voxel);
  if (count != chunk_volume) hash_mask(edits_, changed, local);
  record({volume, position, voxels, std::move(before), std::move(after)}, changed);
  return count;
}

void World::write(VolumeId volume, const IVec3& position, std::span<const Placement> placements) {
  if (placements.empty()) return;
  ChunkRef before = chunk(volume, position);
  ChunkRef after = before->with(placements);
  Mask changed;
  // Neighbours in the list share a row, and would each wait for the last one's write. So four stretches take turns.
  const std::size_t quarter = placements.size() / 4;
  const auto mark = [&](std::size_t i) {
    changed.rows[placements[i].index / chunk_edge] |= 1U << placements[i].index % chunk_edge;
  };
  for (std::size_t i = 0; i < quarter; ++i) mark(i), mark(i + quarter), mark(i + 2 * quarter), mark(i + 3 * quarter);
  for (std::size_t i = 4 * quarter; i < placements.size(); ++i) mark(i);
  const IBox voxels = changed.bounds().moved(chunk_origin(position));
  if (volume == terrain_id) edited_bounds_ = edited_bounds_.merged(voxels);
  edits_(volume, position);
  edits_.bytes(placements.data(), placements.size_bytes());
  record({volume, position, voxels, std::move(before), std::move(after)}, changed);
}

void World::record(Change change, const Mask& changed) {
  if (change.volume == terrain_id) {
    store_terrain(change.chunk, change.after, changed);
  } else {
    Volume& target = volumes_.at(change.volume);
    auto chunks = std::make_shared<ChunkMap>(*target.chunks);
    if (change.after->empty()) {
      chunks->erase(change.chunk);
    } else {
      chunks->set(change.chunk, change.after);
    }
    target.chunks = std::move(chunks);
    target.bounds = target.bounds.merged(change.voxels);
  }
  journal_.push_back(std::move(change));
}

void World::store_terrain(const IVec3& position, const ChunkRef& chunk, const Mask& changed) {
  const Mask written = edited_voxels(position) |= changed;
  edited_.set(position, std::make_shared<const EditedChunk>(EditedChunk::Contents{
                            chunk, written == Mask::all() ? nullptr : std::make_shared<const Mask>(written)}));
  shared_edited_.reset();
  note_edit_at(position);
}

void World::note_edit_at(const IVec3& position) {
  int& lowest = lowest_edit_.try_emplace({position.x, 0, position.z}, position.y).first->second;
  lowest = std::min(lowest, position.y);
}

std::int64_t World::fill(const Shape& shape, Voxel voxel) {
  std::int64_t changed = 0;
  Region(shape, voxel_size_)
      .for_each_chunk(voxel == air ? occupied_bounds() : limits_, [&](const IVec3& position, const Mask& where) {
        changed += write(terrain_id, position, where, voxel);
      });
  return changed;
}

void World::extend_palette(Palette palette) {
  for (const PaletteEntry& entry : std::span(palette.entries()).subspan(palette_->entries().size()))
    edits_(entry.material, entry.look);
  if (palette.entries().size() > palette_->entries().size())
    palette_ = std::make_shared<const Palette>(std::move(palette));
}

Voxel World::in_condition(Voxel voxel, const Condition& condition) {
  if (const std::optional<Voxel> known = palette_->find(voxel, condition)) return *known;
  // Snapshots hold the palette, and other threads read them.
  auto extended = std::make_shared<Palette>(*palette_);
  const Result<Voxel> added = extended->add_in_condition(voxel, condition);
  if (!added) return voxel;
  edits_(voxel, condition);
  palette_ = std::move(extended);
  return *added;
}

std::vector<Change> World::take_changes() { return std::exchange(journal_, {}); }

std::shared_ptr<const EditedChunks> World::share_edited_chunks() const {
  if (!shared_edited_) shared_edited_ = std::make_shared<const EditedChunks>(edited_);
  return shared_edited_;
}

Mask World::edited_voxels(const IVec3& position) const {
  const EditedChunkRef* edited = edited_.find(position);
  if (edited == nullptr) return Mask::none();
  const std::shared_ptr<const Mask> written = (*edited)->contents().written;
  return written ? *written : Mask::all();
}

Volume& World::add_volume(Volume volume) {
  volume.id = next_id_++;
  volume.bounds = {};
  edits_(volume.id);
  volume.chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) {
    const IBox local = chunk->filled().bounds();
    volume.bounds = volume.bounds.merged(local.moved(chunk_origin(position)));
    journal_.push_back({volume.id, position, local.moved(chunk_origin(position)), Chunk::uniform(air), chunk});
    edits_(position);
    edits_.bytes(chunk->entries().data(), chunk->entries().size_bytes());
    hash_mask(edits_, chunk->filled(), local);
    for (const Mask& plane : chunk->planes()) hash_mask(edits_, plane, local);
  });
  return volumes_.emplace(volume.id, std::move(volume)).first->second;
}

void World::remove_volume(VolumeId id) { volumes_.erase(id); }

Pose World::pose_of(VolumeId id) const {
  if (id == terrain_id) return {};
  const auto body = volumes_.find(id);
  if (body == volumes_.end()) misused(format_text("pose_of: there is no body {}", id));
  return body->second.pose;
}

void World::hash(Hasher& hasher) const {
  hasher(voxel_size_, limits_, generated_->generator().digest(), edits_.digest(), next_id_);
  for (const Material& material : palette_->materials().all()) {
    hasher.text(material.name);
    hasher(material.density, material.strength, material.solid, material.fluid, material.powder, material.flammable);
    hasher(material.span, material.explosive);
    const MaterialRules& rules = material.rules;
    hasher(rules.burn_time, rules.flame_speed, rules.burns_to.id, rules.burn_yield, rules.quenches_to.id, rules.alight);
    for (const Transformation* rule : {&rules.soaks, &rules.dries, &rules.dissolves, &rules.clears})
      hasher(rule->into.id, rule->seconds);
    hasher(rules.sediment.id, rules.erodes_to.id, rules.erosion_speed, rules.repose, rules.waterlog_time);
  }
  for (const auto& [id, volume] : volumes_) hasher(id, volume.pose.position, volume.pose.rotation, volume.cause);
}

WorldState World::state() const {
  WorldState state{palette_, share_edited_chunks(), edited_bounds_, {}, next_id_, edits_.digest()};
  state.volumes.reserve(volumes_.size());
  for (const auto& [id, volume] : volumes_) state.volumes.push_back(volume);
  return state;
}

void World::restore(const WorldState& state) {
  palette_ = state.palette;
  edited_ = *state.edited;
  shared_edited_ = state.edited;
  edited_bounds_ = state.edited_bounds;
  lowest_edit_.clear();
  edited_.for_each([&](const IVec3& position, const EditedChunkRef&) { note_edit_at(position); });
  volumes_.clear();
  for (const Volume& volume : state.volumes) volumes_.emplace(volume.id, volume);
  next_id_ = state.next_id;
  journal_.clear();
  edits_ = Hasher(state.edit_digest);
}

}  // namespace talus
