#include "editor/widgets.hpp"

#include <array>
#include <cmath>

namespace talus::editor {
namespace {

constexpr float display_gamma = 2.2F;

Vec3 raised(const Vec3& color, float power) {
  return {std::pow(color.r, power), std::pow(color.g, power), std::pow(color.b, power)};
}

}  // namespace

void Places::note(const std::string& name) {
  if (ImGui::IsItemVisible())
    note(name, (from_imgui(ImGui::GetItemRectMin()) + from_imgui(ImGui::GetItemRectMax())) / 2.0F);
}

void begin_panel(const char* name, const Vec2& corner, const Vec2& size, ImGuiWindowFlags more) {
  ImGui::SetNextWindowPos(to_imgui(corner));
  ImGui::SetNextWindowSize(to_imgui(size));
  ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | more);
}

void wrapped_text(ImU32 color, const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void tooltip(const std::string& text) {
  if (text.empty() || ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(340);
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(Places& places, const char* label, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  places.note(label);
  return pressed;
}

bool text_box(const char* label, std::string& text, const char* hint) {
  std::array<char, 1024> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  if (!ImGui::InputTextWithHint(label, hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
    return false;
  text = buffer.data();
  return true;
}

bool color_box(const char* label, Vec3& color) {
  Vec3 shown = raised(glm::max(color, 0.0F), 1 / display_gamma);
  const ImGuiColorEditFlags flags =
      ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoSidePreview |
      (max_component(color) > 1 ? ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_Float : ImGuiColorEditFlags_DisplayHex);
  if (!ImGui::ColorEdit3(label, &shown.x, flags)) return false;
  color = glm::round(raised(glm::max(shown, 0.0F), display_gamma) * 1000.0F) / 1000.0F;
  return true;
}

void swatch(const Vec3& color) {
  const Vec3 shown = raised(color, 1 / display_gamma);
  const float side = ImGui::GetTextLineHeight();
  const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
  ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(corner), to_imgui(corner + side),
                                            ImColor(shown.r, shown.g, shown.b), 3);
  ImGui::Dummy({side, side});
  ImGui::SameLine();
}

bool is_over_world() { return ImGui::IsMousePosValid() && !ImGui::GetIO().WantCaptureMouse; }

void draw_lines(const Lens& lens, std::span<const std::pair<DVec3, DVec3>> lines, ImU32 color, float thickness) {
  ImDrawList* drawn = ImGui::GetBackgroundDrawList();
  for (const bool is_edge : {true, false}) {
    for (const auto& [from, to] : is_edge&& thickness <= 1 ? lines.first(0) : lines) {
      if (const auto ends = lens.project(from, to))
        drawn->AddLine(to_imgui(ends->first), to_imgui(ends->second), is_edge ? IM_COL32(0, 0, 0, 110) : color,
                       thickness + (is_edge ? 2.0F : 0));
    }
  }
}

}  // namespace talus::editor
