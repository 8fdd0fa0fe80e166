#include "editor/graph_layout.hpp"

#include <algorithm>
#include <map>

namespace talus::editor {
namespace {

constexpr Vec2 box_gap(44, 14);
constexpr float frame_margin = 10;
constexpr float frame_title = 22;

// Each node stands right of its sources. One that only feeds others, such as a mask, is then drawn up to its first
// reader.
std::vector<int> columns_of(std::span<const gen::OutlineNode> nodes) {
  std::vector<int> columns(nodes.size());
  const auto for_each_source = [&](int reader, auto visit) {
    for (const gen::OutlinePort& port : nodes[reader].ports) {
      for (const int source : port.sources) {
        if (source < reader) visit(source);
      }
    }
  };
  for (int node = 0; node < std::ssize(nodes); ++node)
    for_each_source(node, [&](int source) { columns[node] = std::max(columns[node], columns[source] + 1); });
  std::vector<int> latest(nodes.size(), std::numeric_limits<int>::max());
  for (int node = static_cast<int>(nodes.size()) - 1; node >= 0; --node) {
    if (latest[node] != std::numeric_limits<int>::max()) columns[node] = latest[node];
    for_each_source(node, [&](int source) { latest[source] = std::min(latest[source], columns[node] - 1); });
  }
  return columns;
}

// A scope's own nodes take a band across the graph, and each scope within it a band below that. Returns the bottom.
float lay_out_band(std::span<const gen::OutlineNode> nodes, const std::vector<int>& columns, int scope, float top,
                   std::vector<GraphBox>& boxes) {
  std::map<int, float> free_from;  // By column.
  float bottom = top;
  for (const bool on_top : {true, false}) {
    for (int node = 0; node < std::ssize(nodes); ++node) {
      const bool is_spine = nodes[node].kind != nullptr &&
                            std::ranges::contains(nodes[node].ports, nodes[node].kind->output, &gen::OutlinePort::type);
      if (nodes[node].scope != scope || nodes[node].is_scope || is_spine != on_top) continue;
      float& y = free_from.try_emplace(columns[node], top).first->second;
      const Vec2 corner(static_cast<float>(columns[node]) * (GraphBox::width + box_gap.x), y);
      boxes[node] = {corner,
                     corner + Vec2(GraphBox::width,
                                   GraphBox::title + GraphBox::row * static_cast<float>(nodes[node].ports.size()) + 4)};
      y = boxes[node].max.y + box_gap.y;
      bottom = std::max(bottom, y);
    }
  }
  for (int inner = 0; inner < std::ssize(nodes); ++inner) {
    if (nodes[inner].scope != scope || !nodes[inner].is_scope) continue;
    const float end = lay_out_band(nodes, columns, inner, bottom + frame_title, boxes);
    Vec2 across(1e9F, GraphBox::width);
    for (int node = inner; node < std::ssize(nodes); ++node) {
      if (nodes[node].scope == inner)
        across = {std::min(across.x, boxes[node].min.x), std::max(across.y, boxes[node].max.x)};
    }
    boxes[inner] = {{std::min(across.x, across.y - GraphBox::width) - frame_margin, bottom},
                    {across.y + frame_margin, end}};
    bottom = end + box_gap.y;
  }
  return bottom;
}

}  // namespace

std::vector<GraphBox> lay_out(std::span<const gen::OutlineNode> nodes) {
  std::vector<GraphBox> boxes(nodes.size());
  lay_out_band(nodes, columns_of(nodes), -1, 0, boxes);
  return boxes;
}

}  // namespace talus::editor
