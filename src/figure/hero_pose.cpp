#include <cmath>
#include <numbers>

#include "talus/figure/hero.hpp"

namespace talus {
namespace {

constexpr double stride_metres = 2.4;  // Two steps.

// Angles of a limb from hanging straight down.
struct Limb {
  float forward = 0;
  float outward = 0;
};

struct Posture {
  std::array<Limb, 2> arms;  // Left and right, as are the next.
  std::array<Limb, 2> legs;
  float lean = 0;
  float nod = 0;
  float twist = 0;
  float lift = 0;  // Units.
  float breath = 0;
  float wrist = 0.55F;
  float wrist_turn = 0;  // From holding a thing out to the side, clear of the face, to holding it ahead.
};

Posture posture_of(const HeroMotion& motion) {
  using enum HeroMotion::Stance;
  const auto wave = [](double turns) { return static_cast<float>(std::sin(2 * std::numbers::pi * turns)); };
  const float step = wave(motion.walked / stride_metres) * motion.pace;
  const float breath = wave(motion.time / 3.2);
  const float paddle = wave(motion.time * 1.3);
  switch (motion.stance) {
    case upright:
      return {.arms = {{{-0.95F * step, 0.12F + 0.03F * breath}, {0.25F + 0.6F * step, 0.16F + 0.03F * breath}}},
              .legs = {{{step}, {-step}}},
              .lean = 0.16F * motion.pace,
              .nod = -0.12F * motion.pace + 0.02F * breath,
              .twist = 0.14F * step,
              .lift = 0.5F * std::abs(step),
              .breath = 0.1F * (breath - 1)};
    case jumping:
      return {.arms = {{{0.5F, 1.5F}, {0.3F, 1.1F}}}, .legs = {{{0.9F}, {-0.6F}}}, .nod = -0.15F};
    case clinging:
      return {.arms = {{{1.8F, 0.5F}, {0.2F, 0.9F}}}, .legs = {{{0.8F, 0.2F}, {0.2F, 0.2F}}}, .lean = -0.2F};
    case tucked:
      return {.arms = {{{0.6F, 0.7F}, {0.6F, 0.7F}}},
              .legs = {{{1.45F, 0.25F}, {1.45F, 0.25F}}},
              .nod = 0.2F,
              .lift = -1.5F};
    case swimming:
      return {.arms = {{{1.2F, 0.8F + 0.5F * paddle}, {1.2F, 0.8F + 0.5F * paddle}}},
              .legs = {{{0.5F * paddle}, {-0.5F * paddle}}},
              .lean = 0.3F,
              .nod = -0.3F,
              .lift = 5};
  }
  return {};
}

// The arm goes up and out, comes down fast, and returns.
void add_swing(Posture& posture, float swing) {
  const float raised = glm::smoothstep(0.0F, 0.2F, swing) - glm::smoothstep(0.2F, 0.45F, swing);
  const float followed = glm::smoothstep(0.2F, 0.45F, swing) - glm::smoothstep(0.6F, 1.0F, swing);
  posture.arms[1].forward += 1.7F * raised + 0.5F * followed;
  posture.arms[1].outward += 0.6F * raised;
  posture.wrist -= 0.3F * raised + 1.3F * followed;
  posture.twist += 0.5F * (followed - raised);
  posture.wrist_turn = 0.8F * (raised + followed);
  posture.legs[1].forward += 1.2F * followed;
}

// `outer` after a turn about `pivot`.
Pose jointed(const Pose& outer, const DVec3& pivot, const Vec3& angles) {
  const Quat turn = glm::angleAxis(angles.y, Vec3(0, 1, 0)) * glm::angleAxis(angles.x, Vec3(1, 0, 0)) *
                    glm::angleAxis(angles.z, Vec3(0, 0, 1));
  return {outer.to_world(pivot - DQuat(turn) * pivot), outer.rotation * turn};
}

}  // namespace

std::array<Pose, hero_part_count> pose_hero(const HeroMotion& motion) {
  Posture posture = posture_of(motion);
  add_swing(posture, motion.swing);
  const Pose root = jointed({{0, posture.lift, 0}}, {0, 8, 0}, {motion.tumble, 0, 0});
  Pose torso = jointed(root, {0, 3.5, 0}, {posture.lean, posture.twist, 0});
  torso.position.y += posture.breath;
  const auto limb = [](const Pose& outer, const DVec3& left_pivot, const Limb& angles, float side) {
    return jointed(outer, left_pivot * DVec3(side, 1, 1), {-angles.forward, 0, side * angles.outward});
  };
  const DVec3 shoulder(3.25, 7, 0);
  const DVec3 hip(1.25, 3.5, 0);
  const Pose right_arm = limb(torso, shoulder, posture.arms[1], -1);
  return {jointed(torso, {0, 8, 0}, {posture.nod, -0.7F * posture.twist, 0}),
          torso,
          limb(torso, shoulder, posture.arms[0], 1),
          right_arm,
          limb(root, hip, posture.legs[0], 1),
          limb(root, hip, posture.legs[1], -1),
          jointed(right_arm, hero_grip, {-posture.wrist, -0.95F * (1 - posture.wrist_turn), 0})};
}

}  // namespace talus
