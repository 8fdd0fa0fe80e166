#include "gen/point/kernels.hpp"

#include "talus/core/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gen/point/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace talus::gen::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, lane_block> reals;
constexpr hn::RebindToSigned<decltype(reals)> integers;
constexpr hn::Rebind<std::uint8_t, decltype(reals)> bytes;
using Reals = hn::Vec<decltype(reals)>;

HWY_INLINE Reals all(float value) { return hn::Set(reals, value); }
HWY_INLINE Reals load(const float* values) { return hn::LoadU(reals, values); }
HWY_INLINE Reals length_squared(Reals x, Reals z) { return hn::Add(hn::Mul(x, x), hn::Mul(z, z)); }

// An array, or one vector that is read again and again.
struct Source {
  const float* values;
  std::size_t mask;

  HWY_INLINE Reals operator[](std::size_t i) const { return load(values + (i & mask)); }
};

template <class Value>
HWY_INLINE void generate(std::span<float> out, Value value) {
  for (std::size_t i = 0; i < out.size(); i += hn::Lanes(reals)) hn::StoreU(value(i), reals, &out[i]);
}

void apply(Code code, const std::array<Operand, 3>& operands, std::span<float> out) {
  HWY_ALIGN float repeated[3][lane_block];
  const auto source = [&](int index) HWY_ATTR {
    const Operand& operand = operands[index];
    hn::Store(all(operand.range.low), reals, repeated[index]);
    return operand.range.is_point() ? Source{repeated[index], 0} : Source{operand.lanes, ~std::size_t{0}};
  };
  const Source a = source(0);
  const Source b = source(1);
  const Source c = source(2);
  using Lane = std::size_t;
  switch (code) {
    case Code::add:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Add(a[i], b[i]); });
    case Code::subtract:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Sub(a[i], b[i]); });
    case Code::multiply:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Mul(a[i], b[i]); });
    case Code::divide:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Div(a[i], b[i]); });
    case Code::min:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Min(a[i], b[i]); });
    case Code::max:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Max(a[i], b[i]); });
    case Code::abs:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Abs(a[i]); });
    case Code::floor:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Floor(a[i]); });
    case Code::sqrt:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::Sqrt(hn::Max(a[i], all(0))); });
    case Code::less:
      return generate(out, [=](Lane i) HWY_ATTR { return hn::IfThenElseZero(hn::Lt(a[i], b[i]), all(1)); });
    default:
      TALUS_ASSERT(code == Code::select);
      return generate(out, [=](Lane i) HWY_ATTR { return hn::IfThenElse(hn::Gt(a[i], all(0)), b[i], c[i]); });
  }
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

void near_segment(std::span<float> squares, const float* x, const float* z, const glm::vec4& segment) {
  const Vec2 start(segment.x, segment.y);
  const Vec2 along = Vec2(segment.z, segment.w) - start;
  const float length = along.x * along.x + along.y * along.y;
  const float per_length = length > 1e-12F ? 1 / length : 0;
  generate(squares, [=](std::size_t i) HWY_ATTR {
    const Reals dx = hn::Sub(load(x + i), all(start.x));
    const Reals dz = hn::Sub(load(z + i), all(start.y));
    const Reals share = hn::Mul(hn::Add(hn::Mul(dx, all(along.x)), hn::Mul(dz, all(along.y))), all(per_length));
    const Reals t = hn::Min(hn::Max(share, all(0)), all(1));
    return hn::Min(load(&squares[i]),
                   length_squared(hn::Sub(dx, hn::Mul(t, all(along.x))), hn::Sub(dz, hn::Mul(t, all(along.y)))));
  });
}

void measure_slopes(const std::array<const float*, 5>& heights, float step, std::span<float> up, float* drop) {
  generate(up, [=](std::size_t i) HWY_ATTR {
    const Reals west = load(heights[1] + i);
    const Reals east = load(heights[2] + i);
    const Reals north = load(heights[3] + i);
    const Reals south = load(heights[4] + i);
    hn::StoreU(hn::Sub(load(heights[0] + i), hn::Min(hn::Min(west, east), hn::Min(north, south))), reals, drop + i);
    const Reals rise = length_squared(hn::Sub(east, west), hn::Sub(south, north));
    return hn::Div(all(2 * step), hn::Sqrt(hn::Add(rise, all(4 * step * step))));
  });
}

void to_bytes(std::span<const float> values, std::uint8_t* out) {
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(reals)) {
    hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(integers, load(&values[i]))), bytes, out + i);
  }
}

}  // namespace

const Kernels* kernel_table() {
  static constexpr Kernels table{apply, range, near_segment, measure_slopes, to_bytes};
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
