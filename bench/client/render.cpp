#include <algorithm>
#include <cmath>
#include <map>

#include "../suites.hpp"
#include "client/view/view_settings.hpp"
#include "client/view/world_view.hpp"
#include "talus/client/pictures.hpp"
#include "talus/host/host.hpp"

namespace talus::bench {
namespace {

// From the start of the valley, through the hamlet and up over it at about 5 m/s, looking from side to side.
Viewpoint camera_at(double seconds) {
  const double heading = 0.9 * std::sin(0.6 * seconds);
  const double climb = std::max(seconds - 4, 0.0);
  return {{-0.5 * seconds, 1.62 + 0.4 * climb * climb, -4.5 * seconds},
          glm::normalize(Vec3(std::sin(heading), 0.1 - 0.05 * climb, -std::cos(heading)))};
}

// The frames of a window with automatic settings. Meshing finishes before each, so none is lighter than it should be.
Result<Measurement> fly_through_valley() {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  const bool software = (*device)->software();
  const IVec2 size = software ? IVec2(1280, 720) : IVec2(1920, 1080);
  const int frames_a_second = software ? 15 : 60;
  const int frames = 10 * frames_a_second;
  constexpr int warm_up_frames = 3;

  Host host;
  add_picture_commands(host);
  const std::shared_ptr<const Snapshot> snapshot = host.snapshot();
  Governor governor;
  ViewPlan plan;
  Renderer renderer(**device);
  WorldView view(renderer.meshes(), host.jobs());
  const gpu::Texture target(**device, size, gpu::Format::rgba8, gpu::Texture::attachment);

  std::vector<double> frame_ms;
  std::vector<double> quads_drawn;
  std::map<std::string_view, double> mean_pass_ms;
  for (int frame = -warm_up_frames; frame < frames; ++frame) {
    plan = plan_view(host.settings(), snapshot->voxel_size, software, Frame::Kind::live, size, governor.effort());
    plan.frame.camera = camera_at(static_cast<double>(frame) / frames_a_second);
    view.settle(snapshot, plan.frame.camera, plan.detail);
    TALUS_TRY(renderer.draw(plan.frame, target));
    (*device)->wait();
    renderer.poll();
    governor.record(renderer.report().gpu_ms);
    if (frame < 0) continue;
    frame_ms.push_back(renderer.report().gpu_ms);
    quads_drawn.push_back(static_cast<double>(renderer.report().quads_drawn));
    for (const gpu::PassTime& pass : renderer.report().passes) mean_pass_ms[pass.name] += pass.ms / frames;
  }

  std::ranges::sort(frame_ms);
  std::string detail = format_text(
      "{}, {}, {}x{} last drawn at {}x{}, {:.0f} m of full detail; p99 {:.2f} ms, max {:.2f} ms; {:.0f} of {} quads "
      "drawn; "
      "mean ms:",
      (*device)->name(), plan.preset, size.x, size.y, plan.frame.render_size.x, plan.frame.render_size.y,
      plan.detail.full_voxels * plan.detail.scale * snapshot->voxel_size, frame_ms[frames * 99 / 100], frame_ms.back(),
      median(quads_drawn), renderer.quad_count());
  for (const auto& [name, ms] : mean_pass_ms) detail += format_text(" {} {:.2f},", name, ms);
  detail.pop_back();
  return Measurement{.ours_ms = median(frame_ms), .detail = detail};
}

}  // namespace

void add_render_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({.name = "render/valley", .run = fly_through_valley});
}

}  // namespace talus::bench
