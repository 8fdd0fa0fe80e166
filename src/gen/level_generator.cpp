#include "gen/level_generator.hpp"

#include <algorithm>
#include <cmath>

#include "gen/changes.hpp"
#include "gen/column_plan.hpp"
#include "gen/safe_start.hpp"
#include "gen/slot_cache.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t cached_columns = 512;

class OpenLevel final : public Level {
 public:
  OpenLevel(std::unique_ptr<const LevelData> data, double voxel_size)
      : data_(std::move(data)), voxel_size_(voxel_size), solids_(*data_, voxel_size), plans_(cached_columns) {
    everywhere_ = solids_.loosen(bounds_everywhere(data_->distance, 0, voxel_size));
    for (const Water& water : data_->waters)
      everywhere_.air_from = std::max(everywhere_.air_from, fluid_top(water.level, voxel_size));
    if (!is_all_solid(*data_, data_->prefab_materials)) everywhere_.solid_below = -HeightBounds::endless;
    for (const Population& population : data_->populations) {
      const std::vector<const Model*>& models = population.looks.front().models;
      classes_.push_back({population.spec.name, population.spec.grid.cell, population.radius, population.bulk,
                          static_cast<int>(models.size()), std::ranges::max(models, {}, &Model::top)->top,
                          solids_.solid_up_to(population)});
    }
  }

  ChunkRef generate(const IVec3& chunk, int lod) const override {
    return plan_for({chunk.x, chunk.z}, lod)->generate(chunk.y);
  }
  HeightBounds column(const IVec2& chunk_xz, int lod) const override { return plan_for(chunk_xz, lod)->bounds(); }
  HeightBounds everywhere() const override { return everywhere_; }
  bool has_fluid() const override {
    return !data_->waters.empty() || data_->emitters.has_rivers() || !is_all_solid(*data_);
  }
  std::optional<int> sea_level() const override {
    return data_->has_sea ? std::optional(fluid_top(data_->waters.front().level, voxel_size_)) : std::nullopt;
  }
  Viewpoint start() const override {
    std::call_once(start_found_, [&] { start_ = find_start(*this, *data_, voxel_size_); });
    return start_;
  }
  std::uint64_t digest() const override { return data_->digest; }

  const Appearance& appearance() const override { return data_->appearance; }
  Voxel voxel(int material, float up) const override {
    TALUS_ASSERT(material >= 0 && material < material_ids);
    int shift = 0;
    for (int grade = 0; grade < std::ssize(slope_grades) && material < level_material_ids; ++grade)
      shift = up < slope_grades[grade].below ? grade_shift(grade) : shift;
    return data_->entries[1 + material + shift];
  }
  Voxel fluid(int water) const override {
    return water < 0 ? data_->river[0] : water < std::ssize(data_->waters) ? data_->waters[water].entries[0] : air;
  }
  std::vector<double> water_levels() const override {
    std::vector<double> levels(data_->waters.size());
    std::ranges::transform(data_->waters, levels.begin(), &Water::level);
    return levels;
  }

  std::vector<LevelSample> sample(std::span<const DVec3> points, double voxel_size) const override {
    const std::vector<float> values = data_->solid(points, voxel_size);
    std::vector<LevelSample> samples(points.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples[i] = {values[i], static_cast<int>(values[samples.size() + i])};
    return samples;
  }
  double ground(const DVec2& column) const override { return data_->ground.height({column.x, 0, column.y}); }
  std::vector<float> grounds(std::span<const DVec3> points) const override { return data_->ground.heights(points); }
  Fill prove(const DBox& box, double voxel_size) const override {
    const Range distance = range_in(data_->distance, 0, box, voxel_size);
    return distance.low >= 0 ? Fill::empty : distance.high < 0 ? Fill::solid : Fill::unknown;
  }
  const DensityShader& shader() const override { return *data_->shader; }

  std::vector<Op> ops(const DBox& box, double voxel_size, bool with_props) const override {
    return solids_.in(box, voxel_size, with_props);
  }
  std::vector<Ribbon> ribbons(const DBox& box, double voxel_size) const override {
    return data_->emitters.ribbons(box, voxel_size);
  }
  std::vector<Marker> markers(const DVec3& centre, double radius) const override {
    return data_->emitters.markers(centre, radius);
  }
  bool is_clear(const DVec2& column) const override {
    const DVec3 point(column.x, 0, column.y);
    return is_clear_of(data_->emitters.clearances(DBox{point, point}.grown(1)), column);
  }
  std::vector<std::pair<std::string, float>> biomes(const DVec2& column) const override {
    const std::vector<float> weights = data_->biome_weights(std::array{DVec3(column.x, 0, column.y)});
    std::vector<std::pair<std::string, float>> named;
    named.reserve(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) named.emplace_back(data_->biome_names[i], weights[i]);
    return named;
  }

  std::span<const PropClass> prop_classes() const override { return classes_; }
  std::shared_ptr<const PropTile> props(int prop_class, const IVec2& tile) const override {
    return data_->populations.at(prop_class).layer.at({tile.x, 0, tile.y});
  }
  ChunkMap prop_model(int prop_class, int model, double cell) const override {
    return voxelise(*data_->populations.at(prop_class).looks.front().models.at(model), cell, data_->entries);
  }

  std::vector<AuthoredShape> shapes() const override {
    std::vector<AuthoredShape> all = data_->boxes;
    for (const auto& [pointer, prefab, instance] : data_->authored) {
      all.push_back({pointer, pointer, instance.model->outline().transformed(instance.transform), {}, true});
      for (const AuthoredShape& shape : prefab->shapes)
        all.push_back({shape.pointer, pointer, shape.local, instance.transform, shape.is_group});
    }
    return all;
  }
  std::optional<std::vector<DBox>> changes_since(const Level& earlier) const override {
    return changes_between(*dynamic_cast<const OpenLevel&>(earlier).data_, *data_, voxel_size_);
  }

  Planner& planner() const override { return data_->planner; }

 private:
  std::shared_ptr<const ColumnPlan> plan_for(const IVec2& chunk_xz, int lod) const {
    return plans_.get({chunk_xz.x, lod, chunk_xz.y},
                      [&] { return ColumnPlan(*data_, solids_, chunk_xz, voxel_size_, lod); });
  }

  std::unique_ptr<const LevelData> data_;
  double voxel_size_;
  Solids solids_;
  HeightBounds everywhere_;
  std::vector<PropClass> classes_;
  SlotCache<ColumnPlan> plans_;
  mutable std::once_flag start_found_;
  mutable Viewpoint start_;
};

}  // namespace

std::shared_ptr<const Level> make_level(std::unique_ptr<const LevelData> data, double voxel_size) {
  return std::make_shared<const OpenLevel>(std::move(data), voxel_size);
}

}  // namespace talus::gen
