#include "talus/gen/document.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "gen/file/level_reader.hpp"

namespace talus::gen {
namespace {

std::string unescaped(std::string_view token) {
  std::string key;
  for (std::size_t i = 0; i < token.size(); ++i) {
    const bool is_escape = token[i] == '~' && i + 1 < token.size();
    key += !is_escape ? token[i] : token[++i] == '1' ? '/' : '~';
  }
  return key;
}

std::optional<std::size_t> index_in(std::string_view token) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), index);
  return error == std::errc() && end == token.data() + token.size() ? std::optional(index) : std::nullopt;
}

const Json* child_of(const Json& holder, const std::string& key) {
  if (holder.type != Json::Type::list) return holder.find(key);
  const std::optional<std::size_t> index = index_in(key);
  return index && *index < holder.items.size() ? &holder.items[*index] : nullptr;
}

// The values of a key, at any depth.
void find_texts(const Json& json, std::string_view key, std::vector<std::string>& found) {
  if (json.key == key && json.type == Json::Type::text) found.push_back(json.text);
  for (const Json& item : json.items) find_texts(item, key, found);
}

// What stands between the comma before an item and the item, in the manner of that item: a line break with its
// indentation, or a space.
std::string gap_before(std::string_view text, const Json& item) {
  const std::size_t last = text.find_last_not_of(" \t", item.start - 1);
  if (text[last] != '\n') return " ";
  const std::size_t from = last > 0 && text[last - 1] == '\r' ? last - 1 : last;
  return std::string(text.substr(from, item.start - from));
}

// A line break, and more indentation than the line of `place` has.
std::string deeper_line(std::string_view text, std::size_t place) {
  const std::size_t start = text.rfind('\n', place - 1) + 1;
  return format_text("{}{}  ", text.contains("\r\n") ? "\r\n" : "\n",
                     text.substr(start, text.find_first_not_of(" \t", start) - start));
}

}  // namespace

struct LevelDocument::Place {
  std::string file;
  const Json* holder = nullptr;  // Null for the root.
  const Json* value = nullptr;   // Null if the holder has nothing at `key`.
  std::string key;
};

Result<LevelDocument> LevelDocument::open(const std::string& name_or_file, SourceFiles known) {
  const auto text = level_text(name_or_file, known);
  TALUS_TRY(text);
  auto root = Json::parse(*text, name_or_file);
  TALUS_TRY(root);
  LevelDocument document;
  document.path_ = name_or_file;
  document.built_in_ = std::ranges::contains(built_in_levels(), name_or_file);
  document.parts_[name_or_file] = {*text, *text, std::move(*root)};
  document.read_used_files(std::move(known));
  return document;
}

// One that cannot be read is left for `open_level` to report.
void LevelDocument::read_used_files(SourceFiles known) {
  std::vector<std::string> used;
  find_texts(parts_.at(path_).root, "use", used);
  for (const std::string& relative : used) {
    const std::string file = beside(path_, relative);
    if (parts_.contains(file)) continue;
    const auto text = known.read(file, max_level_bytes);
    auto root = text.and_then([&](const std::string& contents) { return Json::parse(contents, file); });
    if (root) parts_[file] = {*text, *text, std::move(*root)};
  }
}

SourceFiles LevelDocument::files() const {
  SourceFiles files;
  for (const auto& [file, part] : parts_) files.contents[file] = part.text;
  return files;
}

Result<LevelDocument::Place> LevelDocument::locate(std::string_view pointer) const {
  if (!pointer.empty() && pointer[0] != '/') return fail("the path {} must start with /", in_quotes(pointer));
  Place place{.file = path_, .value = &parts_.at(path_).root};
  for (std::size_t at = 0; at < pointer.size();) {
    if (place.value == nullptr || place.value->type < Json::Type::list)
      return fail("{} has no list or object at {}", path_, in_quotes(pointer.substr(0, at)));
    const std::size_t end = std::min(pointer.find('/', at + 1), pointer.size());
    place.key = unescaped(pointer.substr(at + 1, end - at - 1));
    place.holder = place.value;
    const Json* use = place.holder->find("use");
    if (use != nullptr && place.file == path_ && place.holder->find(place.key) == nullptr &&
        parts_.contains(beside(path_, use->text))) {
      place.file = beside(path_, use->text);
      place.holder = &parts_.at(place.file).root;
    }
    place.value = child_of(*place.holder, place.key);
    at = end;
  }
  return place;
}

Result<LevelDocument::Found> LevelDocument::find(std::string_view pointer) const {
  const auto place = locate(pointer);
  TALUS_TRY(place);
  const Json* value = place->value;
  if (value == nullptr) return fail("{} has nothing at {}", path_, in_quotes(pointer));
  return Found{value, place->file,
               std::string_view(parts_.at(place->file).text).substr(value->begin, value->end - value->begin)};
}

Result<> LevelDocument::splice(const std::string& file, std::size_t begin, std::size_t end,
                               std::string_view replacement) {
  return replace(file, std::string(parts_.at(file).text).replace(begin, end - begin, replacement));
}

Result<> LevelDocument::replace(const std::string& file, std::string text, bool is_on_disk) {
  Part& part = parts_.at(file);
  if (text.size() > max_level_bytes)
    return fail("{} would be larger than the limit of {} bytes", file, max_level_bytes);
  auto root = Json::parse(text, file);
  TALUS_TRY(root);
  if (is_on_disk) part.saved = text;
  part.text = std::move(text);
  part.root = std::move(*root);
  read_used_files();
  return {};
}

Result<> LevelDocument::add_item(const Place& place, std::size_t index, const std::string& item) {
  const std::vector<Json>& items = place.holder->items;
  if (items.empty()) {
    const std::size_t inside = place.holder->begin + 1;
    // Objects in a list stand one to a line.
    const std::string line = item.starts_with('{') ? deeper_line(parts_.at(place.file).text, inside) : "";
    return splice(place.file, inside, inside, line + item);
  }
  const std::string gap = gap_before(parts_.at(place.file).text, items[std::min(index, items.size() - 1)]);
  if (index == 0) return splice(place.file, items[0].start, items[0].start, item + ',' + gap);
  return splice(place.file, items[index - 1].end, items[index - 1].end, ',' + gap + item);
}

Result<> LevelDocument::set(std::string_view pointer, std::string_view json) {
  const auto value = Json::parse(json, "the value");
  TALUS_TRY(value);
  const std::string_view text = json.substr(value->begin, value->end - value->begin);
  const auto place = locate(pointer);
  TALUS_TRY(place);
  if (place->value != nullptr) return splice(place->file, place->value->begin, place->value->end, text);
  if (place->holder->type == Json::Type::list) return fail("{} has nothing at {}", path_, in_quotes(pointer));
  return add_item(*place, place->holder->items.size(), format_text("{}: {}", json_quoted(place->key), text));
}

Result<> LevelDocument::insert(std::string_view pointer, std::string_view json) {
  const auto value = Json::parse(json, "the value");
  TALUS_TRY(value);
  const auto place = locate(pointer);
  TALUS_TRY(place);
  if (place->holder == nullptr || place->holder->type != Json::Type::list)
    return fail("{} is not a place in a list", in_quotes(pointer));
  const std::size_t size = place->holder->items.size();
  const std::optional<std::size_t> index = place->key == "-" ? size : index_in(place->key);
  if (!index || *index > size) return fail("{} is not a place in a list of {}", in_quotes(pointer), size);
  return add_item(*place, *index, std::string(json.substr(value->begin, value->end - value->begin)));
}

Result<> LevelDocument::erase(std::string_view pointer) {
  const auto place = locate(pointer);
  TALUS_TRY(place);
  if (place->holder == nullptr || place->value == nullptr)
    return fail("{} has nothing to remove at {}", path_, in_quotes(pointer));
  const Json* item = place->value;
  const std::vector<Json>& items = place->holder->items;
  if (items.size() == 1) return splice(place->file, item->start, item->end, "");
  // It takes one comma with it, and what stands between it and that neighbour unless there is a comment.
  const bool is_first = item == items.data();
  const std::size_t begin = is_first ? item->end : item[-1].end;
  const std::size_t end = is_first ? item[1].start : item->start;
  const std::string& text = parts_.at(place->file).text;
  std::string between = text.substr(begin, end - begin);
  between.erase(skip_separators(text, begin, " \t\r\n") - begin, 1);
  if (!between.contains('/')) between.clear();
  return splice(place->file, is_first ? item->start : begin, is_first ? end : item->end, between);
}

Result<> LevelDocument::apply(const LevelEdit& edit) {
  if (edit.kind == LevelEdit::Kind::erase) return erase(edit.path);
  return edit.kind == LevelEdit::Kind::set ? set(edit.path, edit.json) : insert(edit.path, edit.json);
}

std::map<std::string, std::string> LevelDocument::on_disk() const {
  std::map<std::string, std::string> texts;
  for (const auto& [file, part] : parts_) {
    if (!built_in_ || file != path_) texts[file] = part.saved;
  }
  return texts;
}

std::vector<std::string> LevelDocument::changed() const {
  std::vector<std::string> files;
  for (const auto& [file, part] : parts_) {
    if (part.text != part.saved) files.push_back(file);
  }
  return files;
}

Result<> LevelDocument::save(bool overwrite) {
  if (built_in_) return fail("{} is built in: save it under another name", in_quotes(path_));
  for (const std::string& file : changed()) {
    if (!overwrite && read_file(file, max_level_bytes) != parts_.at(file).saved)
      return fail("{} has changed on the disk, or is gone; \"overwrite\" writes it anyway", file);
  }
  for (const std::string& file : changed()) {
    Part& part = parts_.at(file);
    TALUS_TRY(write_file(file, part.text));
    part.saved = part.text;
  }
  return {};
}

Result<std::vector<std::string>> LevelDocument::save_as(const std::string& file, bool overwrite) {
  std::map<std::string, std::string> copies;  // Old paths by new.
  const auto copy_named = [&](const std::string& from, const std::string& to, const char* key) {
    std::vector<std::string> names;
    if (parts_.contains(from)) find_texts(parts_.at(from).root, key, names);
    for (const std::string& name : names) copies[beside(to, name)] = beside(from, name);
  };
  copy_named(path_, file, "use");
  for (const auto& [to, from] : std::map(copies)) copy_named(from, to, "model");
  copy_named(path_, file, "model");
  copies[file] = path_;

  std::map<std::string, std::string> writes;
  std::map<std::string, Part> moved;
  for (const auto& [to, from] : copies) {
    const auto part = parts_.find(from);
    const auto text = part != parts_.end() ? part->second.text : read_file(from, std::size_t{1} << 30);
    TALUS_TRY(text);
    if (part != parts_.end()) moved[to] = {*text, *text, part->second.root};
    const auto there = read_file(to, std::size_t{1} << 30);
    if (there && *there == *text) continue;
    writes[to] = *text;
    if (overwrite || to == file) continue;
    if (there && to == from) return fail("{} has changes, which {} would get too; \"overwrite\" writes it", to, path_);
    if (there) return fail("{} would be replaced by a different file; \"overwrite\" does that", to);
    if (std::filesystem::path(to).lexically_relative(beside(file, ".")).string().starts_with(".."))
      return fail("{} would be made outside the folder of {}; \"overwrite\" does that", to, file);
  }
  std::vector<std::string> written;
  for (const auto& [to, text] : writes) {
    std::error_code ignored;  // The write reports it.
    std::filesystem::create_directories(std::filesystem::path(to).parent_path(), ignored);
    TALUS_TRY(write_file(to, text));
    written.push_back(to);
  }
  path_ = file;
  built_in_ = false;
  parts_ = std::move(moved);
  return written;
}

}  // namespace talus::gen
