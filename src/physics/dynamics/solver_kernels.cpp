#include "physics/dynamics/solver_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/dynamics/solver_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

// Transposes each 128-bit block of four vectors.
HWY_INLINE void transpose(Wide& a, Wide& b, Wide& c, Wide& d) {
  const Tag tag;
  const Wide ac_low = hn::InterleaveLower(tag, a, c);
  const Wide bd_low = hn::InterleaveLower(tag, b, d);
  const Wide ac_high = hn::InterleaveUpper(tag, a, c);
  const Wide bd_high = hn::InterleaveUpper(tag, b, d);
  a = hn::InterleaveLower(tag, ac_low, bd_low);
  b = hn::InterleaveUpper(tag, ac_low, bd_low);
  c = hn::InterleaveLower(tag, ac_high, bd_high);
  d = hn::InterleaveUpper(tag, ac_high, bd_high);
}

// A SolverBody is four groups of four floats.
enum Group { velocity_group = 0, spin_group = 4, moved_group = 8, turned_group = 12 };
static_assert(sizeof(SolverBody) == 16 * sizeof(float));

HWY_INLINE float* group_of(SolverBody& body, Group group) { return reinterpret_cast<float*>(&body) + group; }

HWY_INLINE Wide load_group(SolverBody* bodies, const std::int32_t* slots, Group group) {
#if HWY_MAX_BYTES > 16
  const hn::Half<Tag> half;
  return hn::Combine(Tag(), hn::Load(half, group_of(bodies[slots[4]], group)),
                     hn::Load(half, group_of(bodies[slots[0]], group)));
#else
  return hn::Load(Tag(), group_of(bodies[slots[0]], group));
#endif
}

HWY_INLINE void store_group(Wide value, SolverBody* const* targets, Group group) {
#if HWY_MAX_BYTES > 16
  const hn::Half<Tag> half;
  hn::Store(hn::LowerHalf(half, value), half, group_of(*targets[0], group));
  hn::Store(hn::UpperHalf(half, value), half, group_of(*targets[4], group));
#else
  hn::Store(value, Tag(), group_of(*targets[0], group));
#endif
}

HWY_INLINE Wide3 gather(SolverBody* bodies, const std::int32_t* slots, Group group) {
  Wide3 v{load_group(bodies, slots, group), load_group(bodies, slots + 1, group), load_group(bodies, slots + 2, group)};
  Wide padding = load_group(bodies, slots + 3, group);
  transpose(v.x, v.y, v.z, padding);
  return v;
}

HWY_INLINE void scatter(Wide3 v, SolverBody* const* targets, Group group) {
  Wide padding = splat(0);
  transpose(v.x, v.y, v.z, padding);
  store_group(v.x, targets, group);
  store_group(v.y, targets + 1, group);
  store_group(v.z, targets + 2, group);
  store_group(padding, targets + 3, group);
}

// The velocities of the two bodies of each lane, while their manifold is solved.
class Pair {
 public:
  HWY_INLINE Pair(const ContactBatch& batch, Slice lanes, SolverBody* bodies)
      : batch_(batch),
        lanes_(lanes),
        bodies_(bodies),
        velocity_a_(read(0, velocity_group)),
        spin_a_(read(0, spin_group)),
        velocity_b_(read(1, velocity_group)),
        spin_b_(read(1, spin_group)) {}

  HWY_INLINE Wide3 read(int side, Group group) const {
    return gather(bodies_, &batch_.slots[side][lanes_.first], group);
  }

  HWY_INLINE Wide linear_speed(const Wide3& direction) const {
    return dot(subtract(velocity_b_, velocity_a_), direction);
  }
  HWY_INLINE Wide angular_speed(const ContactBatch::Row& row) const {
    return dot(spin_b_, lanes_(row.lever[1])) - dot(spin_a_, lanes_(row.lever[0]));
  }

  HWY_INLINE void push(const Wide3& impulse) {
    velocity_a_ = subtract(velocity_a_, scale(impulse, lanes_(batch_.inverse_mass[0])));
    velocity_b_ = add(velocity_b_, scale(impulse, lanes_(batch_.inverse_mass[1])));
  }
  HWY_INLINE void turn(const ContactBatch::Row& row, Wide impulse) {
    spin_a_ = subtract(spin_a_, scale(lanes_(row.kick[0]), impulse));
    spin_b_ = add(spin_b_, scale(lanes_(row.kick[1]), impulse));
  }
  // Makes `total` the row's impulse, and returns the change, whose linear part the caller applies.
  HWY_INLINE Wide settle(ContactBatch::Row& row, Wide total) {
    const Wide change = total - lanes_(row.impulse);
    lanes_.store(total, row.impulse);
    turn(row, change);
    return change;
  }

  HWY_INLINE void write() const {
    write_side(0, velocity_a_, spin_a_);
    write_side(1, velocity_b_, spin_b_);
  }

 private:
  HWY_INLINE void write_side(int side, const Wide3& velocity, const Wide3& spin) const {
    SolverBody discarded;
    std::array<SolverBody*, width> targets;
    for (int i = 0; i < width; ++i) {
      const std::int32_t slot = batch_.slots[side][lanes_.first + i];
      targets[i] = slot != 0 ? bodies_ + slot : &discarded;
    }
    scatter(velocity, targets.data(), velocity_group);
    scatter(spin, targets.data(), spin_group);
  }

  const ContactBatch& batch_;
  Slice lanes_;
  SolverBody* bodies_;
  Wide3 velocity_a_, spin_a_, velocity_b_, spin_b_;
};

HWY_INLINE void warm_start(ContactBatch& batch, Slice lanes, Pair& pair) {
  Wide total = splat(0);
  for (int i = 0; i < batch.point_count; ++i) {
    const ContactBatch::Row& row = batch.points[i].row;
    total = total + lanes(row.impulse);
    pair.turn(row, lanes(row.impulse));
  }
  Wide3 impulse = scale(lanes(batch.normal), total);
  for (int i = 0; i < 2; ++i) {
    impulse = add(impulse, scale(lanes(batch.tangents[i]), lanes(batch.friction[i].impulse)));
    pair.turn(batch.friction[i], lanes(batch.friction[i].impulse));
  }
  pair.turn(batch.twist, lanes(batch.twist.impulse));
  pair.push(impulse);
}

template <bool Push>
HWY_INLINE void solve_normals(ContactBatch& batch, Slice lanes, Pair& pair, const SolverParameters& parameters) {
  const Wide3 normal = lanes(batch.normal);
  const Wide moved = dot(subtract(pair.read(1, moved_group), pair.read(0, moved_group)), normal);
  const Wide3 turned_a = pair.read(0, turned_group);
  const Wide3 turned_b = pair.read(1, turned_group);
  const Wide inverse_mass = lanes(batch.inverse_mass[0]) + lanes(batch.inverse_mass[1]);
  const Wide linear_speed = pair.linear_speed(normal);
  Wide applied = splat(0);
  for (int i = 0; i < batch.point_count; ++i) {
    ContactBatch::Row& row = batch.points[i].row;
    const Wide separation = lanes(batch.points[i].separation) + moved +
                            (dot(turned_b, lanes(row.lever[1])) - dot(turned_a, lanes(row.lever[0])));
    const auto apart = hn::Gt(separation, splat(0));
    // Across a gap, bodies may approach at the speed that just closes it.
    Wide bias = hn::IfThenElseZero(apart, separation * splat(parameters.per_substep));
    Wide mass = lanes(row.mass);
    Wide kept = lanes(row.impulse);
    if constexpr (Push) {
      bias =
          hn::IfThenElse(apart, bias, greater(separation * splat(parameters.bias_rate), splat(-parameters.max_push)));
      mass = hn::IfThenElse(apart, mass, mass * splat(parameters.mass_scale));
      kept = hn::IfThenElse(apart, kept, kept - kept * splat(parameters.impulse_scale));
    }
    const Wide speed = (linear_speed + bias + applied * inverse_mass) + pair.angular_speed(row);
    applied = applied + pair.settle(row, greater(kept - mass * speed, splat(0)));
  }
  pair.push(scale(normal, applied));
}

HWY_INLINE void solve_friction(ContactBatch& batch, Slice lanes, Pair& pair, const SolverParameters& parameters) {
  Wide load = splat(0);
  Wide leverage = splat(0);
  for (int i = 0; i < batch.point_count; ++i) {
    load = load + lanes(batch.points[i].row.impulse);
    leverage = leverage + lanes(batch.points[i].row.impulse) * lanes(batch.points[i].radius);
  }
  const Wide twist_limit = leverage * splat(parameters.friction);
  const Wide twist = lanes(batch.twist.impulse) - lanes(batch.twist.mass) * pair.angular_speed(batch.twist);
  pair.settle(batch.twist, greater(lesser(twist, twist_limit), splat(0) - twist_limit));

  auto& [first, second] = batch.friction;
  const Wide3 along = lanes(batch.tangents[0]);
  const Wide3 across = lanes(batch.tangents[1]);
  const Wide wanted_along =
      lanes(first.impulse) - lanes(first.mass) * (pair.linear_speed(along) + pair.angular_speed(first));
  const Wide wanted_across =
      lanes(second.impulse) - lanes(second.mass) * (pair.linear_speed(across) + pair.angular_speed(second));
  const Wide wanted = hn::Sqrt(wanted_along * wanted_along + wanted_across * wanted_across);
  const Wide share = lesser(load * splat(parameters.friction) / greater(wanted, splat(1e-12F)), splat(1));
  const Wide change_along = pair.settle(first, wanted_along * share);
  const Wide change_across = pair.settle(second, wanted_across * share);
  pair.push(add(scale(along, change_along), scale(across, change_across)));
}

template <SolverPass Pass>
void run_pass(std::span<ContactBatch> batches, SolverBody* bodies, const SolverParameters& parameters) {
  for (ContactBatch& batch : batches) {
    for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width) {
      Pair pair(batch, lanes, bodies);
      if constexpr (Pass == SolverPass::warm_start) {
        warm_start(batch, lanes, pair);
      } else {
        solve_normals<Pass == SolverPass::push>(batch, lanes, pair, parameters);
        solve_friction(batch, lanes, pair, parameters);
      }
      pair.write();
    }
  }
}

void solve_batches(SolverPass pass, std::span<ContactBatch> batches, SolverBody* bodies,
                   const SolverParameters& parameters) {
  if (pass == SolverPass::warm_start) run_pass<SolverPass::warm_start>(batches, bodies, parameters);
  if (pass == SolverPass::push) run_pass<SolverPass::push>(batches, bodies, parameters);
  if (pass == SolverPass::relax) run_pass<SolverPass::relax>(batches, bodies, parameters);
}

// Sets a row's levers and kicks, and returns the angular part of its inverse mass.
Wide prepare_row(const BatchGeometry& geometry, Slice lanes, const Wide3& lever_a, const Wide3& lever_b,
                 ContactBatch::Row& row) {
  Wide inverse_mass = splat(0);
  for (int side = 0; side < 2; ++side) {
    const auto& [xx, yy, zz, xy, xz, yz] = geometry.inverse_inertia[side];
    const Wide3& lever = side == 0 ? lever_a : lever_b;
    const Wide3 kick{dot({lanes(xx), lanes(xy), lanes(xz)}, lever), dot({lanes(xy), lanes(yy), lanes(yz)}, lever),
                     dot({lanes(xz), lanes(yz), lanes(zz)}, lever)};
    lanes.store(lever, row.lever[side]);
    lanes.store(kick, row.kick[side]);
    inverse_mass = inverse_mass + dot(lever, kick);
  }
  return inverse_mass;
}

void prepare_batch(const BatchGeometry& geometry, ContactBatch& batch) {
  for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width) {
    const Wide3 normal = lanes(batch.normal);
    const Wide linear = lanes(batch.inverse_mass[0]) + lanes(batch.inverse_mass[1]);
    const auto inverse_mass_along = [&](const Wide3& arm, const Wide3& direction, ContactBatch::Row& row) HWY_ATTR {
      return linear + prepare_row(geometry, lanes, cross(subtract(arm, lanes(geometry.b_to_a)), direction),
                                  cross(arm, direction), row);
    };

    Wide3 centre{splat(0), splat(0), splat(0)};
    for (int i = 0; i < batch.point_count; ++i)
      centre = add(centre, scale(lanes(geometry.arms[i]), lanes(geometry.weights[i])));
    for (int i = 0; i < batch.point_count; ++i) {
      ContactBatch::Point& point = batch.points[i];
      const Wide mass = inverse_or_zero(inverse_mass_along(lanes(geometry.arms[i]), normal, point.row));
      lanes.store(hn::IfThenElseZero(hn::Gt(lanes(geometry.weights[i]), splat(0)), mass), point.row.mass);
      const Wide3 offset = cross(subtract(lanes(geometry.arms[i]), centre), normal);
      lanes.store(hn::Sqrt(dot(offset, offset)), point.radius);
    }

    const auto upright = hn::Gt(hn::Abs(normal.y), splat(0.5F));
    const Wide3 aside =
        cross(normal, {hn::IfThenElseZero(upright, splat(1)), hn::IfThenZeroElse(upright, splat(1)), splat(0)});
    const Wide3 along = scale(aside, inverse_or_zero(hn::Sqrt(dot(aside, aside))));
    const Wide3 across = cross(normal, along);
    auto& [first, second] = batch.friction;
    const Wide inverse_along = inverse_mass_along(centre, along, first);
    const Wide inverse_across = inverse_mass_along(centre, across, second);
    const Wide coupling =
        dot(lanes(first.lever[0]), lanes(second.kick[0])) + dot(lanes(first.lever[1]), lanes(second.kick[1]));
    // One mass for both directions, the smallest of any, so that sliding friction opposes the motion exactly.
    const Wide mass = inverse_or_zero(greater(inverse_along, inverse_across) + hn::Abs(coupling));
    lanes.store(along, batch.tangents[0]);
    lanes.store(across, batch.tangents[1]);
    lanes.store(mass, first.mass);
    lanes.store(mass, second.mass);
    lanes.store(dot(lanes(geometry.friction), along), first.impulse);
    lanes.store(dot(lanes(geometry.friction), across), second.impulse);
    lanes.store(inverse_or_zero(prepare_row(geometry, lanes, normal, normal, batch.twist)), batch.twist.mass);
  }
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(prepare_batch);
HWY_EXPORT(solve_batches);

void prepare_batch(const BatchGeometry& geometry, ContactBatch& batch) {
  HWY_DYNAMIC_DISPATCH(prepare_batch)(geometry, batch);
}

void solve_batches(SolverPass pass, std::span<ContactBatch> batches, SolverBody* bodies,
                   const SolverParameters& parameters) {
  HWY_DYNAMIC_DISPATCH(solve_batches)(pass, batches, bodies, parameters);
}

}  // namespace talus
#endif
