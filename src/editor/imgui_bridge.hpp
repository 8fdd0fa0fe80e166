#pragma once

#include "talus/client/client.hpp"

struct ImGuiContext;

namespace talus {

/// Owns a Dear ImGui context, feeds it a window's events and turns what it draws into overlay triangles.
class ImguiBridge {
 public:
  /// Both must outlive it.
  ImguiBridge(Window& window, OverlayTextures& textures);
  ~ImguiBridge();
  ImguiBridge(const ImguiBridge&) = delete;
  ImguiBridge& operator=(const ImguiBridge&) = delete;

  /// Returns whether a widget takes the event. Releases are never taken, so nothing below is left held.
  bool handle(const InputEvent& event);
  /// Forgets the pointer and held buttons, when events are about to stop coming.
  void release();
  bool is_typing() const { return is_typing_; }
  bool has_popup() const { return has_popup_; }
  /// All popups but a question.
  void close_menus();

  /// ImGui may be called between these two.
  void begin(const ClientFrame& frame);
  void end(ClientFrame& frame);

 private:
  void update_textures();
  void set_typing(bool typing);

  Window& window_;
  OverlayTextures& textures_;
  ImGuiContext* context_;
  float density_ = 1;
  bool is_typing_ = false;
  bool has_popup_ = false;
  bool has_control_ = false;
  int chord_key_ = 0;  // The ImGuiKey that was last pressed, other than a modifier.
};

}  // namespace talus
