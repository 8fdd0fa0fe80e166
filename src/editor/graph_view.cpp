#include "editor/graph_view.hpp"

#include <algorithm>
#include <cmath>

namespace talus::editor {
namespace {

using gen::OutlineNode;

constexpr float least_zoom = 0.12F;
constexpr float readable_zoom = 0.75F;
constexpr float socket_reach = 9;  // On the screen.

ImU32 color_of_type(const std::string& type, float alpha = 1) {
  constexpr std::array<std::pair<std::string_view, float>, 5> hues{
      {{"height", 0.3F}, {"sdf", 0.08F}, {"warp", 0.57F}, {"mask", 0.8F}, {"regions", 0.15F}}};
  const auto known = std::ranges::find(hues, type, &std::pair<std::string_view, float>::first);
  Hasher hasher;
  hasher.text(type);
  return ImColor::HSV(known != hues.end() ? known->second : unit_float(hasher.digest()), type.empty() ? 0 : 0.55F,
                      0.92F, alpha);
}

// Whether a message, such as `a.json:3: node 5 "hills": ...`, is about this node.
bool is_blamed(const EditQueue& queue, const OutlineNode& node) {
  const auto step = [](const OutlineNode& one) {
    return format_text(": node {} {}", index_of(one.pointer) + 1, one.name.empty() ? "(" : '"' + one.name + '"');
  };
  const std::string& problem = queue.draft()->problem;
  return problem.contains(step(node)) && (node.scope < 0 || problem.contains(step(queue.outline()[node.scope])));
}

}  // namespace

void GraphView::frame_all() {
  Vec2 high(1);
  for (const GraphBox& box : boxes_) high = glm::max(high, box.max + 16.0F);
  zoom_ = std::clamp(std::min(size_.x / (high.x + 16), size_.y / high.y), least_zoom, 1.0F);
  pan_ = {-16, -4};
}

void GraphView::reveal(const GraphBox& box) {
  pan_ = glm::min(glm::max(pan_, box.max + 12.0F - size_ / zoom_), box.min - 12.0F);
}

GraphView::Spot GraphView::spot_at(std::span<const OutlineNode> nodes, const Vec2& point) const {
  Spot found;
  float nearest = socket_reach;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    const Vec2 within = (point - corner_) / zoom_ + pan_;
    if (nearest == socket_reach && boxes_[node].contains(within) &&
        (!nodes[node].is_scope || within.y < boxes_[node].min.y + 22))
      found = {node};
    const bool gives = nodes[node].kind != nullptr && !nodes[node].kind->output.empty();
    for (int port = gives ? Spot::output : 0; port < std::ssize(nodes[node].ports); ++port) {
      const float distance = glm::distance(point, socket({node, port}));
      if (distance >= nearest) continue;
      nearest = distance;
      found = {node, port};
    }
  }
  return found;
}

// A wire may be drawn from either end. Let go on a box, it takes the first port that suits; on nothing, it unplugs.
void GraphView::finish_wire(EditQueue& queue, const Spot& from, const Spot& to) const {
  const std::span<const OutlineNode> nodes = queue.outline();
  if (to.node < 0 && from.port >= 0 && !nodes[from.node].ports[from.port].running) {
    const gen::OutlinePort& port = nodes[from.node].ports[from.port];
    for (const int source : port.sources)
      change_graph(queue, [reader = nodes[from.node].pointer, key = port.name,
                           name = nodes[source].name](NodeEdits& graph) { graph.disconnect(reader, key, name); });
  }
  if (to.node < 0 || to.node == from.node) return;
  const OutlineNode& source = nodes[from.port >= 0 ? to.node : from.node];
  const Spot input = from.port >= 0 ? from : to;
  const std::vector<gen::OutlinePort>& ports = nodes[input.node].ports;
  if (source.kind == nullptr) return;
  const auto port = input.port >= 0 ? ports.begin() + input.port
                                    : std::ranges::find(ports, source.kind->output, &gen::OutlinePort::type);
  if (port == ports.end()) {
    queue.notice = format_text("It has no port for {}", source.kind->output);
    return;
  }
  change_graph(queue, [giver = source.pointer, reader = nodes[input.node].pointer, key = port->name](NodeEdits& graph) {
    graph.connect(giver, reader, key);
  });
}

void GraphView::interact(EditQueue& queue) {
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 pointer = from_imgui(io.MousePos);
  const std::span<const OutlineNode> nodes = queue.outline();
  if (held_.node >= std::ssize(nodes) || (held_.node >= 0 && held_.port >= std::ssize(nodes[held_.node].ports)))
    held_ = {};
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const Vec2 anchor = (pointer - corner_) / zoom_ + pan_;
    zoom_ = std::clamp(zoom_ * std::pow(1.2F, io.MouseWheel), least_zoom, 2.0F);
    pan_ = anchor - (pointer - corner_) / zoom_;
  }
  if (ImGui::IsItemActivated()) {
    held_ = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? spot_at(nodes, pointer) : Spot();
    if (held_.node >= 0 && held_.port == Spot::body) revealed_ = queue.selection = nodes[held_.node].pointer;
  } else if (ImGui::IsItemActive() && held_.port == Spot::body) {
    pan_ -= from_imgui(io.MouseDelta) / zoom_;
  }
  if (ImGui::IsItemDeactivated() && held_.port != Spot::body)
    finish_wire(queue, std::exchange(held_, {}), spot_at(nodes, pointer));
  if (const Spot spot = spot_at(nodes, pointer); spot.node >= 0 && nodes[spot.node].kind != nullptr)
    tooltip(nodes[spot.node].kind->description);
}

void GraphView::draw_wire(const Vec2& from, const Vec2& to, ImU32 color) const {
  const Vec2 pull(std::max(std::abs(to.x - from.x) * 0.4F, 20 * zoom_), 0);
  ImGui::GetWindowDrawList()->AddBezierCubic(to_imgui(from), to_imgui(from + pull), to_imgui(to - pull), to_imgui(to),
                                             color, std::max(1.0F, 2 * zoom_));
}

void GraphView::draw_node(const OutlineNode& node, int index, ImU32 edge, Places& places) const {
  ImDrawList& drawn = *ImGui::GetWindowDrawList();
  const GraphBox& box = boxes_[index];
  const ImVec2 min = to_imgui(on_screen(box.min));
  const ImVec2 max = to_imgui(on_screen(box.max));
  if (!ImGui::IsRectVisible(min, max)) return;
  const auto text = [&](const Vec2& at, ImU32 color, const std::string& words) {
    const ImVec4 clip(min.x, min.y, max.x - 6 * zoom_, max.y);
    if (zoom_ > 0.35F)
      drawn.AddText(nullptr, std::round(15 * zoom_), to_imgui(glm::round(on_screen(at))), color, words.c_str(), nullptr,
                    0, &clip);
  };
  const ImU32 quiet = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  const std::string kind = node.kind != nullptr ? node.kind->name : node.is_scope ? "region" : "?";
  const std::string& title = node.name.empty() ? kind : node.name;
  places.note("node " + title, on_screen(box.min + Vec2(GraphBox::width / 2, 12)));
  drawn.AddRectFilled(min, max, node.is_scope ? IM_COL32(255, 255, 255, 14) : IM_COL32(36, 43, 54, 245), 6 * zoom_);
  if (node.kind != nullptr)
    drawn.AddRectFilled(min, {max.x, min.y + (GraphBox::title - 2) * zoom_}, color_of_type(node.kind->output, 0.22F),
                        6 * zoom_, ImDrawFlags_RoundCornersTop);
  drawn.AddRect(min, max, edge != 0 ? edge : IM_COL32(255, 255, 255, 40), 6 * zoom_, edge != 0 ? 2.0F : 1.0F);
  text(box.min + Vec2(9, 3), IM_COL32_WHITE, title);
  if (!node.is_scope && title != kind) text(box.min + Vec2(9, 18), quiet, kind);
  const auto plug = [&](int port, const std::string& type, const std::string& name, bool is_filled) {
    const ImVec2 at = to_imgui(socket({index, port}));
    drawn.AddCircleFilled(at, 4.5F * zoom_, color_of_type(type));
    if (!is_filled) drawn.AddCircleFilled(at, 3 * zoom_, IM_COL32(20, 24, 30, 255));
    places.note(format_text("port {} {}", title, name), from_imgui(at));
  };
  for (int port = 0; port < std::ssize(node.ports); ++port) {
    plug(port, node.ports[port].type, node.ports[port].name, !node.ports[port].sources.empty());
    text(box.input(port) + Vec2(9, -8), quiet, node.ports[port].name);
  }
  if (node.kind != nullptr && !node.kind->output.empty()) plug(Spot::output, node.kind->output, "out", true);
}

void GraphView::draw(const EditQueue& queue, Places& places) const {
  const std::span<const OutlineNode> nodes = queue.outline();
  for (int reader = 0; reader < std::ssize(nodes); ++reader) {
    for (int port = 0; port < std::ssize(nodes[reader].ports); ++port) {
      for (const int source : nodes[reader].ports[port].sources) {
        const bool is_chosen = nodes[reader].pointer == queue.selection || nodes[source].pointer == queue.selection;
        const bool is_long = boxes_[reader].min.x - boxes_[source].max.x > GraphBox::width;
        draw_wire(socket({source, Spot::output}), socket({reader, port}),
                  color_of_type(nodes[reader].ports[port].type, is_chosen ? 1
                                                                : is_long ? 0.2F
                                                                          : 0.6F));
      }
    }
  }
  for (int index = 0; const OutlineNode& node : nodes)
    draw_node(node, index++,
              is_blamed(queue, node)            ? problem_color
              : node.pointer == queue.selection ? accent_color
                                                : 0,
              places);
  if (held_.port == Spot::body) return;
  const Vec2 pointer = from_imgui(ImGui::GetIO().MousePos);
  held_.port >= 0 ? draw_wire(pointer, socket(held_), accent_color) : draw_wire(socket(held_), pointer, accent_color);
}

void GraphView::show_add_menu(EditQueue& queue, Places& places) {
  ImGui::SetNextWindowSize({300, 330});
  if (!ImGui::BeginPopup("add")) return;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  text_box("##search", search_, "Search");
  places.note("Search");
  std::vector<std::pair<std::string, std::string>> found{{"region", gen::scope_schema().description}};
  for (const gen::NodeKind& kind : queue.draft()->kinds->kinds()) found.emplace_back(kind.name, kind.description);
  std::erase_if(found,
                [&](const auto& kind) { return !kind.first.contains(search_) && !kind.second.contains(search_); });
  std::ranges::sort(found, {}, [&](const auto& kind) { return std::pair(kind.first.find(search_), kind.first); });
  ImGui::BeginChild("kinds");
  for (const auto& [name, about] : found) {
    const bool is_first = name == found.front().first && !search_.empty();
    if (ImGui::Selectable(name.c_str(), is_first) || (is_first && ImGui::IsKeyPressed(ImGuiKey_Enter))) {
      change_graph(queue, [kind = name](NodeEdits& graph) { graph.add(kind); });
      ImGui::CloseCurrentPopup();
    }
    tooltip(about);
  }
  ImGui::EndChild();
  ImGui::EndPopup();
}

void GraphView::show(EditQueue& queue, Places& places) {
  if (button(places, "Add node")) {
    search_.clear();
    ImGui::OpenPopup("add");
  }
  show_add_menu(queue, places);
  ImGui::SameLine();
  const bool fits = button(places, "Fit");
  ImGui::SameLine();
  ImGui::TextDisabled("Drag to pan, or from a dot to wire. The wheel zooms.");
  corner_ = from_imgui(ImGui::GetCursorScreenPos());
  size_ = glm::max(from_imgui(ImGui::GetContentRegionAvail()), 1.0F);
  boxes_ = lay_out(queue.outline());
  const bool is_first = zoom_ == 0;
  if (fits || is_first) frame_all();
  if (is_first) zoom_ = std::max(zoom_, readable_zoom);
  const auto selected = std::ranges::find(queue.outline(), queue.selection, &OutlineNode::pointer);
  if (std::exchange(revealed_, queue.selection) != queue.selection && selected != queue.outline().end())
    reveal(boxes_[selected - queue.outline().begin()]);

  ImGui::InvisibleButton(
      "canvas", to_imgui(size_),
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  interact(queue);
  ImGui::PushClipRect(to_imgui(corner_), to_imgui(corner_ + size_), true);
  draw(queue, places);
  ImGui::PopClipRect();
}

}  // namespace talus::editor
