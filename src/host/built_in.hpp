#pragma once

#include "talus/host/host.hpp"

namespace talus {

/// Registers a command that needs only the current world.
inline void add_command(Host& host, std::string name, std::vector<std::string> fields,
                        Result<Message> (*run)(Simulation&, Fields&)) {
  host.commands().add(
      {std::move(name), std::move(fields), [&host, run](Fields& given) { return run(host.simulation(), given); }});
}

/// `world`, `set`, `step`, `camera`, `status` and `hash`.
void add_session_commands(Host& host);
/// `fill`, `carve`, `blast`, `dig`, `laser`, `body`, `clear_debris` and `player`.
void add_edit_commands(Host& host);
/// `bodies`, `count` and `raycast`.
void add_query_commands(Host& host);

}  // namespace talus
