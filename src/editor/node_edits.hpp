#pragma once

#include "editor/transaction.hpp"
#include "talus/gen/detail/outline.hpp"

namespace talus::editor {

/// Changes to a level's graph. Each leaves the wires of running values as the order of the nodes demands.
class NodeEdits {
 public:
  /// Both must outlive it.
  NodeEdits(Transaction& edits, const gen::NodeRegistry& kinds) : edits_(edits), kinds_(kinds) {}

  /// A node of a kind, or a scope for "region": after the selection if it can act there, or else at the end of its
  /// sort. It is then the selection.
  void add(const std::string& kind);
  void remove(const std::string& pointer);
  void move(const std::string& from, const std::string& to);
  void rename(const std::string& pointer, const std::string& name);
  /// Moves one of the two if the order does not allow it.
  void connect(const std::string& source, const std::string& reader, const std::string& port);
  void disconnect(const std::string& reader, const std::string& port, const std::string& source_name);
  /// Also drops wires that lead nowhere, and gives an empty port that is needed the latest node that suits it.
  void mend();

 private:
  using Outline = std::vector<gen::OutlineNode>;

  Outline outline() const { return gen::outline_of(*edits_.find(""), kinds_); }
  std::string fresh_node(const gen::NodeKind& kind) const;
  std::string unused_name(const std::string& stem) const;
  std::string place_for(const gen::NodeKind* kind) const;
  void set_wire(const std::string& reader, const std::string& port, const std::vector<std::string>& names);
  bool mend_node(const Outline& nodes, int reader);
  bool mend_port(const Outline& nodes, int reader, const gen::OutlinePort& port);

  Transaction& edits_;
  const gen::NodeRegistry& kinds_;
};

/// Gives a prefab another name, in all that refers to it too.
void rename_prefab(Transaction& edits, const std::string& pointer, const std::string& name);

}  // namespace talus::editor
