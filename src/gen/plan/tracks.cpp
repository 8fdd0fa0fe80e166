#include <algorithm>
#include <numbers>
#include <set>

#include "gen/plan/region_kinds.hpp"
#include "gen/plan/routes.hpp"

namespace talus::gen {
namespace {

using Tracks = std::vector<Track>;

constexpr double max_road_search = 1 << 20;  // Points of the grid.
constexpr double degrees_per_radian = 180 / std::numbers::pi;

double separation(const Site& a, const Site& b, bool in_space) {
  return in_space ? glm::distance(a.at, b.at) : glm::length(on_map(a.at - b.at));
}

// The ends of each link whose middle is in the cell. A site is linked to its nearest within `reach`.
std::vector<std::pair<DVec3, DVec3>> nearest_pairs(const PlanCell& cell, const SiteLayer& source, double reach) {
  std::vector<Site> sites;
  const auto keep = [&](const auto& more) { sites.append_range(more); };
  const DBox ends = cell.box.grown(reach / 2);
  cell.read(source, ends.grown(source.reach()), keep);
  if (std::exchange(sites, {}).empty()) return {};
  cell.read(source, cell.box.grown(1.5 * reach + source.reach()), keep);
  const bool in_space = source.grid().cell_y > 0;
  std::set<std::pair<std::size_t, std::size_t>> links;
  for (std::size_t one = 0; one < sites.size(); ++one) {
    if (!ends.contains(sites[one].at)) continue;
    std::size_t nearest = one;
    double least = reach;
    for (std::size_t other = 0; other < sites.size(); ++other) {
      const double distance = separation(sites[one], sites[other], in_space);
      if (other == one || distance >= least) continue;
      nearest = other;
      least = distance;
    }
    if (nearest != one && cell.owns((sites[one].at + sites[nearest].at) / 2.0)) links.insert(std::minmax(one, nearest));
  }
  std::vector<std::pair<DVec3, DVec3>> pairs;
  pairs.reserve(links.size());
  for (const auto& [first, second] : links) pairs.emplace_back(sites[first].at, sites[second].at);
  return pairs;
}

template <class Route>
void add_links(const Value& node, Region& region, const Grid& grid, double detour, const Route& route) {
  const SiteLayer source = region.input<SiteLayer>("source");
  const double reach = node["reach_m"].number();
  LayerSpec spec = region.layer(grid);
  spec.reach = reach / 2 + detour;
  spec.dependencies = {{source, 1.5 * reach + source.reach()}};
  region.output(add_layer<Tracks>(node, region, spec, [=](PlanCell& cell) {
    Tracks tracks;
    for (const auto& [from, to] : nearest_pairs(cell, source, reach)) tracks.push_back({route(from, to)});
    return tracks;
  }));
}

void connect(const Value& node, Region& region) {
  const RoadRules rules{node["step_m"].number(), node["corridor_m"].number(), node["slope_penalty"].number()};
  const double across = (node["reach_m"].number() + 2 * rules.corridor) / rules.step;
  if (across * across > max_road_search) {
    return node.refuse(format_text(
        R"(a road could search {:.0f} points, more than the limit of {}; raise "step_m", or lower "reach_m" or "corridor_m")",
        across * across, max_road_search));
  }
  add_links(node, region, {node["cell_m"].number()}, rules.corridor + rules.step,
            [rules, ground = region.ground()](const DVec3& from, const DVec3& to) {
              return find_road(ground, from, to, rules);
            });
}

void connect3(const Value& node, Region& region) {
  add_links(node, region, {node["cell_m"].number(), node["cell_y_m"].number()}, 0,
            [](const DVec3& from, const DVec3& to) {
              return std::vector<DVec3>{from, {to.x, from.y, from.z}, {to.x, from.y, to.z}, to};
            });
}

// One track from each site, in the site's cell.
template <class Trace>
void add_traces(const Value& node, Region& region, double reach, Trace trace) {
  const SiteLayer source = region.input<SiteLayer>("source");
  LayerSpec spec = region.layer({node["cell_m"].number()});
  spec.reach = reach;
  spec.dependencies = {{source, source.reach()}};
  region.output(add_layer<Tracks>(node, region, spec, [=, seed = spec.seed](PlanCell& cell) {
    Tracks tracks;
    cell.read(source, cell.box.grown(source.reach()), [&](const std::vector<Site>& sites) {
      for (const Site& site : sites) {
        if (!cell.owns(site.at)) continue;
        if (Track track = trace(site.at, Random(site.seed ^ seed)); !track.points.empty())
          tracks.push_back(std::move(track));
      }
    });
    return tracks;
  }));
}

void flow(const Value& node, Region& region) {
  const int steps = node["max_steps"].integer();
  add_traces(node, region, (steps + 1) * river_step,
             [steps, rise = node["max_spill_rise"].number(), ground = region.ground()](const DVec3& spring, Random) {
               return Track{trace_river(ground, spring, steps, rise)};
             });
}

struct WormRules {
  static constexpr DVec2 swelling{0.8, 1.25};  // Of a sphere, against the burrow's own radius.
  static constexpr double stride = 0.9;        // Radii.

  int steps;
  DVec2 radius;
  double burial;
};

Track dig_burrow(const Ground& ground, const WormRules& rules, DVec3 at, Random random) {
  constexpr DVec2 pitches{-0.55, 0.25};  // Radians.
  const double radius = draw(random, rules.radius);
  double yaw = draw(random, {0, 360});
  double pitch = pitches.x;
  Track burrow;
  for (int step = 0; step < rules.steps; ++step) {
    const double size = radius * draw(random, WormRules::swelling);
    burrow.points.push_back(at);
    burrow.radii.push_back(static_cast<float>(size));
    yaw += draw(random, {-0.275, 0.275}) * degrees_per_radian;
    pitch += draw(random, {-0.15, 0.15}) - (ground.height(at) - at.y < rules.burial * size ? 0.25 : 0);
    pitch = std::clamp(pitch, pitches.x, pitches.y);
    const Yaw slant = Yaw::from_degrees(pitch * degrees_per_radian);
    at += Yaw::from_degrees(yaw).turn({slant.cos, slant.sin, 0}) * (WormRules::stride * size);
  }
  return burrow;
}

void worm(const Value& node, Region& region) {
  const WormRules rules{node["steps"].integer(), node["radius"].pair(), node["burial_radii"].number()};
  const double widest = std::max(rules.radius.x, rules.radius.y) * WormRules::swelling.y;
  add_traces(node, region, rules.steps * WormRules::stride * widest,
             [rules, ground = region.ground()](const DVec3& mouth, Random random) {
               return dig_burrow(ground, rules, mouth, random);
             });
}

}  // namespace

void add_track_kinds(std::vector<NodeKind>& kinds) {
  using namespace field;
  const Port sites{"source", "sites"};
  const Field reach = length("reach_m", {0, 1e5}, "A site is joined to its nearest within this");
  kinds.push_back(
      {.name = "connect",
       .description =
           "Roads between sites, by the cheapest way over the ground. Ground up to 0.5 m costs 25 times as much.",
       .inputs = {sites},
       .output = "paths",
       .fields = {cell_field(256), Field(reach).or_else(700),
                  length("corridor_m", {0, 1e5}, "How far a road may leave the box around its ends").or_else(192),
                  number("slope_penalty", {0, 1e6}, "A metre costs 1 + this × slope²").or_else(60),
                  length("step_m", {0.5, 1e4}, "Of the grid that is searched").or_else(8)},
       .region = connect});
  kinds.push_back({.name = "connect3",
                   .description = "Links between sites in space, along x, then z, then y.",
                   .inputs = {{"source", "sites3"}},
                   .output = "paths3",
                   .fields = {cell_field(128), cell_y_field(), Field(reach).or_else(400)},
                   .region = connect3});
  kinds.push_back(
      {.name = "flow",
       .description = "A river from each site, downhill in steps of 8 m until the ground is at 0.4 m or it is trapped.",
       .inputs = {sites},
       .output = "courses",
       .fields = {cell_field(512), integer("max_steps", {0, 4096}, "Its greatest length").or_else(400),
                  length("max_spill_rise", {0, 1e4}, "It cuts out of a pit through a rim up to this high").or_else(7)},
       .region = flow});
  kinds.push_back(
      {.name = "worm",
       .description = "A winding cave from each site, as a chain of spheres.",
       .inputs = {sites},
       .output = "burrows",
       .fields =
           {cell_field(256), integer("steps", {0, 4096}, "How many spheres").or_else(70),
            numbers("radius", 2, {0, max_burrow_radius}, "The range of a cave's radius").in("m").or_else("[2.2, 3.6]"),
            number("burial_radii", {0, 1000}, "It dives while it is less than so many radii deep").or_else(2.4)},
       .region = worm});
}

}  // namespace talus::gen
