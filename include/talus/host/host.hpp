#pragma once

#include <atomic>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "talus/host/commands.hpp"
#include "talus/host/snapshot.hpp"
#include "talus/physics/events.hpp"

namespace talus {

namespace gen {
class NodeRegistry;
}

class JobSystem;
class Simulation;
class System;
struct LevelSample;
struct SavedGame;

struct WorldOptions {
  std::string level = "valley";  ///< A built-in name or a file.
  double voxel_size = 0.1;       ///< Metres.
  std::uint64_t seed = 0;
  std::optional<DVec3> extent;  ///< Metres; the world is endless without it.
  std::string materials;        ///< A folder of material files, if any.
};

/// The headless engine: it owns a world and runs commands on it. One thread at a time may use it.
class Host {
 public:
  /// `threads` is as for JobSystem.
  explicit Host(int threads = 0);
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Replaces the world and resets the settings, or fails and keeps both. Returns warnings about the level.
  Result<std::vector<std::string>> open_world(const WorldOptions& options);

  /// The world with all that a save holds, in memory. The `save` and `load` commands are built on these two.
  SavedGame capture();
  /// As `open_world`, for a world that was captured.
  Result<std::vector<std::string>> resume(const SavedGame& game);
  /// Becomes the one writer of a save, as saving to it would. Fails if it has another, or is read-only.
  Result<> claim_save(const std::string& path);
  /// Waits for the saves that are being written.
  SaveStatus finish_saves();
  /// A game's own bytes, by name. They are saved with the world, and are no part of its hash.
  std::map<std::string, std::string>& game_data();

  using SystemMaker = std::function<std::unique_ptr<System>(Simulation&)>;
  /// Gives this world, and every later one, a system of a game's own. It joins ticks, hashes, saves and replays.
  void add_system(SystemMaker make);

  /// Gives each snapshot its `game`: a copy of what a game needs to draw its own systems. It starts empty.
  std::function<std::any(Simulation&)>& game_view() { return game_view_; }

  /// Runs one command, given as a JSON object.
  Reply execute(std::string_view line);
  Reply execute(const Message& command) { return execute(command.json()); }

  struct Tick {
    const Events& events;  ///< Until the next step.
    double ms;             ///< How long it took.
  };
  /// While a recording is being played, this plays a tick of it, or none if it is paused or over.
  Tick step();
  /// Calls `watcher` after every tick from now on, in this world and later ones, but not for `verify`. It must not
  /// change the simulation.
  void watch(std::function<void(const Events&)> watcher);

  /// Is told how the reading or writing of a model is going, on the thread that runs the command. It starts empty.
  std::function<void(std::string_view stage, double share)>& progress() { return progress_; }

  /// What `status` reports. Whatever draws the world sets it, from any thread.
  std::atomic<bool>& pool_full() { return pool_full_; }

  /// The current world; the default one if none was opened. The reference ends with that world: ask again after
  /// `open_world`, `resume`, or a command that loads, replays, verifies, travels or edits the level.
  Simulation& simulation();
  /// What the current world is made from.
  std::shared_ptr<const Level> level();
  /// The kinds of node that levels opened from now on may use. A game adds its own.
  gen::NodeRegistry& node_kinds();
  using GpuSampler = std::function<Result<std::vector<LevelSample>>(const std::shared_ptr<const Level>&,
                                                                    std::span<const DVec3> points, double voxel_size)>;
  /// Serves `sample` on the GPU. It starts empty.
  GpuSampler& gpu_sampler() { return gpu_sampler_; }
  CommandRegistry& commands();
  JobSystem& jobs();

  const Settings& settings() const;
  void define_setting(Setting setting);
  /// Adopts a changed copy of `settings()`.
  void apply_settings(const Settings& settings);

  /// The centre of streaming, and the view of `shot`. A new world puts it at the level's start.
  Viewpoint camera();
  Result<> set_camera(const Viewpoint& camera);

  /// Of the simulation and the settings that steer it.
  std::uint64_t hash();
  SessionStatus session() const;
  std::shared_ptr<const Snapshot> snapshot();

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::function<void(std::string_view, double)> progress_;
  GpuSampler gpu_sampler_;
  std::function<std::any(Simulation&)> game_view_;
  std::atomic<bool> pool_full_ = false;
};

/// The reply of `carve`, for a game's own destructive commands.
Message describe(const Destruction& destruction);

/// Runs JSON Lines, skipping blank lines and those that start with '#'. Each reply is flushed to `replies`, and each
/// failure is also told on `errors` as "NAME:LINE: cause". Returns the number of commands that failed.
int run_script(Host& host, std::istream& script, std::string_view name, std::ostream& replies, std::ostream& errors);
/// The same, with `execute` in place of a host.
int run_script(const std::function<Reply(std::string_view line)>& execute, std::istream& script, std::string_view name,
               std::ostream& replies, std::ostream& errors);

}  // namespace talus
