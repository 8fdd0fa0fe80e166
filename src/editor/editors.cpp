#include "talus/editor/editors.hpp"

#include <algorithm>

#include "editor/editor_camera.hpp"
#include "editor/imgui_bridge.hpp"
#include "editor/level_editor.hpp"
#include "editor/voxel_editor.hpp"

namespace talus {

struct Editors::State {
  State(Client& owner, Mode first)
      : client(owner),
        imgui(owner.window(), owner.textures()),
        level(owner),
        voxels(owner.host()),
        centre(owner.host()),
        mode(first) {}

  void switch_to(Mode next) {
    voxels.cancel();
    imgui.release();
    mode = next;
    if (mode != Mode::closed) return client.window().capture_mouse(false);
    // The player goes on from where the camera is, unless both have stayed put.
    if (camera &&
        (glm::distance(camera->view().position, opened_at) > 0.01 || glm::distance(player_view, opened_at) > 2))
      client.host().post(Message::command("goto").add("at", camera->view().position).add("look", camera->view().look));
    camera.reset();
  }

  bool take_key(Button key) {
    // Nothing can be edited in a replay, whose camera has its own use for E.
    if (client.host().latest().snapshot->session.replay) return false;
    const bool is_typing = mode != Mode::closed && imgui.is_typing();
    const Binding* binding = is_typing && key <= Button::digit0 ? nullptr : client.bindings().find(key);
    if (binding != nullptr && (binding->action == "edit_level" || binding->action == "edit_voxels")) {
      const Mode wanted = binding->action == "edit_level" ? Mode::level : Mode::voxels;
      switch_to(mode == wanted ? Mode::closed : wanted);
      return true;
    }
    if (key != Button::escape || mode == Mode::closed || is_typing) return false;
    if (imgui.has_popup()) {
      imgui.close_menus();
      return false;
    }
    if (!voxels.cancel()) switch_to(Mode::closed);
    return true;
  }

  void aim(ClientFrame& frame) {
    const SessionStatus& session = frame.snapshot->session;
    const bool has_jumped = std::exchange(world, session.world) != session.world;
    if (!camera || has_jumped) {
      camera.emplace(camera ? session.entered_at : frame.camera);
      opened_at = camera->view().position;
    }
    player_view = frame.camera.position;
    camera->advance(frame.elapsed);
    frame.camera = camera->view();
  }

  Client& client;
  ImguiBridge imgui;
  editor::LevelEditor level;
  editor::VoxelEditor voxels;
  editor::Probe centre;
  Mode mode;
  std::optional<editor::EditorCamera> camera;
  DVec3 opened_at{0};
  DVec3 player_view{0};  // Where the layers below would have the camera.
  std::vector<std::string> let_through;
  std::uint64_t world = 0;
  editor::Places places;
  float density = 1;
};

Editors::Editors(Client& client, Mode mode) : state_(std::make_unique<State>(client, mode)) {
  client.bindings().add({"edit_voxels", "Voxel editor", Button::e});
  client.bindings().add({"edit_level", "Level editor", Button::f10});
}

Editors::~Editors() = default;

bool Editors::handle(const InputEvent& event) {
  State& state = *state_;
  const auto* change = std::get_if<ButtonEvent>(&event);
  if (change != nullptr && change->down && state.take_key(change->button)) return true;
  if (state.mode == Mode::closed) return false;
  if (change != nullptr && change->down && !state.imgui.is_typing()) {
    const Binding* binding = state.client.bindings().find(change->button);
    if (binding != nullptr && std::ranges::contains(state.let_through, binding->action)) return false;
  }
  if (!state.imgui.handle(event) && state.camera) {
    state.camera->handle(event);
    const auto* wheel = std::get_if<WheelEvent>(&event);
    if (wheel != nullptr && (state.mode == Mode::level || state.camera->is_looking()))
      state.camera->change_speed(wheel->steps);
  }
  // The layers below hear of what is let go, so that nothing stays held there.
  return change != nullptr
             ? change->down
             : !std::holds_alternative<FocusLostEvent>(event) && !std::holds_alternative<DropEvent>(event);
}

void Editors::update(ClientFrame& frame) {
  State& state = *state_;
  state.places.all.clear();
  if (state.mode != Mode::closed && frame.snapshot->session.replay) state.switch_to(Mode::closed);
  if (state.mode == Mode::closed) return;
  state.aim(frame);
  state.density = frame.density;
  frame.overlay.clear();
  state.imgui.begin(frame);
  const Vec2 size = editor::from_imgui(ImGui::GetIO().DisplaySize);
  const editor::Lens lens(frame.camera, frame.snapshot->settings->number("field_of_view"), size);
  if (state.mode == Mode::level) {
    const editor::Ray ray = lens.ray(size * Vec2(0.6F, 0.4F));  // The middle of what the panels leave.
    const std::optional<editor::SurfacePoint>& hit = state.centre.follow(ray);
    state.level.show(frame, lens, hit ? hit->at : ray.from + ray.direction * 20.0, state.places);
  } else {
    state.voxels.show(*frame.snapshot, lens, state.places);
  }
  state.imgui.end(frame);
}

void Editors::let_through(std::string action) { state_->let_through.push_back(std::move(action)); }

bool Editors::is_open() const { return state_->mode != Mode::closed; }

bool Editors::may_quit() {
  State& state = *state_;
  const std::shared_ptr<const LevelDraft> draft = state.client.host().latest().snapshot->draft;
  const bool is_saved = !draft || (draft->document.changed().empty() && !state.level.is_busy());
  if (is_saved || state.level.is_abandoned()) return true;
  if (state.mode != Mode::level) state.switch_to(Mode::level);
  state.level.ask_before_quitting();
  return false;
}

Message Editors::status() const {
  const State& state = *state_;
  Message fields = Message().add("mode", std::array{"closed", "level", "voxels"}[static_cast<int>(state.mode)]);
  if (state.mode == Mode::closed) return fields;
  Message places;
  for (const auto& [name, point] : state.places.all) places.add(name, IVec2(point * state.density));
  return fields.append(state.mode == Mode::level ? state.level.status() : state.voxels.status())
      .add("typing", state.imgui.is_typing())
      .add("places", places);
}

}  // namespace talus
