#include "physics/dynamics/solver_kernels.hpp"

#include "physics/collision/manifold.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/dynamics/solver_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

// The velocities of the two bodies of each lane, while their manifold is solved.
class Pair {
 public:
  HWY_INLINE Pair(const ContactBatch& batch, Slice lanes, SolverBody* bodies)
      : batch_(batch),
        lanes_(lanes),
        bodies_(bodies),
        velocity_a_(read(0, &SolverBody::velocity)),
        spin_a_(read(0, &SolverBody::spin)),
        velocity_b_(read(1, &SolverBody::velocity)),
        spin_b_(read(1, &SolverBody::spin)) {}

  HWY_INLINE Wide3 read(int side, Vec3 SolverBody::* field) const {
    return gather_packed([&](int lane) { return &(bodies_[batch_.slots[side][lanes_.first + lane]].*field); }).vector;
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
    scatter_packed({velocity, splat(0)}, [&](int lane) { return &targets[lane]->velocity; });
    scatter_packed({spin, splat(0)}, [&](int lane) { return &targets[lane]->spin; });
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
  const Wide moved = dot(subtract(pair.read(1, &SolverBody::moved), pair.read(0, &SolverBody::moved)), normal);
  const Wide3 turned_a = pair.read(0, &SolverBody::turned);
  const Wide3 turned_b = pair.read(1, &SolverBody::turned);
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

using Quarter = hn::FixedTag<float, 4>;

HWY_INLINE auto load_quarter(const Vec3& vector) { return hn::Load(Quarter(), &vector.x); }

// Each of a body's vectors is padded to four floats. What lands in the padding is never read.
void drive_bodies(std::span<SolverBody> bodies, const SolverDrive* drives) {
  for (SolverBody& body : bodies) {
    const auto drive = [](Vec3& vector, const Vec3& gain_and_kept) TALUS_KERNEL_LAMBDA {
      const auto gain = load_quarter(gain_and_kept);
      hn::Store(load_quarter(vector) * hn::Broadcast<3>(gain) + gain, Quarter(), &vector.x);
    };
    drive(body.velocity, drives->velocity_gain);
    drive(body.spin, drives->spin_gain);
    ++drives;
  }
}

void move_bodies(std::span<SolverBody> bodies, float seconds) {
  const auto time = hn::Set(Quarter(), seconds);
  for (SolverBody& body : bodies) {
    hn::Store(load_quarter(body.moved) + load_quarter(body.velocity) * time, Quarter(), &body.moved.x);
    hn::Store(load_quarter(body.turned) + load_quarter(body.spin) * time, Quarter(), &body.turned.x);
  }
}

struct WideInertia {
  Wide3 diagonal;
  Wide3 products;
};

// Sets a row's levers and kicks, and returns the angular part of its inverse mass.
HWY_INLINE Wide prepare_row(const std::array<WideInertia, 2>& inertias, Slice lanes, const Wide3& lever_a,
                            const Wide3& lever_b, ContactBatch::Row& row) {
  Wide inverse_mass = splat(0);
  for (int side = 0; side < 2; ++side) {
    const auto& [xx, yy, zz] = inertias[side].diagonal;
    const auto& [xy, xz, yz] = inertias[side].products;
    const Wide3& lever = side == 0 ? lever_a : lever_b;
    const Wide3 kick{dot({xx, xy, xz}, lever), dot({xy, yy, yz}, lever), dot({xz, yz, zz}, lever)};
    lanes.store(lever, row.lever[side]);
    lanes.store(kick, row.kick[side]);
    inverse_mass = inverse_mass + dot(lever, kick);
  }
  return inverse_mass;
}

// Friction acts among the points that touch, or that will touch first.
HWY_INLINE Wide3 centre_of_friction(std::span<const WidePacked> points) {
  Wide least_gap = splat(ContactGeometry::no_point);
  for (const WidePacked& point : points) least_gap = lesser(least_gap, greater(point.scalar, splat(0)));
  Wide3 sum = splat(Vec3(0));
  Wide total = splat(0);
  for (const auto& [arm, separation] : points) {
    const Wide nearness = splat(1) - (greater(separation, splat(0)) - least_gap) * splat(1 / touching_distance);
    const Wide weight =
        hn::IfThenElseZero(hn::Lt(separation, splat(ContactGeometry::no_point)), greater(nearness, splat(1e-3F)));
    sum = add(sum, scale(arm, weight));
    total = total + weight;
  }
  return scale(sum, inverse_or_zero(total));
}

void prepare_batch(const BatchSources& sources, ContactBatch& batch) {
  for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width) {
    const auto geometry = [&](int lane) -> const ContactGeometry& { return *sources.geometry[lanes.first + lane]; };
    std::array<WideInertia, 2> inertias;
    for (int side = 0; side < 2; ++side) {
      const auto inertia = [&](int lane) { return sources.inertias[side][lanes.first + lane]; };
      const auto [diagonal, inverse_mass] = gather_packed(inertia);
      inertias[side] = {diagonal, gather_packed([&](int lane) { return &inertia(lane)->products; }).vector};
      lanes.store(inverse_mass, batch.inverse_mass[side]);
    }
    const Wide3 normal = gather_packed([&](int lane) { return &geometry(lane).normal; }).vector;
    lanes.store(normal, batch.normal);

    const Wide3 b_to_a = gather_packed([&](int lane) { return &geometry(lane).b_to_a; }).vector;
    const Wide linear = lanes(batch.inverse_mass[0]) + lanes(batch.inverse_mass[1]);
    const auto inverse_mass_along = [&](const Wide3& arm, const Wide3& direction,
                                        ContactBatch::Row& row) TALUS_KERNEL_LAMBDA {
      return linear + prepare_row(inertias, lanes, cross(subtract(arm, b_to_a), direction), cross(arm, direction), row);
    };

    std::array<WidePacked, 4> points;
    for (int i = 0; i < batch.point_count; ++i)
      points[i] = gather_packed([&](int lane) { return &geometry(lane).points[i]; });
    const Wide3 centre = centre_of_friction(std::span(points).first(batch.point_count));
    const auto [first_three, fourth] = gather_packed([&](int lane) { return &geometry(lane).impulses; });
    const std::array<Wide, 4> impulses{first_three.x, first_three.y, first_three.z, fourth};
    for (int i = 0; i < batch.point_count; ++i) {
      const auto& [arm, separation] = points[i];
      ContactBatch::Point& point = batch.points[i];
      const Wide mass = inverse_or_zero(inverse_mass_along(arm, normal, point.row));
      lanes.store(hn::IfThenElseZero(hn::Lt(separation, splat(ContactGeometry::no_point)), mass), point.row.mass);
      lanes.store(separation, point.separation);
      lanes.store(impulses[i], point.row.impulse);
      const Wide3 offset = cross(subtract(arm, centre), normal);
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
    const auto [friction, twist] = gather_packed([&](int lane) { return &geometry(lane).friction; });
    lanes.store(twist, batch.twist.impulse);
    lanes.store(dot(friction, along), first.impulse);
    lanes.store(dot(friction, across), second.impulse);
    lanes.store(inverse_or_zero(prepare_row(inertias, lanes, normal, normal, batch.twist)), batch.twist.mass);
  }
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(prepare_batch);
HWY_EXPORT(drive_bodies);
HWY_EXPORT(move_bodies);
HWY_EXPORT(solve_batches);

void prepare_batch(const BatchSources& sources, ContactBatch& batch) {
  HWY_DYNAMIC_DISPATCH(prepare_batch)(sources, batch);
}

void drive_bodies(std::span<SolverBody> bodies, const SolverDrive* drives) {
  HWY_DYNAMIC_DISPATCH(drive_bodies)(bodies, drives);
}

void move_bodies(std::span<SolverBody> bodies, float seconds) { HWY_DYNAMIC_DISPATCH(move_bodies)(bodies, seconds); }

void solve_batches(SolverPass pass, std::span<ContactBatch> batches, SolverBody* bodies,
                   const SolverParameters& parameters) {
  HWY_DYNAMIC_DISPATCH(solve_batches)(pass, batches, bodies, parameters);
}

}  // namespace talus
#endif
