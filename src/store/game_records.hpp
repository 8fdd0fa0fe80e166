#pragma once

#include "store/archive.hpp"
#include "talus/core/state.hpp"

// A SavedGame as records.
namespace talus {

namespace game_key {
inline constexpr std::string_view camera = "camera";
inline constexpr std::string_view settings = "settings";
inline constexpr std::string_view data = "data/";
inline constexpr std::string_view origin = "world/0/origin";
inline constexpr std::string_view file = "world/0/file/";
inline constexpr std::string_view materials = "world/0/materials";
inline constexpr std::string_view palette = "world/0/palette";
inline constexpr std::string_view state = "world/0/state";
inline constexpr std::string_view system = "world/0/system/";
inline constexpr std::string_view cache = "world/0/cache/";
inline constexpr std::string_view body = "world/0/body/";
inline constexpr std::string_view chunk = "world/0/chunk/";
}  // namespace game_key

/// Enough of the game that a store holds to tell what another one changes.
struct Baseline {
  std::shared_ptr<const EditedChunks> edited = std::make_shared<const EditedChunks>();
  std::map<VolumeId, std::weak_ptr<const ChunkMap>> bodies;
  std::map<std::string, std::uint64_t> digests;  ///< Of all the other records.
};

std::uint64_t digest_of_record(std::string_view bytes);

/// Puts and erases whatever differs from `earlier`.
Result<Baseline> write_game(const SavedGame& game, const Baseline& earlier, RecordSink& sink);

struct ReadGame {
  SavedGame game;
  Baseline baseline;
};

/// With `lost`, it goes on without what is damaged, where it can, and lists that there. `pager` may be null.
Result<ReadGame> read_game(Records records, Pager* pager, std::vector<std::string>* lost);

/// Without its files, but for their paths.
void visit_origin(StateVisitor& visitor, WorldOrigin& origin);
void visit_material_files(StateVisitor& visitor, std::vector<MaterialFile>& files);
/// Without the palette, the chunks and the systems' states, but for their names.
void visit_world_state(StateVisitor& visitor, Checkpoint& state);

}  // namespace talus
