#pragma once

#include <memory>
#include <span>

#include "talus/world/system.hpp"

namespace talus {

class World;
struct Floors;

/// Where characters can stand in a window of the terrain, and how those places join. A character is one voxel wide and
/// two tall, so it suits voxels of about 1 m. It is a pure function of the terrain and the window: never save one.
class NavGrid {
 public:
  static constexpr int side = 192;  ///< Voxels, as is the next.
  static constexpr int height = 96;

  NavGrid();
  ~NavGrid();

  /// Give it every change to the world, as a `System` hears them.
  void notice(std::span<const Change> changes);
  /// For a world that was restored.
  void forget();
  /// Puts the window around a point, to the nearest chunk, and reads what has changed.
  void follow(const World& world, const DVec3& centre);

  const Floors& floors() const { return *floors_; }

 private:
  std::unique_ptr<Floors> floors_;
  std::uint64_t stale_tiles_ = ~std::uint64_t{0};  // A bit for each column of chunks.
};

}  // namespace talus
