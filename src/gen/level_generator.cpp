#include "gen/level_generator.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "gen/groves.hpp"
#include "gen/raster.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t cached_columns = 512;
constexpr double max_op_chunk_edge = 1000;  // Metres. The format gives larger chunks only point nodes.

// All that the chunks of one column share.
struct ColumnPlan {
  TerrainColumn terrain;
  std::vector<VoxelOp> ops;
  std::vector<Op> stamps;
  HeightBounds bounds;
};

// The ops of each model that exist at one voxel size. Far from the camera, that is few of them.
using OpSelection = std::unordered_map<const Model*, std::vector<const Op*>>;

OpSelection select_ops(const Level& level, double voxel_size) {
  OpSelection selection;
  for (const Prefab& prefab : level.prefabs) {
    for (const Model& model : prefab.variants) {
      std::vector<const Op*>& ops = selection[&model];
      for (const Op& op : model.ops) {
        if (op.sizes.contains(voxel_size)) ops.push_back(&op);
      }
    }
  }
  return selection;
}

class LevelGenerator final : public Generator {
 public:
  LevelGenerator(std::unique_ptr<const Level> level, double voxel_size)
      : level_(std::move(level)), voxel_size_(voxel_size), groves_(*level_), plans_(cached_columns) {
    for (int id = 0; id < material_ids; ++id) {
      if (level_->program.materials[id] && !is_solid(level_->voxels[id + 1])) solid_terrain_ = false;
    }
    everywhere_ = bound_everything();
    for (int lod = 0; std::ldexp(voxel_size, lod) * chunk_edge <= max_op_chunk_edge; ++lod) {
      ops_by_lod_.push_back(select_ops(*level_, std::ldexp(voxel_size, lod)));
    }
  }

  ChunkRef generate(const IVec3& chunk, int lod) const override {
    const auto plan = plan_for({chunk.x, chunk.z}, lod);
    if (chunk.y * chunk_edge >= plan->bounds.air_from) return Chunk::uniform(air);
    alignas(64) Indices indices;  // The terrain fills it.
    plan->terrain.fill(chunk.y, indices);
    for (const VoxelOp& op : plan->ops) op.draw(chunk, indices);
    plan->terrain.waters().flood(chunk.y, first_water_index, indices);
    ChunkRef made = Chunk::from_indices(indices, voxels_at(lod));
    for (const Op& op : plan->stamps) made = op.stamp->draw(op, made, chunk, std::ldexp(voxel_size_, lod));
    return made;
  }

  HeightBounds column(const IVec2& chunk_xz, int lod) const override { return plan_for(chunk_xz, lod)->bounds; }
  HeightBounds everywhere() const override { return everywhere_; }
  bool has_fluid() const override {
    return !level_->fluids.empty() ||
           std::ranges::any_of(level_->voxels, [](Voxel voxel) { return voxel != air && !is_solid(voxel); });
  }
  std::optional<int> sea_level() const override {
    return level_->has_sea ? std::optional(level_->program.waters.front().top(voxel_size_)) : std::nullopt;
  }
  Viewpoint start() const override { return level_->start; }
  std::uint64_t digest() const override { return level_->digest; }

 private:
  // What each of `Indices` stands for.
  std::vector<Voxel> voxels_at(int lod) const {
    std::vector<Voxel> voxels(level_->voxels.begin(), level_->voxels.end());
    for (std::size_t water = 0; water < level_->fluids.size(); ++water) {
      voxels.push_back(level_->fluids[water][0]);
      voxels.push_back(level_->fluids[water][level_->program.waters[water].lack(voxel_size_, lod)]);
    }
    return voxels;
  }

  HeightBounds with_materials(HeightBounds terrain) const {
    if (!solid_terrain_) terrain.solid_below = -HeightBounds::endless;
    return terrain;
  }

  // Allows for an op that changes voxels from `bottom` up to `top`.
  void loosen(HeightBounds& bounds, OpMode mode, int material, int bottom, int top) const {
    if (mode == OpMode::add) bounds.air_from = std::max(bounds.air_from, top);
    if (mode == OpMode::cut || !is_solid(level_->voxels[material + 1])) {
      bounds.solid_below = std::min(bounds.solid_below, bottom);
    }
  }

  HeightBounds bound_everything() const {
    HeightBounds bounds = with_materials(terrain_bounds(level_->program, voxel_size_));
    for (const Water& water : level_->program.waters) {
      bounds.air_from = std::max(bounds.air_from, water.top(voxel_size_));
    }
    const auto allow = [&](const Model& model, double height, double scale) {
      for (const Op& op : model.ops) {
        const DBox box = op.bounds();
        const double margin = spill(voxel_size_);
        loosen(bounds, op.mode, op.material,
               static_cast<int>(std::floor((height + box.min.y * scale - margin) / voxel_size_)),
               static_cast<int>(std::ceil((height + box.max.y * scale + margin) / voxel_size_)));
      }
    };
    for (const auto& [model, transform] : level_->placements) allow(*model, transform.position.y, transform.scale);
    for (const Grove& grove : level_->program.groves) {
      for (const int prefab : grove.prefabs) {
        for (const Model& model : level_->prefabs[prefab].variants) {
          for (const float scale : {grove.scale.low, grove.scale.high}) {
            allow(model, level_->program.height.low, scale);
            allow(model, level_->program.height.high, scale);
          }
        }
      }
    }
    return bounds;
  }

  std::shared_ptr<const ColumnPlan> plan_for(const IVec2& chunk_xz, int lod) const {
    return plans_.get({chunk_xz.x, lod, chunk_xz.y}, [&] { return make_plan(chunk_xz, lod); });
  }

  ColumnPlan make_plan(const IVec2& chunk_xz, int lod) const {
    const double size = std::ldexp(voxel_size_, lod);
    ColumnPlan plan{TerrainColumn(level_->program, chunk_xz, voxel_size_, lod)};
    plan.bounds = with_materials(plan.terrain.bounds());
    if (const auto top = plan.terrain.waters().top()) plan.bounds.air_from = std::max(plan.bounds.air_from, *top);
    if (lod >= std::ssize(ops_by_lod_)) return plan;

    const double edge = size * chunk_edge;
    const DVec2 low = DVec2(chunk_xz) * edge;
    const DVec2 high = low + edge;
    std::vector<Instance> instances = groves_.near(low, high, size);
    for (const Instance& placement : level_->placements) {
      if (reaches(placement, low, high, spill(size))) instances.push_back(placement);
    }
    IBox column = voxels_of({chunk_xz.x, 0, chunk_xz.y});
    column.min.y = -HeightBounds::endless;
    column.max.y = HeightBounds::endless;
    for (const auto& [model, transform] : instances) {
      for (const Op* op : ops_by_lod_[lod].at(model)) {
        const VoxelOp placed(op->transformed(transform), size);
        if (!placed.bounds().overlaps(column)) continue;
        loosen(plan.bounds, op->mode, op->material, placed.bounds().min.y, placed.bounds().max.y);
        op->stamp != nullptr ? plan.stamps.push_back(op->transformed(transform)) : plan.ops.push_back(placed);
      }
    }
    plan.ops.shrink_to_fit();
    return plan;
  }

  std::unique_ptr<const Level> level_;
  double voxel_size_;
  bool solid_terrain_ = true;
  HeightBounds everywhere_;
  std::vector<OpSelection> ops_by_lod_;
  Groves groves_;
  SlotCache<ColumnPlan> plans_;
};

}  // namespace

std::shared_ptr<const Generator> make_generator(std::unique_ptr<const Level> level, double voxel_size) {
  return std::make_shared<const LevelGenerator>(std::move(level), voxel_size);
}

}  // namespace talus::gen
