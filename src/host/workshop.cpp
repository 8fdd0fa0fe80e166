#include "host/workshop.hpp"

#include <algorithm>

#include "host/session.hpp"
#include "talus/gen/registry.hpp"

namespace talus {

Result<std::shared_ptr<Workshop>> Workshop::of(Session& session) {
  OpenWorld& world = session.world();
  if (world.workshop) return world.workshop;
  auto document = gen::LevelDocument::open(world.origin->level, {world.origin->files});
  TALUS_TRY(document);
  return world.workshop = std::make_shared<Workshop>(
             session, LevelDraft{std::move(*document), std::make_shared<gen::NodeRegistry>(session.node_kinds())});
}

Workshop::Workshop(Session& session, LevelDraft draft)
    : session_(session),
      draft_(std::move(draft)),
      models_(session.world().origin->files),
      materials_(session.world().simulation.world().palette().materials().files()) {
  for (const auto& file : draft_.document.files().contents) models_.erase(file.first);
  publish();
}

void Workshop::publish() {
  draft_.undo_steps = undo_.size();
  draft_.redo_steps = redo_.size();
  shown_ = std::make_shared<const LevelDraft>(draft_);
}

Message Workshop::rebuild(const std::string& problem) {
  SourceFiles files = draft_.document.files();
  files.contents.insert(models_.begin(), models_.end());
  draft_.warnings.clear();
  const Result<Rebuilt> rebuilt = MaterialTable::from_files(materials_).and_then([&](MaterialTable materials) {
    return session_.revise({draft_.document.path(), std::move(files.contents), std::move(materials)}, draft_.warnings);
  });
  draft_.problem = problem.empty() && !rebuilt ? rebuilt.error().message : problem;
  Message reply;
  if (rebuilt) {
    reply.add("rebuilt", rebuilt->dropped).add("resident", rebuilt->resident);
    const Texts own = draft_.document.files().contents;
    for (const auto& file : session_.world().origin->files) {
      if (!own.contains(file.first)) models_.insert(file);
    }
  }
  publish();
  if (!draft_.problem.empty()) reply.add("problem", draft_.problem);
  return draft_.warnings.empty() ? reply : reply.add("warnings", draft_.warnings);
}

void Workshop::remember(Texts texts) {
  if (undo_.size() == max_undo_steps) undo_.erase(undo_.begin());
  undo_.push_back(std::move(texts));
  redo_.clear();
}

Result<Message> Workshop::edit(std::span<const gen::LevelEdit> edits, std::uint64_t gesture) {
  gen::LevelDocument changed = draft_.document;
  for (const gen::LevelEdit& one : edits) TALUS_TRY(changed.apply(one));
  Texts before = draft_.document.files().contents;
  if (changed.files().contents == before)
    return draft_.problem.empty() ? Message() : Message().add("problem", draft_.problem);
  if (std::exchange(gesture_, gesture) != gesture || gesture == 0) remember(std::move(before));
  draft_.document = std::move(changed);
  return rebuild();
}

Message Workshop::undo(bool redo) {
  std::vector<Texts>& from = redo ? redo_ : undo_;
  if (from.empty()) return Message().add("changed", false);
  (redo ? undo_ : redo_).push_back(draft_.document.files().contents);
  for (auto& [file, text] : from.back()) TALUS_ASSERT(draft_.document.replace(file, std::move(text)).has_value());
  from.pop_back();
  gesture_ = 0;
  return Message().add("changed", true).append(rebuild());
}

Result<Message> Workshop::save(const std::string& file, bool overwrite) {
  gen::LevelDocument& document = draft_.document;
  if (file.empty() || file == document.path()) {
    const std::vector<std::string> written = document.changed();
    const Result<> saved = document.save(overwrite);
    publish();
    TALUS_TRY(saved);
    Message reply = Message().add("files", written);
    return draft_.problem.empty() ? reply : reply.add("problem", draft_.problem);
  }
  if (!overwrite && SourceFiles().has(file)) return fail("{} exists already", file);
  const auto written = document.save_as(file, overwrite);
  TALUS_TRY(written);
  // They name the files of before.
  undo_.clear();
  redo_.clear();
  models_.clear();
  gesture_ = 0;
  return Message().add("files", *written).append(rebuild());
}

Message Workshop::reload(bool watching) {
  std::vector<std::string> taken;
  std::string problem;
  // The file's contents, if they are to be taken.
  const auto fresh = [&](const std::string& path, const std::string& known) -> std::optional<std::string> {
    if (watching && !watch_.has_settled_anew(path)) return std::nullopt;
    auto text = read_file(path, std::size_t{1} << 30);
    if (!text) problem = text.error().message;
    // A file that was broken may be back to what it was.
    if (!text || (*text == known && draft_.problem.empty())) return std::nullopt;
    taken.push_back(path);
    return std::move(*text);
  };
  gen::LevelDocument& document = draft_.document;
  Texts before = document.files().contents;
  for (const auto& [path, known] : document.on_disk()) {
    std::optional<std::string> text = fresh(path, known);
    if (!text || *text == known) continue;
    if (const Result<> replaced = document.replace(path, std::move(*text), true); !replaced)
      problem = replaced.error().message;
  }
  document.read_used_files();
  const bool has_new_texts = document.files().contents != before;
  // Undo brings back what was not saved.
  if (has_new_texts) remember(std::move(before));
  for (auto& [path, known] : models_) {
    if (std::optional<std::string> bytes = fresh(path, known)) known = std::move(*bytes);
  }
  for (MaterialFile& file : materials_) {
    if (std::optional<std::string> text = file.built_in ? std::nullopt : fresh(file.path, file.text))
      file.text = std::move(*text);
  }
  Message reply = Message().add("files", taken);
  if (taken.empty() && problem.empty() && !has_new_texts) return reply;
  ++draft_.reloads;
  gesture_ = 0;
  return reply.append(rebuild(problem));
}

}  // namespace talus
