#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "elements/active_area.hpp"
#include "elements/water/flow_rule.hpp"

/// Before a loop in which no round writes what another reads, for a compiler that cannot prove it.
#ifdef __clang__
#define TALUS_INDEPENDENT_ROUNDS _Pragma("clang loop vectorize(assume_safety)")
#else
#define TALUS_INDEPENDENT_ROUNDS _Pragma("GCC ivdep")
#endif

namespace talus {

struct Sheet;

/// Fluid in free fall. Its heights are voxels from the world's origin, and its speeds voxels a second.
struct Drop {
  double bottom = 0;
  double top = 0;
  float bottom_speed = 0;  ///< Downwards. The ends differ, so that a stream stretches and stays whole.
  float top_speed = 0;
  Vec2 drift{0};
  Vec2 offset{0};  ///< From the middle of its column.
  std::int32_t slot = 0;
  std::int32_t levels = 0;
};

/// A pipe that leaves its sheet, along +x (axis 0) or +z (axis 1). Its fields are those of `Sheet::Pipes`.
struct Bridge {
  Sheet* to = nullptr;
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int32_t axis = 0;
  float step = 0;
  float gap = 0;
  float opening = 0;
  float keep = 1;
  float owed = 0;
  std::int32_t moved = 0;
};

/// What a pool gets through a bridge in a substep: depth, and momentum along x and z.
struct BridgeGain {
  std::int32_t slot;
  PipeEnd gain;
};

/// At most one pool for each column of a chunk, as arrays that SIMD can stream. Caves and bridges need more sheets.
struct Sheet {
  static constexpr int slots = chunk_rows;
  static constexpr float sky_high = 2048;  ///< A gap of so many voxels is as good as endless.
  static constexpr std::array<int, 2> strides{1, chunk_edge};
  /// With a spare row, so that every slot has a neighbour to read.
  template <class T>
  using Plane = std::array<T, slots + chunk_edge>;

  /// From each slot to the next along one axis.
  struct Pipes {
    Plane<float> step{};
    Plane<float> gap{};      ///< 0 where there is no pipe.
    Plane<float> opening{};  ///< The gap, or 0 outside the active area.
    Plane<float> keep{};
    Plane<float> owed{};          ///< Has flowed, but has not yet moved as whole levels.
    Plane<std::int32_t> moved{};  ///< Levels, in the last turn.
  };

  /// What only pools that change need.
  struct Detail {
    std::int32_t floor = 0;  ///< The gap is from here up to, but not including, `ceiling`.
    std::int32_t ceiling = 0;
    std::int32_t airborne = 0;   ///< Levels in its drops.
    std::int32_t smear_low = 0;  ///< The heights at which the world shows them.
    std::int32_t smear_high = 0;
    std::int32_t sea = 0;  ///< The levels that the sea keeps here, if this is sea.
    float stillness = 0;   ///< Seconds, counted while there is silt.
    float scour = 0;       ///< The metres of flow that its floor has had.
    Voxel fluid = air;
    std::uint8_t repaint = 0;   ///< The world may show another fluid.
    std::uint8_t way_down = 0;  ///< For a film, 1 + the side that leads to the nearest drop; 0 is none.
  };

  /// Numbers only, with no padding.
  struct alignas(64) Pools {
    Plane<float> depth{};
    std::array<Plane<float>, 2> velocity{};
    Plane<float> room{};
    Plane<float> freedom{};
    Plane<float> link_above{};  ///< Depths beyond which it needs neighbours that may not be loaded.
    Plane<float> link_below{};
    Plane<float> reference{};     ///< The depth when it was last asked whether it moves.
    Plane<float> pace{};          ///< Its speed when it was last calmed.
    Plane<float> silt{};          ///< Voxels of sediment in suspension.
    Plane<std::int32_t> level{};  ///< What it really holds: this alone is conserved, and exactly.
    Plane<std::int32_t> limit{};  ///< The most that `level` can be.
    Plane<std::int32_t> floor{};  ///< As in its details, where painting would have to fetch it.
    Plane<std::int32_t> shown{};  ///< The level that the world shows.
    std::array<Pipes, 2> pipes{};
    std::array<Detail, slots> details{};
    std::array<std::uint32_t, chunk_edge> used{};       ///< By z, bit x.
    std::array<std::uint32_t, chunk_edge> irregular{};  ///< The world may show drops there, or another fluid.
  } pools;

  IVec3 origin{0};  ///< Of its chunk column, at y = 0.
  IBox bounds;      ///< Has held all its surfaces and drops.
  std::vector<Bridge> bridges;
  std::vector<Drop> drops;
  std::int32_t quiet = 0;      ///< The number of times running that nothing in it was found to move.
  std::int32_t trembling = 0;  ///< The same, for moving more than a little.
  bool held_back = false;      ///< The edge of the active area stops some of its fluid.
  bool all_open = true;        ///< Its own pipes.
  bool stepped = false;        ///< One of its own pipes has joined floors of different heights.
  /// Every slot is a linked pool under the open sky, and none is sea. Its limits then need not be read, and they are
  /// more than half of what a tick reads.
  bool open_water = false;
  bool rushing = false;  ///< Fluid in it was fast when it was last asked whether it moves.
  bool drains = false;   ///< Some of its pools have a `way_down`.
  ActiveArea::Cover cover = ActiveArea::Cover::whole;
  Voxel cloudy = air;      ///< The fluid that its silt makes, while it has any.
  float sediment = 0.75F;  ///< Voxels that settled out but are not yet laid down.

  bool alone = true;    ///< No other sheet is over its columns.
  bool needed = false;  ///< By a neighbour that moves; known only while sheets are put to rest.

  // Scratch, which is empty or zero between uses.
  std::vector<BridgeGain> gains;
  alignas(64) Plane<float> bridged{};  ///< The depth that bridges owe.
  Plane<std::int32_t> spilling{};      ///< Levels that are about to become drops.
  Plane<std::uint8_t> marks{};

  bool running() const { return cover != ActiveArea::Cover::none; }
  bool has(int slot) const { return ((pools.used[slot >> chunk_shift] >> (slot & (chunk_edge - 1))) & 1U) != 0; }
};

/// What holds a sheet's fluid back, by slot.
struct SheetLimits {
  const float* room;
  const float* freedom;
  std::array<const float*, 2> openings;
};

/// All open water shares one set, which so stays in the cache.
inline SheetLimits limits_of(const Sheet& sheet) {
  alignas(64) static constexpr auto open = [] {
    std::array<Sheet::Plane<float>, 3> planes{};  // Along x, along z or upwards, and 1.
    for (int i = 0; i < Sheet::slots; ++i) {
      planes[0][i] = i % chunk_edge == chunk_edge - 1 ? 0 : Sheet::sky_high;
      planes[1][i] = Sheet::sky_high;
      planes[2][i] = 1;
    }
    return planes;
  }();
  // A row on, the last row reads the spare one, which is shut.
  if (sheet.open_water) return {open[1].data(), open[2].data(), {open[0].data(), &open[1][chunk_edge]}};
  const Sheet::Pools& pools = sheet.pools;
  return {pools.room.data(), pools.freedom.data(), {pools.pipes[0].opening.data(), pools.pipes[1].opening.data()}};
}

/// Names a pool.
struct Pool {
  Sheet* sheet = nullptr;
  int slot = 0;

  explicit operator bool() const { return sheet != nullptr; }
  bool operator==(const Pool&) const = default;

  float& depth() const { return sheet->pools.depth[slot]; }
  float& room() const { return sheet->pools.room[slot]; }
  float& silt() const { return sheet->pools.silt[slot]; }
  std::int32_t& level() const { return sheet->pools.level[slot]; }
  std::int32_t& limit() const { return sheet->pools.limit[slot]; }
  Sheet::Detail& detail() const { return sheet->pools.details[slot]; }
  Vec2 velocity() const { return {sheet->pools.velocity[0][slot], sheet->pools.velocity[1][slot]}; }

  IVec3 cell(int y) const { return sheet->origin + IVec3(slot & (chunk_edge - 1), y, slot >> chunk_shift); }
  double surface() const { return detail().floor + static_cast<double>(level()) / full_fill; }
  /// Its highest wet cell, or else the one on its floor.
  IVec3 top_cell() const { return cell(detail().floor + std::max(level() - 1, 0) / full_fill); }
  void mark_irregular() const { sheet->pools.irregular[slot >> chunk_shift] |= 1U << (slot & (chunk_edge - 1)); }
  /// Has all its voxels written again, since the world may show another fluid.
  void repaint() const {
    detail().repaint = 1;
    mark_irregular();
  }
  /// Counts levels as being in its drops.
  void add_airborne(int levels) const {
    detail().airborne += levels;
    limit() -= levels;
  }
};

/// One bit for each slot.
using SlotSet = std::array<std::uint32_t, chunk_edge>;

template <class Visit>
void for_each_pool(Sheet& sheet, const SlotSet& slots, const Visit& visit) {
  for (int z = 0; z < chunk_edge; ++z) {
    for (std::uint32_t bits = slots[z]; bits != 0; bits &= bits - 1)
      visit(Pool{&sheet, z * chunk_edge + std::countr_zero(bits)});
  }
}

}  // namespace talus
