// The loops are plain ones over the scalar rule, which the compiler vectorises for each of Highway's targets.
#include "elements/water/flow_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elements/water/flow_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

template <int Size>
struct alignas(64) Ends {
  std::array<float, Size> depth;
  std::array<float, Size> along;
  std::array<float, Size> across;

  HWY_INLINE PipeEnd get(int i) const { return {depth[i], along[i], across[i]}; }
  HWY_INLINE void set(int i, const PipeEnd& end) {
    depth[i] = end.depth;
    along[i] = end.along;
    across[i] = end.across;
  }
};

HWY_INLINE PipeEnd end_at(const Sheet::Pools& pools, int slot, int axis) {
  return {pools.depth[slot], pools.velocity[axis][slot], pools.velocity[1 - axis][slot]};
}

void flow_over_bridges(const FlowLaw& given, Sheet& sheet) {
  constexpr int width = 16;
  const FlowLaw law = given;
  const auto add = [](Sheet& to, int slot, int axis, const PipeEnd& gain) {
    to.bridged[0][slot] += gain.depth;
    to.bridged[1 + axis][slot] += gain.along;
    to.bridged[2 - axis][slot] += gain.across;
  };
  Ends<width> a{};
  Ends<width> b{};
  Ends<width> pipes{};  // Step, opening and keep.
  std::array<float, width> flows{};
  for (std::size_t first = 0; first < sheet.bridges.size(); first += width) {
    Bridge* bridges = &sheet.bridges[first];
    const int count = static_cast<int>(std::min<std::size_t>(width, sheet.bridges.size() - first));
    for (int i = 0; i < count; ++i) {
      a.set(i, end_at(sheet.pools, bridges[i].a, bridges[i].axis));
      b.set(i, end_at(bridges[i].to->pools, bridges[i].b, bridges[i].axis));
      pipes.set(i, {bridges[i].step, bridges[i].opening, bridges[i].keep});
    }
    for (int i = 0; i < width; ++i) {
      const Exchange made = exchange_through(law, a.get(i), b.get(i), pipes.depth[i], pipes.along[i], pipes.across[i]);
      flows[i] = made.flow;
      a.set(i, made.a);
      b.set(i, made.b);
    }
    for (int i = 0; i < count; ++i) {
      if (bridges[i].opening == 0) continue;
      bridges[i].owed += flows[i];
      add(sheet, bridges[i].a, bridges[i].axis, a.get(i));
      add(*bridges[i].to, bridges[i].b, bridges[i].axis, b.get(i));
    }
  }
}

// Row by row and in place: a row's pipes read only it and the next row, which is not yet updated.
void flow_within(const FlowLaw& given, Sheet& sheet) {
  const FlowLaw law = given;
  Sheet::Pools& pools = sheet.pools;
  Ends<chunk_edge> own{};
  Ends<chunk_edge + 1> from_west{};
  Ends<chunk_edge> from_north{};
  for (int first = 0; first < Sheet::slots; first += chunk_edge) {
    if (pools.used[first / chunk_edge] == 0) continue;
    auto& [east, south] = pools.pipes;
    for (int x = 0; x < chunk_edge; ++x) {
      const int i = first + x;
      const Exchange by_x = exchange_through(law, end_at(pools, i, 0), end_at(pools, i + 1, 0), east.step[i],
                                             east.opening[i], east.keep[i]);
      const Exchange by_z = exchange_through(law, end_at(pools, i, 1), end_at(pools, i + chunk_edge, 1), south.step[i],
                                             south.opening[i], south.keep[i]);
      east.owed[i] += by_x.flow;
      south.owed[i] += by_z.flow;
      own.set(x,
              {by_x.a.depth + by_z.a.depth + from_north.depth[x], by_x.a.along + by_z.a.across + from_north.across[x],
               by_x.a.across + by_z.a.along + from_north.along[x]});
      from_west.set(x + 1, by_x.b);
      from_north.set(x, by_z.b);
    }
    for (int x = 0; x < chunk_edge; ++x) {
      const int i = first + x;
      const PipeEnd gain{own.depth[x] + from_west.depth[x] + sheet.bridged[0][i],
                         own.along[x] + from_west.along[x] + sheet.bridged[1][i],
                         own.across[x] + from_west.across[x] + sheet.bridged[2][i]};
      const PipeEnd next = advance_pool(law, end_at(pools, i, 0), gain, pools.room[i], pools.freedom[i]);
      pools.depth[i] = next.depth;
      pools.velocity[0][i] = next.along;
      pools.velocity[1][i] = next.across;
      sheet.bridged[0][i] = sheet.bridged[1][i] = sheet.bridged[2][i] = 0;
    }
  }
}

template <class Test>
HWY_INLINE SlotSet slots_where(const Sheet& sheet, const Test& test) {
  SlotSet found{};
  for (int z = 0; z < chunk_edge; ++z) {
    if (sheet.pools.used[z] == 0) continue;
    std::uint32_t bits = 0;
    for (int x = 0; x < chunk_edge; ++x) bits |= static_cast<std::uint32_t>(test(z * chunk_edge + x)) << x;
    found[z] = bits & sheet.pools.used[z];
  }
  return found;
}

template <int Axis>
HWY_INLINE void pay_along(Sheet::Pools& pools) {
  Sheet::Pipes& pipes = pools.pipes[Axis];
  std::array<std::int32_t, Sheet::slots> paid;
  for (int i = 0; i < Sheet::slots; ++i) {
    pipes.moved[i] = whole_levels(pipes.owed[i]);
    pipes.owed[i] -= static_cast<float>(pipes.moved[i]) * one_level;
    paid[i] = pipes.moved[i] * static_cast<std::int32_t>(pipes.keep[i]);
    pools.level[i] -= paid[i];
  }
  for (int i = 0; i < Sheet::slots; ++i) pools.level[i + Sheet::strides[Axis]] += paid[i];
}

SlotSet pay_pipes(Sheet& sheet) {
  pay_along<0>(sheet.pools);
  pay_along<1>(sheet.pools);
  const auto& pipes = sheet.pools.pipes;
  return slots_where(sheet, [&](int i) HWY_ATTR {
    return (int{pipes[0].moved[i] != 0} & int{pipes[0].keep[i] == 0}) |
           (int{pipes[1].moved[i] != 0} & int{pipes[1].keep[i] == 0});
  });
}

void restate_depths(Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  // Where the flow falls, only the higher pool has anything to do with it.
  const auto owed_by = [&](int axis, int i, float side) HWY_ATTR {
    const Sheet::Pipes& pipes = pools.pipes[axis];
    return pipes.owed[i] * greater(pipes.keep[i], lesser(pipes.step[i] * side, 1));
  };
  alignas(64) std::array<float, chunk_edge + 1> from_west{};
  alignas(64) std::array<float, chunk_edge> from_north{};
  for (int first = 0; first < Sheet::slots; first += chunk_edge) {
    if (pools.used[first / chunk_edge] == 0) continue;
    for (int x = 0; x < chunk_edge; ++x) from_west[x + 1] = owed_by(0, first + x, 1);
    for (int x = 0; x < chunk_edge; ++x) {
      const int i = first + x;
      const float owed = sheet.bridged[0][i] + from_west[x] + from_north[x] - owed_by(0, i, -1) - owed_by(1, i, -1);
      const float held = static_cast<float>(pools.level[i]) * one_level + owed * pools.freedom[i];
      const float pressure = pools.depth[i] >= pools.room[i] ? pools.depth[i] : held;
      pools.depth[i] = pools.level[i] >= pools.limit[i] ? pressure : held;
      from_north[x] = owed_by(1, i, 1);
      sheet.bridged[0][i] = 0;
    }
  }
}

void classify_pipes(const FlowLaw& given, Sheet& sheet) {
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
    case PoolTest::differs:
      return slots_where(sheet, [&](int i) HWY_ATTR { return int{pools.level[i] != pools.shown[i]}; });
    case PoolTest::film:
      return slots_where(sheet,
                         [&](int i) HWY_ATTR { return int{pools.level[i] > 0} & int{pools.depth[i] < shallow}; });
  }
  return {};
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(flow_over_bridges);
HWY_EXPORT(flow_within);
HWY_EXPORT(pay_pipes);
HWY_EXPORT(restate_depths);
HWY_EXPORT(classify_pipes);
HWY_EXPORT(find_pools);

void flow_over_bridges(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(flow_over_bridges)(law, sheet); }

void flow_within(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(flow_within)(law, sheet); }

SlotSet pay_pipes(Sheet& sheet) { return HWY_DYNAMIC_DISPATCH(pay_pipes)(sheet); }

void restate_depths(Sheet& sheet) { HWY_DYNAMIC_DISPATCH(restate_depths)(sheet); }

void classify_pipes(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(classify_pipes)(law, sheet); }

SlotSet find_pools(const FlowLaw& law, const Sheet& sheet, PoolTest test) {
  return HWY_DYNAMIC_DISPATCH(find_pools)(law, sheet, test);
}

}  // namespace talus
#endif
