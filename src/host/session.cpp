#include "host/session.hpp"

#include <utility>

#include "talus/gen/planning.hpp"

namespace talus {

OpenWorld& Session::world() {
  if (!world_) {
    std::vector<std::string> warnings;
    auto opened = maker_.open({}, warnings);
    TALUS_ASSERT(opened.has_value());
    world_ = std::move(*opened);
  }
  return *world_;
}

void Session::add_system(Host::SystemMaker make) {
  if (world_) world_->simulation.add_system(make(world_->simulation));
  maker_.add_system(std::move(make));
  note_jump();
}

Result<std::vector<std::string>> Session::open(const WorldOptions& options) {
  std::vector<std::string> warnings;
  auto opened = maker_.open(options, warnings);
  TALUS_TRY(opened);
  Settings defaults = host_.settings();
  defaults.reset();
  if (const auto hour = (*opened)->level->appearance().atmosphere.time_of_day)
    TALUS_ASSERT(defaults.set("time_of_day", *hour));
  others_ = {};
  ++openings_;
  install(std::move(*opened), defaults);
  saves_.close();
  return warnings;
}

Result<std::vector<std::string>> Session::resume(const SavedGame& game, std::vector<std::string>* lost) {
  std::vector<std::string> warnings;
  auto opened = maker_.resume(game, world_ ? world_.get() : aside_.world.get(), warnings, lost);
  TALUS_TRY(opened);
  const Settings settings = saved_settings(host_.settings(), game.settings, (*opened)->foreign_settings);
  if (!playback_) others_.close_portal();
  if (!playback_ || spectating()) ++openings_;
  install(std::move(*opened), settings);
  return warnings;
}

Result<Rebuilt> Session::revise(LevelSources sources, std::vector<std::string>& warnings) {
  Rebuilt rebuilt;
  auto revised = maker_.revise(world(), std::move(sources), warnings, rebuilt);
  TALUS_TRY(revised);
  world_ = std::move(*revised);
  host_.apply_settings(host_.settings());
  if (recorder_) recorder_->note_cut();
  return rebuilt;
}

void Session::install(std::unique_ptr<OpenWorld> world, const Settings& settings) {
  if (spectating()) {
    playback_.reset();
    aside_ = {};
    free_camera_.reset();
  }
  world_ = std::move(world);
  others_.forget_traveller();
  if (world_) host_.apply_settings(settings);
  stream();
  note_jump();
}

void Session::note_jump() {
  ++worlds_;
  others_.forget_traveller();
  if (world_) entered_at_ = world_->camera;
  if (recorder_) recorder_->note_cut();
}

void Session::pass_through_portal(bool walking) {
  others_.pass_through(world_, walking);
  arrive();
}

void Session::go_to_world(int number) {
  if (number == others_.present_number()) return;
  others_.go_to(number, world_);
  arrive();
}

void Session::arrive() {
  host_.apply_settings(host_.settings());
  saves_.close();
  note_jump();
  stream();
}

void Session::stream() {
  if (!world_) return;
  if (!playback_ && depth_ == 0 && others_.has_crossed(*world_)) return pass_through_portal(true);
  Simulation& simulation = world_->simulation;
  std::ignore = simulation.set_focus(world_->camera.position);
  const DVec3 eye = free_camera_.value_or(world_->camera).position;
  world_->streamer.update(chunk_of(voxel_at(eye, simulation.world().voxel_size())));
  const std::optional<PlayerState>& player = simulation.player().state();
  const std::array centres{eye, player ? player->position : eye};
  pager_.update(simulation.world(), centres);
  world_->level->planner().set_focus(centres, host_.jobs());
}

Recorder* Session::prepared_recorder() {
  if (!recorder_ || depth_ > 0) return nullptr;
  recorder_->prepare();
  return recorder_.get();
}

Result<Message> Session::run(const Command& command, Fields& fields, std::string_view line) {
  const bool recorded = command.kind == CommandKind::edit || command.kind == CommandKind::control;
  // Whoever made a recording gets to read and write no file through it.
  if (playback_ && playback_->driving() && depth_ == 0 && !recorded) return fail("no recording holds this command");
  if (command.kind == CommandKind::query || (spectating() && command.name == "camera")) return command.run(fields);
  TALUS_TRY(check_live());

  prepared_recorder();
  const bool undoable = command.kind != CommandKind::control && !playback_;
  const std::weak_ptr<const void> stroked = world().alive;
  if (undoable) world_->simulation.history().begin_stroke();
  ++depth_;
  Result<Message> result = command.run(fields);
  --depth_;
  // Now, so that it makes no difference to the systems whether a hash or a save asks for it before the next tick.
  world().simulation.publish_changes();
  if (undoable && !stroked.expired()) world_->simulation.history().end_stroke();

  if (!result || !recorder_) return result;
  if (!recorded || stroked.expired()) {
    recorder_->note_cut();
  } else if (depth_ == 0) {
    recorder_->add(RecordedCommand{std::string(line)});
  }
  return result;
}

const Events* Session::step(const std::function<const Events&()>& tick) {
  if (spectating()) return playback_->advance();
  Recorder* recorder = prepared_recorder();
  const Events& events = tick();
  if (recorder != nullptr) recorder->add_tick();
  if (!playback_ && others_.portal()) others_.beyond().simulation.step();
  return &events;
}

Result<std::int64_t> Session::undo_or_redo(bool redo) {
  TALUS_TRY(check_live());
  History::Witness witness;
  if (Recorder* recorder = prepared_recorder()) {
    witness = [recorder](const Revision& revision) { recorder->add(revision); };
  } else if (recorder_) {
    recorder_->note_cut();
  }
  History& history = world().simulation.history();
  return redo ? history.redo(witness) : history.undo(witness);
}

Viewpoint Session::camera() { return spectating() && free_camera_ ? *free_camera_ : world().camera; }

void Session::set_camera(const Viewpoint& camera) {
  if (spectating()) {
    free_camera_ = camera;
    return;
  }
  // Water and fire go on around it.
  if (Recorder* recorder = prepared_recorder()) {
    recorder->add(
        RecordedCommand{Message::command("camera").add("at", camera.position).add("look", camera.look).json()});
  }
  world().camera = camera;
}

void Session::note_unrecorded_change() {
  if (recorder_ && depth_ == 0) recorder_->note_cut();
}

Result<> Session::start_recording(const std::string& path) {
  if (playback_) return fail("a recording is being played");
  if (recorder_) return fail("one is being made already");
  auto writer = RecordingWriter::create(path);
  TALUS_TRY(writer);
  recorder_ = std::make_unique<Recorder>(host_, std::move(*writer));
  if (world_) prepared_recorder();
  return {};
}

Result<Message> Session::stop_recording() {
  if (!recorder_) return fail("nothing is being recorded");
  return std::exchange(recorder_, nullptr)->finish();
}

Result<> Session::start_replay(const std::string& path) {
  if (recorder_) return fail("a recording is being made");
  if (playback_) return fail("another recording is being played");
  auto recording = Recording::open(path);
  TALUS_TRY(recording);
  aside_ = {std::move(world_), host_.settings()};
  playback_ = std::make_unique<Playback>(host_, pager_, std::move(*recording));
  const Result<> started = playback_->seek(0);
  if (!started) stop_replay();
  return started;
}

void Session::stop_replay() {
  Aside live = std::exchange(aside_, {});
  // With no world put aside, the settings are the defaults, and still need one to be applied to.
  if (!live.world && world_) host_.apply_settings(live.settings);
  install(std::move(live.world), live.settings);
}

Result<> Session::check_live() const {
  if (spectating()) return fail("a recording is being played");
  return {};
}

SessionStatus Session::status() const {
  SessionStatus status{worlds_, entered_at_, saves_.status()};
  status.openings = openings_;
  if (recorder_) status.recording = recorder_->status();
  if (playback_) status.replay = playback_->status();
  return status;
}

}  // namespace talus
