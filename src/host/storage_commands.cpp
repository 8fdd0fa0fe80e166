#include <utility>

#include "host/built_in.hpp"
#include "host/session.hpp"

namespace talus {
namespace {

constexpr std::int64_t max_undo_megabytes = 1 << 11;

Result<std::string> read_path(Fields& fields) {
  std::string path = fields.text("file");
  TALUS_TRY(fields.check());
  if (path.empty() || path.contains('\0')) return fail("\"file\" must name a file");
  return path;
}

Result<Message> save_game(Host& host, Session& session, Fields& fields) {
  const bool wait = fields.flag("wait", true);
  return read_path(fields)
      .and_then([&](const std::string& path) { return session.saves().save(path, host.capture(), wait); })
      .transform(empty_reply);
}

Result<Message> load_game(Host& host, Session& session, Fields& fields) {
  const bool recover = fields.flag("recover", false);
  const Result<std::string> path = read_path(fields);
  TALUS_TRY(path);
  Message reply;
  TALUS_TRY(session.saves().load(*path, recover, session.pager(), [&](LoadedGame& loaded) -> Result<> {
    const auto warnings = session.resume(loaded.game, recover ? &loaded.lost : nullptr);
    if (!warnings) return fail("cannot load {}: {}", *path, warnings.error().message);
    reply.add("tick", host.simulation().tick());
    if (recover) reply.add("lost", loaded.lost);
    if (!warnings->empty()) reply.add("warnings", *warnings);
    return {};
  }));
  return reply;
}

Result<Message> record_play(Host& /*host*/, Session& session, Fields& fields) {
  const bool stop = fields.flag("stop", false);
  TALUS_TRY(fields.check());
  if (stop && fields.has("file")) return fail(R"(give "file" or "stop", not both)");
  if (stop) return session.stop_recording();
  return read_path(fields).and_then(std::bind_front(&Session::start_recording, &session)).transform(empty_reply);
}

Message replay_reply(const ReplayStatus& status) {
  Message reply;
  reply.add("position", status.position).add("length", status.length).add("paused", status.paused);
  return status.diverged_at ? reply.add("diverged_at", *status.diverged_at) : reply;
}

Result<Message> replay(Host& /*host*/, Session& session, Fields& fields) {
  const std::int64_t position = fields.integer("seek", 0, std::int64_t{1} << 53, 0);
  const bool paused = fields.flag("pause", false);
  const bool stop = fields.flag("stop", false);
  TALUS_TRY(fields.check());
  if (stop && fields.keys().size() > 1) return fail("\"stop\" goes with no other field");
  if (fields.has("file")) TALUS_TRY(read_path(fields).and_then(std::bind_front(&Session::start_replay, &session)));
  Playback* playback = session.playback();
  if (playback == nullptr) return fail("no recording is being played: \"file\" starts one");
  if (const Result<> sought = fields.has("seek") ? playback->seek(position) : Result<>(); !sought) {
    if (fields.has("file")) session.stop_replay();
    return std::unexpected(sought.error());
  }
  if (fields.has("pause")) playback->pause(paused);
  Message reply = replay_reply(playback->status());
  if (stop) session.stop_replay();
  return reply;
}

Result<Message> verify_recording(Host& host, Session& session, Fields& fields) {
  TALUS_TRY(read_path(fields).and_then(std::bind_front(&Session::start_replay, &session)));
  Result<Message> reply = session.playback()->verify().transform([&] {
    return Message().add("ticks", session.playback()->status().length).add("hash", format_text("{:016x}", host.hash()));
  });
  session.stop_replay();
  return reply;
}

Result<Message> keep_data(Host& host, Fields& fields) {
  const std::string name = fields.text("name");
  const std::string value = fields.text("value", "");
  TALUS_TRY(fields.check());
  std::map<std::string, std::string>& data = host.game_data();
  if (fields.has("value")) data[name] = value;
  const auto found = data.find(name);
  return found != data.end() ? Message().add("value", found->second) : Message();
}

Message changed_reply(std::int64_t changed) { return Message().add("changed", changed); }

Result<Message> undo(Host& /*host*/, Session& session, Fields& /*fields*/) {
  return session.undo_or_redo(false).transform(changed_reply);
}

Result<Message> redo(Host& /*host*/, Session& session, Fields& /*fields*/) {
  return session.undo_or_redo(true).transform(changed_reply);
}

Result<Message> stroke(Host& host, Session& session, Fields& fields) {
  const bool open = fields.flag("open", true);
  TALUS_TRY(fields.check());
  TALUS_TRY(session.check_live());
  History& history = host.simulation().history();
  if (std::exchange(session.world().stroke_open, open)) history.end_stroke();
  if (open) history.begin_stroke();
  return Message();
}

Result<Message> describe_history(Host& host, Session& /*session*/, Fields& fields) {
  const double budget = fields.number("budget_mb", 0, max_undo_megabytes, 0);
  TALUS_TRY(fields.check());
  History& history = host.simulation().history();
  constexpr double megabyte = 1 << 20;
  if (fields.has("budget_mb")) history.set_budget(static_cast<std::size_t>(budget * megabyte));
  return Message()
      .add("undo", history.undo_count())
      .add("redo", history.redo_count())
      .add("memory_mb", static_cast<float>(static_cast<double>(history.memory_bytes()) / megabyte));
}

}  // namespace

void add_storage_commands(Host& host, Session& session) {
  const auto add = [&](std::string name, std::vector<std::string> fields, auto run) {
    host.commands().add({std::move(name), std::move(fields), std::bind_front(run, std::ref(host), std::ref(session)),
                         CommandKind::query});
  };
  add("save", {"file", "wait"}, save_game);
  add("load", {"file", "recover"}, load_game);
  add("record", {"file", "stop"}, record_play);
  add("replay", {"file", "seek", "pause", "stop"}, replay);
  add("verify", {"file"}, verify_recording);
  add("undo", {}, undo);
  add("redo", {}, redo);
  add("stroke", {"open"}, stroke);
  add("history", {"budget_mb"}, describe_history);
  host.commands().add({"data", {"name", "value"}, std::bind_front(keep_data, std::ref(host)), CommandKind::control});
}

}  // namespace talus
