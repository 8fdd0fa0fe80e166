#include <algorithm>

#include "host/built_in.hpp"
#include "host/session.hpp"
#include "host/workshop.hpp"

namespace talus {
namespace {

const std::vector<std::string> edit_words{"set", "insert", "erase"};

// On one line, with no comments.
std::string one_line(const gen::Json& json) {
  using enum gen::Json::Type;
  if (json.type == null || json.type == flag) return json.type == null ? "null" : json.number != 0 ? "true" : "false";
  if (json.type == number) return format_text("{}", json.number);
  if (json.type == text) return gen::json_quoted(json.text);
  std::string inside;
  for (const gen::Json& item : json.items)
    inside +=
        (inside.empty() ? "" : ", ") + (json.type == object ? gen::json_quoted(item.key) + ": " : "") + one_line(item);
  return json.type == object ? '{' + inside + '}' : '[' + inside + ']';
}

Result<gen::LevelEdit> read_edit(Fields& fields, gen::LevelEdit::Kind kind) {
  gen::LevelEdit edit{kind, fields.text("path")};
  const bool is_text = fields.has("text");
  if (kind != gen::LevelEdit::Kind::erase) edit.json = is_text ? fields.text("text") : fields.json("value");
  TALUS_TRY(fields.check());
  if (is_text || edit.json.empty()) return edit;
  return gen::Json::parse(edit.json, "the value").transform([&](const gen::Json& value) {
    return gen::LevelEdit{kind, edit.path, one_line(value)};
  });
}

Result<Message> get_value(Workshop& workshop, Fields& fields) {
  const std::string path = fields.text("path", "");
  TALUS_TRY(fields.check());
  return workshop.draft()->document.find(path).transform([](const gen::LevelDocument::Found& found) {
    return Message().add("value", Message::Raw{one_line(*found.value)}).add("file", found.file);
  });
}

Result<Message> set_value(Workshop& workshop, Fields& fields) {
  return read_edit(fields, gen::LevelEdit::Kind::set).and_then([&](const gen::LevelEdit& edit) {
    return workshop.edit({&edit, 1}, 0);
  });
}

Result<Message> edit_values(Workshop& workshop, Fields& fields) {
  const auto gesture = static_cast<std::uint64_t>(fields.integer("gesture", 0, std::int64_t{1} << 53, 0));
  std::vector<Fields> given = fields.objects("edits");
  TALUS_TRY(fields.check());
  std::vector<gen::LevelEdit> edits;
  for (Fields& one : given) {
    const std::string word = one.text("op", "set");
    const auto kind = std::ranges::find(edit_words, word);
    if (kind == edit_words.end()) return fail("unknown op \"{}\"{}", word, suggest(word, edit_words));
    const std::vector<std::string> known{"op", "path", "value", "text"};
    for (const std::string& key : one.keys()) {
      if (!std::ranges::contains(known, key)) return fail("an edit has no field \"{}\"{}", key, suggest(key, known));
    }
    auto edit = read_edit(one, static_cast<gen::LevelEdit::Kind>(kind - edit_words.begin()));
    TALUS_TRY(edit);
    edits.push_back(std::move(*edit));
  }
  return workshop.edit(edits, gesture);
}

Result<Message> save_level(Workshop& workshop, Fields& fields) {
  const std::string file = fields.text("file", "");
  const bool overwrite = fields.flag("overwrite", false);
  TALUS_TRY(fields.check());
  return workshop.save(file, overwrite);
}

Result<Message> reload_level(Workshop& workshop, Fields& fields) {
  const bool watching = fields.flag("watch", false);
  TALUS_TRY(fields.check());
  return workshop.reload(watching);
}

Result<Message> go_to(Host& host, Session& session, Fields& fields) {
  const Viewpoint eye{fields.position("at"), Vec3(fields.direction("look", DVec3(host.camera().look)))};
  TALUS_TRY(fields.check());
  TALUS_TRY(session.check_live());
  if (host.simulation().player().state()) {
    const bool is_aloft = !host.simulation().raycast(eye.position, {0, -1, 0}, 2 * player_eye_height);
    TALUS_TRY(host.execute(Message::command("player")
                               .add("at", eye.position - DVec3(0, player_eye_height, 0))
                               .add("fly", is_aloft))
                  .result());
  }
  TALUS_TRY(host.set_camera(eye));
  session.note_jump();
  return Message().add("at", eye.position).add("look", eye.look);
}

}  // namespace

Message level_edit_command(std::span<const gen::LevelEdit> edits, std::uint64_t gesture) {
  std::vector<Message> list;
  for (const auto& [kind, path, json] : edits)
    list.push_back(Message().add("op", edit_words[static_cast<int>(kind)]).add("path", path).add("text", json));
  return Message::command("level_edit").add("edits", list).add("gesture", gesture);
}

void add_workshop_commands(Host& host, Session& session) {
  const auto add = [&](const char* name, std::vector<std::string> fields, Result<Message> (*run)(Workshop&, Fields&)) {
    const auto in_workshop = [&session, run](Fields& given) {
      return session.check_live().and_then([&] { return Workshop::of(session); }).and_then([&](const auto& workshop) {
        return run(*workshop, given);
      });
    };
    host.commands().add({name, std::move(fields), in_workshop, CommandKind::query});
  };
  add("level_get", {"path"}, get_value);
  add("level_set", {"path", "value", "text"}, set_value);
  add("level_edit", {"edits", "gesture"}, edit_values);
  add("level_undo", {}, [](Workshop& workshop, Fields&) -> Result<Message> { return workshop.undo(false); });
  add("level_redo", {}, [](Workshop& workshop, Fields&) -> Result<Message> { return workshop.undo(true); });
  add("level_save", {"file", "overwrite"}, save_level);
  add("reload", {"watch"}, reload_level);
  host.commands().add(
      {"goto", {"at", "look"}, [&](Fields& fields) { return go_to(host, session, fields); }, CommandKind::query});
}

}  // namespace talus
