#include <algorithm>
#include <cstdlib>
#include <map>
#include <thread>

#include "../suites.hpp"
#include "client/view/stages.hpp"
#include "talus/client/pictures.hpp"
#include "talus/host/host.hpp"

namespace talus::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int flight_seconds = 8;
constexpr double flight_speed = 100;  // m/s.
constexpr double flight_height = 40;  // Metres over the ground, at least.

struct Place {
  std::string name;
  std::string level;
  std::optional<Viewpoint> start;
};

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// A window's frames, with its automatic settings and without the window.
class Screen {
 public:
  explicit Screen(gpu::Device& device)
      : device_(device),
        stages_(device, host_.jobs()),
        target_(device, device.software() ? IVec2(1280, 720) : IVec2(1920, 1080), gpu::Format::rgba8,
                gpu::Texture::attachment) {
    add_picture_commands(host_);
  }

  // A frame of an empty world first, as the lighting's shaders are no part of the terrain.
  Result<> open(const Place& place, double view_distance = 0) {
    TALUS_TRY(host_.open_world({.level = "void"}));
    TALUS_TRY(frame());
    TALUS_TRY(host_.open_world({.level = place.level}));
    camera = place.start.value_or(host_.camera());
    camera.look = glm::normalize(camera.look);
    return host_.execute(Message::command("set").add("view_distance", view_distance)).result();
  }

  // As in a window, terrain streams while the GPU has more than `frames_in_hand`.
  Result<> frame(std::size_t frames_in_hand = 0) {
    TALUS_TRY(host_.execute(Message::command("camera").add("at", camera.position).add("look", camera.look)).result());
    world = host_.snapshot();
    plan = plan_view(*world, device_.software(), Frame::Kind::live, target_.size());
    plan.frame.camera = camera;
    const auto start = Clock::now();
    stages_.enter(world).view.update(world, camera, 1, plan.detail);
    streaming_ms = ms_since(start);
    TALUS_TRY(stages_.draw(plan.frame, target_));
    submitting_ms = ms_since(start) - streaming_ms;
    if (frames_in_hand == 0) device_.wait();
    for (; stages_.poll() > frames_in_hand; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      stages_.keep_streaming();
    return {};
  }

  // Draws frames until nothing is pending. Returns the milliseconds to that, and to the first with a whole horizon.
  Result<DVec2> settle() {
    const auto start = Clock::now();
    std::optional<double> horizon_ms;
    do {
      TALUS_TRY(frame(device_.software() ? 0 : 1));
      if (!horizon_ms && stages_.terrain_stats().has_horizon) horizon_ms = ms_since(start);
    } while (stages_.pending() > 0);
    device_.wait();
    return DVec2(ms_since(start), horizon_ms.value_or(0));
  }

  const Stages& stages() const { return stages_; }
  std::uint64_t nets_sampled() const { return stages_.present().renderer->far_terrain().status().nets_sampled; }

  Viewpoint camera;
  std::shared_ptr<const Snapshot> world;
  ViewPlan plan;
  double streaming_ms = 0;
  double submitting_ms = 0;

 private:
  gpu::Device& device_;
  Host host_;
  Stages stages_;
  gpu::Texture target_;
};

// The figures of many frames.
class FrameLog {
 public:
  void add(const Screen& screen, double whole_ms) {
    const FrameReport& report = screen.stages().present().renderer->report();
    figures_["whole"].push_back(whole_ms);
    figures_["GPU"].push_back(report.gpu_ms);
    figures_["streaming"].push_back(screen.streaming_ms);
    figures_["submitting"].push_back(screen.submitting_ms);
    figures_["pending"].push_back(static_cast<double>(screen.stages().pending()));
    figures_["quads"].push_back(static_cast<double>(report.quads_drawn));
    for (const gpu::PassTime& pass : report.passes) pass_ms_[pass.name] += pass.ms;
  }

  double gpu_ms() { return median(figures_["GPU"]); }

  std::string text() {
    const std::size_t frames = figures_["GPU"].size();
    std::string text = "median and p99:";
    for (auto& [name, values] : figures_) {
      std::ranges::sort(values);
      text += format_text(" {} {:.2f} {:.2f},", name, values[frames / 2], values[frames * 99 / 100]);
    }
    text += " mean GPU ms:";
    for (const auto& [name, ms] : pass_ms_) text += format_text(" {} {:.2f},", name, ms / static_cast<double>(frames));
    text.pop_back();
    return text;
  }

 private:
  std::map<std::string_view, std::vector<double>> figures_;
  std::map<std::string_view, double> pass_ms_;
};

// Each round opens the level afresh. Only the first waits for the driver to compile.
Result<Measurement> settle_at(const Place& place) {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  Screen screen(**device);
  std::vector<double> rounds;
  double horizon_ms = 0;
  std::uint64_t sampled = 0;
  while (rounds.size() < 3) {
    TALUS_TRY(screen.open(place));
    sampled = screen.nets_sampled();
    const Result<DVec2> ms = screen.settle();
    TALUS_TRY(ms);
    rounds.push_back(ms->x);
    horizon_ms = ms->y;
  }
  FrameLog standing;
  // Once the shadow map has caught up.
  for (int frame = (*device)->software() ? -20 : -100; frame < 21; ++frame) {
    const auto start = Clock::now();
    TALUS_TRY(screen.frame());
    if (frame >= 0) standing.add(screen, ms_since(start));
  }
  const TerrainStats stats = screen.stages().terrain_stats();
  return Measurement{
      .ours_ms = median(rounds),
      .detail = format_text("{}, {:.1f} km; first round {:.0f} ms; horizon after {:.0f} ms; {} nets sampled, {} quads, "
                            "{} props, {} MB{}; standing, {}",
                            (*device)->name(), screen.plan.detail.view_distance / 1000, rounds[0], horizon_ms,
                            screen.nets_sampled() - sampled, stats.net_quads, stats.props, stats.pool_bytes >> 20,
                            screen.stages().pool_full() ? ", pool full" : "", standing.text())};
}

// A "whole" frame is by the clock: the processor's part and then the GPU's, with the making of nets.
Result<Measurement> fly_from(const Place& place) {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  Screen screen(**device);
  TALUS_TRY(screen.open(place));
  TALUS_TRY(screen.settle());
  const int frames_a_second = (*device)->software() ? 10 : 60;
  const DVec3 heading = glm::normalize(DVec3(screen.camera.look) * DVec3(1, 0, 1));
  FrameLog log;
  for (int frame = 0; frame < flight_seconds * frames_a_second; ++frame) {
    DVec3& eye = screen.camera.position;
    eye += heading * (flight_speed / frames_a_second);
    if (!screen.plan.frame.roofed) eye.y = std::max(eye.y, screen.world->level->ground({eye.x, eye.z}) + flight_height);
    const auto start = Clock::now();
    TALUS_TRY(screen.frame());
    log.add(screen, ms_since(start));
    std::this_thread::sleep_until(start + std::chrono::microseconds(1'000'000 / frames_a_second));
  }
  return Measurement{.ours_ms = log.gpu_ms(), .detail = (*device)->name() + "; " + log.text()};
}

Result<Measurement> double_the_view(const Place& place) {
  const auto device = gpu::Device::open();
  TALUS_TRY(device);
  Screen screen(**device);
  Measurement measurement{.detail = "km, nets sampled, GPU ms:"};
  for (int metres = 12'500; metres <= 200'000; metres *= 2) {
    TALUS_TRY(screen.open(place, metres));
    const std::uint64_t sampled = screen.nets_sampled();
    TALUS_TRY(screen.settle());
    std::vector<double> frame_ms;
    while (frame_ms.size() < 15) {
      TALUS_TRY(screen.frame());
      frame_ms.push_back(screen.stages().gpu_ms());
    }
    measurement.ours_ms = median(frame_ms);
    measurement.detail +=
        format_text(" {} {} {:.2f};", metres / 1000.0, screen.nets_sampled() - sampled, measurement.ours_ms);
  }
  measurement.detail.pop_back();
  return measurement;
}

}  // namespace

void add_horizon_benchmarks(std::vector<Benchmark>& benchmarks) {
  std::vector<Place> places{{"continent", "continent"}, {"arcology", "arcology"}};
  if (const char* data = std::getenv("TALUS_TEST_DATA")) {  // NOLINT(concurrency-mt-unsafe)
    places.insert(
        places.begin(),
        {{"planet", format_text("{}/levels/planet.json", data), {{{-2332, 152, -38199}, {0.7, -0.14, 0.7}}}},
         {"megastructure", format_text("{}/levels/megastructure.json", data), {{{11, 12, 7}, {0.7, 0.05, 0.7}}}}});
  }
  for (const Place& place : places) {
    benchmarks.push_back({.name = "horizon/" + place.name + "/settle", .run = [=] { return settle_at(place); }});
    benchmarks.push_back({.name = "horizon/" + place.name + "/fly", .run = [=] { return fly_from(place); }});
  }
  benchmarks.push_back({.name = "horizon/doubling", .run = [place = places[0]] { return double_the_view(place); }});
}

}  // namespace talus::bench
