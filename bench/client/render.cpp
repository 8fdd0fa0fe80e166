#include <algorithm>
#include <cmath>
#include <map>

#include "../suites.hpp"
#include "client/ambience/wildlife.hpp"
#include "client/view/view_settings.hpp"
#include "client/view/world_view.hpp"
#include "talus/client/pictures.hpp"
#include "talus/host/host.hpp"

namespace talus::bench {
namespace {

// From the start of the valley, through the hamlet and up over it at about 5 m/s, looking from side to side.
Viewpoint camera_through_valley(double seconds) {
  const double heading = 0.9 * std::sin(0.6 * seconds);
  const double climb = std::max(seconds - 4, 0.0);
  return {{-0.5 * seconds, 1.62 + 0.4 * climb * climb, -4.5 * seconds},
          glm::normalize(Vec3(std::sin(heading), 0.1 - 0.05 * climb, -std::cos(heading)))};
}

// From the roofs over the stream, which the dam is flooding, and round to a burning cottage.
Viewpoint camera_over_fire_and_flood(double seconds) {
  const DVec3 eye(-5 - 0.5 * seconds, 6, -20 + 0.6 * seconds);
  return {eye, glm::normalize(DVec3(-14 - 0.6 * seconds, 2, -44 + seconds) - eye)};
}

Result<> run_all(Host& host, std::initializer_list<std::string_view> lines) {
  for (const std::string_view line : lines) {
    if (std::optional<Error> error = host.execute(line).error) return std::unexpected(std::move(*error));
  }
  return {};
}

Result<> light_the_hamlet(Host& host) {
  return run_all(host, {R"({"do": "ignite", "box": [[-27, 2, -31], [-20, 7, -23]]})",
                        R"({"do": "ignite", "sphere": [[-17, 0.5, -33], 2]})", R"({"do": "step", "ticks": 60})"});
}

Result<> light_the_hamlet_and_break_the_dam(Host& host) {
  TALUS_TRY(light_the_hamlet(host));
  return run_all(host, {R"({"do": "blast", "at": [-14, 1.5, -59.4], "radius": 3})", R"({"do": "step", "ticks": 120})"});
}

// Ten seconds are too long for a fall, so the wreckage tumbles in front of the camera in weak gravity.
Result<> light_the_hamlet_and_throw_wreckage(Host& host) {
  constexpr std::array materials{"brick", "planks", "stone", "tile", "plaster"};
  TALUS_TRY(light_the_hamlet(host));
  TALUS_TRY(run_all(host, {R"({"do": "step", "ticks": 120})", R"({"do": "set", "gravity": 0.05})"}));
  Random random(1);
  const auto any_way = [&] { return Vec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)); };
  Result<> thrown;
  for_each_cell({{0, 0, 0}, {14, 5, 15}}, [&](const IVec3& cell) {
    const DVec3 size = DVec3(any_way()) * 0.25 + 0.55;
    const Message body =
        Message::command("body")
            .add("boxes", std::vector{DBox{DVec3(0), {size.x, 0.2, size.z}}, DBox{DVec3(0), {0.2, size.y, size.z}}})
            .add("material", materials[random.below(materials.size())])
            .add("at", DVec3(-28, 7.5, -47) + DVec3(cell) * DVec3(1.5, 1.3, 1.5))
            .add("velocity", 0.2F * any_way())
            .add("spin", 3.0F * any_way());
    if (thrown) thrown = host.execute(body).result();
  });
  return thrown;
}

struct Flight {
  Viewpoint (*camera_at)(double seconds);
  Result<> (*prepare)(Host& host) = nullptr;  ///< With it, the world runs during the flight.
};

// The frames of a window with automatic settings. Meshing finishes before each, so none is lighter than it should be.
Result<Measurement> fly(const Flight& flight) {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  const bool software = (*device)->software();
  const IVec2 size = software ? IVec2(1280, 720) : IVec2(1920, 1080);
  const int frames_a_second = software ? 15 : 60;
  const int frames = 10 * frames_a_second;
  constexpr int warm_up_frames = 3;

  Host host;
  add_picture_commands(host);
  if (flight.prepare != nullptr) TALUS_TRY(flight.prepare(host));
  Governor governor;
  ViewPlan plan;
  Renderer renderer(**device);
  WorldView view(renderer.meshes(), host.jobs(), &renderer.far_terrain());
  AmbienceModel ambience;
  const gpu::Texture target(**device, size, gpu::Format::rgba8, gpu::Texture::attachment);

  std::map<std::string_view, std::vector<double>> figures;
  std::map<std::string_view, double> mean_pass_ms;
  for (int frame = -warm_up_frames; frame < frames; ++frame) {
    std::vector<Events> events;
    while (flight.prepare != nullptr && std::ssize(events) < ticks_per_second / frames_a_second)
      events.push_back(host.step().events);
    const std::shared_ptr<const Snapshot> snapshot = host.snapshot();
    plan = plan_view(*snapshot, software, Frame::Kind::live, size, governor.effort());
    plan.frame.camera = flight.camera_at(static_cast<double>(frame) / frames_a_second);
    view.settle(snapshot, plan.frame.camera, plan.detail);
    const double ambience_ms = time_ms([&] {
      ambience.follow(*snapshot, 1, events, plan.ambience);
      plan.frame.ambience = ambience.describe(*snapshot, plan.frame.camera.position, plan.ambience);
      if (plan.ambience.wildlife) add_wildlife(*snapshot, plan.frame);
    });
    Result<> drawn;
    const double submit_ms = time_ms([&] { drawn = renderer.draw(plan.frame, target); });
    TALUS_TRY(drawn);
    (*device)->wait();
    renderer.poll();
    const FrameReport& report = renderer.report();
    governor.record(report.gpu_ms);
    if (frame < 0) continue;
    figures["frame"].push_back(report.gpu_ms);
    figures["quads"].push_back(static_cast<double>(report.quads_drawn));
    figures["fluid quads"].push_back(static_cast<double>(report.fluid_quads_drawn));
    figures["particles"].push_back(static_cast<double>(report.particles_drawn));
    figures["lamps"].push_back(static_cast<double>(report.lamps_lit));
    figures["bodies"].push_back(
        static_cast<double>(std::ranges::count(snapshot->bodies, false, &BodySnapshot::asleep)));
    figures["ambience"].push_back(ambience_ms);
    figures["submit"].push_back(submit_ms);
    for (const gpu::PassTime& pass : report.passes) mean_pass_ms[pass.name] += pass.ms / frames;
  }

  std::vector<double>& frame_ms = figures["frame"];
  std::ranges::sort(frame_ms);
  std::string detail = format_text(
      "{}, {}, {}x{} last drawn at {}x{}, {:.0f} m of full detail; p99 {:.2f} ms, max {:.2f} ms; {:.0f} of {} quads, "
      "{:.0f} fluid quads and {:.0f} particles drawn; {:.0f} lamps; at least {:.0f} moving bodies; CPU ms: particles "
      "{:.2f}, submitting {:.2f}; mean GPU ms:",
      (*device)->name(), plan.preset, size.x, size.y, plan.frame.render_size.x, plan.frame.render_size.y,
      plan.detail.full_voxels * plan.detail.scale * WorldOptions().voxel_size, frame_ms[frames * 99 / 100],
      frame_ms.back(), median(figures["quads"]), renderer.quad_count(), median(figures["fluid quads"]),
      median(figures["particles"]), median(figures["lamps"]), std::ranges::min(figures["bodies"]),
      median(figures["ambience"]), median(figures["submit"]));
  for (const auto& [name, ms] : mean_pass_ms) detail += format_text(" {} {:.2f},", name, ms);
  detail.pop_back();
  return Measurement{.ours_ms = median(frame_ms), .detail = detail};
}

// What one thread takes to bring the meshes up to date, in each tick in which 200,000 released cells of water move.
Result<Measurement> follow_a_dam_break() {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  Host host(1);
  TALUS_TRY(run_all(host, {R"({"do": "world", "level": "flat"})", R"({"do": "set", "weathering": false})",
                           R"({"do": "fill", "box": [[-10, -4, -5], [10, 0, 5]], "material": "air"})",
                           R"({"do": "fill", "box": [[-10, -4, -5], [-5, 0, 5]], "material": "water"})"}));
  Renderer renderer(**device);
  WorldView view(renderer.meshes(), host.jobs());
  const Viewpoint camera{{0, 6, 12}};
  const Detail detail{.view_distance = 100};
  view.settle(host.snapshot(), camera, detail);
  std::vector<double> change_ms;
  for (int tick = 0; tick < 5 * ticks_per_second; ++tick) {
    const auto before = host.snapshot()->edited;
    host.step();
    const std::shared_ptr<const Snapshot> snapshot = host.snapshot();
    if (snapshot->edited != before) change_ms.push_back(time_ms([&] { view.settle(snapshot, camera, detail); }));
  }
  if (change_ms.empty()) return fail("the water did not move");
  return Measurement{
      .ours_ms = median(change_ms),
      .detail = format_text("{} changes in 5 s; max {:.2f} ms", change_ms.size(), std::ranges::max(change_ms))};
}

}  // namespace

void add_render_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({.name = "render/valley", .run = [] { return fly({camera_through_valley}); }});
  benchmarks.push_back({.name = "render/elements",
                        .run = [] { return fly({camera_over_fire_and_flood, light_the_hamlet_and_break_the_dam}); }});
  benchmarks.push_back({.name = "render/wreckage",
                        .run = [] { return fly({camera_over_fire_and_flood, light_the_hamlet_and_throw_wreckage}); }});
  benchmarks.push_back({.name = "render/remesh_dam", .run = follow_a_dam_break});
}

}  // namespace talus::bench
