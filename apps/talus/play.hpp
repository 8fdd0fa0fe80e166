#pragma once

#include <string>

#include "explorer.hpp"
#include "talus/host/host.hpp"

namespace talus {

struct PlayOptions {
  WorldOptions world;             ///< Its level may name a save or a model.
  Message settings;               ///< The fields of a `set` command.
  std::string status_file;        ///< Empty for none, "-" for standard output.
  bool describes_world = false;   ///< More of `world` than its level was given, which a save does not allow.
  bool has_scale = false;         ///< Otherwise a model chooses the voxel size.
  bool teardown = false;          ///< As for ModelOptions.
  bool recover = false;           ///< Loads what is sound of a damaged save.
  std::string saves_folder;       ///< Empty for the user's data folder.
  double autosave_seconds = 120;  ///< 0 is never, not even on leaving.
  double mario_scale = 125;       ///< libsm64's units in a metre.
  bool hero_builder = false;      ///< It starts there.
  std::string socket;             ///< Where to serve commands, if anywhere.
  bool edits = false;             ///< It starts in the level editor, and a level file that is missing is made.
  std::string replay;             ///< A recording to watch, in place of a world to play in.
  Message camera;                 ///< The fields of a `camera` command, or none for the level's own start.
  ExplorerOptions explorer;
};

/// Opens the level, model or save of the options. Returns the box of a model, which stands on a lawn in view.
Result<std::optional<DBox>> open_scene(Host& host, const PlayOptions& options);

/// Runs the sandbox until the player leaves. With no display, pictures a demolition instead.
Result<> play(const PlayOptions& options);

}  // namespace talus
