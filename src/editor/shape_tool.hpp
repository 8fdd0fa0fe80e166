#pragma once

#include "editor/edit_queue.hpp"
#include "editor/shape_geometry.hpp"
#include "editor/widgets.hpp"

namespace talus::editor {

/// Draws a level's shapes over the world, and lets the pointer pick and drag them.
class ShapeTool {
 public:
  /// Unless `shows_all`, only the shapes of the selected placement are drawn.
  void show(EditQueue& queue, const Snapshot& world, const Lens& lens, bool shows_all, Places& places);

 private:
  struct Drag {
    gen::AuthoredShape shape;
    gen::Json json;
    Handle handle;
    double from;  // Metres along the handle.
    double moved = 0;
  };

  const gen::AuthoredShape* selected(const std::string& pointer) const;
  void draw_shapes(const gen::AuthoredShape* chosen, const Lens& lens, bool shows_all) const;
  std::optional<Handle> draw_handles(const gen::AuthoredShape& shape, const Lens& lens, Places& places) const;
  void pick(EditQueue& queue, const Ray& ray);

  std::shared_ptr<const Level> level_;
  std::vector<gen::AuthoredShape> shapes_;
  std::string placement_;  // Which of a prefab's copies has the handles.
  std::optional<Drag> drag_;
};

}  // namespace talus::editor
