#include "editor/voxel_editor.hpp"

#include <algorithm>
#include <cmath>

#include "editor/shape_geometry.hpp"
#include "talus/core/files.hpp"

namespace talus::editor {
namespace {

constexpr std::array tool_names{"Paint", "Erase", "Recolour", "Pick", "Select", "Paste"};
constexpr std::array tool_hints{"Click or drag to add voxels.",
                                "Click or drag to remove voxels. Nothing comes loose.",
                                "Click or drag to colour what is there.",
                                "Click a voxel to take its material and colour.",
                                "Click two corners, then adjust them here.",
                                "Click to place the copy. R turns it."};
constexpr std::array form_names{"Sphere", "Box", "Line"};
constexpr float max_brush_voxels = 48;  // In a radius.
constexpr float dab_spacing = 6;  // On the screen. A brush that is held still would otherwise climb its own paint.

gen::Op box_op(const DBox& box) { return {.center = box.centre(), .half = box.size() / 2.0}; }

// And not a drag, which looks around.
bool is_right_click() {
  return ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Right] < 9;
}

// A row of buttons, of which one is lit.
template <class Enum, std::size_t Count>
std::optional<Enum> choice_row(const std::array<const char*, Count>& names, Enum present, Places& places) {
  std::optional<Enum> chosen;
  for (std::size_t i = 0; i < Count; ++i) {
    if (i % 3 > 0) ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(static_cast<Enum>(i) == present ? ImGuiCol_SliderGrab : ImGuiCol_Button));
    if (ImGui::Button(names[i], {84, 0})) chosen = static_cast<Enum>(i);
    ImGui::PopStyleColor();
    places.note(names[i]);
  }
  return chosen;
}

}  // namespace

void VoxelEditor::ask(const Message& command, std::function<void(const Reply&)> then) {
  host_.post(command, [this, then = std::move(then)](const Reply& reply) {
    notice_ = reply.error ? reply.error->message : "";
    if (!reply.error && then) then(reply);
  });
}

bool VoxelEditor::cancel() {
  if (std::exchange(dabbed_, std::nullopt)) host_.post(Message::command("stroke").add("open", false));
  return std::exchange(anchor_, std::nullopt).has_value();
}

void VoxelEditor::choose(Tool tool) {
  cancel();
  if (tool == Tool::paste && !copied_) {
    notice_ = "Select something and copy it first";
  } else {
    tool_ = tool;
  }
}

void VoxelEditor::copy() {
  ask(Message::command("copy").add("box", selection_), [this](const Reply& reply) {
    copied_ = triple_in(reply, "size");
    turns_ = 0;
    choose(Tool::paste);
  });
}

void VoxelEditor::show_paint(const Snapshot& world, Places& places) {
  ImGui::SeparatorText("Brush");
  form_ = choice_row(form_names, form_, places).value_or(form_);
  const auto size = static_cast<float>(world.voxel_size);
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat("##radius", &radius_, size / 2, max_brush_voxels * size, "radius %.2f m",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  if (tool_ == Tool::erase) return;
  if (tool_ == Tool::paint) {
    ImGui::SetNextItemWidth(-1);
    const bool is_open = ImGui::BeginCombo("##material", material_.c_str(), ImGuiComboFlags_HeightLarge);
    if (!is_open) places.note("Material");
    for (const Material& material : world.palette->materials().all().subspan(1, is_open ? std::dynamic_extent : 0)) {
      swatch(material.look.color);
      if (ImGui::Selectable(material.name.c_str(), material.name == material_)) material_ = material.name;
      places.note("choose " + material.name);
    }
    if (is_open) ImGui::EndCombo();
    ImGui::Checkbox("In a colour of my own", &has_color_);
  }
  ImGui::SetNextItemWidth(-1);
  if (has_color_ || tool_ == Tool::recolor) color_box("##color", color_);
}

void VoxelEditor::show_selection(Places& places) {
  ImGui::SeparatorText("Selection");
  for (const auto& [name, corner] : {std::pair("from", &selection_.min), {"to", &selection_.max}}) {
    ImGui::SetNextItemWidth(-44);
    ImGui::DragScalarN(name, ImGuiDataType_Double, &corner->x, 3, 0.03F, nullptr, nullptr, "%.1f");
  }
  selection_.max = glm::max(selection_.max, selection_.min + 0.05);
  if (button(places, "Copy")) copy();
  ImGui::SameLine();
  if (button(places, "Clear")) ask(Message::command("fill").add("box", selection_).add("material", "air"));
  ImGui::SetNextItemWidth(-70);
  text_box("##file", file_);
  places.note("File");
  tooltip("A model (.vox, .schem or .glb), or a prefab (.json) with a .vox beside it");
  ImGui::SameLine();
  if (!button(places, "Export")) return;
  if (SourceFiles().has(file_) && std::exchange(file_to_replace_, file_) != file_) {
    notice_ = file_ + " exists. Export again to replace it";
    return;
  }
  file_to_replace_.clear();
  ask(Message::command("export").add("box", selection_).add("file", file_),
      [this, file = file_](const Reply&) { notice_ = "Wrote " + file; });
}

void VoxelEditor::show_panel(const Snapshot& world, Places& places) {
  begin_panel("Voxels", Vec2(8), {292, 0});
  if (const auto tool = choice_row(tool_names, tool_, places)) choose(*tool);
  const ImU32 quiet = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  wrapped_text(quiet, tool_hints[static_cast<int>(tool_)]);
  if (tool_ <= Tool::recolor) show_paint(world, places);
  if (tool_ == Tool::paste && button(places, "Turn")) ++turns_;
  if (!selection_.empty()) show_selection(places);
  ImGui::Separator();
  if (!notice_.empty()) wrapped_text(accent_color, notice_);
  wrapped_text(
      quiet,
      "1 to 6: tools. Wheel: radius.\nCtrl+Z, Ctrl+Y: undo, redo.\nRight drag: look. E: play.\nWASD, Space, C: fly.");
  ImGui::End();
}

void VoxelEditor::take_keys(double voxel_size) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto size = static_cast<float>(voxel_size);
  radius_ = std::clamp((radius_ > 0 ? radius_ : 5 * size) * std::pow(1.2F, is_over_world() ? io.MouseWheel : 0),
                       size / 2, max_brush_voxels * size);
  if (io.WantTextInput) return;
  const auto pressed = [](int key) { return ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), false); };
  for (int tool = 0; tool < std::ssize(tool_names); ++tool) {
    if (pressed(ImGuiKey_1 + tool)) choose(static_cast<Tool>(tool));
  }
  if (pressed(ImGuiKey_R)) ++turns_;
  if (!io.KeyCtrl || dabbed_) return;
  if (pressed(ImGuiKey_Z) || pressed(ImGuiKey_Y))
    ask(Message::command(pressed(ImGuiKey_Y) || io.KeyShift ? "redo" : "undo"));
  if (pressed(ImGuiKey_C) && !selection_.empty()) copy();
  if (pressed(ImGuiKey_V)) choose(Tool::paste);
}

void VoxelEditor::use_brush(const DVec3& at, const Lens& lens) {
  const DBox box = DBox{at, at}.grown(radius_);
  const gen::Op ball{.shape = gen::OpShape::capsule,
                     .center = anchor_.value_or(at),
                     .end = at,
                     .radius = radius_,
                     .end_radius = radius_};
  draw_lines(lens, wireframe(form_ == Form::box ? box_op(box) : ball),
             tool_ == Tool::erase ? problem_color : accent_color, 1.5F);
  const Vec2 pointer = from_imgui(ImGui::GetIO().MousePos);
  const bool clicks = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (!clicks && (!dabbed_ || glm::distance(*dabbed_, pointer) < dab_spacing)) return;
  if (form_ == Form::line && !anchor_) {
    anchor_ = at;
    return;
  }
  if (form_ != Form::line && !std::exchange(dabbed_, pointer)) host_.post(Message::command("stroke"));
  Message command = Message::command("brush").add(form_ == Form::box ? Shape(box) : Capsule{ball.center, at, radius_});
  if (tool_ != Tool::recolor) command.add("material", tool_ == Tool::erase ? "air" : material_);
  if (tool_ == Tool::recolor || (tool_ == Tool::paint && has_color_)) command.add("color", glm::min(color_, 1.0F));
  anchor_.reset();
  ask(command);
}

void VoxelEditor::use_selection(const DBox& voxel, const Lens& lens) {
  const DBox box = anchor_ ? voxel.merged(voxel.moved(*anchor_ - voxel.centre())) : voxel;
  draw_lines(lens, wireframe(box_op(box)), accent_color, 1.5F);
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  if (anchor_) selection_ = box;
  anchor_ = anchor_ ? std::nullopt : std::optional(voxel.centre());
}

// It rests against the face that is pointed at.
void VoxelEditor::use_clipboard(const SurfacePoint& hit, double voxel_size, const Lens& lens) {
  DVec3 size = copied_.value_or(DVec3(0));
  if (turns_ % 2 == 1) std::swap(size.x, size.z);
  const DVec3 corner = glm::round((hit.at + (hit.normal - 1.0) * size / 2.0) / voxel_size) * voxel_size;
  draw_lines(lens, wireframe(box_op({corner, corner + size})), accent_color, 1.5F);
  const DVec3 top = corner + size * DVec3(0.5, 1, 0.5);
  draw_lines(lens, std::array{Line(top, top + gen::Yaw::from_degrees(90 * turns_).turn({0.5, 0, 0}) * size)},
             accent_color, 3);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    ask(Message::command("paste").add("at", corner).add("turns", turns_ % 4));
}

void VoxelEditor::show(const Snapshot& world, const Lens& lens, Places& places) {
  take_keys(world.voxel_size);
  show_panel(world, places);
  if (form_ != Form::line && tool_ != Tool::select) anchor_.reset();
  if (dabbed_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) cancel();
  if (!selection_.empty()) draw_lines(lens, wireframe(box_op(selection_)), IM_COL32(190, 235, 255, 255), 1.5F);
  const std::optional<SurfacePoint> hit =
      is_over_world() ? probe_.follow(lens.ray(from_imgui(ImGui::GetIO().MousePos))) : std::nullopt;
  is_over_surface_ = hit.has_value();
  if (!hit) return;
  const double size = world.voxel_size;
  // Paint goes in front of the face; the other tools take the voxel behind it.
  const DVec3 corner = glm::floor((hit->at + hit->normal * (tool_ == Tool::paint ? size : -size) / 2.0) / size) * size;
  const DBox voxel{corner, corner + size};
  if (tool_ == Tool::paint && is_right_click())
    ask(Message::command("brush").add(Sphere{voxel.centre() - hit->normal * size, radius_}).add("material", "air"));
  if (tool_ <= Tool::recolor) return use_brush(voxel.centre(), lens);
  if (tool_ == Tool::select) return use_selection(voxel, lens);
  if (tool_ == Tool::paste) return use_clipboard(*hit, size, lens);
  draw_lines(lens, wireframe(box_op(voxel)), accent_color, 1.5F);
  ImGui::SetTooltip("%s", hit->material.c_str());
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  material_ = hit->material;
  color_ = hit->color;
  has_color_ = color_ != world.palette->material(world.palette->plain(material_).value_or(air)).look.color;
  tool_ = Tool::paint;
}

Message VoxelEditor::status() const {
  return Message()
      .add("tool", tool_names[static_cast<int>(tool_)])
      .add("material", material_)
      .add("on_surface", is_over_surface_)
      .add("selected", !selection_.empty())
      .add("notice", notice_);
}

}  // namespace talus::editor
