#include <algorithm>

#include "store/codec.hpp"
#include "store/game_records.hpp"

namespace talus {
namespace {

std::string key_of(std::string_view prefix, std::string_view name) { return std::string(prefix) += name; }

std::string with_version(std::int32_t version, const std::string& bytes) {
  return to_bytes([&](StateVisitor& writer) { writer(version); }) + bytes;
}

class GameWriter {
 public:
  GameWriter(const Baseline& earlier, RecordSink& sink) : earlier_(earlier), sink_(sink) {}

  // What matters most comes first, where truncation is likeliest to spare it.
  Result<Baseline> write(const SavedGame& game) {
    TALUS_TRY(write_description(*game.origin, *game.simulation.world.palette));
    Checkpoint state{game.simulation.world, game.simulation.tick};
    for (const SystemState& system : game.simulation.systems) state.systems.push_back({system.name});
    TALUS_TRY(put(game_key::state, to_bytes([&](StateVisitor& writer) { visit_world_state(writer, state); }), true));
    Viewpoint camera = game.camera;
    TALUS_TRY(put(game_key::camera, to_bytes([&](StateVisitor& writer) { writer(camera.position, camera.look); })));
    TALUS_TRY(put(game_key::settings, game.settings));
    for (const auto& [name, bytes] : game.data) TALUS_TRY(put(key_of(game_key::data, name), bytes));
    for (const SystemState& system : game.simulation.systems)
      TALUS_TRY(put(key_of(game_key::system, system.name), with_version(system.version, system.lasting)));
    TALUS_TRY(write_chunks(state.world.edited));
    TALUS_TRY(write_bodies(state.world.volumes));
    for (const SystemState& system : game.simulation.systems) {
      if (system.cache)
        TALUS_TRY(put(key_of(game_key::cache, system.name), with_version(system.cache_version, *system.cache)));
    }
    for (const auto& [key, bytes] : game.unknown) TALUS_TRY(put(key, bytes));
    for (const auto& [key, digest] : earlier_.digests) {
      if (!now_.digests.contains(key)) TALUS_TRY(sink_.erase(key));
    }
    return std::move(now_);
  }

 private:
  Result<> put(std::string_view key_view, std::string_view bytes, bool vital = false) {
    const std::string key(key_view);
    const std::uint64_t digest = now_.digests[key] = digest_of_record(bytes);
    const auto known = earlier_.digests.find(key);
    return known != earlier_.digests.end() && known->second == digest ? Result<>() : sink_.put(key, bytes, vital);
  }

  Result<> write_description(const WorldOrigin& origin, const Palette& palette) {
    WorldOrigin head{origin.level, origin.voxel_size, origin.seed, origin.extent, origin.generator_version};
    for (const auto& [path, text] : origin.files) head.files[path];
    TALUS_TRY(put(game_key::origin, to_bytes([&](StateVisitor& writer) { visit_origin(writer, head); }), true));
    for (const auto& [path, text] : origin.files) TALUS_TRY(put(key_of(game_key::file, path), text, true));
    std::vector<MaterialFile> files = palette.materials().files();
    TALUS_TRY(
        put(game_key::materials, to_bytes([&](StateVisitor& writer) { visit_material_files(writer, files); }), true));
    std::vector<PaletteEntry> entries = palette.entries();
    return put(game_key::palette, to_bytes([&](StateVisitor& writer) { visit_palette_entries(writer, entries); }),
               true);
  }

  Result<> write_chunks(const std::shared_ptr<const EditedChunks>& edited) {
    now_.edited = edited;
    std::vector<IVec3> changed;
    edited->for_each_difference(*earlier_.edited, [&](const IVec3& position) { changed.push_back(position); });
    for (const IVec3& position : changed) {
      const std::string key = format_text("{}{},{},{}", game_key::chunk, position.x, position.y, position.z);
      const EditedChunkRef* chunk = edited->find(position);
      if (chunk == nullptr) {
        TALUS_TRY(sink_.erase(key));
        continue;
      }
      EditedChunk::Contents contents = (*chunk)->peek();
      TALUS_TRY(sink_.put(key, to_bytes([&](StateVisitor& writer) { visit_edited_chunk(writer, contents, nullptr); }),
                          false));
    }
    return {};
  }

  Result<> write_bodies(std::vector<Volume>& volumes) {
    const auto body_key = [](VolumeId id) { return key_of(game_key::body, std::to_string(id)); };
    for (Volume& volume : volumes) {
      now_.bodies.emplace_hint(now_.bodies.end(), volume.id, volume.chunks);
      const auto known = earlier_.bodies.find(volume.id);
      if (known != earlier_.bodies.end() && known->second.lock() == volume.chunks) continue;
      const std::string bytes =
          to_bytes([&](StateVisitor& writer) { visit_body_chunks(writer, volume.chunks, nullptr); });
      TALUS_TRY(sink_.put(body_key(volume.id), bytes, false));
    }
    for (const auto& [id, chunks] : earlier_.bodies) {
      if (!now_.bodies.contains(id)) TALUS_TRY(sink_.erase(body_key(id)));
    }
    return {};
  }

  const Baseline& earlier_;
  RecordSink& sink_;
  Baseline now_;
};

}  // namespace

std::uint64_t digest_of_record(std::string_view bytes) {
  Hasher hasher;
  hasher.text(bytes);
  return hasher.digest();
}

Result<Baseline> write_game(const SavedGame& game, const Baseline& earlier, RecordSink& sink) {
  return GameWriter(earlier, sink).write(game);
}

void visit_origin(StateVisitor& visitor, WorldOrigin& origin) {
  bool bounded = origin.extent.has_value();
  DVec3 extent = origin.extent.value_or(DVec3(0));
  visitor.text(origin.level);
  visitor(origin.generator_version, origin.voxel_size, origin.seed, bounded, extent);
  if (bounded) origin.extent = extent;
  visit_map(visitor, origin.files, [](const std::string&) {});
  visitor.expect(origin.voxel_size >= min_voxel_size && origin.voxel_size <= max_voxel_size,
                 "the voxel size is not valid");
}

void visit_material_files(StateVisitor& visitor, std::vector<MaterialFile>& files) {
  visitor.length(files);
  for (MaterialFile& file : files) {
    visitor.text(file.path);
    visitor.text(file.text);
    visitor(file.built_in);
  }
}

void visit_world_state(StateVisitor& visitor, Checkpoint& state) {
  WorldState& world = state.world;
  visitor(state.tick, world.edit_digest, world.next_id, world.edited_bounds);
  visitor.expect(world.next_id > 0 && is_possible_chunk(chunk_of(world.edited_bounds.min)) &&
                     is_possible_chunk(chunk_of(world.edited_bounds.max)),
                 "its bounds or ids are not valid");
  visitor.length(state.systems);
  for (SystemState& system : state.systems) visitor.text(system.name);
  visitor.length(world.volumes);
  VolumeId last = terrain_id;
  for (Volume& volume : world.volumes) {
    visit_placing(visitor, volume);
    visitor.expect(last < volume.id && volume.id < world.next_id, "its bodies are out of order");
    last = volume.id;
  }
}

}  // namespace talus
