#include "editor/imgui_bridge.hpp"

#include <imgui_internal.h>

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "talus/canvas/canvas.hpp"

namespace talus {
namespace {

ImGuiKey imgui_key(Button button) {
  if (button >= Button::a && button <= Button::z) {
    return static_cast<ImGuiKey>(ImGuiKey_A + static_cast<int>(button) - static_cast<int>(Button::a));
  }
  if (button >= Button::digit1 && button <= Button::digit9) {
    return static_cast<ImGuiKey>(ImGuiKey_1 + static_cast<int>(button) - static_cast<int>(Button::digit1));
  }
  static constexpr std::pair<Button, ImGuiKey> others[] = {
      {Button::enter, ImGuiKey_Enter},
      {Button::escape, ImGuiKey_Escape},
      {Button::tab, ImGuiKey_Tab},
      {Button::backspace, ImGuiKey_Backspace},
      {Button::erase, ImGuiKey_Delete},
      {Button::home, ImGuiKey_Home},
      {Button::end, ImGuiKey_End},
      {Button::left, ImGuiKey_LeftArrow},
      {Button::right, ImGuiKey_RightArrow},
      {Button::left_shift, ImGuiMod_Shift},
      {Button::right_shift, ImGuiMod_Shift},
      {Button::left_control, ImGuiMod_Ctrl},
      {Button::right_control, ImGuiMod_Ctrl},
  };
  const auto* found = std::ranges::find(others, button, &std::pair<Button, ImGuiKey>::first);
  return found == std::end(others) ? ImGuiKey_None : found->second;
}

void set_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 9;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowPadding = {12, 10};
  style.IndentSpacing = 10;
  style.WindowBorderSize = 0;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 3};
  const auto paint = [&](const Color& color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = {color.rgb.r, color.rgb.g, color.rgb.b, color.alpha};
  };
  paint(Color::hex(0x11161d, 0.86F), {ImGuiCol_WindowBg});
  paint(Color::hex(0x1a202a, 0.98F), {ImGuiCol_PopupBg});
  paint(Color::hex(0x000000, 0.45F), {ImGuiCol_ModalWindowDimBg});
  paint(Color::hex(0x000000, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  paint(Color::hex(0xffc15e, 0.3F),
        {ImGuiCol_TabSelected, ImGuiCol_TabHovered, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
  paint(Color::hex(0xa9b1bc), {ImGuiCol_TextDisabled});
  paint(Color::hex(0xffffff, 0.1F), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_CheckboxSelectedBg});
  paint(Color::hex(0xffffff, 0.2F), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                     ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_Separator});
  paint(Color::hex(0xffc15e), {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
  paint(Color::hex(0xffc15e, 0.5F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

OverlayList triangles_of(const ImDrawList& drawn, float density) {
  OverlayList list;
  for (const ImDrawVert& vertex : drawn.VtxBuffer) {
    list.vertices.push_back({Vec2(vertex.pos.x, vertex.pos.y) * density, {vertex.uv.x, vertex.uv.y}, vertex.col});
  }
  list.indices.assign(drawn.IdxBuffer.begin(), drawn.IdxBuffer.end());
  for (const ImDrawCmd& command : drawn.CmdBuffer) {
    if (command.ElemCount == 0) continue;
    const ImVec4 clip = command.ClipRect;
    list.batches.push_back({static_cast<OverlayTexture>(command.GetTexID()), command.IdxOffset, command.ElemCount,
                            command.VtxOffset, Vec2(clip.x, clip.y) * density, Vec2(clip.z, clip.w) * density});
  }
  return list;
}

}  // namespace

ImguiBridge::ImguiBridge(Window& window, OverlayTextures& textures)
    : window_(window), textures_(textures), context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  const std::string_view font = canvas_font(false).contents;
  io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), 15, &config);
  set_style();
}

ImguiBridge::~ImguiBridge() {
  ImGui::SetCurrentContext(context_);
  for (const ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
    if (texture->TexID != ImTextureID_Invalid) textures_.destroy(texture->TexID);
  }
  ImGui::DestroyContext(context_);
}

bool ImguiBridge::handle(const InputEvent& event) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  if (const auto* pointer = std::get_if<PointerEvent>(&event)) {
    io.AddMousePosEvent(pointer->position.x / density_, pointer->position.y / density_);
  } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
    io.AddMouseWheelEvent(0, static_cast<float>(wheel->steps));
    return io.WantCaptureMouse;
  } else if (const auto* text = std::get_if<TextEvent>(&event)) {
    io.AddInputCharactersUTF8(text->utf8.c_str());
  } else if (const auto* change = std::get_if<ButtonEvent>(&event)) {
    if (change->button <= Button::mouse_middle) {
      io.AddMouseButtonEvent(static_cast<int>(change->button), change->down);
      return change->down && io.WantCaptureMouse;
    }
    // ImGui takes a frame for each key between two letters, so at a low frame rate typing would fall behind.
    if (change->button == Button::left_control || change->button == Button::right_control) has_control_ = change->down;
    if (is_typing_ && !has_control_ && change->down && change->button <= Button::digit0) return true;
    const ImGuiKey key = imgui_key(change->button);
    const bool is_modifier = (key & ImGuiMod_Mask_) != 0;
    // Letting go of a chord's key first makes ImGui give the chord a frame, however briefly it was held.
    if (is_modifier && !change->down && chord_key_ != 0)
      io.AddKeyEvent(static_cast<ImGuiKey>(std::exchange(chord_key_, 0)), false);
    if (!is_modifier && change->down) chord_key_ = key;
    if (key != ImGuiKey_None) io.AddKeyEvent(key, change->down);
    return change->down && io.WantTextInput;
  }
  return false;
}

void ImguiBridge::release() {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.ClearEventsQueue();
  io.ClearInputKeys();
  io.ClearInputMouse();
  set_typing(false);
  has_popup_ = has_control_ = false;
}

void ImguiBridge::close_menus() {
  ImGui::SetCurrentContext(context_);
  ImGui::ClosePopupsExceptModals();
}

// Only on a change, as another bridge may be using the window.
void ImguiBridge::set_typing(bool typing) {
  if (std::exchange(is_typing_, typing) != typing) window_.accept_text(typing);
}

void ImguiBridge::begin(const ClientFrame& frame) {
  ImGui::SetCurrentContext(context_);
  density_ = frame.density;
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(frame.size.x) / density_, static_cast<float>(frame.size.y) / density_};
  io.DisplayFramebufferScale = {density_, density_};
  io.DeltaTime = std::max(static_cast<float>(frame.elapsed), 1e-4F);
  ImGui::NewFrame();
}

void ImguiBridge::end(ClientFrame& frame) {
  has_popup_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  ImGui::Render();
  update_textures();
  set_typing(ImGui::GetIO().WantTextInput);
  for (const ImDrawList* drawn : ImGui::GetDrawData()->CmdLists)
    frame.overlay.push_back(triangles_of(*drawn, density_));
}

void ImguiBridge::update_textures() {
  for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
    const IVec2 size{texture->Width, texture->Height};
    const std::span<const std::uint8_t> pixels(texture->Pixels, texture->GetSizeInBytes());
    if (texture->Status == ImTextureStatus_WantCreate) {
      texture->SetTexID(textures_.create(size, pixels, OverlayTextures::Alpha::straight));
      texture->SetStatus(ImTextureStatus_OK);
    } else if (texture->Status == ImTextureStatus_WantUpdates) {
      textures_.update(texture->TexID, IVec2(0), size, pixels);
      texture->SetStatus(ImTextureStatus_OK);
    } else if (texture->Status == ImTextureStatus_WantDestroy && texture->UnusedFrames > 0) {
      textures_.destroy(texture->TexID);
      texture->SetTexID(ImTextureID_Invalid);
      texture->SetStatus(ImTextureStatus_Destroyed);
    }
  }
}

}  // namespace talus
