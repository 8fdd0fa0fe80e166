#include <algorithm>
#include <filesystem>

#include "talus/host/session.hpp"
#include "talus/store/detail/pager.hpp"
#include "talus/store/detail/recording.hpp"
#include "talus/store/save_file.hpp"

namespace talus {
namespace {

Message describe_game(const SavedGame& game) {
  const WorldOrigin& origin = *game.origin;
  const WorldState& world = game.simulation.world;
  Message fields;
  fields.add("level", origin.level).add("voxel_size", origin.voxel_size).add("seed", origin.seed);
  if (origin.extent) fields.add("extent", *origin.extent);
  Message systems;
  for (const SystemState& system : game.simulation.systems) systems.add(system.name, system.version);
  Message data;
  for (const auto& [name, bytes] : game.data) data.add(name, bytes.size());
  return fields.add("generator", origin.generator_version)
      .add("materials", world.palette->materials().all().size() - 1)
      .add("tick", game.simulation.tick)
      .add("chunks", world.edited->size())
      .add("bodies", world.volumes.size())
      .add("systems", systems)
      .add("data", data);
}

Result<Message> describe_recording(const std::string& path, Pager& pager) {
  const auto opened = Recording::open(path);
  TALUS_TRY(opened);
  const Recording& recording = **opened;
  TALUS_TRY(recording.check());
  std::int64_t commands = 0;
  for (std::uint64_t number = 0; number < recording.log_count(); ++number) {
    const auto log = recording.read_log(number);
    TALUS_TRY(log);
    commands += std::ranges::count_if(
        *log, [](const RecordedEntry& entry) { return !std::holds_alternative<RecordedHash>(entry); });
  }
  const std::span<const Keyframe> keyframes = recording.keyframes();
  const auto start = std::ranges::upper_bound(keyframes, 0U, {}, &Keyframe::position) - 1;
  return recording.read_keyframe(start - keyframes.begin(), &pager).transform([&](const SavedGame& game) {
    return Message()
        .add("ticks", recording.ticks())
        .add("seconds", static_cast<float>(static_cast<double>(recording.ticks()) / ticks_per_second))
        .add("commands", commands)
        .add("keyframes", keyframes.size())
        .add("finished", recording.finished())
        .append(describe_game(game));
  });
}

}  // namespace

Result<Message> describe_stored_file(const std::string& path) {
  const Result<StoredKind> kind = stored_kind(path);
  TALUS_TRY(kind);
  Pager pager;
  const bool is_save = *kind == StoredKind::save;
  const Result<Message> contents = is_save ? SaveFile(path).load(false, &pager).transform([](const LoadedGame& loaded) {
    return describe_game(loaded.game);
  })
                                           : describe_recording(path, pager);
  TALUS_TRY(contents);
  std::error_code error;
  return Message()
      .add("format", is_save ? "save" : "recording")
      .add("version", stored_version(path).value_or(0))
      .add("bytes", std::filesystem::file_size(path, error))
      .append(*contents);
}

}  // namespace talus
