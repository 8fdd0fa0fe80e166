#pragma once

#include "play.hpp"
#include "sandbox.hpp"

// A player's coming to a world and going from it. These run where the host does.
namespace talus {

/// Opens the scene of the options, and readies it for play if it is to be seen `in_window`.
Result<> begin_visit(Host& host, const PlayOptions& options, SessionOptions& session, bool in_window);
/// A save's own player stays as it is, unless `camera`, the fields of that command, says where to be.
Result<Start> place_player(Host& host, const Message& camera);
/// Ends any recording, and saves the worlds that were played in, unless autosave is off.
Result<> end_visit(Host& host, SessionOptions& session);

/// Adds `enter`, which ends this visit and begins one to a `level` or a save; `save_world`; and `quick_load`.
/// They change `session` to suit. Both must outlive their use.
void add_visit_commands(Host& host, const PlayOptions& first, SessionOptions& session);

}  // namespace talus
