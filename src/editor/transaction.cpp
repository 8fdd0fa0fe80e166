#include "editor/transaction.hpp"

#include <charconv>
#include <cmath>

namespace talus::editor {
namespace {

// Where `pointer` leads once an item has come (+1) or gone (-1) at `item`.
std::string shifted(const std::string& pointer, const std::string& item, int by) {
  const std::string list = parent_of(item) + '/';
  if (index_of(item) < 0 || !pointer.starts_with(list)) return pointer;
  const std::string own = pointer.substr(0, pointer.find('/', list.size()));
  return index_of(own) < index_of(item) + (by < 0 ? 1 : 0) ? pointer : sibling_of(own, by) + pointer.substr(own.size());
}

}  // namespace

std::string parent_of(const std::string& pointer) { return pointer.substr(0, pointer.rfind('/')); }

int index_of(const std::string& pointer) {
  int index = -1;
  std::from_chars(pointer.data() + (pointer.rfind('/') + 1), pointer.data() + pointer.size(), index);
  return index;
}

std::string sibling_of(const std::string& pointer, int by) {
  return format_text("{}/{}", parent_of(pointer), index_of(pointer) + by);
}

bool is_within(const std::string& pointer, const std::string& outer) {
  return (pointer + '/').starts_with(outer + '/');
}

std::string number_json(double value) {
  std::string text = format_text("{:.6f}", std::round(value * 1e6) / 1e6 + 0.0);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

const gen::Json* Transaction::find(const std::string& pointer) const {
  const auto found = document_.find(pointer);
  return found ? found->value : nullptr;
}

void Transaction::refuse(std::string cause) {
  if (error_.empty()) error_ = std::move(cause);
}

void Transaction::apply(gen::LevelEdit edit) {
  if (!error_.empty()) return;
  if (const Result<> applied = document_.apply(edit); !applied) return refuse(applied.error().message);
  edits_.push_back(std::move(edit));
}

void Transaction::set(const std::string& pointer, const std::string& json) {
  const std::string parent = parent_of(pointer);
  if (!parent.empty() && find(parent) == nullptr) set(parent, "{}");
  apply({gen::LevelEdit::Kind::set, pointer, json});
}

void Transaction::insert(const std::string& pointer, const std::string& json) {
  if (find(parent_of(pointer)) == nullptr) set(parent_of(pointer), "[]");
  apply({gen::LevelEdit::Kind::insert, pointer, json});
  selection = shifted(selection, pointer, 1);
}

void Transaction::erase(const std::string& pointer) {
  apply({gen::LevelEdit::Kind::erase, pointer});
  selection = is_within(selection, pointer) ? "" : shifted(selection, pointer, -1);
}

std::string Transaction::move(const std::string& from, const std::string& to) {
  const auto found = document_.find(from);
  if (!found || (to != from && is_within(to, from))) refuse("it cannot go there");
  if (!error_.empty() || to == from || to == sibling_of(from, 1)) return from;
  const std::string text(found->text);
  const std::string selected = selection;
  const std::string target = shifted(to, from, -1);
  erase(from);
  insert(target, text);
  if (is_within(selected, from)) selection = target + selected.substr(from.size());
  return target;
}

}  // namespace talus::editor
