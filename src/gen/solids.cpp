#include "gen/solids.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr double max_op_chunk_edge = 1000;  // Metres. The format gives larger chunks only point nodes.
constexpr double size_slack = 1 + 1e-6;

}  // namespace

Solids::Solids(const LevelData& level, double finest) : level_(level), finest_(finest) {
  for (const Population& population : level.populations) extents_.push_back(population.extent());
}

double Solids::solid_up_to(const Population& population) const {
  double size = 0;
  for (const Population::Look& look : population.looks) {
    if (look.is_solid) size = std::max({size, finest_, std::min(look.max_voxel, max_op_chunk_edge / chunk_edge)});
  }
  return size;
}

void Solids::add_props(const Population& population, const DBox& extent, const DBox& box, double voxel_size,
                       std::vector<Op>& ops) const {
  const DBox origins{box.min - extent.max, box.max - extent.min};
  for (const Population::Look& look : population.looks) {
    if (!look.is_solid || voxel_size > std::max(finest_, look.max_voxel) * size_slack) continue;
    for_each_cell(population.layer.grid().cells_in(origins), [&](const IVec3& cell) {
      const std::shared_ptr<const PropTile> tile = population.layer.at(cell);
      for (const Prop& prop : *tile) {
        const DVec3& at = prop.transform.position;
        if (at.x < origins.min.x || at.x > origins.max.x || at.z < origins.min.z || at.z > origins.max.z) continue;
        const Model& model = population.model_of(look, prop);
        if (model.bounds(prop.transform).overlaps(box)) model.place(prop.transform, box, voxel_size, ops);
      }
    });
  }
}

std::vector<Op> Solids::in(const DBox& box, double voxel_size, bool with_props) const {
  std::vector<Op> ops;
  if (voxel_size * chunk_edge > max_op_chunk_edge) return ops;
  level_.emitters.ops(box, voxel_size, voxel_size > finest_ * size_slack, ops);
  for (std::size_t i = 0; i < extents_.size() && with_props; ++i)
    add_props(level_.populations[i], extents_[i], box, voxel_size, ops);
  for (const auto& [model, transform, bounds] : level_.placements) {
    if (bounds.overlaps(box)) model->place(transform, box, voxel_size, ops);
  }
  return ops;
}

HeightBounds Solids::loosen(HeightBounds bounds) const {
  if (level_.emitters.is_3d()) return {};
  const auto voxel = [&](double height) {
    return static_cast<int>(std::floor(std::clamp(height / finest_, -1e9, 1e9)));
  };
  const auto allow = [&](double cut_from, double added_to) {
    bounds.solid_below = std::min(bounds.solid_below, voxel(cut_from - spill(finest_)));
    bounds.air_from = std::max(bounds.air_from, voxel(added_to + spill(finest_)) + 1);
  };
  const auto [lowest, highest] = level_.ground_range;
  for (const Emitter& emitter : level_.emitters.all()) allow(lowest - emitter.depth, highest + emitter.rise);
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    const Population& population = level_.populations[i];
    // Rivers move the ground that props stand on.
    const DVec2 feet = population.on_floors ? population.altitude : DVec2(lowest - Ribbon::depth - 1, highest + 1);
    if (!extents_[i].empty()) allow(feet.x + extents_[i].min.y, feet.y + extents_[i].max.y);
  }
  for (const Instance& placement : level_.placements) allow(placement.bounds.min.y, placement.bounds.max.y);
  return bounds;
}

}  // namespace talus::gen
