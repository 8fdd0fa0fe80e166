#pragma once

#include "talus/gen/document.hpp"
#include "talus/host/message.hpp"

namespace talus {
namespace gen {
class NodeRegistry;
}

/// A running level's files, as they are being edited. The world follows them whenever they open.
struct LevelDraft {
  gen::LevelDocument document;
  std::shared_ptr<const gen::NodeRegistry> kinds;
  std::string problem;  ///< Why the world is still an earlier version, if it is.
  std::vector<std::string> warnings;
  std::size_t undo_steps = 0;
  std::size_t redo_steps = 0;
  std::uint64_t reloads = 0;  ///< How often files were taken from the disk.
};

/// The `level_edit` command. Edits with the same `gesture` one after another, unless it is 0, are one step of undo.
Message level_edit_command(std::span<const gen::LevelEdit> edits, std::uint64_t gesture = 0);

}  // namespace talus
