#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "elements/context.hpp"
#include "elements/water/survey.hpp"

namespace talus {

/// +x, +z, -x, -z: a side's axis is `side & 1`.
inline constexpr std::array<IVec3, 4> side_steps{{{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}};

/// A pipe as one of its pools sees it.
struct Outlet {
  float* owed;
  int moved;   ///< Levels that left through it in the last turn; negative if they came.
  float sign;  ///< Of `owed`, for what leaves.
  bool falls;
  bool open;
};

/// The pools that are loaded, which are those that move and a ring around them. Any two that open on each other have
/// a pipe. Between turns each holds just what the world shows in its gap, so any can be dropped and read again.
class Network {
 public:
  /// The silt in a cloudy fluid that nothing else is known of, by volume.
  static constexpr float usual_silt = 0.25F;

  /// What the world does not show of a pool, and so what one that is read again must be told.
  struct Heirloom {
    IVec3 column;
    Sheet::Detail detail;
    int level;
    float depth;
    float silt;
    Vec2 velocity;
    Voxel cloudy;
    std::vector<Drop> drops;
    std::array<float, 4> debts{};  ///< By side, what has flowed out but has not yet moved as levels.
  };

  explicit Network(const ElementContext& context) : context_(context) {}

  const FlowLaw& law() const { return law_; }
  void update_law() { law_ = {context_.world.voxel_size(), context_.gravity}; }
  /// In the order of their making.
  std::span<Sheet* const> sheets() const { return sheets_; }
  /// Those over a cell.
  std::span<const std::unique_ptr<Sheet>> sheets_at(const IVec3& cell) const;
  /// Whether pools may hold different fluids.
  bool mixed() const { return mixed_; }
  /// What they all hold, if not.
  Voxel usual_fluid() const { return usual_fluid_; }
  void set_fluid(Pool pool, Voxel fluid);

  Pool find(const IVec3& cell) const;
  /// The pool of a cell that is not blocked, read from the world if need be. `beside` is one that it opens on.
  Pool load(const IVec3& cell, Survey& survey, Pool beside = {});
  /// Loads the neighbours that a pool's fluid can reach.
  void link(Pool pool, Survey& survey);
  /// Whether `link` has loaded a pool's neighbours, and none has gone since.
  static bool is_linked(Pool pool) { return pool.sheet->pools.link_below[pool.slot] < -1; }
  /// Drops the pools that a chunk's `changed` voxels are in or bound.
  void forget(const IVec3& chunk, const Mask& changed, std::vector<Heirloom>& heirlooms);
  /// Once all that changed is forgotten, reads their fluid again.
  void restore(std::span<const Heirloom> heirlooms, Survey& survey);
  void remove(Sheet& sheet);

  /// Calls `visit(Pool, side)` for each loaded pool that opens on this one.
  template <class Visit>
  void for_each_neighbour(Pool pool, const Visit& visit) const;
  /// The pipe to a neighbour.
  static Outlet outlet(Pool from, Pool to, int side);

  void visit(StateVisitor& visitor);

 private:
  struct Tile {
    std::vector<std::unique_ptr<Sheet>> sheets;
  };

  Sheet& add_sheet(const IVec3& origin);
  Pool free_slot(const IVec3& cell, Pool beside);
  void fill_slot(Pool pool, const Gap& gap);
  void connect(Pool a, Pool b, int axis);
  /// Makes the pools around a column load their neighbours again when they next move.
  void unlink_around(const IVec3& column, const Sheet* except);
  static void clear_slot(Pool pool);
  void drop_dead_bridges(const IVec3& origin);

  const ElementContext& context_;
  FlowLaw law_{context_.world.voxel_size(), 0};
  std::map<IVec3, Tile, CellOrder> tiles_;   // By origin.
  mutable const Tile* last_tile_ = nullptr;  // Most look-ups are for the same as the last.
  mutable IVec3 last_origin_{0};
  std::vector<Sheet*> sheets_;
  Voxel usual_fluid_ = air;
  bool mixed_ = false;
  bool restoring_ = false;
};

inline int slot_of(const IVec3& cell) { return row_index(cell.z & (chunk_edge - 1), cell.x & (chunk_edge - 1)); }

template <class Visit>
void Network::for_each_neighbour(Pool pool, const Visit& visit) const {
  const int floor = pool.detail().floor;
  const int ceiling = pool.detail().ceiling;
  for (int side = 0; side < 4; ++side) {
    const IVec3 column = pool.cell(0) + side_steps[side];
    const int slot = slot_of(column);
    const auto visit_if_open = [&](Sheet& sheet) {
      const Sheet::Detail& other = sheet.pools.details[slot];
      if (sheet.has(slot) && other.floor < ceiling && floor < other.ceiling) visit(Pool{&sheet, slot}, side);
    };
    if (pool.sheet->alone && (column & -chunk_edge) == pool.sheet->origin) {
      visit_if_open(*pool.sheet);
    } else {
      for (const auto& sheet : sheets_at(column)) visit_if_open(*sheet);
    }
  }
}

}  // namespace talus
