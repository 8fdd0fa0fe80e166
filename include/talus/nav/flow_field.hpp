#pragma once

#include <optional>
#include <vector>

#include "talus/nav/nav_grid.hpp"

namespace talus {

/// How a kind of character gets about. All step up one voxel, drop up to eight, and swim.
struct Gait {
  double speed = 3;        ///< m/s.
  double digging = 0;      ///< The strength that it wears away in a second. With 0 it goes through nothing.
  double climb_speed = 0;  ///< m/s up a wall. With 0 it climbs none.
};

/// The quickest way to one goal from everywhere in a `NavGrid`, for any number of characters of one gait. It digs only
/// through materials that have a span, and only along the ground. Failing a way to the goal's own floor, it leads to
/// one above or below that.
class FlowField {
 public:
  explicit FlowField(const Gait& gait);
  ~FlowField();

  /// It costs nothing unless the grid or the goal's voxel has changed. The grid must stay as it is for the calls below.
  void lead_to(const NavGrid& grid, const DVec3& goal);

  /// Fills `steps` with the next places for the feet, each in the middle of a voxel's floor. Returns how many, which is
  /// 0 at the goal and where there is no way.
  std::size_t steps_from(const DVec3& feet, std::span<DVec3> steps) const;
  /// For the whole way.
  std::optional<double> seconds_from(const DVec3& feet) const;

  struct Search;
  const Search& search() const { return *search_; }

 private:
  std::unique_ptr<Search> search_;
};

}  // namespace talus
