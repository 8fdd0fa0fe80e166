#include "demolition.hpp"

#include <algorithm>
#include <filesystem>

#include "talus/canvas/canvas.hpp"
#include "talus/client/pictures.hpp"
#include "talus/sim/simulation.hpp"
#include "valley_tower.hpp"

namespace talus {
namespace {

constexpr const char* sheet_name = "talus-demolition.png";
constexpr IVec2 panel_size{600, 500};
constexpr int gap = 6;
constexpr int longest_settling = 15 * ticks_per_second;

struct Plan {
  Viewpoint camera;
  std::vector<Blast> blasts;
  int ticks_until_during = 0;
};

Viewpoint looking_at(const DVec3& from, const DVec3& target) { return {from, glm::normalize(target - from)}; }

std::optional<Plan> topple_tower(const Simulation& simulation) {
  Plan plan{looking_at({-2, 3.4, 1}, {-4.2, 3.8, -14}), {}, 130};
  for (const Blast& charge : valley_tower::charges) {
    if (!simulation.raycast(charge.at, {0, 1, 0}, valley_tower::height)) return std::nullopt;  // Beyond the extent.
    plan.blasts.push_back({charge.at, std::max(charge.radius, simulation.world().voxel_size())});
  }
  return plan;
}

// The gaze drops from the level's own until it meets something, at first only something near.
Plan blast_ahead(const Simulation& simulation, const Viewpoint& start) {
  for (const double range : {14.0, 300.0}) {
    for (int step = 0; step < 40; ++step) {
      const DVec3 direction = glm::normalize(DVec3(start.look) - DVec3(0, 0.001 * step * step, 0));
      if (const auto hit = simulation.raycast(start.position, direction, range); hit && hit->distance > 0) {
        const DVec3 eye = hit->at - direction * std::min(hit->distance, 10.0);
        const DVec3 lift(0, simulation.raycast(eye, {0, 1, 0}, 4) ? 0 : 3, 0);
        return {looking_at(eye + lift, hit->at), {{.at = hit->at, .radius = 2.5}}, 20};
      }
    }
  }
  fmt::print(stderr, "talus: there is nothing ahead to blast\n");
  return {start};
}

void settle(Host& host) {
  const auto resting = [&] { return std::ranges::all_of(host.snapshot()->bodies, &BodySnapshot::asleep); };
  for (int tick = 0; tick < longest_settling && !resting(); ++tick) host.step();
}

// Copies `panel` into its place in `sheet`, under a label.
void add_panel(Image& sheet, int place, const Image& panel, std::string_view label) {
  Canvas canvas(panel.size, 1);
  canvas.rectangle({12, 12}, {84, 28}, 9).fill(Color::hex(0x11161d, 0.72F));
  canvas.text(label, {54, 32}, {.size = 18, .bold = true, .align = 0.5F});
  const std::vector<std::uint8_t> over = canvas.pixels();
  const std::size_t row_bytes = 4 * panel.size.x;
  for (std::size_t i = 0; i < over.size(); ++i) {
    const std::size_t to = 4 * (i / row_bytes * sheet.size.x + place * (panel.size.x + gap)) + i % row_bytes;
    sheet.rgba[to] = over[i] + panel.rgba[i] * (255 - over[i | 3]) / 255;
  }
}

}  // namespace

Result<std::string> picture_demolition(Host& host, const WorldOptions& world) {
  std::optional<Plan> plan = world.level == "valley" ? topple_tower(host.simulation()) : std::nullopt;
  if (!plan) plan = blast_ahead(host.simulation(), host.camera());
  TALUS_TRY(host.set_camera(plan->camera));

  Image sheet{{3 * panel_size.x + 2 * gap, panel_size.y}};
  sheet.rgba.assign(4 * sheet.size.x * sheet.size.y, 255);
  Photographer photographer(host);
  const auto shoot = [&](int place, std::string_view label) {
    return photographer.take({panel_size}).transform([&](const Picture& shot) {
      add_panel(sheet, place, shot.image, label);
    });
  };
  TALUS_TRY(shoot(0, "before"));
  for (const Blast& blast : plan->blasts) TALUS_TRY(host.simulation().blast(blast));
  for (int tick = 0; tick < plan->ticks_until_during; ++tick) host.step();
  TALUS_TRY(shoot(1, "during"));
  settle(host);
  TALUS_TRY(shoot(2, "after"));

  std::error_code no_working_directory;
  std::string path = (std::filesystem::current_path(no_working_directory) / sheet_name).string();
  TALUS_TRY(write_png(path, sheet));
  return path;
}

}  // namespace talus
