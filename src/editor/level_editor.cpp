#include "editor/level_editor.hpp"

#include <algorithm>

#include "talus/gen/level.hpp"

namespace talus::editor {
namespace {

constexpr float panel_gap = 8;
constexpr float inspector_width = 370;

std::string without_folder(const std::string& message) {
  return message.substr(message.rfind('/', message.find(':')) + 1);
}

void add_object(Transaction& edits, const DVec3& at) {
  const gen::Json* list = edits.find("/placements");
  const std::string pointer = format_text("/placements/{}", list != nullptr ? list->items.size() : 0);
  const DVec3 place = glm::round(at);
  edits.insert(pointer, format_text(R"({{"position": [{}, {}, {}], "ops": []}})", number_json(place.x),
                                    number_json(place.y), number_json(place.z)));
  edits.insert(pointer + "/ops/0", gen::fresh_value(gen::prefab_schema().member("ops")->members[0]));
  edits.selection = pointer + "/ops/0";
}

}  // namespace

void LevelEditor::save(const std::string& file, bool overwrite) {
  const bool needs_name = file.empty() && std::ranges::contains(built_in_levels(), queue_.document().path());
  question_ = needs_name ? Question::file_name : Question::none;
  if (needs_name) return;
  queue_.request(Message::command("level_save").add("file", file).add("overwrite", overwrite),
                 [this, file, overwrite](const Reply& reply) {
                   queue_.notice =
                       reply.error ? reply.error->message.substr(reply.error->message.find(": ") + 2) : "Saved";
                   // The question's button stands for that field.
                   queue_.notice = queue_.notice.substr(0, queue_.notice.find("; \"overwrite\""));
                   refused_file_ = file;
                   if (reply.error && !overwrite) question_ = Question::overwrite;
                   if (reply.error && overwrite) quits_once_saved_ = false;
                   if (!reply.error && quits_once_saved_) client_.quit();
                 });
}

void LevelEditor::take_keys() {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
  if (io.KeyCtrl && pressed(ImGuiKey_S)) save("", false);
  if (ImGui::IsAnyItemActive() || ImGui::IsMouseDown(ImGuiMouseButton_Left) || question_ != Question::none) return;
  if (io.KeyCtrl && (pressed(ImGuiKey_Z) || pressed(ImGuiKey_Y))) {
    queue_.notice.clear();
    queue_.request(Message::command(pressed(ImGuiKey_Y) || io.KeyShift ? "level_redo" : "level_undo"));
  }
  if (!pressed(ImGuiKey_Delete) || queue_.selection.empty()) return;
  const std::string pointer = queue_.selection;
  if (std::ranges::contains(queue_.outline(), pointer, &gen::OutlineNode::pointer))
    return change_graph(queue_, [=](NodeEdits& graph) { graph.remove(pointer); });
  queue_.change([=](Transaction& edits) { edits.erase(pointer); });
}

void LevelEditor::show_bar(const Vec2& corner, float width, const DVec3& ahead, Places& places) {
  const LevelDraft& draft = *queue_.draft();
  begin_panel("Bar", corner, {width, 0});
  if (button(places, "Save")) save("", false);
  ImGui::SameLine();
  if (button(places, "Save as")) question_ = Question::file_name;
  for (const bool redo : {false, true}) {
    ImGui::SameLine();
    if (button(places, redo ? "Redo" : "Undo", (redo ? draft.redo_steps : draft.undo_steps) > 0))
      queue_.request(Message::command(redo ? "level_redo" : "level_undo"));
  }
  ImGui::SameLine();
  if (button(places, "New object")) queue_.change([ahead](Transaction& edits) { add_object(edits, ahead); });
  tooltip("A placement of one box, in the middle of the view");
  ImGui::SameLine();
  ImGui::Checkbox("Graph", &shows_graph_);
  places.note("Graph");
  ImGui::SameLine();
  ImGui::Checkbox("Shapes", &shows_shapes_);
  ImGui::SameLine(0, 16);
  const std::string& path = queue_.document().path();
  ImGui::Text("%s%s", path.substr(path.rfind('/') + 1).c_str(),
              queue_.document().changed().empty() ? "" : " (not saved)");
  if (!draft.problem.empty())
    wrapped_text(problem_color, without_folder(draft.problem) + "\nThe world is the last version that opened.");
  if (!draft.warnings.empty())
    wrapped_text(accent_color,
                 without_folder(draft.warnings[0]) +
                     (draft.warnings.size() > 1 ? format_text(", and {} more", draft.warnings.size() - 1) : ""));
  if (!queue_.notice.empty()) wrapped_text(accent_color, queue_.notice);
  wrapped_text(ImGui::GetColorU32(ImGuiCol_TextDisabled),
               "Right drag: look. WASD, Space, C: fly. Wheel: speed. Shift+click: whole object. F10: play.");
  ImGui::End();
}

void LevelEditor::show_question(Places& places) {
  if (question_ != Question::none && !ImGui::IsPopupOpen("Question")) ImGui::OpenPopup("Question");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({400, 0});
  if (!ImGui::BeginPopupModal("Question", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize)) return;
  if (question_ == Question::quit) {
    ImGui::TextUnformatted("The level has changes that are not saved.");
    if (button(places, "Save and quit")) {
      quits_once_saved_ = true;
      save("", false);
    }
    ImGui::SameLine();
    is_abandoned_ = button(places, "Quit anyway");
    if (is_abandoned_) client_.quit();
  } else if (question_ == Question::file_name) {
    ImGui::TextUnformatted("Save the level, and its prefab files, as:");
    ImGui::SetNextItemWidth(-1);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    text_box("##file", file_name_);
    if ((button(places, "Write it", !file_name_.empty()) || ImGui::IsKeyPressed(ImGuiKey_Enter)) && !file_name_.empty())
      save(file_name_, false);
  } else {
    wrapped_text(problem_color, queue_.notice);
    if (button(places, "Write it anyway")) save(refused_file_, true);
  }
  ImGui::SameLine();
  if (button(places, "Cancel")) {
    question_ = Question::none;
    quits_once_saved_ = false;
  }
  if (question_ == Question::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void LevelEditor::show(const ClientFrame& frame, const Lens& lens, const DVec3& ahead, Places& places) {
  queue_.follow(frame.snapshot->draft);
  if (queue_.draft() == nullptr) {
    // Any command about the level opens its files.
    if (queue_.is_idle()) queue_.request(Message::command("level_get").add("path", "/lod"));
    return;
  }
  // From a press to its release, or for as long as a box is typed in, is one step of undo.
  const bool goes_on = ImGui::IsAnyItemActive() || ImGui::IsMouseDown(ImGuiMouseButton_Left) ||
                       ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  if (!goes_on || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ++gesture_;
  take_keys();

  const Vec2 size = from_imgui(ImGui::GetIO().DisplaySize);
  const float left = std::min(inspector_width, size.x * 0.45F) + 2 * panel_gap;
  const float width = size.x - left - panel_gap;
  begin_panel("Inspector", Vec2(panel_gap), {left - 2 * panel_gap, size.y - 2 * panel_gap});
  inspector_.show(queue_, *frame.snapshot, places);
  ImGui::End();
  show_bar({left, panel_gap}, width, ahead, places);
  if (shows_graph_) {
    const float height = std::round(size.y * graph_share_);
    begin_panel("Graph", {left, size.y - height - panel_gap}, {width, height},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::SetCursorPos({width - 110, start.y});
    if (button(places, graph_share_ < 0.5F ? "Taller" : "Shorter")) graph_share_ = graph_share_ < 0.5F ? 0.8F : 0.36F;
    ImGui::SetCursorPos(start);
    graph_.show(queue_, places);
    ImGui::End();
  }
  shapes_.show(queue_, *frame.snapshot, lens, shows_shapes_, places);
  show_question(places);
  queue_.flush(gesture_);
}

Message LevelEditor::status() const {
  const LevelDraft* draft = queue_.draft();
  Message fields = Message()
                       .add("busy", is_busy() || draft == nullptr)
                       .add("selection", queue_.selection)
                       .add("notice", queue_.notice);
  if (draft == nullptr) return fields;
  return fields.add("problem", draft->problem)
      .add("unsaved", !queue_.document().changed().empty())
      .add("undo", draft->undo_steps);
}

}  // namespace talus::editor
