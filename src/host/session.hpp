#pragma once

#include "host/other_worlds.hpp"
#include "host/playback.hpp"
#include "host/recorder.hpp"
#include "host/saves.hpp"
#include "talus/sim/history.hpp"
#include "talus/store/detail/pager.hpp"

namespace talus {

/// A host's world through time: which one is open, and what is undone, recorded or played back in it.
class Session {
 public:
  /// Both must outlive it.
  Session(Host& host, JobSystem& jobs) : host_(host), maker_(jobs) {}

  /// The default world costs nothing to a script that starts with its own.
  OpenWorld& world();
  void add_system(Host::SystemMaker make);
  gen::NodeRegistry& node_kinds() { return maker_.node_kinds(); }
  Result<std::vector<std::string>> open(const WorldOptions& options);
  /// `lost` is as for WorldMaker.
  Result<std::vector<std::string>> resume(const SavedGame& game, std::vector<std::string>* lost = nullptr);
  /// Goes on in the same world, made from other files.
  Result<Rebuilt> revise(LevelSources sources, std::vector<std::string>& warnings);
  /// Call after the simulation was restored.
  void note_jump();
  /// Has a recording keep the whole state next, unless it is a recorded command that changes it.
  void note_unrecorded_change();
  /// Call after each tick or command.
  void stream();

  /// Runs a command, with what undo and a recording need around it.
  Result<Message> run(const Command& command, Fields& fields, std::string_view line);
  /// Lets `tick` step the simulation, or has a replay do that. Returns the events, or null if it is standing still.
  const Events* step(const std::function<const Events&()>& tick);
  Result<std::int64_t> undo_or_redo(bool redo);

  /// While a recording plays, these are the viewer's, and leave the camera that it recorded alone.
  Viewpoint camera();
  void set_camera(const Viewpoint& camera);

  Result<> start_recording(const std::string& path);
  Result<Message> stop_recording();
  /// The present world is put aside until `stop_replay`.
  Result<> start_replay(const std::string& path);
  void stop_replay();
  /// Null unless a recording is being played.
  Playback* playback() { return playback_.get(); }
  /// Fails while a recording is being played, unless it is that which asks.
  Result<> check_live() const;

  OtherWorlds& others() { return others_; }
  const WorldMaker& maker() const { return maker_; }
  /// These are as in OtherWorlds.
  void pass_through_portal(bool walking);
  void go_to_world(int number);

  Saves& saves() { return saves_; }
  Pager& pager() { return pager_; }
  SessionStatus status() const;

 private:
  struct Aside {
    std::unique_ptr<OpenWorld> world;
    Settings settings;
  };

  void install(std::unique_ptr<OpenWorld> world, const Settings& settings);
  void arrive();
  bool spectating() const { return playback_ && !playback_->driving(); }
  /// Null if there is none, or if a recorded command is running: what that does is done again by running it.
  Recorder* prepared_recorder();

  Host& host_;
  WorldMaker maker_;
  Pager pager_;
  Saves saves_;
  std::unique_ptr<OpenWorld> world_;
  OtherWorlds others_;
  std::uint64_t worlds_ = 0;
  std::uint64_t openings_ = 0;
  Viewpoint entered_at_;
  std::unique_ptr<Recorder> recorder_;
  int depth_ = 0;  // Of recorded commands that are running.
  std::unique_ptr<Playback> playback_;
  Aside aside_;
  std::optional<Viewpoint> free_camera_;
};

}  // namespace talus
