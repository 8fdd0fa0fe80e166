#pragma once

#include <deque>
#include <functional>

#include "editor/node_edits.hpp"
#include "talus/host/host_thread.hpp"
#include "talus/host/level_draft.hpp"

namespace talus::editor {

/// The editor's end of the host's queue of commands. It shows an edit at once, in its own copy of the document. One
/// command is with the host at a time, and of the steps of a drag that wait meanwhile only the last is sent.
class EditQueue {
 public:
  using Change = std::function<void(Transaction&)>;

  /// `host` must outlive it.
  explicit EditQueue(HostThread& host) : host_(host) {}

  /// Call first in a frame.
  void follow(std::shared_ptr<const LevelDraft> draft);
  /// Call last. It makes the changes, so that what was found in the document held until then. See `level_edit_command`.
  void flush(std::uint64_t gesture);

  /// Null until the host has opened the level's files; the next two need it.
  const LevelDraft* draft() const { return draft_.get(); }
  const gen::LevelDocument& document() const { return document_; }
  std::span<const gen::OutlineNode> outline() const { return outline_; }
  bool is_idle() const { return waiting_.empty(); }

  void change(Change make) { changes_.push_back(std::move(make)); }
  /// Runs after the edits so far. An error goes to `notice` unless there is an `on_reply`.
  void request(Message command, std::function<void(const Reply&)> on_reply = {});

  std::string selection;  ///< The pointer of a node, op or placement, or empty.
  std::string notice;     ///< What came of the last thing that was asked for.

 private:
  struct Request {
    Message command;
    std::function<void(const Reply&)> on_reply;
    std::uint64_t gesture = 0;
    std::vector<gen::LevelEdit> edits;
  };

  void adopt(gen::LevelDocument document);
  void enqueue(const std::vector<gen::LevelEdit>& edits, std::uint64_t gesture);
  void send();

  HostThread& host_;
  std::shared_ptr<const LevelDraft> draft_;
  bool is_ahead_ = false;  // The document has edits that `draft_` may lack.
  gen::LevelDocument document_;
  std::vector<gen::OutlineNode> outline_;
  std::vector<Change> changes_;
  std::deque<Request> waiting_;  // The first is with the host.
};

inline void change_graph(EditQueue& queue, std::function<void(NodeEdits&)> make) {
  queue.change([kinds = queue.draft()->kinds, make = std::move(make)](Transaction& edits) {
    NodeEdits graph(edits, *kinds);
    make(graph);
  });
}

}  // namespace talus::editor
