#include "physics/collision/box_contact.hpp"

#include <algorithm>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/collision/box_contact.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

// An axis must beat a simpler one by this many voxels, or resting faces would flip between near-equal normals.
constexpr float face_preference = 0.002F;
constexpr float edge_preference = 0.01F;
// Faces shrink by this many voxels, so a piece does not hang on voxels that it touches only diagonally.
constexpr float face_inset = 0.01F;

using Basis = std::array<Wide3, 3>;

struct WideBox {
  Wide3 half;
  Basis axes;
};

HWY_INLINE Basis upright() { return {splat(Vec3(1, 0, 0)), splat(Vec3(0, 1, 0)), splat(Vec3(0, 0, 1))}; }
HWY_INLINE Wide3 along_axes(const Basis& axes, const Wide3& v) {
  return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)};
}
HWY_INLINE Wide largest_of(const Wide3& v) { return greater(v.x, greater(v.y, v.z)); }

HWY_INLINE WideBox choose(WideMask mask, const WideBox& yes, const WideBox& no) {
  return {choose(mask, yes.half, no.half),
          {choose(mask, yes.axes[0], no.axes[0]), choose(mask, yes.axes[1], no.axes[1]),
           choose(mask, yes.axes[2], no.axes[2])}};
}

// The same box with its axes in turn, so that z is the one most along a direction.
HWY_INLINE WideBox facing(const WideBox& box, const Wide3& lean) {
  const WideMask x = hn::And(hn::Ge(lean.x, lean.y), hn::Ge(lean.x, lean.z));
  const WideMask y = hn::Ge(lean.y, lean.z);
  const auto& [half, axes] = box;
  return choose(x, WideBox{{half.y, half.z, half.x}, {axes[1], axes[2], axes[0]}},
                choose(y, WideBox{{half.z, half.x, half.y}, {axes[2], axes[0], axes[1]}}, box));
}

struct SeparatingAxis {
  Wide3 direction;
  Wide separation;
  Wide to_beat;

  HWY_INLINE void consider(WideMask wins, const Wide3& rival, Wide gap, Wide score) {
    direction = choose(wins, rival, direction);
    separation = hn::IfThenElse(wins, gap, separation);
    to_beat = hn::IfThenElse(wins, score, to_beat);
  }

  HWY_INLINE void consider_faces(const Basis& axes, const Wide3& gaps, Wide forced, float handicap) {
    const std::array<Wide, 3> gap{gaps.x, gaps.y, gaps.z};
    for (int i = 0; i < 3; ++i) {
      const Wide score = hn::IfThenElse(hn::Eq(forced, splat(static_cast<float>(i))), splat(1e9F), gap[i]);
      consider(hn::Gt(score - splat(handicap), to_beat), axes[i], gap[i], score - splat(handicap));
    }
  }

  HWY_INLINE void consider_edges(const Wide3& across, Wide gap, Wide cosine) {
    const Wide length_squared = splat(1) - cosine * cosine;
    // Compares gap / length with `to_beat` through signed squares, which spares the root when every lane loses.
    const WideMask wins = hn::And(hn::Gt(gap * hn::Abs(gap), to_beat * hn::Abs(to_beat) * length_squared),
                                  hn::Gt(length_squared, splat(1e-3F)));
    if (hn::AllFalse(Tag(), wins)) return;
    const Wide per_length = inverse_or_zero(hn::Sqrt(dot(across, across)));
    consider(wins, scale(across, per_length), gap * per_length, gap * per_length);
  }
};

HWY_INLINE SeparatingAxis find_separating_axis(const Wide3& half_a, const WideBox& b, const Wide3& between, Wide face) {
  const Wide zero = splat(0);
  const Basis sizes{absolute_of(b.axes[0]), absolute_of(b.axes[1]), absolute_of(b.axes[2])};
  const Basis spans{scale(sizes[0], b.half.x), scale(sizes[1], b.half.y), scale(sizes[2], b.half.z)};
  SeparatingAxis best{between, zero, splat(-1e9F)};
  best.consider_faces(
      upright(), subtract(subtract(absolute_of(between), half_a), add(add(spans[0], spans[1]), spans[2])), face, 0);
  best.consider_faces(b.axes,
                      subtract(subtract(absolute_of(along_axes(b.axes, between)), b.half), along_axes(sizes, half_a)),
                      face - splat(3), face_preference);

  best.to_beat = best.to_beat + splat(edge_preference);
  const std::array<Wide, 3> half_b{b.half.x, b.half.y, b.half.z};
  for (int column = 0; column < 3; ++column) {
    const int next = (column + 1) % 3;
    const int last = (column + 2) % 3;
    const Wide3& edge = b.axes[column];
    const Wide3& size = sizes[column];
    const Wide3 reach_a{half_a.y * size.z + half_a.z * size.y, half_a.z * size.x + half_a.x * size.z,
                        half_a.x * size.y + half_a.y * size.x};
    const Wide3 reach_b = add(scale(sizes[last], half_b[next]), scale(sizes[next], half_b[last]));
    const Wide3 gaps = subtract(subtract(absolute_of(cross(edge, between)), reach_a), reach_b);
    best.consider_edges({zero, zero - edge.z, edge.y}, gaps.x, edge.x);
    best.consider_edges({edge.z, zero, zero - edge.x}, gaps.y, edge.y);
    best.consider_edges({zero - edge.y, edge.x, zero}, gaps.z, edge.z);
  }
  best.direction = scale(best.direction, sign_of(dot(best.direction, between)));
  return best;
}

// One box's nearest face, slid along the normal on to the other's, which is the reference. Sliding along the normal,
// not the face's own axis, makes this right for crossed edges too. Points on it are (u, v, separation).
class FacePair {
 public:
  HWY_INLINE FacePair(const Wide3& half_a, const WideBox& b, const Wide3& between, const Wide3& normal) {
    const WideBox a = facing({half_a, upright()}, absolute_of(normal));
    const WideBox turned_b = facing(b, absolute_of(along_axes(b.axes, normal)));
    const WideMask on_a =
        hn::Ge(largest_of(absolute_of(normal)) + splat(1e-4F), hn::Abs(dot(turned_b.axes[2], normal)));
    const WideBox own = choose(on_a, a, turned_b);
    const WideBox other = choose(on_a, turned_b, a);
    const Wide side = hn::IfThenElse(on_a, splat(1), splat(-1));
    const Wide3 outwards = scale(normal, side);
    const Wide3 lean = along_axes(own.axes, outwards);
    const Wide per_height = splat(1) / lean.z;
    const auto project = [&](const Wide3& offset) TALUS_KERNEL_LAMBDA {
      const Wide3 local = along_axes(own.axes, offset);
      const Wide separation = local.z * per_height;
      return Wide3{local.x - separation * lean.x, local.y - separation * lean.y, separation};
    };

    const Wide3 own_face = scale(own.axes[2], own.half.z * sign_of(lean.z));
    const Wide3 other_face = scale(other.axes[2], other.half.z * sign_of(dot(other.axes[2], outwards)));
    middle_ = project(subtract(subtract(scale(between, side), other_face), own_face));
    first_ = project(scale(other.axes[0], other.half.x));
    second_ = project(scale(other.axes[1], other.half.y));
    limit_u_ = own.half.x - splat(face_inset);
    limit_v_ = own.half.y - splat(face_inset);
    origin_ = choose(on_a, own_face, add(own_face, between));
    to_a_ = {own.axes[0], own.axes[1], choose(on_a, splat(Vec3(0)), outwards)};
  }

  // Calls `visit(mask, point)` for each possible corner of the overlap, in the same order whatever the lanes hold.
  template <class Visit>
  HWY_INLINE void for_each_corner(const Visit& visit) const {
    const Wide3 backwards = scale(first_, splat(-1));
    clip_side(add(middle_, second_), backwards, visit);
    clip_side(subtract(middle_, first_), scale(second_, splat(-1)), visit);
    clip_side(subtract(middle_, second_), first_, visit);
    clip_side(add(middle_, first_), second_, visit);

    const Wide per_area = splat(1) / (first_.x * second_.y - first_.y * second_.x);
    for (int corner = 0; corner < 4; ++corner) {
      const Wide u = corner == 0 || corner == 3 ? limit_u_ : splat(0) - limit_u_;
      const Wide v = corner < 2 ? limit_v_ : splat(0) - limit_v_;
      const Wide s = ((u - middle_.x) * second_.y - (v - middle_.y) * second_.x) * per_area;
      const Wide t = ((v - middle_.y) * first_.x - (u - middle_.x) * first_.y) * per_area;
      // Lenient, so that rounding gives a corner twice rather than never.
      visit(hn::Le(greater(hn::Abs(s), hn::Abs(t)), splat(1.0001F)),
            Wide3{u, v, middle_.z + s * first_.z + t * second_.z});
    }
  }

  HWY_INLINE Wide3 on_a(const Wide3& point) const {
    return add(add(origin_, scale(to_a_[0], point.x)), add(scale(to_a_[1], point.y), scale(to_a_[2], point.z)));
  }

 private:
  // The ends of what is over the reference face of the side `centre` ± `half`. Its far corner is the next side's.
  template <class Visit>
  HWY_INLINE void clip_side(const Wide3& centre, const Wide3& half, const Visit& visit) const {
    Wide from = splat(-1);
    Wide to = splat(1);
    const auto keep_within = [&](Wide place, Wide step, Wide limit) TALUS_KERNEL_LAMBDA {
      const Wide per_step = sign_of(step) / greater(hn::Abs(step), splat(1e-9F));
      const Wide reach = limit * sign_of(step);
      from = greater(from, (splat(0) - reach - place) * per_step);
      to = lesser(to, (reach - place) * per_step);
    };
    keep_within(centre.x, half.x, limit_u_);
    keep_within(centre.y, half.y, limit_v_);
    const WideMask crosses = hn::Lt(from, to);
    visit(crosses, add(centre, scale(half, from)));
    visit(hn::And(crosses, hn::Lt(to, splat(1))), add(centre, scale(half, to)));
  }

  Wide3 middle_, first_, second_, origin_;
  Wide limit_u_, limit_v_;
  Basis to_a_;
};

// The lanes after the last pair repeat it, and write what it writes.
HWY_INLINE void collide_lanes(std::span<const BoxPair> pairs, BoxContact* contacts) {
  const auto index = [&](int lane) { return std::min<std::size_t>(lane, pairs.size() - 1); };
  const auto read = [&](std::size_t offset) TALUS_KERNEL_LAMBDA {
    return gather_packed([&](int lane) { return reinterpret_cast<const std::byte*>(&pairs[index(lane)]) + offset; })
        .vector;
  };
  const Wide3 half_a = read(offsetof(BoxPair, half_a));
  const Wide3 between = read(offsetof(BoxPair, between));
  const auto [margin, slack, face] = read(offsetof(BoxPair, margin));
  WideBox b{read(offsetof(BoxPair, half_b))};
  for (std::size_t i = 0; i < 3; ++i) b.axes[i] = read(offsetof(BoxPair, axes_b) + i * sizeof(Float4));

  const SeparatingAxis axis = find_separating_axis(half_a, b, between, face);
  scatter_packed({axis.direction, axis.separation}, [&](int lane) { return &contacts[index(lane)].axis; });

  // Most near pairs are sliding past each other, not closing.
  const Wide closing = greater(splat(0) - dot(read(offsetof(BoxPair, shift)), axis.direction), splat(0));
  const WideMask near = hn::Le(axis.separation, slack + closing);
  std::array<int, width> counts{};
  if (!hn::AllFalse(Tag(), near)) {
    const FacePair faces(half_a, b, between, axis.direction);
    const Wide reach = hn::IfThenElse(near, margin, splat(-1e9F));
    faces.for_each_corner([&](WideMask inside, const Wide3& point) TALUS_KERNEL_LAMBDA {
      const std::uint64_t kept = bits_of(Tag(), hn::And(inside, hn::Le(point.z, reach)));
      if (kept == 0) return;
      // Every lane writes, and only those that are kept move on.
      scatter_packed({faces.on_a(point), point.z},
                     [&](int lane) { return &contacts[index(lane)].points[counts[lane]]; });
      for (int lane = 0; lane < width; ++lane) counts[lane] += static_cast<int>(kept >> lane & 1U);
    });
  }
  for (int lane = 0; lane < width; ++lane) contacts[index(lane)].count = counts[lane];
}

void collide_box_pairs(std::span<const BoxPair> pairs, BoxContact* contacts) {
  for (std::size_t first = 0; first < pairs.size(); first += width)
    collide_lanes(pairs.subspan(first), contacts + first);
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(collide_box_pairs);

void collide_boxes(std::span<const BoxPair> pairs, BoxContact* contacts) {
  HWY_DYNAMIC_DISPATCH(collide_box_pairs)(pairs, contacts);
}

}  // namespace talus
#endif
