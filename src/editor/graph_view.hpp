#pragma once

#include "editor/edit_queue.hpp"
#include "editor/graph_layout.hpp"
#include "editor/widgets.hpp"

namespace talus::editor {

/// The panel that shows a level's nodes as boxes and wires.
class GraphView {
 public:
  void show(EditQueue& queue, Places& places);

 private:
  /// What is under the pointer: a node, and perhaps one of its ports.
  struct Spot {
    static constexpr int body = -2;
    static constexpr int output = -1;

    int node = -1;
    int port = body;
  };

  Vec2 on_screen(const Vec2& point) const { return corner_ + (point - pan_) * zoom_; }
  Vec2 socket(const Spot& spot) const {
    return on_screen(spot.port >= 0 ? boxes_[spot.node].input(spot.port) : boxes_[spot.node].output());
  }
  Spot spot_at(std::span<const gen::OutlineNode> nodes, const Vec2& point) const;
  void frame_all();
  void reveal(const GraphBox& box);
  void interact(EditQueue& queue);
  void finish_wire(EditQueue& queue, const Spot& from, const Spot& to) const;
  void draw_node(const gen::OutlineNode& node, int index, ImU32 edge, Places& places) const;
  void draw_wire(const Vec2& from, const Vec2& to, ImU32 color) const;
  void draw(const EditQueue& queue, Places& places) const;
  void show_add_menu(EditQueue& queue, Places& places);

  std::vector<GraphBox> boxes_;
  Vec2 corner_{0};  // Of the canvas, on the screen.
  Vec2 size_{0};
  Vec2 pan_{0};     // The point of the graph at that corner.
  float zoom_ = 0;  // 0 before the first frame.
  Spot held_;
  std::string revealed_;
  std::string search_;
};

}  // namespace talus::editor
