#include "editor/edit_queue.hpp"

#include <algorithm>
#include <utility>

namespace talus::editor {

void EditQueue::adopt(gen::LevelDocument document) {
  document_ = std::move(document);
  outline_ = gen::outline_of(*document_.find("").value().value, *draft_->kinds);
  if (!document_.find(selection)) selection.clear();
}

void EditQueue::follow(std::shared_ptr<const LevelDraft> draft) {
  if (!is_idle() || (draft == draft_ && !is_ahead_)) return;
  is_ahead_ = false;
  draft_ = std::move(draft);
  if (!draft_) return;
  // An undo or a reload may have moved the selected node.
  const auto before = std::ranges::find(outline_, selection, &gen::OutlineNode::pointer);
  const std::string name = before != outline_.end() ? before->name : "";
  adopt(draft_->document);
  if (!name.empty() && std::ranges::count(outline_, name, &gen::OutlineNode::name) == 1)
    selection = std::ranges::find(outline_, name, &gen::OutlineNode::name)->pointer;
}

void EditQueue::send() {
  const Request& next = waiting_.front();
  host_.post(next.edits.empty() ? next.command : level_edit_command(next.edits, next.gesture),
             [this](const Reply& reply) {
               const Request answered = std::move(waiting_.front());
               waiting_.pop_front();
               if (!waiting_.empty()) send();
               if (answered.on_reply) return answered.on_reply(reply);
               if (reply.error) notice = reply.error->message;
             });
}

void EditQueue::request(Message command, std::function<void(const Reply&)> on_reply) {
  waiting_.push_back({std::move(command), std::move(on_reply)});
  if (waiting_.size() == 1) send();
}

void EditQueue::enqueue(const std::vector<gen::LevelEdit>& edits, std::uint64_t gesture) {
  if (waiting_.size() < 2 || waiting_.back().gesture != gesture) waiting_.push_back({.gesture = gesture});
  std::vector<gen::LevelEdit>& all = waiting_.back().edits;
  for (const gen::LevelEdit& edit : edits) {
    const bool replaces_last = !all.empty() && edit.kind == gen::LevelEdit::Kind::set && all.back().kind == edit.kind &&
                               all.back().path == edit.path;
    (replaces_last ? all.back() : all.emplace_back()) = edit;
  }
  if (waiting_.size() == 1) send();
}

void EditQueue::flush(std::uint64_t gesture) {
  if (changes_.empty()) return;
  Transaction transaction(document_);
  transaction.selection = selection;
  for (const Change& make : std::exchange(changes_, {})) make(transaction);
  notice = transaction.error();
  if (!notice.empty() || transaction.edits().empty()) return;
  selection = transaction.selection;
  is_ahead_ = true;
  adopt(transaction.document());
  enqueue(transaction.edits(), gesture);
}

}  // namespace talus::editor
