#include "editor/shape_tool.hpp"

#include <algorithm>

#include "talus/gen/level.hpp"

namespace talus::editor {
namespace {

constexpr double arrow_units = 80;  // On the screen, as are the next two.
constexpr float handle_reach = 12;
constexpr double least_shape_units = 14;
constexpr std::size_t max_shapes_drawn = 400;
constexpr std::array<ImU32, 3> axis_colors{IM_COL32(245, 95, 85, 255), IM_COL32(130, 220, 90, 255),
                                           IM_COL32(90, 160, 255, 255)};

}  // namespace

const gen::AuthoredShape* ShapeTool::selected(const std::string& pointer) const {
  const gen::AuthoredShape* found = nullptr;
  for (const gen::AuthoredShape& shape : shapes_) {
    if (shape.pointer == pointer && (found == nullptr || shape.placement == placement_)) found = &shape;
  }
  return found;
}

void ShapeTool::draw_shapes(const gen::AuthoredShape* chosen, const Lens& lens, bool shows_all) const {
  // The largest on the screen, and all those of the placement in hand.
  std::vector<std::pair<double, const gen::AuthoredShape*>> seen;
  for (const gen::AuthoredShape& shape : shapes_) {
    const DBox box = shape.placed().bounds();
    const bool is_near_kin = chosen != nullptr && !shape.placement.empty() && shape.placement == chosen->placement;
    const double units = is_near_kin ? 1e9 : max_component(box.size()) / lens.metres_per_unit(box.centre());
    const bool is_ahead = lens.project(box.centre()) || box.grown(max_component(box.size())).contains(lens.eye());
    if ((shows_all || is_near_kin) && is_ahead && units >= least_shape_units && shape.pointer != shape.placement)
      seen.emplace_back(units, &shape);
  }
  std::ranges::sort(seen, std::greater());
  seen.resize(std::min(seen.size(), max_shapes_drawn));
  for (const auto& [units, shape] : seen) {
    const int alpha = units == 1e9 ? 190 : 70;
    draw_lines(lens, wireframe(shape->placed()),
               shape->local.mode == gen::OpMode::cut ? IM_COL32(255, 130, 115, alpha) : IM_COL32(190, 235, 255, alpha),
               1);
  }
  if (chosen != nullptr) draw_lines(lens, wireframe(chosen->placed()), accent_color, 2);
}

std::optional<Handle> ShapeTool::draw_handles(const gen::AuthoredShape& shape, const Lens& lens, Places& places) const {
  ImDrawList& drawn = *ImGui::GetBackgroundDrawList();
  std::optional<Handle> hovered;
  for (const Handle& handle : handles_of(shape, arrow_units * lens.metres_per_unit(shape.placed().bounds().centre()))) {
    const std::optional<Vec2> at = lens.project(handle.at);
    if (!at) continue;
    const bool is_hot =
        drag_ ? drag_->handle.axis == handle.axis && drag_->handle.grows == handle.grows
              : !hovered && is_over_world() && glm::distance(*at, from_imgui(ImGui::GetIO().MousePos)) < handle_reach;
    if (is_hot) hovered = handle;
    const ImU32 color = is_hot ? IM_COL32_WHITE : axis_colors[handle.axis];
    places.note(format_text("{} {}", handle.grows ? "grow" : "move", "xyz"[handle.axis]), *at);
    if (handle.grows) {
      drawn.AddRectFilled(to_imgui(*at - 7.0F), to_imgui(*at + 7.0F), IM_COL32(0, 0, 0, 150), 3);
      drawn.AddRectFilled(to_imgui(*at - 5.5F), to_imgui(*at + 5.5F), color, 2);
      continue;
    }
    draw_lines(lens, std::array{Line(handle.origin, handle.at)}, color, 2.5F);
    const Vec2 along = *at - lens.project(handle.origin).value_or(*at);
    const Vec2 way = glm::length(along) > 1 ? glm::normalize(along) : Vec2(0, -1);
    const Vec2 side(-way.y * 7, way.x * 7);
    drawn.AddTriangleFilled(to_imgui(*at + way * 10.0F), to_imgui(*at - way * 6.0F + side),
                            to_imgui(*at - way * 6.0F - side), color);
  }
  return hovered;
}

// Another click goes on to the shape behind, and one with Shift takes the whole placement.
void ShapeTool::pick(EditQueue& queue, const Ray& ray) {
  const std::vector<std::size_t> along = shapes_along(shapes_, ray);
  if (along.empty()) return queue.selection.clear();
  const auto present = std::ranges::find(along, selected(queue.selection),
                                         [&](std::size_t index) { return &std::as_const(shapes_)[index]; });
  const bool takes_whole = ImGui::GetIO().KeyShift;
  const gen::AuthoredShape& next =
      shapes_[takes_whole || present == along.end() || present + 1 == along.end() ? along.front() : present[1]];
  placement_ = next.placement;
  queue.selection = takes_whole && !placement_.empty() ? placement_ : next.pointer;
}

void ShapeTool::show(EditQueue& queue, const Snapshot& world, const Lens& lens, bool shows_all, Places& places) {
  if (std::exchange(level_, world.level) != world.level) shapes_ = level_->shapes();
  const gen::AuthoredShape* chosen = selected(queue.selection);
  draw_shapes(chosen, lens, shows_all);
  // The shapes are the running level's, which may not be the document's.
  if (!queue.draft()->problem.empty() && !drag_) return;
  const std::optional<Handle> hovered = chosen != nullptr ? draw_handles(*chosen, lens, places) : std::nullopt;
  const Ray ray = lens.ray(from_imgui(ImGui::GetIO().MousePos));
  if (drag_) {
    const std::optional<double> to = ImGui::IsMousePosValid() ? distance_along(drag_->handle, ray) : std::nullopt;
    if (to && std::exchange(drag_->moved, *to - drag_->from) != *to - drag_->from)
      queue.change(
          [held = *drag_](Transaction& edits) { drag(edits, held.shape, held.json, held.handle, held.moved); });
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
    return;
  }
  if (!is_over_world() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  if (!hovered) return pick(queue, ray);
  const auto written = queue.document().find(chosen->pointer);
  if (const std::optional<double> from = distance_along(*hovered, ray); from && written && queue.is_idle())
    drag_ = {*chosen, *written->value, *hovered, *from};
}

}  // namespace talus::editor
