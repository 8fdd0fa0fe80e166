#include <algorithm>
#include <charconv>

#include "store/codec.hpp"
#include "store/game_records.hpp"
#include "talus/store/detail/pager.hpp"

namespace talus {
namespace {

// A world of no more edited chunks is loaded whole into memory.
constexpr std::size_t few_chunks = 1024;

std::optional<IVec3> parse_position(std::string_view text) {
  IVec3 position(0);
  const char* next = text.data();
  const char* const end = next + text.size();
  for (int axis = 0; axis < 3; ++axis) {
    next = std::from_chars(next, end, position[axis]).ptr;
    if (next != end) ++next;
  }
  const bool exact = format_text("{},{},{}", position.x, position.y, position.z) == text;
  return exact && is_possible_chunk(position) ? std::optional(position) : std::nullopt;
}

class GameReader {
 public:
  GameReader(Records records, Pager* pager, std::vector<std::string>* lost)
      : records_(std::move(records)), pager_(pager), lost_(lost) {}

  Result<ReadGame> read() {
    TALUS_TRY(read_origin());
    TALUS_TRY(read_palette());
    TALUS_TRY(read_state());
    TALUS_TRY(read_view());
    TALUS_TRY(read_systems());
    TALUS_TRY(read_bodies());
    TALUS_TRY(read_chunks());
    while (!records_.empty()) {
      const std::string key = records_.begin()->first;
      TALUS_TRY(tolerate(take(key, "a record", [&](std::string bytes) {
        const bool is_data = key.starts_with(game_key::data);
        (is_data ? game_.data[key.substr(game_key::data.size())] : game_.unknown[key]) = std::move(bytes);
        return Result<>();
      })));
    }
    return ReadGame{std::move(game_), std::move(baseline_)};
  }

 private:
  using Use = std::function<Result<>(std::string)>;

  // Takes a record out of `records_`. `what` says what it is to a user.
  Result<> take(std::string_view key, std::string_view what, const Use& use) {
    const auto record = records_.extract(std::string(key));
    Result<std::string> bytes = record ? record.mapped()() : fail("it is missing");
    if (bytes && !key.starts_with(game_key::chunk) && !key.starts_with(game_key::body))
      baseline_.digests[record.key()] = digest_of_record(*bytes);
    const Result<> used = std::move(bytes).and_then(use);
    if (!used) return fail("{} (\"{}\"): {}", what, key, used.error().message);
    return {};
  }

  template <class Visit>
  Result<> parse(std::string_view key, std::string_view what, const Visit& visit) {
    return take(key, what, [&](const std::string& bytes) { return from_bytes(bytes, visit); });
  }

  Result<> tolerate(Result<> result) {
    if (result || lost_ == nullptr) return result;
    lost_->push_back(result.error().message);
    return {};
  }

  std::vector<std::string> names_under(std::string_view prefix) const {
    std::vector<std::string> names;
    for (auto record = records_.lower_bound(std::string(prefix));
         record != records_.end() && record->first.starts_with(prefix); ++record) {
      names.push_back(record->first.substr(prefix.size()));
    }
    return names;
  }

  static Use into(std::string& text) {
    return [&text](std::string bytes) {
      text = std::move(bytes);
      return Result<>();
    };
  }

  Result<> read_origin() {
    auto origin = std::make_shared<WorldOrigin>();
    TALUS_TRY(parse(game_key::origin, "the world's description",
                    [&](StateVisitor& reader) { visit_origin(reader, *origin); }));
    for (auto& [path, text] : origin->files)
      TALUS_TRY(take(std::string(game_key::file) + path, "the level", into(text)));
    game_.origin = std::move(origin);
    return {};
  }

  Result<> read_palette() {
    Result<MaterialTable> materials;
    const auto read_materials = [&](const std::string& bytes) -> Result<> {
      std::vector<MaterialFile> files;
      TALUS_TRY(from_bytes(bytes, [&](StateVisitor& reader) { visit_material_files(reader, files); }));
      materials = MaterialTable::from_files(std::move(files));
      TALUS_TRY(materials);
      return {};
    };
    TALUS_TRY(take(game_key::materials, "the materials", read_materials));
    return take(game_key::palette, "the palette", [&](const std::string& bytes) -> Result<> {
      std::vector<PaletteEntry> entries;
      TALUS_TRY(from_bytes(bytes, [&](StateVisitor& reader) { visit_palette_entries(reader, entries); }));
      return Palette::restore(std::move(*materials), std::move(entries)).transform([&](Palette palette) {
        world().palette = std::make_shared<const Palette>(std::move(palette));
      });
    });
  }

  Result<> read_state() {
    Checkpoint state{.world = {.palette = world().palette}};
    const Result<> read = parse(game_key::state, "the clock and the places of all bodies",
                                [&](StateVisitor& reader) { visit_world_state(reader, state); });
    if (read) {
      game_.simulation = std::move(state);
    } else {
      for (const std::string& name : names_under(game_key::system)) game_.simulation.systems.push_back({name});
    }
    return tolerate(read);
  }

  Result<> read_view() {
    Viewpoint camera;
    const Result<> read = parse(game_key::camera, "the camera", [&](StateVisitor& reader) {
      reader(camera.position, camera.look);
      reader.expect(
          max_component(glm::abs(camera.position)) <= world_limit && std::abs(glm::length(camera.look) - 1) < 0.01F,
          "it is out of bounds");
    });
    if (read) game_.camera = camera;
    TALUS_TRY(tolerate(read));
    return tolerate(take(game_key::settings, "the settings", into(game_.settings)));
  }

  static Use versioned(int& version, std::string& rest) {
    return [&](const std::string& bytes) -> Result<> {
      TALUS_TRY(from_bytes(std::string_view(bytes).substr(0, sizeof version), [&](StateVisitor& reader) {
        reader(version);
        reader.expect(version >= 1, "it has no version");
      }));
      rest = bytes.substr(sizeof version);
      return {};
    };
  }

  Result<> read_systems() {
    std::vector<SystemState> sound;
    for (SystemState& system : game_.simulation.systems) {
      const std::string cache_key = std::string(game_key::cache) + system.name;
      if (records_.contains(cache_key)) {
        const Result<> read = take(cache_key, "a cache", versioned(system.cache_version, system.cache.emplace()));
        if (!read) system.cache.reset();
        TALUS_TRY(tolerate(read));
      }
      const Result<> read = take(std::string(game_key::system) + system.name, "the state of a system",
                                 versioned(system.version, system.lasting));
      TALUS_TRY(tolerate(read));
      if (read) sound.push_back(std::move(system));
    }
    game_.simulation.systems = std::move(sound);
    return {};
  }

  Result<> read_bodies() {
    std::vector<Volume> sound;
    for (Volume& volume : world().volumes) {
      const Result<> read =
          parse(std::string(game_key::body) + std::to_string(volume.id), "a body", [&](StateVisitor& reader) {
            visit_body_chunks(reader, volume.chunks, world().palette.get());
            if (!reader.expect(true, {})) return;
            volume.chunks->for_each([&](const IVec3& position, const ChunkRef&) {
              reader.expect(volume.bounds.overlaps(voxels_of(position)), "it is outside its bounds");
            });
          });
      TALUS_TRY(tolerate(read));
      if (!read) continue;
      baseline_.bodies[volume.id] = volume.chunks;
      sound.push_back(std::move(volume));
    }
    world().volumes = std::move(sound);
    for (const std::string& name : names_under(game_key::body))
      TALUS_TRY(tolerate(take(std::string(game_key::body) + name, "a body",
                              [](const std::string&) -> Result<> { return fail("it has no place"); })));
    return {};
  }

  Result<> read_chunks() {
    const std::vector<std::string> names = names_under(game_key::chunk);
    std::vector<EditedChunks::Entry> entries;
    for (const std::string& name : names) {
      const std::optional<IVec3> position = parse_position(name);
      const DVec3 metres = in_metres(voxels_of(position.value_or(IVec3(0))), game_.origin->voxel_size).centre();
      EditedChunk::Contents contents;
      const Result<> read =
          parse(std::string(game_key::chunk) + name,
                format_text("the chunk around [{:.8g}, {:.8g}, {:.8g}] m", metres.x, metres.y, metres.z),
                [&](StateVisitor& reader) {
                  reader.expect(position.has_value(), "it has no position");
                  visit_edited_chunk(reader, contents, world().palette.get());
                });
      TALUS_TRY(tolerate(read));
      if (!read) continue;
      // The saved bounds may have been lost.
      if (lost_ != nullptr && !lost_->empty())
        world().edited_bounds = world().edited_bounds.merged(voxels_of(*position));
      entries.push_back({*position, std::make_shared<const EditedChunk>(std::move(contents))});
      const IVec3 from_camera = *position - chunk_of(voxel_at(game_.camera.position, game_.origin->voxel_size));
      if (pager_ != nullptr && names.size() > few_chunks && max_component(glm::abs(from_camera)) > Pager::radius)
        pager_->page_out(*entries.back().chunk);
    }
    // Page by page, so that each goes at the end.
    std::ranges::stable_sort(entries, CellOrder(),
                             [](const EditedChunks::Entry& entry) { return entry.position >> 2; });
    auto edited = std::make_shared<EditedChunks>();
    for (auto& [position, chunk] : entries) edited->set(position, std::move(chunk));
    baseline_.edited = world().edited = std::move(edited);
    return {};
  }

  WorldState& world() { return game_.simulation.world; }

  Records records_;
  Pager* pager_;
  std::vector<std::string>* lost_;
  SavedGame game_;
  Baseline baseline_;
};

}  // namespace

Result<ReadGame> read_game(Records records, Pager* pager, std::vector<std::string>* lost) {
  return GameReader(std::move(records), pager, lost).read();
}

}  // namespace talus
