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
  HWY_INLINE void add(int i, const PipeEnd& gain) {
    set(i, {depth[i] + gain.depth, along[i] + gain.along, across[i] + gain.across});
  }
};

// The ends of a run of pipes, wherever they are kept.
struct EndsView {
  const float* depth;
  const float* along;
  const float* across;

  HWY_INLINE PipeEnd get(int i) const { return {depth[i], along[i], across[i]}; }
};

HWY_INLINE EndsView ends_from(const Sheet::Pools& pools, int slot, int axis) {
  return {&pools.depth[slot], &pools.velocity[axis][slot], &pools.velocity[1 - axis][slot]};
}

// The fields of a run of pipes. Over a level floor two are constant, which spares a third of the reading and reckoning.
template <bool Stepped>
struct PipesView {
  const float* steps;
  const float* openings;
  const float* keeps;

  HWY_INLINE float step(int i) const { return Stepped ? steps[i] : 0; }
  HWY_INLINE float keep(int i) const { return Stepped ? keeps[i] : 1; }
};

template <bool Stepped>
HWY_INLINE PipesView<Stepped> pipes_from(const Sheet::Pools& pools, const SheetLimits& limits, int slot, int axis) {
  const Sheet::Pipes& pipes = pools.pipes[axis];
  return {&pipes.step[slot], &limits.openings[axis][slot], &pipes.keep[slot]};
}

// The rule is one long chain of operations, each waiting for the last. A loop for each stage of it is short enough for
// a processor to overlap its rounds.
template <int Count, bool Stepped, class Take>
HWY_INLINE void exchange_all(const FlowLaw& law, const EndsView& a, const EndsView& b, const PipesView<Stepped>& pipes,
                             const Take& take) {
  alignas(64) std::array<std::array<float, Count>, 4> wet;
  alignas(64) std::array<std::array<float, Count>, 2> drive;
  const auto wet_at = [&](int i) HWY_ATTR { return Wetting{wet[0][i], wet[1][i], wet[2][i], wet[3][i]}; };
  TALUS_INDEPENDENT_ROUNDS
  for (int i = 0; i < Count; ++i) {
    const Wetting made = wetting_of(law, a.depth[i], b.depth[i], pipes.step(i), pipes.openings[i], pipes.keep(i));
    wet[0][i] = made.a;
    wet[1][i] = made.b;
    wet[2][i] = made.per_sum;
    wet[3][i] = made.head;
  }
  for (int i = 0; i < Count; ++i) {
    const Drive made = drive_of(law, a.get(i), b.get(i), wet_at(i));
    drive[0][i] = made.push;
    drive[1][i] = made.speed;
  }
  for (int i = 0; i < Count; ++i)
    take(i, exchange_of(a.get(i), b.get(i), wet_at(i), {drive[0][i], drive[1][i]}, pipes.keep(i)));
}

void flow_over_bridges(const FlowLaw& given, Sheet& sheet) {
  constexpr int width = 64;
  const FlowLaw law = given;
  for (std::size_t first = 0; first < sheet.bridges.size(); first += width) {
    Bridge* bridges = &sheet.bridges[first];
    const int count = static_cast<int>(std::min<std::size_t>(width, sheet.bridges.size() - first));
    Ends<width> a;
    Ends<width> b;
    Ends<width> pipes;  // Step, opening and keep.
    if (count < width) a = b = pipes = {};
    for (int i = 0; i < count; ++i) {
      a.set(i, ends_from(sheet.pools, bridges[i].a, bridges[i].axis).get(0));
      b.set(i, ends_from(bridges[i].to->pools, bridges[i].b, bridges[i].axis).get(0));
      pipes.set(i, {bridges[i].step, bridges[i].opening, bridges[i].keep});
    }
    std::array<Ends<width>, 2> gains;
    std::array<float, width> flows;
    exchange_all<width, true>(
        law, {a.depth.data(), a.along.data(), a.across.data()}, {b.depth.data(), b.along.data(), b.across.data()},
        {pipes.depth.data(), pipes.along.data(), pipes.across.data()}, [&](int i, const Exchange& made) HWY_ATTR {
          flows[i] = made.flow;
          gains[0].set(i, made.a);
          gains[1].set(i, made.b);
        });
    for (int i = 0; i < count; ++i) {
      Bridge& bridge = bridges[i];
      if (bridge.opening == 0) continue;
      bridge.owed += flows[i];
      const auto give = [&](Sheet& to, int slot, const Ends<width>& from) HWY_ATTR {
        const float* x = bridge.axis == 0 ? from.along.data() : from.across.data();
        const float* z = bridge.axis == 0 ? from.across.data() : from.along.data();
        to.gains.emplace_back() = {slot, {from.depth[i], x[i], z[i]}};
      };
      give(sheet, bridge.a, gains[0]);
      give(*bridge.to, bridge.b, gains[1]);
    }
  }
}

// A band of rows at a time, and in place: its pipes read only it and the next row, which is not yet updated.
template <bool Stepped>
HWY_INLINE void flow_in_bands(const FlowLaw law, Sheet& sheet) {
  constexpr int band = 4 * chunk_edge;
  constexpr int margin = 16;  // Keeps the writes to `from_west` aligned.
  Sheet::Pools& pools = sheet.pools;
  const SheetLimits limits = limits_of(sheet);
  Ends<Sheet::slots + margin> own{};
  for (const auto& [slot, gain] : sheet.gains) own.add(slot, gain);
  sheet.gains.clear();
  Ends<margin + band> from_west;
  Ends<chunk_edge + band> from_north;
  alignas(64) std::array<std::array<float, band>, 2> flows;
  from_west.set(margin - 1, {});
  for (int x = 0; x < chunk_edge; ++x) from_north.set(x, {});
  for (int first = 0; first < Sheet::slots; first += band) {
    const std::uint32_t* used = &pools.used[first / chunk_edge];
    if ((used[0] | used[1] | used[2] | used[3]) == 0) continue;
    exchange_all<band>(law, ends_from(pools, first, 0), ends_from(pools, first + 1, 0),
                       pipes_from<Stepped>(pools, limits, first, 0), [&](int i, const Exchange& made) HWY_ATTR {
                         flows[0][i] = made.flow;
                         own.add(first + i, made.a);
                         from_west.set(margin + i, made.b);
                       });
    exchange_all<band>(law, ends_from(pools, first, 1), ends_from(pools, first + chunk_edge, 1),
                       pipes_from<Stepped>(pools, limits, first, 1), [&](int i, const Exchange& made) HWY_ATTR {
                         flows[1][i] = made.flow;
                         own.add(first + i, {made.a.depth, made.a.across, made.a.along});
                         from_north.set(chunk_edge + i, made.b);
                       });
    TALUS_INDEPENDENT_ROUNDS
    for (int i = 0; i < band; ++i) {
      const int slot = first + i;
      const PipeEnd west = from_west.get(margin - 1 + i);
      const PipeEnd gain{own.depth[slot] + from_north.depth[i] + west.depth,
                         own.along[slot] + from_north.across[i] + west.along,
                         own.across[slot] + from_north.along[i] + west.across};
      const PipeEnd next = advance_pool(law, {pools.depth[slot], pools.velocity[0][slot], pools.velocity[1][slot]},
                                        gain, limits.room[slot], limits.freedom[slot]);
      pools.depth[slot] = next.depth;
      pools.velocity[0][slot] = next.along;
      pools.velocity[1][slot] = next.across;
      pools.pipes[0].owed[slot] += flows[0][i];
      pools.pipes[1].owed[slot] += flows[1][i];
    }
    for (int x = 0; x < chunk_edge; ++x) from_north.set(x, from_north.get(band + x));
  }
}

void flow_within(const FlowLaw& law, Sheet& sheet) {
  sheet.stepped ? flow_in_bands<true>(law, sheet) : flow_in_bands<false>(law, sheet);
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(flow_over_bridges);
HWY_EXPORT(flow_within);

void flow_over_bridges(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(flow_over_bridges)(law, sheet); }

void flow_within(const FlowLaw& law, Sheet& sheet) { HWY_DYNAMIC_DISPATCH(flow_within)(law, sheet); }

}  // namespace talus
#endif
