#include "physics/joints/joint_solver.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "physics/vectors.hpp"

namespace talus {
namespace {

constexpr float stiffest_hertz = ticks_per_second * substeps / 4.0F;  // That stays stable.
constexpr float rigid_damping_ratio = 2;

// One joint in one pass.
class JointPass {
 public:
  JointPass(const JointPose& start, SolverBodies& bodies, bool corrects)
      : pose_(start.moved(bodies)),
        joint_(*start.joint),
        a_(start.slots[0] != 0 ? bodies.motions[start.slots[0]] : terrain_),
        b_(start.slots[1] != 0 ? bodies.motions[start.slots[1]] : terrain_),
        inertia_a_(bodies.inertias[start.slots[0]]),
        inertia_b_(bodies.inertias[start.slots[1]]),
        rigid_(corrects ? Softness(stiffest_hertz, rigid_damping_ratio) : Softness()) {}

  /// Without `holds`, only its motor and limits.
  void warm_start(bool holds) {
    Joint::Impulses& impulses = joint_.impulses;
    twist(axis_ * (impulses.motor + impulses.limits[0] - impulses.limits[1]));
    if (!holds) return;
    if (pose_.is_rod()) impulses.linear = pose_.direction() * glm::dot(impulses.linear, pose_.direction());
    push(impulses.linear);
    twist(impulses.alignment);
  }

  void solve(bool holds) {
    if (joint_.kind == JointKind::hinge) solve_motor_and_limits();
    if (holds && joint_.kind == JointKind::hinge) solve_alignment();
    if (holds) solve_anchors();
  }

 private:
  void solve_anchors() {
    // A spring acts in every pass; a rigid joint's correction is taken back in the relaxing one.
    const bool is_spring = joint_.hertz > 0;
    const Softness soft = is_spring ? Softness(std::min(joint_.hertz, stiffest_hertz), joint_.damping_ratio) : rigid_;
    Vec3& impulse = joint_.impulses.linear;
    const Vec3 pull = pose_.error() * soft.bias_rate;
    const Vec3 bias = is_spring ? pull : limited(pull, max_joint_correction);
    const Vec3 excess = b_.velocity + glm::cross(b_.spin, arm_b_) - a_.velocity - glm::cross(a_.spin, arm_a_) + bias;
    Vec3 needed(0);
    if (pose_.is_rod()) {
      const Vec3 along = pose_.direction();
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

  Vec3 response_to(const Vec3& impulse) const {
    return impulse * (inertia_a_.inverse_mass + inertia_b_.inverse_mass) +
           glm::cross(inertia_a_.matrix() * glm::cross(arm_a_, impulse), arm_a_) +
           glm::cross(inertia_b_.matrix() * glm::cross(arm_b_, impulse), arm_b_);
  }
  Vec3 response_to_twist(const Vec3& impulse) const {
    return inertia_a_.matrix() * impulse + inertia_b_.matrix() * impulse;
  }

  void push(const Vec3& impulse) {
    a_.velocity -= impulse * inertia_a_.inverse_mass;
    a_.spin -= inertia_a_.matrix() * glm::cross(arm_a_, impulse);
    b_.velocity += impulse * inertia_b_.inverse_mass;
    b_.spin += inertia_b_.matrix() * glm::cross(arm_b_, impulse);
  }

  void twist(const Vec3& impulse) {
    a_.spin -= inertia_a_.matrix() * impulse;
    b_.spin += inertia_b_.matrix() * impulse;
  }

  void solve_motor_and_limits() {
    const float response = glm::dot(response_to_twist(axis_), axis_);
    if (response <= 0) return;
    Joint::Impulses& impulses = joint_.impulses;
    const auto speed = [&] { return glm::dot(b_.spin - a_.spin, axis_); };
    const float most = joint_.motor.max_torque * substep_seconds;
    const float driven = std::clamp(impulses.motor - (speed() - joint_.motor.speed) / response, -most, most);
    twist(axis_ * (driven - std::exchange(impulses.motor, driven)));

    for (int end = 0; end < 2 && joint_.limited; ++end) {
      const float inwards = end == 0 ? 1.0F : -1.0F;
      const float room = (pose_.angle - joint_.limits[end]) * inwards;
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
    const Vec3 excess = b_.spin - a_.spin + glm::cross(axis_, pose_.axes[1]) * rigid_.bias_rate;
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

  JointPose pose_;
  const Vec3& arm_a_ = pose_.arms[0];
  const Vec3& arm_b_ = pose_.arms[1];
  const Vec3& axis_ = pose_.axes[0];
  Joint& joint_;
  SolverBody terrain_;  // Other threads read the solver's own.
  SolverBody& a_;
  SolverBody& b_;
  const SolverInertia& inertia_a_;
  const SolverInertia& inertia_b_;
  Softness rigid_;
};

}  // namespace

void JointSolver::prepare(std::span<Joint* const> joints, const SolverBodies& bodies) {
  starts_.clear();
  for (Joint* joint : joints) starts_.push_back(JointPose::of(*joint));
  forest_.build(starts_, bodies, in_forest_);
}

void JointSolver::solve(SolverPass pass, SolverBodies& bodies) {
  if (starts_.empty()) return;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    const bool holds = !in_forest_[i];
    if (!holds && starts_[i].joint->kind != JointKind::hinge) continue;
    JointPass joint(starts_[i], bodies, pass == SolverPass::push);
    pass == SolverPass::warm_start ? joint.warm_start(holds) : joint.solve(holds);
  }
  forest_.solve(pass, bodies);
}

void JointSolver::add_loads(LoadScaling& loads, std::vector<LoadScaling::Support>& supports) const {
  for (const JointPose& start : starts_) {
    // A spring's frequency is tuned to the true masses.
    if (start.joint->hertz == 0) loads.add(start.slots, start.joint->impulses.linear.y, true, supports);
  }
}

}  // namespace talus
