#pragma once

#include "editor/field_rows.hpp"

namespace talus::editor {

/// The panel of rows: those of the selection, and those of the whole level.
class Inspector {
 public:
  void show(EditQueue& queue, const Snapshot& world, Places& places);

 private:
  void show_node(EditQueue& queue, const Snapshot& world, const gen::OutlineNode& node, Places& places);
  void show_shape(EditQueue& queue, const Snapshot& world, Places& places);
  void show_file(const EditQueue& queue, const std::string& pointer);

  std::string shown_;  // The selection of the last frame.
  std::string name_;   // As it is being typed.
  bool is_naming_ = false;
  std::string file_;  // A prefab's, and the other levels that use it.
  std::vector<std::string> users_;
};

}  // namespace talus::editor
