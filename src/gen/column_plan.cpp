#include "gen/column_plan.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr float no_river = -1e9F;
constexpr double least_fillet = 4;  // Voxels of `blend`. A fillet is a quarter of that thick.

DBox metres_of(const IBox& voxels, double size) { return {DVec3(voxels.min) * size, DVec3(voxels.max) * size}; }

// Calls `visit(lane, crossing)` for the columns of a chunk's grid that a ribbon may affect.
template <class Visit>
void for_each_crossing(const Ribbon& ribbon, const IVec2& chunk_xz, double size, Visit visit) {
  const DBox area = footprint(ribbon).grown(size);
  const DVec2 first = DVec2(chunk_xz) * double{chunk_edge} - 0.5;
  const IVec2 low(glm::clamp(DVec2(area.min.x, area.min.z) / size - first, 0.0, double{grid_edge}));
  const IVec2 high(glm::clamp(DVec2(area.max.x, area.max.z) / size - first + 1.0, 0.0, double{grid_edge}));
  for (int z = low.y; z < high.y; ++z) {
    for (int x = low.x; x < high.x; ++x) visit(z * grid_edge + x, ribbon.crossing((first + DVec2(x, z)) * size));
  }
}

}  // namespace

bool is_all_solid(const LevelData& level, const std::bitset<material_ids>& ignored) {
  for (int id = 0; id < level_material_ids; ++id) {
    if (!ignored[id] && !is_solid(level.entries[1 + id])) return false;
  }
  return true;
}

ColumnPlan::Ribbons ColumnPlan::lay_ribbons(const LevelData& level, const IVec2& chunk_xz, double size) {
  Ribbons laid;
  if (!level.emitters.has_ribbons()) return laid;
  std::vector<Ribbon> ribbons =
      level.emitters.ribbons(metres_of(voxels_of({chunk_xz.x, 0, chunk_xz.y}).grown(1), size), size);
  // A river's bed covers a road's paint.
  std::ranges::stable_partition(ribbons, [](const Ribbon& ribbon) { return !ribbon.river; });
  auto& [low, high, paint] = laid.inputs;
  if (!ribbons.empty()) paint.assign(grid_lanes, -1);
  std::vector<Ribbon::Crossing> nearest(!ribbons.empty() && ribbons.back().river ? grid_lanes : 0, {1e9, 0, 0});
  for (const Ribbon& ribbon : ribbons) {
    for_each_crossing(ribbon, chunk_xz, size, [&](int lane, const Ribbon::Crossing& crossing) {
      // A road is never narrower than a voxel.
      const double edge = ribbon.river ? Ribbon::shore + 0.3 : std::max(0.0, size / 2 - crossing.half_width);
      if (crossing.outside < edge) paint[lane] = ribbon.material;
      if (ribbon.river && crossing.outside < nearest[lane].outside) nearest[lane] = crossing;
    });
  }
  for (const Ribbon::Crossing& crossing : nearest) {
    const GroundLimits limits = river_bed(crossing);
    low.push_back(limits.low);
    high.push_back(limits.high);
    laid.river_level.push_back(crossing.outside < Ribbon::shore ? static_cast<float>(crossing.level) : no_river);
  }
  return laid;
}

ColumnPlan::ColumnPlan(const LevelData& level, const Solids& solids, const IVec2& chunk_xz, double voxel_size, int lod)
    : ColumnPlan(level, solids, chunk_xz, voxel_size, lod, lay_ribbons(level, chunk_xz, std::ldexp(voxel_size, lod))) {}

ColumnPlan::ColumnPlan(const LevelData& level, const Solids& solids, const IVec2& chunk_xz, double voxel_size, int lod,
                       const Ribbons& ribbons)
    : level_(level),
      solids_(solids),
      chunk_xz_(chunk_xz),
      size_(std::ldexp(voxel_size, lod)),
      tape_(level.voxels, chunk_xz, size_, ribbons.inputs),
      waters_(voxel_size, lod) {
  pour_waters(voxel_size, lod, ribbons.river_level);
  if (level.emitters.is_3d()) return;
  bounds_ = tape_.bounds(distance_output, tape_.flat(ground_output).range);
  bounds_.air_from = std::max(bounds_.air_from, waters_.top());
  if (!is_all_solid(level, level.prefab_materials)) bounds_.solid_below = -HeightBounds::endless;

  IBox column = voxels_of({chunk_xz.x, 0, chunk_xz.y});
  column.min.y = -HeightBounds::endless;
  column.max.y = HeightBounds::endless;
  drawing_ = drawing_in(column);
  for (const VoxelOp& op : drawing_.ops) {
    if (op.mode() == OpMode::add) bounds_.air_from = std::max(bounds_.air_from, op.bounds().max.y);
    if (op.mode() == OpMode::cut || !is_solid(level.entries[1 + op.material()]))
      bounds_.solid_below = std::min(bounds_.solid_below, op.bounds().min.y);
  }
  for (const std::vector<Op>* ops : {&drawing_.stamps, &drawing_.blended}) {
    for (const Op& op : *ops)
      bounds_.air_from = std::max(bounds_.air_from, static_cast<int>(influence(op).max.y / size_) + 2);
  }
}

void ColumnPlan::pour_waters(double voxel_size, int lod, const GridValues& river_level) {
  const Operand& water = tape_.flat(water_output);
  const Operand& ground = tape_.flat(ground_output);
  const auto lowest_air = [&](float height) {
    return level_.has_ground ? static_cast<int>(std::ceil(height / size_ - 0.5)) : -HeightBounds::endless;
  };
  for (int index = std::max(0, static_cast<int>(water.range.low)); index <= static_cast<int>(water.range.high);
       ++index) {
    const auto& [height, fluid] = level_.waters[index];
    const int top = fluid_top(height, voxel_size, lod);
    if (lowest_air(ground.range.low) >= top) continue;
    const float dry_above = level_.has_ground ? static_cast<float>((top - 0.5) * size_) : 1e9F;
    for (int column = 0; column < chunk_rows; ++column) {
      if (water.at(column) == static_cast<float>(index) && ground.at(column) <= dry_above)
        waters_.pour(column, fluid, height, -HeightBounds::endless);
    }
  }
  // A river stays on its bed, so a cave beneath it is dry.
  for (int column = 0; column < chunk_rows && !river_level.empty(); ++column) {
    const float height = river_level[(column / chunk_edge + 1) * grid_edge + column % chunk_edge + 1];
    if (height == no_river) continue;
    const int bed = lowest_air(ground.at(column));
    if (bed < fluid_top(height, voxel_size, lod)) waters_.pour(column, level_.river, height, bed);
  }
}

ColumnPlan::Drawing ColumnPlan::drawing_in(const IBox& voxels) const {
  const DBox box = metres_of(voxels, size_);
  Drawing drawing;
  double widest_blend = 0;
  for (const Op& op : solids_.in(box.grown(spill(size_)), size_)) {
    if (op.stamp != nullptr) {
      drawing.stamps.push_back(op);
    } else if (const VoxelOp placed(op, size_); placed.bounds().overlaps(voxels)) {
      drawing.ops.push_back(placed);
    }
    if (op.mode == OpMode::add) widest_blend = std::max(widest_blend, op.blend);
  }
  drawing.ops.shrink_to_fit();
  if (widest_blend < least_fillet * size_) return drawing;
  drawing.blended = solids_.in(box.grown(2 * widest_blend), size_);
  std::erase_if(drawing.blended, [](const Op& op) { return op.stamp != nullptr || op.mode == OpMode::paint; });
  return drawing;
}

// Fillets need true distances, which the other ops do without. They fill only what is still air after all ops.
void ColumnPlan::draw_fillets(const IVec3& chunk, std::span<const Op> ops, Indices& indices) const {
  const IBox voxels = voxels_of(chunk);
  const auto has_fillet = [&](const Op& op) { return op.mode == OpMode::add && op.blend >= least_fillet * size_; };
  IBox near;
  double widest = 0;
  for (const Op& op : ops) {
    if (!has_fillet(op)) continue;
    near = near.merged(voxels_touching(influence(op), size_).intersection(voxels));
    widest = std::max(widest, op.blend);
  }
  if (near.empty()) return;
  std::vector<float> distances(chunk_volume);
  tape_.for_each_layer(distance_output, chunk.y, [&](int y, const Operand& layer) {
    for (int column = 0; column < chunk_rows; ++column) distances[y * chunk_rows + column] = layer.at(column);
  });
  std::vector<std::uint8_t> fillets(chunk_volume);
  for (const Op& op : ops) {
    for_each_cell(voxels_touching(op.bounds().grown(2 * widest), size_).intersection(near), [&](const IVec3& voxel) {
      const int index = voxel_index(voxel - voxels.min);
      const double before = distances[index];
      const double own = op.distance((DVec3(voxel) + 0.5) * size_);
      const double after =
          op.mode == OpMode::cut ? std::max(before, -own) : blended_union(before, own, has_fillet(op) ? op.blend : 0);
      if (after >= 0) fillets[index] = 0;
      if (after < 0 && before >= 0 && has_fillet(op)) fillets[index] = op.material + 1;
      distances[index] = static_cast<float>(after);
    });
  }
  for (int index = 0; index < chunk_volume; ++index)
    indices[index] = indices[index] != 0 ? indices[index] : fillets[index];
}

ChunkRef ColumnPlan::generate(int chunk_y) const {
  if (chunk_y * chunk_edge >= bounds_.air_from) return Chunk::uniform(air);
  const IVec3 chunk(chunk_xz_.x, chunk_y, chunk_xz_.y);
  alignas(64) Indices indices;  // The tape fills it.
  tape_.for_each_layer(index_output, chunk_y, [&](int y, const Operand& layer) {
    std::uint8_t* out = &indices[y * chunk_rows];
    if (layer.range.is_point()) {
      std::fill_n(out, chunk_rows, static_cast<std::uint8_t>(layer.range.low));
    } else {
      kernels().to_bytes({layer.lanes, chunk_rows}, out);
    }
  });
  const Drawing own = level_.emitters.is_3d() ? drawing_in(voxels_of(chunk)) : Drawing();
  const Drawing& drawing = level_.emitters.is_3d() ? own : drawing_;
  for (const VoxelOp& op : drawing.ops) op.draw(chunk, indices);
  draw_fillets(chunk, drawing.blended, indices);
  waters_.flood(chunk_y, indices);

  std::array<Voxel, 256> table{};
  std::ranges::copy(waters_.entries(), std::ranges::copy(level_.entries, table.begin()).out);
  ChunkRef made = Chunk::from_indices(indices, table);
  for (const Op& op : drawing.stamps) made = op.stamp->draw(op, made, chunk, size_);
  return made;
}

}  // namespace talus::gen
