#include "physics/joints/joint_forest.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace talus {
namespace {

// Of a row's response with nothing attached. It shares a load between joints that hold the same thing.
constexpr double compliance = 1e-6;
constexpr float corrected_per_second = 0.5F / substep_seconds;

std::array<double, 6> six_of(const Vec3& linear, const Vec3& angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

double dot_six(const std::array<double, 6>& a, const std::array<double, 6>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
}

void add_scaled(std::array<double, 6>& sum, const std::array<double, 6>& term, double factor) {
  for (int i = 0; i < 6; ++i) sum[i] += term[i] * factor;
}

// Into L·D·Lᵀ, in place, with the inverses of D on the diagonal. It reads the lower triangle.
template <class Square>
void factor_symmetric(Square& matrix, int size) {
  for (int pivot = 0; pivot < size; ++pivot) {
    const double inverse = matrix[pivot][pivot] > 0 ? 1 / matrix[pivot][pivot] : 0;
    for (int row = size - 1; row > pivot; --row) {
      const double share = matrix[row][pivot] * inverse;
      for (int column = pivot + 1; column <= row; ++column) matrix[row][column] -= share * matrix[column][pivot];
      matrix[row][pivot] = share;
    }
    matrix[pivot][pivot] = inverse;
  }
}

template <class Square, class Values>
Values solve_factored(const Square& factors, int size, Values values) {
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < row; ++column) values[row] -= factors[row][column] * values[column];
  }
  for (int row = size - 1; row >= 0; --row) {
    values[row] *= factors[row][row];
    for (int later = row + 1; later < size; ++later) values[row] -= factors[later][row] * values[later];
  }
  return values;
}

}  // namespace

void JointForest::build(std::span<const JointPose> starts, const SolverBodies& bodies, std::vector<bool>& taken) {
  members_.clear();
  links_.clear();
  is_factored_ = false;
  taken.assign(starts.size(), false);
  const auto moves = [&](int slot) { return bodies.inertias[slot].inverse_mass > 0; };
  std::vector<std::pair<int, std::size_t>> by_slot;  // Each moving end of a rigid joint.
  for (std::size_t index = 0; index < starts.size(); ++index) {
    if (starts[index].joint->hertz > 0 || starts[index].joint->max_force > 0) continue;
    for (const int slot : starts[index].slots) {
      if (moves(slot)) by_slot.emplace_back(slot, index);
    }
  }
  std::ranges::sort(by_slot);
  const auto first_end = [&](int slot) -> std::size_t {
    return std::ranges::lower_bound(by_slot, slot, {}, [](const auto& end) { return end.first; }) - by_slot.begin();
  };

  std::vector<bool> reached(by_slot.size());  // At each body's first end.
  const auto reach = [&](int slot) {
    if (reached[first_end(slot)]) return false;
    reached[first_end(slot)] = true;
    members_.push_back({slot});
    return true;
  };
  for (const auto& root : by_slot) {
    auto parent = static_cast<int>(members_.size());
    for (reach(root.first); parent < std::ssize(members_); ++parent) {
      const int slot = members_[parent].slot;
      for (std::size_t at = first_end(slot); at < by_slot.size() && by_slot[at].first == slot; ++at) {
        const std::size_t index = by_slot[at].second;
        const int far_end = starts[index].slots[0] == slot ? 1 : 0;
        const int far_slot = starts[index].slots[far_end];
        if (moves(far_slot) && !reach(far_slot)) continue;
        const int child = moves(far_slot) ? static_cast<int>(members_.size()) - 1 : no_member;
        links_.push_back({&starts[index], {far_end, child}, {1 - far_end, parent}});
        taken[index] = true;
      }
    }
  }
  std::ranges::reverse(links_);
}

// Bodies move only between the pushing pass and the relaxing one, so those factors also serve the next substep.
void JointForest::solve(SolverPass pass, SolverBodies& bodies) {
  if (pass == SolverPass::warm_start) return;
  if (pass == SolverPass::relax || !is_factored_) {
    stiffen(bodies, pass == SolverPass::relax);
    for (Link& link : links_) {
      set_rows(link, bodies);
      factor(link);
    }
    is_factored_ = true;
  }
  solve_links(bodies, pass == SolverPass::push);
}

// Tension on a link's arms twists it straight like a spring, too stiff for a substep if the link is light. So that
// spring is integrated implicitly, which adds to the link's inertia and damps its spin.
void JointForest::stiffen(SolverBodies& bodies, bool damps) {
  for (Member& member : members_) member.stiffening = 0;
  for (const Link& link : links_) {
    const float tension = glm::length(link.start->joint->impulses.linear) * substep_seconds;
    for (const Side* side : {&link.child, &link.parent}) {
      if (side->member != no_member)
        members_[side->member].stiffening += tension * glm::length(link.start->arms[side->end]);
    }
  }
  for (Member& member : members_) {
    const SolverInertia& inertia = bodies.inertias[member.slot];
    const DMat3 inverse(inertia.matrix());
    const DMat3 kept = glm::inverse(DMat3(1) + inverse * static_cast<double>(member.stiffening));
    const DMat3 angular = kept * inverse;
    member.response = {};
    for (int i = 0; i < 3; ++i) {
      member.response[i][i] = inertia.inverse_mass;
      for (int j = 0; j < 3; ++j) member.response[3 + i][3 + j] = (angular[i][j] + angular[j][i]) / 2;
    }
    Vec3& spin = bodies.motions[member.slot].spin;
    if (damps) spin = Vec3(kept * DVec3(spin));
  }
}

void JointForest::set_rows(Link& link, const SolverBodies& bodies) {
  const JointPose pose = link.start->moved(bodies);
  link.count = 0;
  const auto add_row = [&](const Vec3& push, const Vec3& twist, float correction) {
    double response = 0;
    for (Side* side : {&link.child, &link.parent}) {
      const float sign = side->end == 0 ? -1.0F : 1.0F;
      const Vec3 lever = glm::cross(pose.arms[side->end], push) + twist;
      side->rows[link.count] = six_of(push * sign, lever * sign);
      const SolverInertia& inertia = bodies.inertias[pose.slots[side->end]];
      response += inertia.inverse_mass * glm::dot(push, push) + glm::dot(inertia.matrix() * lever, lever);
    }
    link.alone[link.count] = {};
    link.alone[link.count][link.count] = response * compliance;
    link.correction[link.count++] = correction;
  };
  const Vec3 correction = limited(pose.error() * corrected_per_second, max_joint_correction);
  if (pose.is_rod()) return add_row(pose.direction(), Vec3(0), glm::dot(correction, pose.direction()));
  for (int axis = 0; axis < 3; ++axis) add_row(Mat3(1)[axis], Vec3(0), correction[axis]);
  if (pose.joint->kind != JointKind::hinge) return;
  const Vec3 across = any_perpendicular(pose.axes[0]);
  const Vec3 tilt = glm::cross(pose.axes[0], pose.axes[1]) * corrected_per_second;
  for (const Vec3& twist : {across, glm::cross(pose.axes[0], across)}) add_row(Vec3(0), twist, glm::dot(tilt, twist));
}

void JointForest::factor(Link& link) {
  const auto add_response = [&](Side& side, Square& matrix) {
    for (int row = 0; side.member != no_member && row < link.count; ++row) {
      for (int i = 0; i < 6; ++i) side.kicks[row][i] = dot_six(members_[side.member].response[i], side.rows[row]);
      for (int column = 0; column <= row; ++column) matrix[row][column] += dot_six(side.kicks[row], side.rows[column]);
    }
  };
  add_response(link.child, link.alone);
  link.joined = link.alone;
  add_response(link.parent, link.joined);
  factor_symmetric(link.alone, link.count);
  factor_symmetric(link.joined, link.count);

  for (int i = 0; i < 6; ++i) {
    Values speeds{};
    for (int row = 0; row < link.count; ++row) speeds[row] = link.parent.kicks[row][i];
    const Values resisted = solve_factored(link.joined, link.count, speeds);
    for (int row = 0; row < link.count; ++row)
      add_scaled(members_[link.parent.member].response[i], link.parent.kicks[row], -resisted[row]);
  }
}

void JointForest::solve_links(SolverBodies& bodies, bool corrects) {
  const auto motion_of = [&](int slot) { return six_of(bodies.motions[slot].velocity, bodies.motions[slot].spin); };
  // Gives one side the impulses that close the joint, and returns them negated.
  const auto close = [&](const Link& link, const Square& factors, const Side& side) {
    Values excess = link.child_speeds;
    for (int row = 0; row < link.count; ++row)
      excess[row] += dot_six(link.parent.rows[row], members_[link.parent.member].motion);
    excess = solve_factored(factors, link.count, excess);
    for (int row = 0; side.member != no_member && row < link.count; ++row)
      add_scaled(members_[side.member].motion, side.kicks[row], -excess[row]);
    return excess;
  };

  for (Member& member : members_) member.motion = motion_of(member.slot);
  for (Link& link : links_) {
    const Side& child = link.child;
    const Six motion =
        child.member != no_member ? members_[child.member].motion : motion_of(link.start->slots[child.end]);
    for (int row = 0; row < link.count; ++row)
      link.child_speeds[row] = dot_six(child.rows[row], motion) + (corrects ? link.correction[row] : 0);
    close(link, link.joined, link.parent);
  }
  for (auto link = links_.rbegin(); link != links_.rend(); ++link) {
    const Values negated = close(*link, link->alone, link->child);
    Six on_b{};
    for (int row = 0; row < link->count; ++row)
      add_scaled(on_b, (link->child.end == 1 ? link->child : link->parent).rows[row], -negated[row]);
    Vec3& impulse = link->start->joint->impulses.linear;
    impulse = (corrects ? Vec3(0) : impulse) + Vec3(on_b[0], on_b[1], on_b[2]);
  }
  for (const auto& [slot, motion, response, stiffening] : members_) {
    bodies.motions[slot].velocity = Vec3(motion[0], motion[1], motion[2]);
    bodies.motions[slot].spin = Vec3(motion[3], motion[4], motion[5]);
  }
}

}  // namespace talus
