#include "gen/groves.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr int tile_cells = 8;  // On each side. A tile's sites go through the evaluator together.
constexpr std::size_t cached_tiles = 2048;
constexpr double max_reach_cells = 8;
constexpr double max_column_ops = 50'000;
constexpr float slope_step = 0.5F;  // Metres.
constexpr int samples_per_site = 3;

double reach_of(const Level& level, const Grove& grove) {
  double reach = 0;
  for (const int prefab : grove.prefabs) {
    for (const Model& model : level.prefabs[prefab].variants) reach = std::max(reach, model.reach);
  }
  return reach * std::max(grove.scale.low, grove.scale.high);
}

// About how many ops a grove can put in one column of chunks, at the voxel size where that is most.
double ops_per_column(const Level& level, const Grove& grove) {
  double most = 0;
  for (int halvings = 0; std::ldexp(grove.max_voxel, -halvings) >= min_voxel_size; ++halvings) {
    const double size = std::ldexp(grove.max_voxel, -halvings);
    const double cells = size * chunk_edge / grove.cell + 1;
    for (const int prefab : grove.prefabs) {
      const auto ops = std::ranges::count_if(level.prefabs[prefab].variants.front().ops,
                                             [&](const Op& op) { return op.sizes.contains(size); });
      most = std::max(most, cells * cells * static_cast<double>(ops));
    }
  }
  return most;
}

}  // namespace

Result<> check_groves(const Level& level) {
  double ops = 0;
  for (const Grove& grove : level.program.groves) {
    if (const double reach = reach_of(level, grove); reach > max_reach_cells * grove.cell) {
      return fail(R"(grove {}: its prefabs reach {:.3g} m, more than the limit of {} times its "cell")", grove.salt + 1,
                  reach, max_reach_cells);
    }
    ops += ops_per_column(level, grove);
    if (ops > max_column_ops) {
      return fail(R"(grove {}: the groves could put {:.0f} ops in a column of chunks, more than the limit of {}; )"
                  R"(raise "cell" or lower "max_voxel")",
                  grove.salt + 1, ops, max_column_ops);
    }
  }
  return {};
}

bool reaches(const Instance& instance, const DVec2& low, const DVec2& high, double margin) {
  const DVec2 position(instance.transform.position.x, instance.transform.position.z);
  const DVec2 gap = position - glm::clamp(position, low, high);
  const double reach = instance.model->reach * instance.transform.scale + margin;
  return glm::dot(gap, gap) <= reach * reach;
}

Groves::Groves(const Level& level) : level_(level), tiles_(cached_tiles) {
  for (const Grove& grove : level.program.groves) reaches_.push_back(reach_of(level, grove));
}

std::vector<Instance> Groves::plant_tile(const Grove& grove, const IVec2& tile) const {
  struct Site {
    Vec2 offset;
    Random random;
  };
  std::vector<Site> sites;
  for (int cell = 0; cell < tile_cells * tile_cells; ++cell) {
    Random random(hash_cell(mix_bits(level_.seed) + grove.salt, {tile.x, cell, tile.y}));
    if (random.unit() >= grove.chance) continue;
    const IVec2 corner(cell % tile_cells, cell / tile_cells);
    const Vec2 within{random.between(0.1F, 0.9F), random.between(0.1F, 0.9F)};
    sites.push_back({(Vec2(corner) + within) * static_cast<float>(grove.cell), random});
  }
  if (sites.empty()) return {};

  Columns columns(DVec2(tile) * (grove.cell * tile_cells), sites.size() * samples_per_site, level_.program.masks);
  for (std::size_t i = 0; i < sites.size() * samples_per_site; ++i) {
    columns.x[i] = sites[i / samples_per_site].offset.x + (i % samples_per_site == 1 ? slope_step : 0);
    columns.z[i] = sites[i / samples_per_site].offset.y + (i % samples_per_site == 2 ? slope_step : 0);
  }
  level_.program.run(columns);
  const Values weights = columns.weights(grove.coverage);

  std::vector<Instance> instances;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    auto& [offset, random] = sites[i];
    const float* ground = &columns.height[i * samples_per_site];
    const float up = slope_step / glm::length(Vec3(ground[1] - ground[0], slope_step, ground[2] - ground[0]));
    if (random.unit() >= weights[i * samples_per_site] || up < grove.up.low || up > grove.up.high) continue;
    const Prefab& prefab = level_.prefabs[grove.prefabs[random.below(static_cast<int>(grove.prefabs.size()))]];
    const DVec2 position = columns.origin + DVec2(offset);
    instances.push_back({&prefab.variants[random.below(static_cast<int>(prefab.variants.size()))],
                         {{position.x, ground[0], position.y},
                          Yaw::from_degrees(random.between(0, 360)),
                          random.between(grove.scale.low, grove.scale.high)}});
  }
  return instances;
}

std::vector<Instance> Groves::near(const DVec2& low, const DVec2& high, double voxel_size) const {
  std::vector<Instance> found;
  const double margin = spill(voxel_size);
  for (int index = 0; index < std::ssize(reaches_); ++index) {
    const Grove& grove = level_.program.groves[index];
    if (voxel_size > grove.max_voxel) continue;
    const double tile_edge = grove.cell * tile_cells;
    const IVec2 first(glm::floor((low - reaches_[index] - margin) / tile_edge));
    const IVec2 last(glm::floor((high + reaches_[index] + margin) / tile_edge));
    for_each_cell({{first.x, index, first.y}, {last.x + 1, index + 1, last.y + 1}}, [&](const IVec3& key) {
      const auto tile = tiles_.get(key, [&] { return plant_tile(grove, {key.x, key.z}); });
      for (const Instance& instance : *tile) {
        if (reaches(instance, low, high, margin)) found.push_back(instance);
      }
    });
  }
  return found;
}

}  // namespace talus::gen
