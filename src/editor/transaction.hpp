#pragma once

#include "talus/gen/document.hpp"

namespace talus::editor {

/// Edits that go to the host together. They are tried on a document, so each can depend on those before it.
class Transaction {
 public:
  explicit Transaction(gen::LevelDocument start) : document_(std::move(start)) {}

  /// Adds the objects on the way that are missing.
  void set(const std::string& pointer, const std::string& json);
  /// Adds the list if it is missing.
  void insert(const std::string& pointer, const std::string& json);
  void erase(const std::string& pointer);
  /// Takes an item to before another place in a list, and returns where it then is.
  std::string move(const std::string& from, const std::string& to);
  void refuse(std::string cause);

  /// Null if nothing is there. It lasts until the next edit.
  const gen::Json* find(const std::string& pointer) const;
  const gen::LevelDocument& document() const { return document_; }
  const std::vector<gen::LevelEdit>& edits() const { return edits_; }
  /// Of the first that failed. Later ones are then not tried.
  const std::string& error() const { return error_; }

  /// A place that stays on its value as lists change around it. It is emptied if that is erased.
  std::string selection;

 private:
  void apply(gen::LevelEdit edit);

  gen::LevelDocument document_;
  std::vector<gen::LevelEdit> edits_;
  std::string error_;
};

std::string parent_of(const std::string& pointer);
/// Its last step as an index, or -1.
int index_of(const std::string& pointer);
/// The place `by` items further on in the same list.
std::string sibling_of(const std::string& pointer, int by);
/// Whether it is `outer`, or within it.
bool is_within(const std::string& pointer, const std::string& outer);

/// A short number for a file: no more than six decimals, and none that are 0.
std::string number_json(double value);

}  // namespace talus::editor
