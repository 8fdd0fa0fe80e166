#pragma once

#include <imgui.h>

#include <map>
#include <span>
#include <string>

#include "editor/lens.hpp"

namespace talus::editor {

/// Where each control was drawn in the last frame, by a name, so that a script can click it.
class Places {
 public:
  /// Of the item that was just drawn, if it can be seen.
  void note(const std::string& name);
  void note(const std::string& name, const Vec2& point) { all[name] = point; }

  std::map<std::string, Vec2> all;
};

inline constexpr ImU32 accent_color = IM_COL32(255, 193, 94, 255);
inline constexpr ImU32 problem_color = IM_COL32(255, 130, 115, 255);

inline ImVec2 to_imgui(const Vec2& point) { return {point.x, point.y}; }
inline Vec2 from_imgui(const ImVec2& point) { return {point.x, point.y}; }

/// A window with no title that stays where it is put. `ImGui::End` must follow.
void begin_panel(const char* name, const Vec2& corner, const Vec2& size, ImGuiWindowFlags more = 0);
void wrapped_text(ImU32 color, const std::string& text);
void tooltip(const std::string& text);
/// Places it under its label.
bool button(Places& places, const char* label, bool enabled = true);
/// Returns whether `text` changed in this frame.
bool text_box(const char* label, std::string& text, const char* hint = "");
/// In linear RGB, shown as it looks.
bool color_box(const char* label, Vec3& color);
/// A square in the line of text, in linear RGB.
void swatch(const Vec3& color);
/// Whether the pointer is over the world, and not over a panel.
bool is_over_world();
/// Behind all panels, with a dark edge if it is thicker than 1.
void draw_lines(const Lens& lens, std::span<const std::pair<DVec3, DVec3>> lines, ImU32 color, float thickness);

}  // namespace talus::editor
