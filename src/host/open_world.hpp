#pragma once

#include "talus/gen/level.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/saved_game.hpp"
#include "talus/world/detail/streamer.hpp"

namespace talus {

class Workshop;

/// What a running world is to be made from instead.
struct LevelSources {
  std::string level;
  std::map<std::string, std::string> files;  ///< Others are read from the disk.
  MaterialTable materials;
};

/// The generated chunks that were in memory when a level was revised, and those of them that had to go.
struct Rebuilt {
  std::size_t resident = 0;
  std::size_t dropped = 0;
};

/// A world with what the host keeps beside it.
struct OpenWorld {
  OpenWorld(std::shared_ptr<const WorldOrigin> from, WorldDescription described, JobSystem& jobs);

  std::shared_ptr<const WorldOrigin> origin;
  WorldDescription description;
  std::shared_ptr<const Level> level;  ///< The generator of `description`.
  Simulation simulation;
  Streamer streamer;
  Viewpoint camera;
  std::shared_ptr<const LevelRevision> revision;
  std::shared_ptr<Workshop> workshop;
  bool stroke_open = false;  ///< By the `stroke` command.
  std::map<std::string, std::string> data;
  std::shared_ptr<const void> alive = std::make_shared<char>();  ///< Tells a command whether it replaced the world.

  // What its save held that means nothing to this host, kept for the next save.
  std::vector<SystemState> foreign_systems;
  std::string foreign_settings = "{}";
  std::map<std::string, std::string> foreign_records;
};

/// Makes worlds, each with the systems that a game has added.
class WorldMaker {
 public:
  using Made = Result<std::unique_ptr<OpenWorld>>;

  /// `jobs` must outlive it and its worlds.
  explicit WorldMaker(JobSystem& jobs) : jobs_(jobs) {}

  void add_system(Host::SystemMaker make) { systems_.push_back(std::move(make)); }
  gen::NodeRegistry& node_kinds();

  Made open(const WorldOptions& options, std::vector<std::string>& warnings) const;
  /// It shares what `present`, which may be null, has generated, if that is the same ground. With `lost`, a system
  /// whose state does not load starts afresh, and is listed there.
  Made resume(const SavedGame& game, const OpenWorld* present, std::vector<std::string>& warnings,
              std::vector<std::string>* lost) const;
  /// `present` on another version of its level, with its edits, bodies and player. If it succeeds, `present` is spent.
  Made revise(OpenWorld& present, LevelSources sources, std::vector<std::string>& warnings, Rebuilt& rebuilt) const;

 private:
  /// Fills in the files of `origin`.
  Result<WorldDescription> describe(WorldOrigin& origin, bool files_complete, Palette palette,
                                    std::vector<std::string>* warnings,
                                    const std::optional<Viewpoint>& start = {}) const;
  std::unique_ptr<OpenWorld> make(std::shared_ptr<const WorldOrigin> origin, const WorldDescription& description) const;

  JobSystem& jobs_;
  std::vector<Host::SystemMaker> systems_;
  std::shared_ptr<gen::NodeRegistry> kinds_;  // Null for the built-in ones.
};

SavedGame capture_world(OpenWorld& world, const Settings& settings);

/// `settings` with the values of a save, and the defaults where it has none. Those that it cannot take go to `foreign`.
Settings saved_settings(Settings settings, const std::string& json, std::string& foreign);

}  // namespace talus
