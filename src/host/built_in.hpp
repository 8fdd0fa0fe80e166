#pragma once

#include "talus/host/host.hpp"

namespace talus {

class Session;

inline constexpr double max_load = 1e12;  ///< N, N·m or N·s.

/// Registers a command that needs only the current world.
inline void add_command(Host& host, std::string name, std::vector<std::string> fields,
                        Result<Message> (*run)(Simulation&, Fields&), CommandKind kind = CommandKind::edit) {
  host.commands().add({std::move(name), std::move(fields),
                       [&host, run](Fields& given) { return run(host.simulation(), given); }, kind});
}

/// The id of a body, joint or trigger.
inline std::uint64_t read_id(Fields& fields, std::string_view key) {
  return fields.integer(key, 0, std::int64_t{1} << 53);
}

inline Message id_reply(std::uint64_t id) { return Message().add("id", id); }
inline Message empty_reply() { return {}; }

/// Those about the host itself: opening, setting, stepping, hashing and rewinding a world.
void add_session_commands(Host& host, Session& session);
void add_portal_commands(Host& host, Session& session);
/// Saving, recording and undoing.
void add_storage_commands(Host& host, Session& session);
/// Those that change voxels, and the player's.
void add_edit_commands(Host& host);
/// Those that make, move and remove bodies.
void add_body_commands(Host& host);
void add_joint_commands(Host& host);
/// Those of actors, the platformer, vehicles and scenery.
void add_cast_commands(Host& host);
/// Those that read and write model files.
void add_model_commands(Host& host);
/// Those that edit the level and reload it, and `goto`.
void add_workshop_commands(Host& host, Session& session);
/// Those of the voxel editor.
void add_brush_commands(Host& host);
/// Those that ask the level.
void add_level_commands(Host& host);
/// Those that only look.
void add_query_commands(Host& host);

}  // namespace talus
