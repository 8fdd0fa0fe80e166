#include "gen/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gen/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace talus::gen::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, lane_block> reals;
constexpr hn::RebindToSigned<decltype(reals)> integers;
constexpr hn::Rebind<std::uint8_t, decltype(reals)> narrow_bytes;
constexpr hn::Rebind<std::int8_t, decltype(reals)> narrow_signed_bytes;
using Reals = hn::Vec<decltype(reals)>;

HWY_INLINE Reals all(float value) { return hn::Set(reals, value); }
HWY_INLINE Reals load(const float* values) { return hn::LoadU(reals, values); }
HWY_INLINE Reals saturate(Reals value) { return hn::Min(hn::Max(value, all(0)), all(1)); }
HWY_INLINE Reals length_squared(Reals x, Reals z) { return hn::Add(hn::Mul(x, x), hn::Mul(z, z)); }

HWY_INLINE Reals smooth(Reals value, float from, float to) {
  const Reals t = saturate(hn::Div(hn::Sub(value, all(from)), all(to - from)));
  return hn::Mul(hn::Mul(t, t), hn::Sub(all(3), hn::Add(t, t)));
}

// Whole numbers, clamped to a byte's range.
HWY_INLINE void store_bytes(Reals values, std::uint8_t* out) {
  hn::StoreU(hn::DemoteTo(narrow_bytes, hn::ConvertTo(integers, values)), narrow_bytes, out);
}

HWY_INLINE hn::Vec<decltype(narrow_bytes)> byte_mask(hn::Mask<decltype(reals)> mask) {
  const auto wide = hn::BitCast(integers, hn::VecFromMask(reals, mask));
  return hn::BitCast(narrow_bytes, hn::DemoteTo(narrow_signed_bytes, wide));
}

// Replaces each vector of `values` by `change(vector, index)`.
template <class Change>
HWY_INLINE void update(Values values, Change change) {
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(reals)) {
    hn::StoreU(change(load(&values[i]), i), reals, &values[i]);
  }
}

void fill(Values values, float value) {
  update(values, [&](Reals, std::size_t) HWY_ATTR { return all(value); });
}

void add_scaled(Values out, const float* base, const float* source, float factor) {
  update(out, [&](Reals, std::size_t i)
                  HWY_ATTR { return hn::Add(load(base + i), hn::Mul(load(source + i), all(factor))); });
}

void scale_and_shift(Values values, float factor, float term) {
  update(values, [&](Reals v, std::size_t) HWY_ATTR { return hn::Add(hn::Mul(v, all(factor)), all(term)); });
}

void smooth_step(Values values, float from, float to) {
  update(values, [&](Reals v, std::size_t) HWY_ATTR { return smooth(v, from, to); });
}

void window(Values values, Range band, float feather) {
  update(values, [&](Reals v, std::size_t) HWY_ATTR {
    return hn::Mul(smooth(v, band.low - feather, band.low + feather),
                   hn::Sub(all(1), smooth(v, band.high - feather, band.high + feather)));
  });
}

void weigh(Values weights, const float* mask, bool inverted) {
  update(weights, [&](Reals weight, std::size_t i) HWY_ATTR {
    return hn::Mul(weight, inverted ? hn::Sub(all(1), load(mask + i)) : load(mask + i));
  });
}

void blend(Values heights, const float* weights, float keep, float value) {
  update(heights, [&](Reals height, std::size_t i) HWY_ATTR {
    const Reals target = hn::Add(hn::Mul(height, all(keep)), all(value));
    const Reals weight = load(weights + i);
    // In this form, weights of 0 and 1 give exactly the height and the target.
    return hn::Add(hn::Mul(height, hn::Sub(all(1), weight)), hn::Mul(target, weight));
  });
}

Range range(std::span<const float> values) {
  Reals low = load(values.data());
  Reals high = low;
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(reals)) {
    low = hn::Min(low, load(&values[i]));
    high = hn::Max(high, load(&values[i]));
  }
  return {hn::ReduceMin(reals, low), hn::ReduceMax(reals, high)};
}

void near_segment(Values squares, const float* x, const float* z, Vec2 a, Vec2 b) {
  const Vec2 along = b - a;
  const float length = along.x * along.x + along.y * along.y;
  const float per_length = length > 1e-12F ? 1 / length : 0;
  update(squares, [&](Reals nearest, std::size_t i) HWY_ATTR {
    const Reals dx = hn::Sub(load(x + i), all(a.x));
    const Reals dz = hn::Sub(load(z + i), all(a.y));
    const Reals t = saturate(hn::Mul(hn::Add(hn::Mul(dx, all(along.x)), hn::Mul(dz, all(along.y))), all(per_length)));
    return hn::Min(nearest,
                   length_squared(hn::Sub(dx, hn::Mul(t, all(along.x))), hn::Sub(dz, hn::Mul(t, all(along.y)))));
  });
}

void square_root(Values values) {
  update(values, [](Reals v, std::size_t) HWY_ATTR { return hn::Sqrt(v); });
}

void measure_slopes(Values up, float* exposed, const float* levels, int stride) {
  update(up, [&](Reals, std::size_t i) HWY_ATTR {
    const float* here = levels + i;
    const Reals west = load(here - 1);
    const Reals east = load(here + 1);
    const Reals north = load(here - stride);
    const Reals south = load(here + stride);
    const Reals lowest = hn::Min(hn::Min(west, east), hn::Min(north, south));
    hn::StoreU(hn::Sub(hn::Ceil(load(here)), hn::Ceil(lowest)), reals, exposed + i);
    return hn::Div(all(2), hn::Sqrt(hn::Add(length_squared(hn::Sub(east, west), hn::Sub(south, north)), all(4))));
  });
}

int cover_thickness(std::span<std::uint8_t> out, const float* weights, const float* up, const float* exposed,
                    Range up_range, float voxels) {
  Reals greatest = all(0);
  for (std::size_t i = 0; i < out.size(); i += hn::Lanes(reals)) {
    const auto level_enough =
        hn::And(hn::Ge(load(up + i), all(up_range.low)), hn::Le(load(up + i), all(up_range.high)));
    const auto covered = hn::And(level_enough, hn::Ge(load(weights + i), all(0.5F)));
    // 255 is left for depths beyond a byte's range.
    const Reals thickness = hn::IfThenElseZero(covered, hn::Min(hn::Max(load(exposed + i), all(voxels)), all(254)));
    greatest = hn::Max(greatest, thickness);
    store_bytes(thickness, &out[i]);
  }
  return static_cast<int>(hn::ReduceMax(reals, greatest));
}

void layer_depths(std::uint8_t* depths, const float* levels, float y) {
  for (std::size_t i = 0; i < chunk_rows; i += hn::Lanes(reals)) {
    store_bytes(hn::Sub(hn::Ceil(load(levels + i)), all(y)), depths + i);
  }
}

void add_solid(float* distances, std::uint8_t* materials, const float* source, float pivot, float factor,
               std::uint8_t material) {
  update({distances, chunk_rows}, [&](Reals distance, std::size_t i) HWY_ATTR {
    const Reals added = hn::Mul(hn::Sub(all(pivot), load(source + i)), all(factor));
    const auto chosen = hn::BitwiseIfThenElse(byte_mask(hn::Lt(added, distance)), hn::Set(narrow_bytes, material),
                                              hn::LoadU(narrow_bytes, materials + i));
    hn::StoreU(chosen, narrow_bytes, materials + i);
    return hn::Min(distance, added);
  });
}

void cut_solid(float* distances, const float* source, float pivot, float factor) {
  update({distances, chunk_rows}, [&](Reals distance, std::size_t i) HWY_ATTR {
    return hn::Max(distance, hn::Neg(hn::Mul(hn::Sub(all(pivot), load(source + i)), all(factor))));
  });
}

void cover_layer(std::uint8_t* materials, const std::uint8_t* depths, const std::uint8_t* thickness,
                 std::uint8_t material) {
  const hn::ScalableTag<std::uint8_t> bytes;
  for (std::size_t i = 0; i < chunk_rows; i += hn::Lanes(bytes)) {
    // A depth of 0 wraps to 255, which no thickness exceeds.
    const auto covered =
        hn::Lt(hn::Sub(hn::LoadU(bytes, depths + i), hn::Set(bytes, 1)), hn::LoadU(bytes, thickness + i));
    hn::StoreU(hn::IfThenElse(covered, hn::Set(bytes, material), hn::LoadU(bytes, materials + i)), bytes,
               materials + i);
  }
}

void resolve_layer(std::uint8_t* materials, const float* distances) {
  for (std::size_t i = 0; i < chunk_rows; i += hn::Lanes(reals)) {
    const auto index = hn::Add(hn::LoadU(narrow_bytes, materials + i), hn::Set(narrow_bytes, 1));
    hn::StoreU(hn::And(index, byte_mask(hn::Lt(load(distances + i), all(0)))), narrow_bytes, materials + i);
  }
}

}  // namespace

const Kernels* kernel_table() {
  static constexpr Kernels table{.fill = fill,
                                 .add_scaled = add_scaled,
                                 .scale_and_shift = scale_and_shift,
                                 .smooth_step = smooth_step,
                                 .window = window,
                                 .weigh = weigh,
                                 .blend = blend,
                                 .range = range,
                                 .near_segment = near_segment,
                                 .square_root = square_root,
                                 .measure_slopes = measure_slopes,
                                 .cover_thickness = cover_thickness,
                                 .layer_depths = layer_depths,
                                 .add_solid = add_solid,
                                 .cut_solid = cut_solid,
                                 .cover_layer = cover_layer,
                                 .resolve_layer = resolve_layer};
  return &table;
}

}  // namespace talus::gen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus::gen {

HWY_EXPORT(kernel_table);

const Kernels& kernels() { return *HWY_DYNAMIC_DISPATCH(kernel_table)(); }

}  // namespace talus::gen
#endif
