#include "physics/joints/joint_set.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "physics/shape/voxel_search.hpp"
#include "physics/vectors.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

// atan2 by halving the angle until a short series is exact enough: a library's would differ between platforms.
float angle_of(float x, float y) {
  if (x < 0) return std::copysign(pi, y) - angle_of(-x, y);
  for (int i = 0; i < 3; ++i) x += std::sqrt(x * x + y * y);
  const float t = x > 0 ? y / x : 0;
  return 8 * t * (1 - t * t * (1.0F / 3 - t * t * (1.0F / 5 - t * t / 7)));
}

// One occurrence: two bodies may share several joints.
void erase_one(std::vector<VolumeId>& ids, VolumeId id) { ids.erase(std::ranges::find(ids, id)); }

Result<> check(const JointOptions& options) {
  if (options.volumes[0] == options.volumes[1])
    return fail("a joint needs two different bodies, not {} twice", options.volumes[0]);
  for (const DVec3& anchor : options.anchors) TALUS_TRY(check_body_point(anchor));
  for (const double amount : std::initializer_list<double>{options.length.value_or(0), options.hertz,
                                                           options.damping_ratio, options.max_force}) {
    if (!(amount >= 0 && amount <= largest_term))
      return fail("a joint's length, spring and force must not be negative, or over {:g}", largest_term);
  }
  TALUS_TRY(check_motor(options.motor));
  if (options.length && options.kind != JointKind::distance) return fail("only a distance joint has a length");
  if (options.kind != JointKind::hinge && (options.limits || options.motor.max_torque > 0))
    return fail("only a hinge has a motor or limits");
  if (!std::isnormal(glm::length(options.axis))) return fail("a hinge's axis must not be zero, and must be finite");
  const Vec2 limits = options.limits.value_or(Vec2(0));
  if (!(limits.x >= -pi && limits.x <= limits.y && limits.y <= pi))
    return fail("a hinge's limits are [least, greatest] in radians, within ±π");
  return {};
}

}  // namespace

Result<> check_motor(const Motor& motor) {
  if (motor.max_torque >= 0 && motor.max_torque <= largest_term && std::abs(motor.speed) <= largest_term) return {};
  return fail("a motor's torque must not be negative, and neither that nor its speed over {:g}", largest_term);
}

float Joint::angle() const {
  const Vec3 from = ends[0].in_world(ends[0].zero_angle);
  const Vec3 to = ends[1].in_world(ends[1].zero_angle);
  return angle_of(glm::dot(from, to), glm::dot(glm::cross(from, to), ends[0].in_world(ends[0].axis)));
}

Result<JointId> JointSet::add(const JointOptions& options) {
  TALUS_TRY(check(options));
  Joint joint{JointTerms{
      .kind = options.kind,
      .length = static_cast<float>(options.length.value_or(glm::distance(options.anchors[0], options.anchors[1]))),
      .hertz = options.hertz,
      .damping_ratio = options.damping_ratio,
      .max_force = options.max_force,
      .motor = options.motor,
      .limited = options.limits.has_value(),
      .limits = options.limits.value_or(Vec2(0))}};
  for (int side = 0; side < 2; ++side) {
    const auto end = make_end(options.volumes[side], options.anchors[side], glm::normalize(options.axis));
    TALUS_TRY(end);
    joint.ends[side] = *end;
  }
  joint.id = ++last_id_;
  attach(joints_[joint.id] = joint);
  return disturb(joint.id).transform([](const Joint* added) { return added->id; });
}

Result<Joint::End> JointSet::make_end(VolumeId volume, const DVec3& anchor, const Vec3& axis) {
  Body* body = bodies_.find(volume);
  if (body == nullptr && volume != terrain_id) return fail("there is no body {}", volume);
  const Pose pose = body != nullptr ? body->volume->pose : Pose();
  const Mat3 basis(pose.basis());
  const Vec3 across = any_perpendicular(axis);
  const DVec3 local = pose.to_local(anchor);
  const std::optional<IVec3> cell = body != nullptr
                                        ? nearest_voxel(body->shape.collider(), Vec3(local / world_.voxel_size()))
                                        : solid_voxel_beside(world_, terrain_id, local / world_.voxel_size());
  return Joint::End{{local, axis * basis, across * basis, cell.value_or(IVec3(0)), cell.has_value()}, body};
}

Result<Joint*> JointSet::disturb(JointId id) {
  const auto found = joints_.find(id);
  if (found == joints_.end()) return fail("there is no joint {}", id);
  for (const Joint::End& end : found->second.ends) {
    if (end.body != nullptr) bodies_.wake(*end.body);
  }
  return &found->second;
}

void JointSet::remove(JointId id) {
  release(**disturb(id));
  joints_.erase(id);
}

void JointSet::put_back(const Joint& joint) {
  if (joints_.contains(joint.id)) remove(joint.id);
  last_id_ = std::max(last_id_, joint.id);
  attach(joints_[joint.id] = joint);
  TALUS_ASSERT(disturb(joint.id));
}

void JointSet::attach(const Joint& joint) {
  for (int side = 0; side < 2; ++side) {
    Body* body = joint.ends[side].body;
    if (body == nullptr) continue;
    body->jointed.push_back(joint.ends[1 - side].volume());
    if (joint.kind != JointKind::distance) body->passes.push_back(joint.ends[1 - side].volume());
  }
}

void JointSet::release(const Joint& joint) {
  for (int side = 0; side < 2; ++side) {
    Body* body = joint.ends[side].body;
    if (body == nullptr) continue;
    erase_one(body->jointed, joint.ends[1 - side].volume());
    if (joint.kind != JointKind::distance) erase_one(body->passes, joint.ends[1 - side].volume());
  }
}

std::span<Joint* const> JointSet::awake() {
  awake_.clear();
  for (auto& [id, joint] : joints_) {
    if (!joint.ends[joint.ends[0].body != nullptr ? 0 : 1].body->asleep) awake_.push_back(&joint);
  }
  return awake_;
}

template <class Breaks>
void JointSet::break_if(const Breaks& breaks) {
  const std::size_t first = broken_.size();
  for (auto& [id, joint] : joints_) {
    if (breaks(joint)) broken_.push_back(id);
  }
  for (std::size_t i = first; i < broken_.size(); ++i) remove(broken_[i]);
}

bool JointSet::follow_voxel(Joint::End& end, std::span<Body* const> pieces) const {
  const IVec3 pattern_origin = end.body != nullptr ? end.body->volume->pattern_origin : IVec3(0);
  for (Body* piece : pieces) {
    const IVec3 corner = piece->volume->pattern_origin - pattern_origin;
    if (piece->volume->chunks->voxel(end.cell - corner) == air) continue;
    end.body = piece;
    end.cell -= corner;
    end.anchor -= DVec3(corner) * world_.voxel_size();
    return true;
  }
  return false;
}

void JointSet::follow_voxels(VolumeId volume, std::span<Body* const> pieces) {
  if (volume != terrain_id && bodies_.find(volume)->jointed.empty()) return;
  break_if([&](Joint& joint) {
    const auto end = std::ranges::find(joint.ends, volume, &Joint::End::volume);
    if (end == joint.ends.end() || !end->has_cell || is_solid(world_.voxel(volume, end->cell))) return false;
    TALUS_ASSERT(disturb(joint.id));
    release(joint);
    const bool followed = follow_voxel(*end, pieces);
    attach(joint);
    return !followed;
  });
}

void JointSet::break_all_of(const Body& body) {
  if (body.jointed.empty()) return;
  break_if([&](const Joint& joint) { return joint.ends[0].body == &body || joint.ends[1].body == &body; });
}

void JointSet::visit(StateVisitor& visitor) {
  std::vector<Joint> joints;
  if (visitor.loading()) joints_.clear();
  joints.reserve(joints_.size());
  for (const auto& [id, joint] : joints_) joints.push_back(joint);
  visitor(last_id_);
  visitor.length(joints);
  for (Joint& joint : joints) {
    visitor(joint.id, joint.kind, joint.length, joint.hertz, joint.damping_ratio, joint.max_force, joint.motor,
            joint.limited, joint.limits);
    visitor.cache()(joint.impulses);
    bool whole = true;
    for (Joint::End& end : joint.ends) {
      VolumeId volume = end.volume();
      visitor(volume, end.anchor, end.axis, end.zero_angle, end.cell, end.has_cell);
      end.body = bodies_.find(volume);
      whole = whole && end.volume() == volume;
    }
    // A recovery goes on without the bodies that were lost, and without their joints.
    if (!visitor.loading() || (!whole && visitor.cache().blank())) continue;
    const bool valid = whole && joint.ends[0].body != joint.ends[1].body && joint.kind <= JointKind::hinge &&
                       joint.id <= last_id_ && !joints_.contains(joint.id);
    if (visitor.expect(valid, "a joint is not valid")) attach(joints_[joint.id] = joint);
  }
}

}  // namespace talus
