#include "physics/joints/joint_pose.hpp"

namespace talus {

JointPose JointPose::of(Joint& joint) {
  JointPose pose{.joint = &joint, .angle = joint.limited ? joint.angle() : 0};
  std::array<DVec3, 2> anchors{};
  for (int side = 0; side < 2; ++side) {
    const Joint::End& end = joint.ends[side];
    anchors[side] = end.world_anchor();
    pose.slots[side] = end.slot();
    pose.arms[side] = end.body != nullptr ? Vec3(anchors[side] - end.body->frame.centre) : Vec3(0);
    pose.axes[side] = end.in_world(end.axis);
  }
  pose.between = Vec3(anchors[1] - anchors[0]);
  return pose;
}

JointPose JointPose::moved(const SolverBodies& bodies) const {
  JointPose pose = *this;
  for (int side = 0; side < 2; ++side) {
    const SolverBody& body = bodies.motions[slots[side]];
    const Quat turn = turned_by(Quat(1, 0, 0, 0), body.turned);
    const float sign = side == 0 ? -1.0F : 1.0F;
    pose.arms[side] = turn * arms[side];
    pose.axes[side] = turn * axes[side];
    pose.between += (body.moved + (pose.arms[side] - arms[side])) * sign;
    pose.angle += glm::dot(body.turned, pose.axes[0]) * sign;
  }
  return pose;
}

}  // namespace talus
