#pragma once

#include <map>
#include <optional>

#include "talus/gen/level.hpp"

namespace talus::gen {

/// Tells a game of one population's props as they come within a radius of a moving point, and as they leave it.
class PropStream {
 public:
  struct Tile {
    IVec2 position;
    std::shared_ptr<const PropTile> props;
  };
  struct Changes {
    std::vector<Tile> entered;  ///< Nearest first.
    std::vector<Tile> left;
  };

  /// A `radius` of 0 takes the class's own. A tile leaves only when it is one tile further than that.
  PropStream(std::shared_ptr<const Level> level, int prop_class, double radius = 0);

  /// Plans at most `max_tiles` on the calling thread; the rest enter at later calls.
  Changes update(const DVec3& centre, std::size_t max_tiles = 16);
  /// Whether every tile in range has entered.
  bool settled() const { return waiting_.empty(); }

 private:
  std::shared_ptr<const Level> level_;
  int class_;
  double tile_;
  double radius_;  // In tiles.
  std::optional<IVec2> centre_;
  std::vector<IVec2> waiting_;  // Farthest first.
  std::map<std::pair<int, int>, Tile> present_;
};

}  // namespace talus::gen
