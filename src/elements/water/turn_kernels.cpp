// Most loops are plain ones, which the compiler vectorises for each of Highway's targets.
#include "elements/water/turn_kernels.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elements/water/turn_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void calm_swell(const FlowLaw& law, Sheet& sheet) {
  constexpr float gentle_speed = 0.3F;  // m/s.
  const float kept = law.swell_kept;
  const float gentle = gentle_speed / law.metres_per_second;
  Sheet::Pools& pools = sheet.pools;
  for (int i = 0; i < Sheet::slots; ++i) {
    const float pace = std::abs(pools.velocity[0][i]) + std::abs(pools.velocity[1][i]);
    const float factor = pace < lesser(pools.pace[i], gentle) ? kept : 1.0F;
    pools.velocity[0][i] *= factor;
    pools.velocity[1][i] *= factor;
    pools.pace[i] = pace * factor;
  }
}

template <int Axis>
HWY_INLINE void carry_silt_along(Sheet::Pools& pools, float mixing) {
  constexpr int stride = Sheet::strides[Axis];
  const Sheet::Pipes& pipes = pools.pipes[Axis];
  std::array<float, Sheet::slots> carried;
  for (int i = 0; i < Sheet::slots; ++i) {
    carried[i] = silt_through({pools.silt[i], pools.level[i]}, {pools.silt[i + stride], pools.level[i + stride]},
                              pipes.moved[i], pipes.opening[i] * pipes.keep[i], mixing);
  }
  for (int i = 0; i < Sheet::slots; ++i) pools.silt[i] -= carried[i];
  for (int i = 0; i < Sheet::slots; ++i) pools.silt[i + stride] += carried[i];
}

void carry_silt_within(Sheet& sheet, float mixing) {
  carry_silt_along<0>(sheet.pools, mixing);
  carry_silt_along<1>(sheet.pools, mixing);
}

template <class Test>
HWY_INLINE SlotSet slots_where(const Sheet& sheet, const Test& test) {
  // Most sheets have none, which is much quicker to learn than where they are.
  int any = 0;
  for (int i = 0; i < Sheet::slots; ++i) any |= test(i);
  SlotSet found{};
  for (int z = 0; z < chunk_edge && any != 0; ++z) {
    if (sheet.pools.used[z] == 0) continue;
    std::uint32_t bits = 0;
    for (int x = 0; x < chunk_edge; ++x) bits |= static_cast<std::uint32_t>(test(z * chunk_edge + x)) << x;
    found[z] = bits & sheet.pools.used[z];
  }
  return found;
}

template <int Axis, bool Stepped>
HWY_INLINE void pay_along(Sheet::Pools& pools) {
  Sheet::Pipes& pipes = pools.pipes[Axis];
  std::array<std::int32_t, Sheet::slots> paid;
  for (int i = 0; i < Sheet::slots; ++i) {
    pipes.moved[i] = whole_levels(pipes.owed[i]);
    pipes.owed[i] -= static_cast<float>(pipes.moved[i]) * one_level;
    paid[i] = Stepped ? pipes.moved[i] * static_cast<std::int32_t>(pipes.keep[i]) : pipes.moved[i];
    pools.level[i] -= paid[i];
  }
  for (int i = 0; i < Sheet::slots; ++i) pools.level[i + Sheet::strides[Axis]] += paid[i];
}

SlotSet pay_pipes(Sheet& sheet) {
  if (!sheet.stepped) {
    pay_along<0, false>(sheet.pools);
    pay_along<1, false>(sheet.pools);
    return {};
  }
  pay_along<0, true>(sheet.pools);
  pay_along<1, true>(sheet.pools);
  const auto& pipes = sheet.pools.pipes;
  return slots_where(sheet, [&](int i) HWY_ATTR {
    return (int{pipes[0].moved[i] != 0} & int{pipes[0].keep[i] == 0}) |
           (int{pipes[1].moved[i] != 0} & int{pipes[1].keep[i] == 0});
  });
}

template <bool Stepped>
HWY_INLINE void restate_rows(Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  const SheetLimits limits = limits_of(sheet);
  // Where the flow falls, only the higher pool has anything to do with it.
  const auto owed_by = [&](int axis, int i, float side) HWY_ATTR {
    const Sheet::Pipes& pipes = pools.pipes[axis];
    return Stepped ? pipes.owed[i] * greater(pipes.keep[i], lesser(pipes.step[i] * side, 1)) : pipes.owed[i];
  };
  alignas(64) std::array<float, chunk_edge + 1> from_west{};
  alignas(64) std::array<float, chunk_edge> from_north{};
  for (int first = 0; first < Sheet::slots; first += chunk_edge) {
    if (pools.used[first / chunk_edge] == 0) continue;
    for (int x = 0; x < chunk_edge; ++x) from_west[x + 1] = owed_by(0, first + x, 1);
    TALUS_INDEPENDENT_ROUNDS
    for (int x = 0; x < chunk_edge; ++x) {
      const int i = first + x;
      const float owed = sheet.bridged[i] + from_west[x] + from_north[x] - owed_by(0, i, -1) - owed_by(1, i, -1);
      const float held = static_cast<float>(pools.level[i]) * one_level + owed * limits.freedom[i];
      const float pressure = pools.depth[i] >= limits.room[i] ? pools.depth[i] : held;
      pools.depth[i] = pools.level[i] >= pools.limit[i] ? pressure : held;
      from_north[x] = owed_by(1, i, 1);
      sheet.bridged[i] = 0;
    }
  }
}

void restate_depths(Sheet& sheet) { sheet.stepped ? restate_rows<true>(sheet) : restate_rows<false>(sheet); }

void classify_pipes(const FlowLaw& given, Sheet& sheet) {
  if (!sheet.stepped) return;
  const FlowLaw law = given;
  Sheet::Pools& pools = sheet.pools;
  for (int i = 0; i < Sheet::slots; ++i) {
    pools.pipes[0].keep[i] =
        keep_of(law, pools.depth[i], pools.depth[i + 1], pools.pipes[0].step[i], pools.pipes[0].gap[i]);
    pools.pipes[1].keep[i] =
        keep_of(law, pools.depth[i], pools.depth[i + chunk_edge], pools.pipes[1].step[i], pools.pipes[1].gap[i]);
  }
}

SlotSet find_pools(const FlowLaw& law, const Sheet& sheet, PoolTest test) {
  const Sheet::Pools& pools = sheet.pools;
  const float shallow = law.shallow();
  if (sheet.open_water && (test == PoolTest::outgrew_links || test == PoolTest::moved_sea)) return {};
  switch (test) {
    case PoolTest::outgrew_links:
      return slots_where(sheet, [&](int i) HWY_ATTR {
        return int{pools.depth[i] > pools.link_above[i]} | int{pools.depth[i] < pools.link_below[i]};
      });
    case PoolTest::out_of_bounds:
      return slots_where(sheet, [&](int i) HWY_ATTR {
        return int{pools.level[i] < 0} | int{pools.level[i] > pools.limit[i]} |
               (int{pools.level[i] < pools.limit[i]} & int{pools.depth[i] >= pools.room[i]});
      });
    case PoolTest::moved_sea:
      return slots_where(
          sheet, [&](int i) HWY_ATTR { return int{pools.level[i] != pools.shown[i]} & int{pools.freedom[i] == 0}; });
    case PoolTest::newly_wet:
      return slots_where(sheet, [&](int i) HWY_ATTR { return int{pools.level[i] != 0} & int{pools.shown[i] == 0}; });
    case PoolTest::silty:
      return slots_where(sheet, [&](int i) HWY_ATTR { return int{SiltLoad{pools.silt[i], pools.level[i]}.clouds()}; });
    case PoolTest::film:
      return slots_where(sheet,
                         [&](int i) HWY_ATTR { return int{pools.level[i] > 0} & int{pools.depth[i] < shallow}; });
  }
  return {};
}

// The order of the placements is part of the hash, so it must not depend on the width of a vector.
void find_surface_changes(const Sheet& sheet, int chunk_y, SurfaceChanges& changes) {
  constexpr int fill_shift = std::countr_zero(unsigned{full_fill});
  constexpr int layer_shift = 2 * chunk_shift;
  const hn::CappedTag<std::int32_t, chunk_edge> d;
  constexpr int lanes = hn::MaxLanes(d);
  const Sheet::Pools& pools = sheet.pools;
  const auto zero = hn::Zero(d);
  auto lowest = hn::Set(d, changes.lowest);
  auto highest = hn::Set(d, changes.highest);
  // Each is a Placement. There is room for a whole row of columns beyond what a sheet usually needs.
  std::array<std::int32_t, 3 * Sheet::slots> words;
  std::size_t count = 0;
  const auto send = [&]() HWY_ATTR {
    const std::size_t earlier = changes.placements.size();
    changes.placements.resize(earlier + count);
    if (count > 0)
      std::memcpy(static_cast<void*>(&changes.placements[earlier]), words.data(), count * sizeof(Placement));
    count = 0;
  };
  for (int first = 0; first < Sheet::slots; first += chunk_edge) {
    if (count > Sheet::slots) send();
    bool goes_on = pools.used[first / chunk_edge] != 0;
    for (int layer = 0; goes_on && layer < chunk_edge; ++layer) {
      goes_on = false;
      for (int slot = first; slot < first + chunk_edge; slot += lanes) {
        const auto level = hn::Load(d, &pools.level[slot]);
        const auto shown = hn::Load(d, &pools.shown[slot]);
        const auto floor = hn::Load(d, &pools.floor[slot]);
        const auto differs = hn::Ne(level, shown);
        const auto low = hn::Add(floor, hn::ShiftRight<fill_shift>(hn::Min(level, shown)));
        const auto high = hn::Add(floor, hn::ShiftRight<fill_shift>(hn::Sub(hn::Max(level, shown), hn::Set(d, 1))));
        lowest = hn::IfThenElse(differs, hn::Min(lowest, low), lowest);
        highest = hn::IfThenElse(differs, hn::Max(highest, high), highest);
        const auto y = hn::Add(hn::Max(low, hn::Set(d, chunk_y * chunk_edge)), hn::Set(d, layer));
        const auto last = hn::Min(high, hn::Set(d, (chunk_y + 1) * chunk_edge - 1));
        const auto fill =
            hn::Clamp(hn::Sub(level, hn::ShiftLeft<fill_shift>(hn::Sub(y, floor))), zero, hn::Set(d, full_fill));
        const auto index =
            hn::Or(hn::ShiftLeft<layer_shift>(hn::And(y, hn::Set(d, chunk_edge - 1))), hn::Iota(d, slot));
        count += hn::CompressStore(hn::Or(index, hn::ShiftLeft<16>(fill)), hn::And(differs, hn::Le(y, last)), d,
                                   &words[count]);
        goes_on |= !hn::AllFalse(d, hn::And(differs, hn::Lt(y, last)));
      }
    }
  }
  send();
  changes.lowest = hn::ReduceMin(d, lowest);
  changes.highest = hn::ReduceMax(d, highest);
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(calm_swell);
HWY_EXPORT(carry_silt_within);
HWY_EXPORT(pay_pipes);
HWY_EXPORT(restate_depths);
HWY_EXPORT(classify_pipes);
HWY_EXPORT(find_pools);
HWY_EXPORT(find_surface_changes);

void calm_swell(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(calm_swell)(law, sheet); }

void carry_silt_within(Sheet& sheet, float mixing) { HWY_DYNAMIC_DISPATCH(carry_silt_within)(sheet, mixing); }

SlotSet pay_pipes(Sheet& sheet) { return HWY_DYNAMIC_DISPATCH(pay_pipes)(sheet); }

void restate_depths(Sheet& sheet) { HWY_DYNAMIC_DISPATCH(restate_depths)(sheet); }

void classify_pipes(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(classify_pipes)(law, sheet); }

SlotSet find_pools(const FlowLaw& law, const Sheet& sheet, PoolTest test) {
  return HWY_DYNAMIC_DISPATCH(find_pools)(law, sheet, test);
}

void find_surface_changes(const Sheet& sheet, int chunk_y, SurfaceChanges& changes) {
  static_assert(sizeof(Placement) == sizeof(std::int32_t) && std::endian::native == std::endian::little);
  HWY_DYNAMIC_DISPATCH(find_surface_changes)(sheet, chunk_y, changes);
}

}  // namespace talus
#endif
