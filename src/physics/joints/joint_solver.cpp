#include "physics/joints/joint_solver.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "physics/vectors.hpp"

namespace talus {
namespace {

constexpr float stiffest_hertz = ticks_per_second * substeps / 4.0F;  // That stays stable.
constexpr float rigid_damping_ratio = 2;
constexpr float max_correction = 6;  // m/s at which anchors that have parted are drawn together.

// One joint in one pass.
class JointPass {
 public:
  JointPass(const JointSolver::Start& start, SolverBodies& bodies, bool corrects)
      : start_(start),
        joint_(*start.joint),
        a_(bodies.motions[start.slots[0]]),
        b_(bodies.motions[start.slots[1]]),
        inertia_a_(bodies.inertias[start.slots[0]]),
        inertia_b_(bodies.inertias[start.slots[1]]),
        turn_a_(turned_by(Quat(1, 0, 0, 0), a_.turned)),
        turn_b_(turned_by(Quat(1, 0, 0, 0), b_.turned)),
        arm_a_(turn_a_ * start.arms[0]),
        arm_b_(turn_b_ * start.arms[1]),
        axis_(turn_a_ * start.axes[0]),
        between_(start.between + (b_.moved + arm_b_ - start.arms[1]) - (a_.moved + arm_a_ - start.arms[0])),
        rigid_(corrects ? Softness(stiffest_hertz, rigid_damping_ratio) : Softness()) {}

  void warm_start() {
    Joint::Impulses& impulses = joint_.impulses;
    if (is_rod()) impulses.linear = direction() * glm::dot(impulses.linear, direction());
    push(impulses.linear);
    twist(impulses.alignment + axis_ * (impulses.motor + impulses.limits[0] - impulses.limits[1]));
  }

  void solve() {
    if (joint_.kind == JointKind::hinge) {
      solve_motor_and_limits();
      solve_alignment();
    }
    // A spring acts in every pass; a rigid joint's correction is taken back in the relaxing one.
    const Softness& soft = joint_.hertz > 0 ? start_.spring : rigid_;
    Vec3& impulse = joint_.impulses.linear;
    const Vec3 error = is_rod() ? between_ - direction() * joint_.length : between_;
    const Vec3 bias = joint_.hertz > 0 ? error * soft.bias_rate : limited(error * soft.bias_rate, max_correction);
    const Vec3 excess = b_.velocity + glm::cross(b_.spin, arm_b_) - a_.velocity - glm::cross(a_.spin, arm_a_) + bias;
    Vec3 needed(0);
    if (is_rod()) {
      const Vec3 along = direction();
      const float response = glm::dot(response_to(along), along);
      if (response > 0) needed = along * (glm::dot(excess, along) / response);
    } else if (inertia_a_.inverse_mass + inertia_b_.inverse_mass > 0) {
      const DMat3 response(response_to({1, 0, 0}), response_to({0, 1, 0}), response_to({0, 0, 1}));
      needed = Vec3(glm::inverse(response) * DVec3(excess));
    }
    Vec3 total = impulse - needed * soft.mass_scale - impulse * soft.impulse_scale;
    if (joint_.max_force > 0) total = limited(total, joint_.max_force * substep_seconds);
    push(total - std::exchange(impulse, total));
  }

 private:
  // A distance of nothing has no direction, and is a ball.
  bool is_rod() const { return joint_.kind == JointKind::distance && joint_.length > 1e-3F; }
  Vec3 direction() const { return direction_or_up(between_); }

  Vec3 response_to(const Vec3& impulse) const {
    return impulse * (inertia_a_.inverse_mass + inertia_b_.inverse_mass) +
           glm::cross(inertia_a_.spin_from(glm::cross(arm_a_, impulse)), arm_a_) +
           glm::cross(inertia_b_.spin_from(glm::cross(arm_b_, impulse)), arm_b_);
  }
  Vec3 response_to_twist(const Vec3& impulse) const {
    return inertia_a_.spin_from(impulse) + inertia_b_.spin_from(impulse);
  }

  void push(const Vec3& impulse) {
    a_.velocity -= impulse * inertia_a_.inverse_mass;
    a_.spin -= inertia_a_.spin_from(glm::cross(arm_a_, impulse));
    b_.velocity += impulse * inertia_b_.inverse_mass;
    b_.spin += inertia_b_.spin_from(glm::cross(arm_b_, impulse));
  }

  void twist(const Vec3& impulse) {
    a_.spin -= inertia_a_.spin_from(impulse);
    b_.spin += inertia_b_.spin_from(impulse);
  }

  void solve_motor_and_limits() {
    const float response = glm::dot(response_to_twist(axis_), axis_);
    if (response <= 0) return;
    Joint::Impulses& impulses = joint_.impulses;
    const auto speed = [&] { return glm::dot(b_.spin - a_.spin, axis_); };
    const float most = joint_.motor.max_torque * substep_seconds;
    const float driven = std::clamp(impulses.motor - (speed() - joint_.motor.speed) / response, -most, most);
    twist(axis_ * (driven - std::exchange(impulses.motor, driven)));

    const float angle = start_.angle + glm::dot(b_.turned - a_.turned, axis_);
    for (int end = 0; end < 2 && joint_.limited; ++end) {
      const float inwards = end == 0 ? 1.0F : -1.0F;
      const float room = (angle - joint_.limits[end]) * inwards;
      const Softness soft = room > 0 ? Softness() : rigid_;
      const float bias = room > 0 ? room / substep_seconds : room * soft.bias_rate;
      float& impulse = impulses.limits[end];
      const float total =
          std::max(impulse * (1 - soft.impulse_scale) - soft.mass_scale * (speed() * inwards + bias) / response, 0.0F);
      twist(axis_ * ((total - std::exchange(impulse, total)) * inwards));
    }
  }

  void solve_alignment() {
    const Vec3 u = any_perpendicular(axis_);
    const Vec3 v = glm::cross(axis_, u);
    const Vec3 excess = b_.spin - a_.spin + glm::cross(axis_, turn_b_ * start_.axes[1]) * rigid_.bias_rate;
    const double uu = glm::dot(response_to_twist(u), u);
    const double uv = glm::dot(response_to_twist(u), v);
    const double vv = glm::dot(response_to_twist(v), v);
    const double determinant = uu * vv - uv * uv;
    if (determinant <= 0) return;
    const Vec3 needed = u * static_cast<float>((vv * glm::dot(excess, u) - uv * glm::dot(excess, v)) / determinant) +
                        v * static_cast<float>((uu * glm::dot(excess, v) - uv * glm::dot(excess, u)) / determinant);
    Vec3& impulse = joint_.impulses.alignment;
    const Vec3 kept = impulse - axis_ * glm::dot(impulse, axis_);
    const Vec3 total = kept * (1 - rigid_.impulse_scale) - needed * rigid_.mass_scale;
    twist(total - std::exchange(impulse, total));
  }

  const JointSolver::Start& start_;
  Joint& joint_;
  SolverBody& a_;
  SolverBody& b_;
  const SolverBodies::Inertia& inertia_a_;
  const SolverBodies::Inertia& inertia_b_;
  Quat turn_a_, turn_b_;
  Vec3 arm_a_, arm_b_, axis_, between_;
  Softness rigid_;
};

}  // namespace

void JointSolver::prepare(std::span<Joint* const> joints) {
  joints_.clear();
  for (Joint* joint : joints) {
    Start start{.joint = joint, .angle = joint->limited ? joint->angle() : 0};
    if (joint->hertz > 0) start.spring = Softness(std::min(joint->hertz, stiffest_hertz), joint->damping_ratio);
    std::array<DVec3, 2> anchors{};
    for (int side = 0; side < 2; ++side) {
      const Joint::End& end = joint->ends[side];
      anchors[side] = end.world_anchor();
      start.slots[side] = end.slot();
      start.arms[side] = end.body != nullptr ? Vec3(anchors[side] - end.body->frame.centre) : Vec3(0);
      start.axes[side] = end.in_world(end.axis);
    }
    start.between = Vec3(anchors[1] - anchors[0]);
    joints_.push_back(start);
  }
}

void JointSolver::solve(SolverPass pass, SolverBodies& bodies) {
  for (const JointSolver::Start& start : joints_) {
    JointPass joint(start, bodies, pass == SolverPass::push);
    pass == SolverPass::warm_start ? joint.warm_start() : joint.solve();
  }
}

void JointSolver::add_loads(LoadScaling& loads) const {
  for (const Start& start : joints_) {
    // A spring's frequency is tuned to the true masses.
    if (start.joint->hertz == 0) loads.add(start.slots[0], start.slots[1], start.joint->impulses.linear.y, true);
  }
}

}  // namespace talus
