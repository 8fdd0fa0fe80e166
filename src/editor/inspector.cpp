#include "editor/inspector.hpp"

#include <algorithm>

#include "editor/node_edits.hpp"
#include "editor/prefab_users.hpp"
#include "editor/references.hpp"
#include "editor/shape_geometry.hpp"

namespace talus::editor {
namespace {

ImU32 quiet_color() { return ImGui::GetColorU32(ImGuiCol_TextDisabled); }

void show_port(EditQueue& queue, const gen::OutlineNode& node, const gen::OutlinePort& port, Places& places) {
  const std::span<const gen::OutlineNode> nodes = queue.outline();
  std::string wired;
  for (const int source : port.sources) wired += (wired.empty() ? "" : ", ") + nodes[source].name;
  FieldRows::label(port.name,
                   format_text("A port that takes {}.{}", port.type,
                               port.running ? " To choose another moves this node to just after it." : ""),
                   !wired.empty());
  if (!ImGui::BeginCombo(("##" + port.name).c_str(), wired.c_str(), ImGuiComboFlags_HeightLarge))
    return places.note(node.pointer + "/in/" + port.name);
  for (const gen::OutlineNode& source : nodes) {
    if (source.kind == nullptr || source.kind->output != port.type || &source == &node) continue;
    const bool is_wired = std::ranges::contains(port.sources, &source - nodes.data());
    const std::string& title = source.name.empty() ? source.kind->name : source.name;
    if (ImGui::Selectable((title + "##" + source.pointer).c_str(), is_wired)) {
      change_graph(queue, [unwires = is_wired && port.optional, from = source.pointer, to = node.pointer,
                           name = source.name, key = port.name](NodeEdits& graph) {
        unwires ? graph.disconnect(to, key, name) : graph.connect(from, to, key);
      });
    }
    places.note("choose " + title);
  }
  ImGui::EndCombo();
}

void show_order(EditQueue& queue, const gen::OutlineNode& node, Places& places) {
  const std::string& pointer = node.pointer;
  const auto move_to = [&](const std::string& place) {
    change_graph(queue, [=](NodeEdits& graph) { graph.move(pointer, place); });
  };
  if (button(places, "Earlier", index_of(pointer) > 0)) move_to(sibling_of(pointer, -1));
  ImGui::SameLine();
  if (button(places, "Later", queue.document().find(sibling_of(pointer, 1)).has_value()))
    move_to(sibling_of(pointer, 2));
  ImGui::SameLine();
  if (button(places, "Scope", std::ranges::any_of(queue.outline(), &gen::OutlineNode::is_scope)))
    ImGui::OpenPopup("scopes");
  ImGui::SameLine();
  if (button(places, "Delete")) change_graph(queue, [=](NodeEdits& graph) { graph.remove(pointer); });
  if (!ImGui::BeginPopup("scopes")) return;
  if (ImGui::MenuItem("Out of its scope", nullptr, false, node.scope >= 0))
    move_to(sibling_of(queue.outline()[node.scope].pointer, 1));
  for (const gen::OutlineNode& scope : queue.outline()) {
    const gen::Json* inner = scope.json->find("nodes");
    if (scope.is_scope && !is_within(scope.pointer, pointer) &&
        ImGui::MenuItem(
            format_text("Into {}##{}", scope.name.empty() ? scope.pointer : scope.name, scope.pointer).c_str()))
      move_to(format_text("{}/nodes/{}", scope.pointer, inner != nullptr ? inner->items.size() : 0));
  }
  ImGui::EndPopup();
}

}  // namespace

void Inspector::show_node(EditQueue& queue, const Snapshot& world, const gen::OutlineNode& node, Places& places) {
  ImGui::SeparatorText(node.kind != nullptr ? node.kind->name.c_str() : node.is_scope ? "region" : "an unknown kind");
  wrapped_text(quiet_color(), node.kind != nullptr ? node.kind->description
                              : node.is_scope      ? gen::scope_schema().description
                                                   : "");
  show_order(queue, node, places);
  FieldRows::label("name", "What wires call it", true);
  if (!is_naming_) name_ = node.name;
  text_box("##name", name_);
  places.note(node.pointer + "/name");
  if (ImGui::IsItemDeactivatedAfterEdit())
    change_graph(queue, [pointer = node.pointer, name = name_](NodeEdits& graph) { graph.rename(pointer, name); });
  is_naming_ = ImGui::IsItemActive();
  for (const gen::OutlinePort& port : node.ports) show_port(queue, node, port, places);
  ImGui::Separator();
  FieldRows rows(queue, world, places,
                 [kinds = queue.draft()->kinds](Transaction& edits) { NodeEdits(edits, *kinds).mend(); });
  if (node.is_scope) rows.members({gen::scope_schema().member("axes"), 1}, node.pointer);
  if (node.kind != nullptr) rows.members(node.kind->fields, node.pointer);
}

void Inspector::show_file(const EditQueue& queue, const std::string& pointer) {
  const std::string file = queue.document().find(pointer).value().file;
  if (file == queue.document().path()) return;
  if (std::exchange(file_, file) != file) users_ = other_levels_using(file, queue.document().path());
  std::string names;
  for (const std::string& user : users_) names += (names.empty() ? "" : ", ") + user;
  wrapped_text(
      users_.empty() ? quiet_color() : accent_color,
      format_text("It is in {}. {}", file.substr(file.rfind('/') + 1),
                  users_.empty() ? "No other level nearby uses that." : "Saving it also changes " + names + '.'));
}

void Inspector::show_shape(EditQueue& queue, const Snapshot& world, Places& places) {
  const std::string pointer = queue.selection;
  const bool is_op = parent_of(pointer).ends_with("/ops");
  const auto owner = queue.document().find(is_op ? parent_of(parent_of(pointer)) : pointer);
  ImGui::SeparatorText(format_text("{} {} {}", is_op ? "op" : "placement", index_of(pointer) + 1,
                                   is_op && !title_of(*owner->value).empty() ? "of " + title_of(*owner->value) : "")
                           .c_str());
  show_file(queue, pointer);
  if (button(places, "Duplicate")) {
    queue.change([=, text = std::string(queue.document().find(pointer).value().text)](Transaction& edits) {
      edits.insert(sibling_of(pointer, 1), text);
      edits.selection = sibling_of(pointer, 1);
    });
  }
  ImGui::SameLine();
  if (button(places, "Delete")) queue.change([=](Transaction& edits) { edits.erase(pointer); });
  const gen::Field& placement = gen::level_schema().member("placements")->members[0];
  FieldRows(queue, world, places, [=](Transaction& edits) {
    give_size(edits, pointer);
  }).members(is_op ? placement.member("ops")->members[0].members : placement.members, pointer);
}

void Inspector::show(EditQueue& queue, const Snapshot& world, Places& places) {
  const bool is_new = std::exchange(shown_, queue.selection) != queue.selection;
  if (!ImGui::BeginTabBar("tabs")) return;
  const bool shows_level = ImGui::BeginTabItem("Level");
  places.note("Level");
  if (shows_level) {
    ImGui::BeginChild("level");
    FieldRows(queue, world, places).members(gen::level_schema().members, "");
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  const bool shows_selection =
      ImGui::BeginTabItem("Selection", nullptr, is_new && !shown_.empty() ? ImGuiTabItemFlags_SetSelected : 0);
  places.note("Selection");
  if (shows_selection) {
    ImGui::BeginChild("selection");
    ImGui::PushID(shown_.c_str());
    const auto node = std::ranges::find(queue.outline(), shown_, &gen::OutlineNode::pointer);
    if (shown_.empty()) {
      wrapped_text(quiet_color(), "Click a node in the graph, or a shape in the world.");
    } else {
      node != queue.outline().end() ? show_node(queue, world, *node, places) : show_shape(queue, world, places);
    }
    ImGui::PopID();
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace talus::editor
