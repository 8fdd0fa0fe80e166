#pragma once

#include "gen/file/draft.hpp"
#include "gen/point/point_kinds.hpp"

namespace talus::gen {

/// `biomes`, `scatter` and `scatter3`.
void add_site_kinds(std::vector<NodeKind>& kinds);
/// `connect`, `connect3`, `flow` and `worm`.
void add_track_kinds(std::vector<NodeKind>& kinds);
/// `lake`, `prefab` and `place`.
void add_object_kinds(std::vector<NodeKind>& kinds);
NodeKind structure_kind();
NodeKind emit_kind();
NodeKind population_kind();

/// What the wire "biomes" carries.
struct Biomes {
  std::vector<std::string> names;
  std::vector<Real> weights;

  /// Refuses a name that is not there.
  Real weight(const Value& name) const;
};

inline constexpr double max_burrow_radius = 32;  ///< Metres, before a sphere swells by up to a quarter.

Field cell_field(int fallback);
Field cell_y_field();
/// The keys of a lake, and of the sea.
std::vector<Field> water_fields();

/// Adds a layer, or refuses `node` and returns a handle to none.
template <class Data>
Layer<Data> add_layer(const Value& node, Region& region, LayerSpec spec, std::function<Data(PlanCell&)> make) {
  auto layer = region.planner().add<Data>(std::move(spec), std::move(make));
  if (!layer) node.refuse(layer.error().message);
  return layer.value_or(Layer<Data>());
}

/// Draws from a range of the file.
inline double draw(Random& random, const DVec2& range) { return range.x + (range.y - range.x) * random.unit(); }
inline bool is_within(double value, const DVec2& range) { return value >= range.x && value <= range.y; }
inline DVec2 on_map(const DVec3& point) { return {point.x, point.z}; }

}  // namespace talus::gen
