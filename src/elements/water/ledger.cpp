#include "elements/water/ledger.hpp"

#include "elements/water/turn_kernels.hpp"

namespace talus {
namespace {

class Ledger {
 public:
  explicit Ledger(const Network& network) : network_(network) {}

  void pay(Sheet& sheet) {
    for_each_pool(sheet, pay_pipes(sheet), [&](Pool a) {
      for (int axis = 0; axis < 2; ++axis) {
        const Sheet::Pipes& pipes = sheet.pools.pipes[axis];
        if (pipes.keep[a.slot] == 0)
          spill(a, {&sheet, a.slot + Sheet::strides[axis]}, axis, pipes.moved[a.slot], pipes.step[a.slot]);
      }
    });
    for (Bridge& bridge : sheet.bridges) {
      bridge.moved = bridge.to->running() ? whole_levels(bridge.owed) : 0;
      bridge.owed -= static_cast<float>(bridge.moved) * one_level;
      if (bridge.keep == 0) {
        spill({&sheet, bridge.a}, {bridge.to, bridge.b}, bridge.axis, bridge.moved, bridge.step);
      } else {
        sheet.pools.level[bridge.a] -= bridge.moved;
        bridge.to->pools.level[bridge.b] += bridge.moved;
      }
    }
  }

  void correct(Sheet& sheet) {
    const SlotSet wrong = find_pools(network_.law(), sheet, PoolTest::out_of_bounds);
    for_each_pool(sheet, wrong, [&](Pool pool) {
      if (is_flooded(pool) && (marks(pool) & in_flood) == 0) settle_flood(pool);
    });
    for_each_pool(sheet, wrong, [&](Pool pool) { bring_within_bounds(pool); });
  }

  std::vector<Spill> finish() {
    for (const Pool pool : flooded_) marks(pool) = 0;
    for (Spill& spill : spills_) {
      std::int32_t& left = spill.from.sheet->spilling[spill.from.slot];
      spill.levels = std::min(spill.levels, left);
      left -= spill.levels;
    }
    // Fluid does not fall into a gap that has filled meanwhile.
    for (Spill& spill : spills_) {
      const int refused = std::max(spill.levels - (spill.to.limit() - spill.to.level()), 0);
      spill.levels -= refused;
      spill.to.add_airborne(spill.levels);
      spill.from.level() += refused;
      bring_within_bounds(spill.from);
    }
    std::erase_if(spills_, [](const Spill& spill) { return spill.levels == 0; });
    return std::move(spills_);
  }

 private:
  static constexpr std::uint8_t in_flood = 1;
  static constexpr std::uint8_t searched = 2;

  // Where a flood meets fluid that has a surface.
  struct Mouth {
    std::int32_t* levels;
    int outflow;
  };

  static std::uint8_t& marks(Pool pool) { return pool.sheet->marks[pool.slot]; }
  static std::int32_t& spilling(Pool pool) { return pool.sheet->spilling[pool.slot]; }
  static bool is_flooded(Pool pool) {
    return pool.detail().sea == 0 && pool.sheet->running() &&
           (pool.depth() >= pool.room() || pool.level() > pool.limit());
  }

  void spill(Pool a, Pool b, int axis, int moved, float step) {
    if (moved == 0) return;
    if ((moved > 0) != (step < 0)) return;  // Rounding cannot lift fluid up a fall.
    const Spill& made = spills_.emplace_back(moved > 0 ? Spill{a, b, axis, moved} : Spill{b, a, axis + 2, -moved});
    made.from.level() -= made.levels;
    spilling(made.from) += made.levels;
  }

  // Pressure travels through flooded pools as if they swelled, but they cannot. So all that are joined stay full, and
  // pass on only as much as both entered and left them.
  void settle_flood(Pool seed) {
    std::vector<Mouth> mouths;
    std::vector<Pool> beside;
    int surplus = 0;
    marks(seed) |= in_flood;
    flooded_.push_back(seed);
    for (std::size_t next = flooded_.size() - 1; next < flooded_.size(); ++next) {
      const Pool pool = flooded_[next];
      if (spilling(pool) > 0) mouths.push_back({&spilling(pool), spilling(pool)});
      network_.for_each_neighbour(pool, [&](Pool other, int side) {
        if ((marks(other) & in_flood) != 0 || !other.sheet->running()) return;
        if (is_flooded(other)) {
          marks(other) |= in_flood;
          flooded_.push_back(other);
        } else if (const Outlet outlet = Network::outlet(pool, other, side); !outlet.falls) {
          mouths.push_back({&other.level(), outlet.moved});
          beside.push_back(other);
        }
      });
      surplus += pool.level() - pool.limit();
      pool.level() = pool.limit();
    }

    // A surplus goes back to those that gave, and a lack is taken back from those that got, in proportion.
    const auto share = [sign = surplus > 0 ? -1 : 1](const Mouth& mouth) { return std::max(sign * mouth.outflow, 0); };
    std::int64_t shares = 0;
    for (const Mouth& mouth : mouths) shares += share(mouth);
    auto to_share = std::clamp<std::int64_t>(surplus, -shares, shares);
    surplus -= static_cast<int>(to_share);
    for (const Mouth& mouth : mouths) {
      if (share(mouth) == 0) continue;
      const std::int64_t part = to_share * share(mouth) / shares;
      *mouth.levels += static_cast<int>(part);
      to_share -= part;
      shares -= share(mouth);
    }
    const Pool last_resort = beside.empty() ? seed : std::ranges::max(beside, {}, &Pool::surface);
    last_resort.level() += surplus;
    bring_within_bounds(last_resort);
    for (const Pool pool : beside) bring_within_bounds(pool);
  }

  // Rounding can leave a pool a few levels under nothing or over its limit. The nearest pools make up for it.
  void bring_within_bounds(Pool start) {
    int excess = start.level() - std::clamp(start.level(), 0, start.limit());
    if (excess == 0) return;
    start.level() -= excess;
    const auto absorb = [&](Pool pool) {
      const int recalled = std::clamp(-excess, 0, spilling(pool));
      spilling(pool) -= recalled;
      excess += recalled;
      const int taken = std::clamp(excess, std::min(-pool.level(), 0), std::max(pool.limit() - pool.level(), 0));
      pool.level() += taken;
      excess -= taken;
    };
    queue_.assign(1, start);
    marks(start) |= searched;
    absorb(start);
    // First along pipes that are wet, so that fluid does not jump from ledge to ledge.
    for (const bool anywhere : {false, true}) {
      for (std::size_t next = 0; next < queue_.size() && excess != 0; ++next) {
        const Pool pool = queue_[next];
        network_.for_each_neighbour(pool, [&](Pool other, int side) {
          if (excess == 0 || (marks(other) & searched) != 0 || !other.sheet->running()) return;
          if (!anywhere && !is_wet(pool, other, side)) return;
          marks(other) |= searched;
          queue_.push_back(other);
          absorb(other);
        });
      }
    }
    for (const Pool pool : queue_) marks(pool) &= ~searched;
    // What the pipes moved all came from pools that are joined to this one, and fitted in them.
    TALUS_ASSERT(excess == 0);
  }

  static bool is_wet(Pool pool, Pool other, int side) {
    const Outlet outlet = Network::outlet(pool, other, side);
    return outlet.open && !outlet.falls && (outlet.moved != 0 || (pool.level() > 0 && other.level() > 0));
  }

  const Network& network_;
  std::vector<Spill> spills_;
  std::vector<Pool> flooded_;
  std::vector<Pool> queue_;
};

}  // namespace

std::vector<Spill> settle_levels(const Network& network, std::span<Sheet* const> running) {
  Ledger ledger(network);
  for (Sheet* sheet : running) ledger.pay(*sheet);
  for (Sheet* sheet : running) ledger.correct(*sheet);
  return ledger.finish();
}

void restate_depths(const FlowLaw& law, std::span<Sheet* const> running) {
  for (Sheet* sheet : running) {
    for (const Bridge& bridge : sheet->bridges) {
      if (!bridge.to->running()) continue;
      if (bridge.keep != 0 || bridge.step < 0) sheet->bridged[bridge.a] -= bridge.owed;
      if (bridge.keep != 0 || bridge.step > 0) bridge.to->bridged[bridge.b] += bridge.owed;
    }
  }
  for (Sheet* sheet : running) {
    restate_depths(*sheet);
    classify_pipes(law, *sheet);
  }
  for (Sheet* sheet : running) {
    for (Bridge& bridge : sheet->bridges) {
      if (bridge.step != 0)
        bridge.keep =
            keep_of(law, sheet->pools.depth[bridge.a], bridge.to->pools.depth[bridge.b], bridge.step, bridge.gap);
    }
  }
}

}  // namespace talus
