#pragma once

#include "talus/gen/registry.hpp"

namespace talus::gen {

/// Asks all of a level's emitters at once. A query that is made for a cell of a layer passes that as `reader`.
class Emitters {
 public:
  static constexpr double clearance = 4.5;  ///< Metres that props keep from the middle of a road or river.

  void add(const Emitter& emitter) { all_.push_back(emitter); }
  void add(Marker marker) { fixed_markers_.push_back(std::move(marker)); }
  std::span<const Emitter> all() const { return all_; }
  bool has_ribbons() const;
  bool has_rivers() const;
  /// Whether any has ops in cells that are not columns.
  bool is_3d() const;

  /// Appends those that reach a box. Unless `is_far`, `max_chunk_edge` leaves none out.
  void ops(const DBox& box, double voxel_size, bool is_far, std::vector<Op>& out,
           const PlanCell* reader = nullptr) const;
  std::vector<Ribbon> ribbons(const DBox& box, double voxel_size, const PlanCell* reader = nullptr) const;
  std::vector<Ribbon> clearances(const DBox& box, const PlanCell* reader = nullptr) const;
  std::vector<Marker> markers(const DVec3& centre, double radius) const;

  /// What a layer must declare to make these queries for its own cell.
  std::vector<Dependency> dependencies(double margin) const;

 private:
  std::vector<Emitter> all_;
  std::vector<Marker> fixed_markers_;
};

/// How far beyond its edge a ribbon has any effect.
inline double ribbon_margin(bool river) { return river ? Ribbon::shore + Ribbon::bank : Emitters::clearance; }
/// Holds the columns on which it has any effect; its heights are endless.
DBox footprint(const Ribbon& ribbon);
/// Whether a prop may stand at a column.
bool is_clear_of(std::span<const Ribbon> clearances, const DVec2& column);
/// A height as the nearest of some ribbons' rivers leaves it.
double shaped_by_rivers(std::span<const Ribbon> ribbons, const DVec2& column, double height);

}  // namespace talus::gen
