#include "talus/editor/debug_overlay.hpp"

#include <imgui.h>

#include <algorithm>
#include <numeric>

#include "editor/imgui_bridge.hpp"

namespace talus {
namespace {

constexpr float panel_width = 370;
constexpr float label_width = 170;

// The durations of something in the latest frames, in milliseconds.
class Timings {
 public:
  void record(double time, double milliseconds) {
    const auto stale = std::ranges::lower_bound(times_, time - kept_seconds) - times_.begin();
    times_.erase(times_.begin(), times_.begin() + stale);
    samples_.erase(samples_.begin(), samples_.begin() + stale);
    times_.push_back(time);
    samples_.push_back(static_cast<float>(milliseconds));
  }

  float mean() const {
    return std::accumulate(samples_.begin(), samples_.end(), 0.0F) / static_cast<float>(samples_.size());
  }

  std::string summary() const { return format_text("{:.2f} ms, worst {:.1f}", mean(), std::ranges::max(samples_)); }

  void plot() const {
    ImGui::PlotLines("##plot", samples_.data(), static_cast<int>(samples_.size()), 0, nullptr, 0, 3 * mean(), {-1, 32});
  }

 private:
  static constexpr double kept_seconds = 2;

  std::vector<double> times_;
  std::vector<float> samples_;
};

void label(const char* name) {
  ImGui::TextDisabled("%s", name);
  ImGui::SameLine(label_width);
}

void row(const char* name, const std::string& value) {
  label(name);
  ImGui::TextWrapped("%s", value.c_str());
}

void show_counts(const ClientFrame& frame) {
  const Snapshot& world = *frame.snapshot;
  const FrameStats& stats = frame.stats;
  const DVec3& eye = frame.camera.position;
  row("eye", format_text("{:.1f} {:.1f} {:.1f}", eye.x, eye.y, eye.z));
  row("bodies",
      format_text("{}, {} awake", world.bodies.size(), std::ranges::count(world.bodies, false, &BodySnapshot::asleep)));
  row("water, powder", format_text("{} cells moving", world.activity.active_cells));
  row("fire", format_text("{} voxels burning", world.activity.burning));
  row("edited chunks", format_text("{}", world.edited->size()));
  row("meshes", format_text("{}, {} pending", stats.meshes, stats.pending_jobs));
  row("quads drawn", format_text("{} of {}{}", stats.quads_drawn, stats.quads, stats.pool_full ? " (pool full)" : ""));
  row("nets, props", format_text("{} quads, {}", stats.terrain.net_quads, stats.terrain.props));
  row("their pool", format_text("{} of {} MB", stats.terrain.pool_bytes >> 20, stats.terrain.pool_capacity >> 20));
  row("fluid quads", format_text("{}", stats.fluid_quads_drawn));
  row("particles", format_text("{}", stats.particles_drawn));
  row("picture", format_text("{} x {}, {}", stats.render_size.x, stats.render_size.y, stats.preset));
  row("adapter", stats.adapter);
}

std::optional<Message> edit(const Setting& setting, bool value) {
  if (!ImGui::Checkbox("##value", &value)) return std::nullopt;
  return Message().add(setting.name, value);
}

std::optional<Message> edit(const Setting& setting, double value) {
  const bool wide = setting.max - setting.min > 50;
  const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0);
  if (!ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &setting.min, &setting.max,
                           setting.whole ? "%.0f" : "%.2f", flags)) {
    return std::nullopt;
  }
  return setting.whole ? Message().add(setting.name, std::llround(value)) : Message().add(setting.name, value);
}

std::optional<Message> edit(const Setting& setting, const std::string& value) {
  std::optional<Message> change;
  if (!ImGui::BeginCombo("##value", value.c_str())) return change;
  for (const std::string& choice : setting.choices) {
    if (ImGui::Selectable(choice.c_str(), choice == value)) change = Message().add(setting.name, choice);
  }
  ImGui::EndCombo();
  return change;
}

std::optional<Message> edit(const Setting& setting, const DBox& value) {
  if (value.empty()) ImGui::TextUnformatted("none");
  if (value.empty() || !ImGui::Button("clear")) return std::nullopt;
  return Message().add(setting.name, DBox());
}

void show_settings(const Settings& settings, HostThread& host) {
  for (const Settings::Entry& entry : settings.all()) {
    ImGui::PushID(entry.definition.name.c_str());
    ImGui::AlignTextToFramePadding();
    label(entry.definition.name.c_str());
    ImGui::SetNextItemWidth(-1);
    const auto change = std::visit([&](const auto& value) { return edit(entry.definition, value); }, entry.value);
    if (change) host.post(Message::command("set").append(*change));
    ImGui::PopID();
  }
}

}  // namespace

struct DebugOverlay::State {
  Client& client;
  ImguiBridge imgui;
  bool visible = false;
  Timings frames;
  Timings gpu;
  Timings ticks;
};

DebugOverlay::DebugOverlay(Client& client) : state_(new State{client, {client.window(), client.textures()}}) {
  client.bindings().add({"statistics", "Statistics", Button::f3});
}

DebugOverlay::~DebugOverlay() = default;

bool DebugOverlay::visible() const { return state_->visible; }

bool DebugOverlay::handle(const InputEvent& event) {
  const auto* change = std::get_if<ButtonEvent>(&event);
  const Bindings& bindings = state_->client.bindings();
  if (change != nullptr && bindings.find(change->button) == bindings.find("statistics")) {
    if (change->down) state_->visible = !state_->visible;
    return true;
  }
  if (change != nullptr && change->button == Button::f12 && change->down && state_->visible) {
    state_->client.display().lose_device();
    return true;
  }
  return state_->visible && !state_->client.window().mouse_captured() && state_->imgui.handle(event);
}

void DebugOverlay::update(ClientFrame& frame) {
  State& state = *state_;
  state.frames.record(frame.time, frame.elapsed * 1000);
  state.gpu.record(frame.time, frame.stats.gpu_ms);
  state.ticks.record(frame.time, frame.snapshot->tick_ms);
  const bool captured = state.client.window().mouse_captured();
  if (captured || !state.visible) state.imgui.release();
  if (!state.visible) return;

  state.imgui.begin(frame);
  ImGui::SetNextWindowPos({8, 8});
  ImGui::SetNextWindowSizeConstraints({panel_width, 0}, {panel_width, ImGui::GetIO().DisplaySize.y - 72});
  ImGui::Begin("Debug", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  row("frames a second", format_text("{:.1f}", 1000 / state.frames.mean()));
  state.frames.plot();
  row("frame", state.frames.summary());
  row("GPU", state.gpu.summary());
  row("tick", state.ticks.summary());
  ImGui::SeparatorText("Counts");
  show_counts(frame);
  ImGui::SeparatorText(captured ? "Settings (Esc frees the mouse)" : "Settings (Ctrl+click to type)");
  show_settings(*frame.snapshot->settings, state.client.host());
  ImGui::End();
  state.imgui.end(frame);
}

}  // namespace talus
