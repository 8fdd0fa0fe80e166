#include "gen/plan/emitters.hpp"

#include <algorithm>

#include "gen/model.hpp"

namespace talus::gen {
namespace {

constexpr double max_cells_in_chunk = 16;    // Along an edge. Beyond that a cell's contents are too small to see.
constexpr double max_voxels_per_ribbon = 4;  // A voxel of more than so many ribbons' widths does not show one.
constexpr double max_marker_height = 512;    // Metres above and below the centre, in layers that have no end of cells.

template <class Visit>
void visit_emissions(const Emitter& emitter, const DBox& box, const PlanCell* reader, Visit visit) {
  const DBox area = box.grown(emitter.layer.reach());
  if (reader != nullptr) return reader->read(emitter.layer, area, visit);
  emitter.layer.for_each(emitter.layer.grid().cells_in(area), visit);
}

void append_touching(std::span<const Ribbon> ribbons, const DBox& box, std::vector<Ribbon>& out) {
  for (const Ribbon& ribbon : ribbons) {
    if (footprint(ribbon).overlaps(box)) out.push_back(ribbon);
  }
}

}  // namespace

Ribbon::Crossing Ribbon::crossing(const DVec2& column) const {
  const DVec2 along(to.x - from.x, to.z - from.z);
  const DVec2 offset = column - DVec2(from.x, from.z);
  const double share = std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-12), 0.0, 1.0);
  const double half_width = from_half_width + (to_half_width - from_half_width) * share;
  return {glm::length(offset - along * share) - half_width, half_width, from.y + (to.y - from.y) * share};
}

GroundLimits river_bed(const Ribbon::Crossing& crossing) {
  constexpr double crest = 0.25;       // Of the banks, above the water.
  constexpr double crest_width = 1.2;  // Enough for a voxel of 1 m.
  constexpr double mouth = 0.5;        // Water below this height needs no banks: it is nearly the sea.
  const double beyond = crossing.outside - Ribbon::shore;
  if (beyond >= Ribbon::bank) return {};
  const double top = crossing.level + crest;
  double high = top + beyond * (0.6 + 0.25 * beyond);
  const double fall = std::max(0.0, beyond - crest_width);
  double low = top - fall * (0.5 + 0.25 * fall);
  if (beyond < 0) {
    const double share = 1 + beyond / (crossing.half_width + Ribbon::shore);
    low = high = top - (Ribbon::depth + crest) * (1 - share * share * share * share);
  }
  return {crossing.level < mouth ? GroundLimits().low : static_cast<float>(low), static_cast<float>(high)};
}

DBox footprint(const Ribbon& ribbon) {
  const double margin = std::max(ribbon.from_half_width, ribbon.to_half_width) + ribbon_margin(ribbon.river);
  const DVec3 spread(margin, 1e9, margin);
  return {glm::min(ribbon.from, ribbon.to) - spread, glm::max(ribbon.from, ribbon.to) + spread};
}

bool is_clear_of(std::span<const Ribbon> clearances, const DVec2& column) {
  return std::ranges::none_of(clearances, [&](const Ribbon& ribbon) {
    const Ribbon::Crossing crossing = ribbon.crossing(column);
    return crossing.outside + crossing.half_width < Emitters::clearance ||
           crossing.outside < (ribbon.river ? Ribbon::shore : 0) + 0.5;
  });
}

double shaped_by_rivers(std::span<const Ribbon> ribbons, const DVec2& column, double height) {
  Ribbon::Crossing nearest{1e9, 0, 0};
  for (const Ribbon& ribbon : ribbons) {
    if (!ribbon.river) continue;
    if (const Ribbon::Crossing crossing = ribbon.crossing(column); crossing.outside < nearest.outside)
      nearest = crossing;
  }
  const auto [low, high] = river_bed(nearest);
  return std::min<double>(std::max<double>(height, low), high);
}

bool Emitters::has_ribbons() const {
  return std::ranges::any_of(all_, [](const Emitter& emitter) { return emitter.ribbon_width > 0; });
}

bool Emitters::has_rivers() const { return std::ranges::any_of(all_, &Emitter::has_rivers); }

bool Emitters::is_3d() const {
  return std::ranges::any_of(all_, [](const Emitter& one) { return one.has_ops && one.layer.grid().cell_y > 0; });
}

void Emitters::ops(const DBox& box, double voxel_size, bool is_far, std::vector<Op>& out,
                   const PlanCell* reader) const {
  const double edge = voxel_size * chunk_edge;
  for (const Emitter& emitter : all_) {
    const double max_edge = std::min(emitter.max_chunk_edge, max_cells_in_chunk * emitter.layer.grid().cell);
    if (!emitter.has_ops || (is_far && edge > max_edge * (1 + 1e-6))) continue;
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    visit_emissions(emitter, box, reader, [&](const Emission& emission) {
      for (const Op& op : emission.ops) {
        if (op.sizes.contains(voxel_size) && influence(op).overlaps(box)) out.push_back(op);
      }
    });
    if (emitter.cuts_last)
      std::stable_partition(out.begin() + first, out.end(), [](const Op& op) { return op.mode != OpMode::cut; });
  }
}

std::vector<Ribbon> Emitters::ribbons(const DBox& box, double voxel_size, const PlanCell* reader) const {
  std::vector<Ribbon> found;
  for (const Emitter& emitter : all_) {
    const bool seen = voxel_size <= std::max(max_voxel_size, max_voxels_per_ribbon * emitter.ribbon_width);
    if (emitter.ribbon_width == 0 || !seen) continue;
    visit_emissions(emitter, box, reader,
                    [&](const Emission& emission) { append_touching(emission.ribbons, box, found); });
  }
  return found;
}

std::vector<Ribbon> Emitters::clearances(const DBox& box, const PlanCell* reader) const {
  std::vector<Ribbon> found;
  for (const Emitter& emitter : all_) {
    if (!emitter.has_clearances) continue;
    visit_emissions(emitter, box, reader,
                    [&](const Emission& emission) { append_touching(emission.clearances, box, found); });
  }
  return found;
}

std::vector<Marker> Emitters::markers(const DVec3& centre, double radius) const {
  const DVec3 extent(radius, std::min(radius, max_marker_height), radius);
  const auto distance = [&](const Marker& marker) { return glm::length((marker.at - centre) * DVec3(1, 0, 1)); };
  std::vector<Marker> found;
  std::ranges::copy_if(fixed_markers_, std::back_inserter(found),
                       [&](const Marker& marker) { return distance(marker) <= radius; });
  for (const Emitter& emitter : all_) {
    if (!emitter.has_markers) continue;
    visit_emissions(emitter, {centre - extent, centre + extent}, nullptr, [&](const Emission& emission) {
      for (const Marker& marker : emission.markers) {
        const bool in_height = emitter.layer.grid().cell_y == 0 || std::abs(marker.at.y - centre.y) <= extent.y;
        if (in_height && distance(marker) <= radius) found.push_back(marker);
      }
    });
  }
  std::ranges::stable_sort(found, {}, distance);
  return found;
}

std::vector<Dependency> Emitters::dependencies(double margin) const {
  std::vector<Dependency> all;
  for (const Emitter& emitter : all_) {
    // A little more, as a query grows its box in two steps and so rounds differently.
    if (emitter.has_ops || emitter.has_clearances || emitter.ribbon_width > 0)
      all.push_back({emitter.layer, emitter.layer.reach() + margin + 1e-3});
  }
  return all;
}

}  // namespace talus::gen
