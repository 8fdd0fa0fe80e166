// Adds a point kind and a region kind to the level language, and opens a level that uses them.

#include "talus/gen/level.hpp"
#include "talus/gen/registry.hpp"
#include "talus/host/host.hpp"

namespace {

using namespace talus;
using namespace talus::gen;

// This runs once. What it does with `Real`s is recorded, and then runs as SIMD on the CPU and as WGSL on the GPU.
void terraces(const Value& node, Point& point) {
  const Real steps = point.height / node["rise"].real();
  point.height = (floor(steps) + smooth_step(0.8F, 1, steps - floor(steps))) * node["rise"].real();
}

// A planning layer: a pure function from a cell to its data, which may read the layers that it declares.
void beacons(const Value& node, Region& region) {
  const SiteLayer sites = region.input<SiteLayer>("source");
  const double height = node["height"].number();
  const Op post{.material = static_cast<std::uint8_t>(node["material"].material()), .half = {1, height, 1}};
  LayerSpec spec = region.layer(sites.grid());
  spec.dependencies = {{sites, 0}};
  spec.reach = 1;
  const auto layer = region.planner().add<Emission>(spec, [=](PlanCell& cell) {
    Emission emission;
    cell.read(sites, cell.box, [&](const std::vector<Site>& found) {
      for (const Site& site : found) {
        emission.ops.push_back(post.transformed({site.at}));
        emission.markers.push_back({"beacon", site.at});
      }
    });
    return emission;
  });
  if (!layer) return node.refuse(layer.error().message);
  region.emit({.layer = *layer, .has_ops = true, .has_markers = true, .rise = height, .depth = height});
}

Result<> run(const std::string& level) {
  Host host;
  TALUS_TRY(host.node_kinds().add({.name = "terraces",
                                   .description = "Cuts the ground into level steps.",
                                   .inputs = {{"height", "height"}},
                                   .output = "height",
                                   .fields = {field::length("rise", {0.1, 100}, "Of each step").or_else(2)},
                                   .point = terraces}));
  TALUS_TRY(host.node_kinds().add(
      {.name = "beacons",
       .description = "A post and a marker at each site.",
       .inputs = {{"source", "sites"}},
       .fields = {field::length("height", {1, 50}, "Above the ground"), field::material("material")},
       .region = beacons}));
  TALUS_TRY(host.open_world({.level = level}));
  fmt::print("{}\n", host.execute(R"({"do": "markers", "at": [0, 0, 0], "radius": 200})").json);
  for (const Marker& marker : host.level()->markers(DVec3(0), 200))
    fmt::print("{}\n", host.execute(Message::command("count").add(Sphere{marker.at + DVec3(0, 5, 0), 0.5})).json);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> outcome = run(argc > 1 ? argv[1] : "examples/node_kinds.json");
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
