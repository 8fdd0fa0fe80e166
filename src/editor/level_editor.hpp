#pragma once

#include "editor/graph_view.hpp"
#include "editor/inspector.hpp"
#include "editor/shape_tool.hpp"
#include "talus/client/client.hpp"

namespace talus::editor {

/// The level editor's panels, its keys, and saving.
class LevelEditor {
 public:
  /// `client` must outlive it.
  explicit LevelEditor(Client& client) : client_(client), queue_(client.host()) {}

  /// `ahead` is the point of the world in the middle of the view.
  void show(const ClientFrame& frame, const Lens& lens, const DVec3& ahead, Places& places);
  void ask_before_quitting() { question_ = Question::quit; }
  /// Whether the user has agreed to lose what is not saved.
  bool is_abandoned() const { return is_abandoned_; }
  bool is_busy() const { return !queue_.is_idle(); }
  Message status() const;

 private:
  enum class Question { none, quit, file_name, overwrite };

  void show_bar(const Vec2& corner, float width, const DVec3& ahead, Places& places);
  void show_question(Places& places);
  void take_keys();
  void save(const std::string& file, bool overwrite);

  Client& client_;
  EditQueue queue_;
  Inspector inspector_;
  GraphView graph_;
  ShapeTool shapes_;
  std::uint64_t gesture_ = 0;
  bool shows_graph_ = true;
  bool shows_shapes_ = true;
  float graph_share_ = 0.36F;  // Of the window's height.
  Question question_ = Question::none;
  std::string file_name_ = "my-level.json";
  std::string refused_file_;  // What `overwrite` is about; empty for the level's own.
  bool quits_once_saved_ = false;
  bool is_abandoned_ = false;
};

}  // namespace talus::editor
