#include "gen/plan/branches.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {
namespace {

constexpr double max_attractors = 1500;
constexpr std::size_t max_joints = 2000;
constexpr int max_trunk_joints = 200;
constexpr double root_depth = 0.5;  // Metres that the trunk goes on below its foot, to meet sloping ground.

struct Joint {
  DVec3 at;
  int parent = -1;
  int depth = 0;
  int tips = 0;  // Of the limbs that are kept, at or beyond it.
  int forks = 0;
};

std::vector<DVec3> fill_crown(const Branching& rules, double middle, Random& random) {
  double spacing = rules.spacing;
  const auto counts = [&] { return glm::floor(rules.crown / spacing) * 2.0 + 1.0; };
  while (counts().x * counts().y * counts().z > max_attractors) spacing *= 1.25;
  const IVec3 half(glm::floor(rules.crown / spacing));
  std::vector<DVec3> attractors;
  for_each_cell({-half, half + 1}, [&](const IVec3& cell) {
    const DVec3 shift{random.between(-0.45F, 0.45F), random.between(-0.45F, 0.45F), random.between(-0.45F, 0.45F)};
    const DVec3 offset = (DVec3(cell) + shift) * spacing;
    const DVec3 share = offset / glm::max(rules.crown, 1e-3);
    const double width = rules.conical ? (1 - share.y) * (1 - share.y) / 4 : 1 - share.y * share.y;
    if (std::abs(share.y) <= 1 && share.x * share.x + share.z * share.z <= width)
      attractors.push_back(offset + DVec3(0, middle, 0));
  });
  attractors.emplace_back(0, middle + rules.crown.y, 0);
  return attractors;
}

// Each attractor pulls on its nearest joint, and goes once a joint is close.
void colonise(std::vector<Joint>& joints, std::vector<DVec3> points, const Branching& rules, double step) {
  struct Attractor {
    DVec3 at;
    int nearest = 0;
    double distance = 1e18;
  };
  std::vector<Attractor> attractors(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) attractors[i].at = points[i];
  std::size_t compared = 0;
  while (!attractors.empty() && joints.size() < max_joints) {
    std::vector<DVec3> pulls(joints.size(), DVec3(0));
    std::vector<double> closest(joints.size(), 1e18);
    std::vector<DVec3> favourite(joints.size());
    std::erase_if(attractors, [&](Attractor& attractor) {
      for (std::size_t joint = compared; joint < joints.size(); ++joint) {
        const double distance = glm::distance(joints[joint].at, attractor.at);
        if (distance < attractor.distance) attractor = {attractor.at, static_cast<int>(joint), distance};
      }
      if (attractor.distance < 0.75 * step) return true;
      const DVec3 pull = (attractor.at - joints[attractor.nearest].at) / attractor.distance;
      pulls[attractor.nearest] += pull;
      if (attractor.distance < closest[attractor.nearest]) {
        closest[attractor.nearest] = attractor.distance;
        favourite[attractor.nearest] = pull;
      }
      return false;
    });
    compared = joints.size();
    for (std::size_t joint = 0; joint < compared; ++joint) {
      if (closest[joint] == 1e18) continue;
      // Leaning towards the closest means that every step comes nearer to it, even where the pulls cancel.
      const DVec3 mean = pulls[joint] / std::max(1.0, glm::length(pulls[joint]));
      const DVec3 sag(0, -std::clamp(rules.droop, -0.3, 0.3) * (rules.inverted ? -1 : 1), 0);
      const DVec3 direction = glm::normalize(favourite[joint] * 1.6 + mean * 0.7 + sag);
      joints.push_back({joints[joint].at + direction * step, static_cast<int>(joint), joints[joint].depth + 1});
    }
  }
}

// Keeps the ways to so many joints, each as far as can be from the limbs before it, so that they fill the crown.
void choose_tips(std::vector<Joint>& joints, int count) {
  std::vector<double> gaps(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) gaps[i] = glm::length(joints[i].at - joints[0].at);
  for (int tip = 0; tip < count; ++tip) {
    const auto farthest = static_cast<int>(std::ranges::max_element(gaps) - gaps.begin());
    if (gaps[farthest] == 0) return;
    for (int joint = farthest; joint >= 0; joint = joints[joint].parent) {
      if (joints[joint].tips++ > 0) continue;
      if (joints[joint].parent >= 0) ++joints[joints[joint].parent].forks;
      for (std::size_t i = 0; i < joints.size(); ++i)
        gaps[i] = std::min(gaps[i], glm::distance(joints[i].at, joints[joint].at));
    }
  }
}

// tips^(3/8), which is near what keeps the cross-section of real trees.
double thickening(int tips) {
  const double fourth_root = std::sqrt(std::sqrt(static_cast<double>(tips)));
  return fourth_root * std::sqrt(fourth_root);
}

}  // namespace

double Branching::reach() const {
  return std::max(crown.x, crown.z) + 2 * step + tip_radius * thickening(max_limbs) + leaf.radius * (1 + leaf.jitter) +
         leaf.blend + root_depth;
}

std::vector<Op> grow_branches(const Branching& rules, double half_trunk, std::uint8_t material, Random& random) {
  const double middle = 2 * half_trunk + rules.crown.y;
  // A cone has a stem all the way up; a round crown forks from where it starts.
  const double stem = rules.conical ? middle + 0.7 * rules.crown.y : middle - 0.75 * rules.crown.y;
  const int stem_joints = std::clamp(static_cast<int>(stem / rules.step), 1, max_trunk_joints);
  std::vector<Joint> joints{{{0, -root_depth, 0}}};
  for (int joint = 1; joint <= stem_joints; ++joint)
    joints.push_back({{0, stem * joint / stem_joints, 0}, joint - 1, joint});
  colonise(joints, fill_crown(rules, middle, random), rules, rules.step);
  // Each tip adds at most two limbs, as runs between forks become one.
  choose_tips(joints, (rules.max_limbs + 1) / 2);

  const DVec3 flip(1, rules.inverted ? -1 : 1, 1);
  std::vector<Op> ops;
  std::vector<Op> leaves;
  for (const Joint& joint : joints) {
    if (joint.parent < 0 || joint.tips == 0 || joint.forks == 1) continue;
    const Joint* start = &joints[joint.parent];
    while (start->parent >= 0 && start->forks == 1) start = &joints[start->parent];
    const double radius = rules.tip_radius * thickening(joint.tips);
    ops.push_back({.shape = OpShape::capsule,
                   .material = material,
                   .center = start->at * flip,
                   .end = joint.at * flip,
                   .radius = std::min(radius * 1.2, rules.tip_radius * thickening(rules.max_limbs)),
                   .end_radius = radius});
    if (joint.forks > 0 || joint.depth < rules.leaf.from || rules.leaf.radius <= 0) continue;
    const double size = rules.leaf.radius * (1 + rules.leaf.jitter * random.between(-1, 1));
    leaves.push_back({.shape = OpShape::sphere,
                      .material = rules.leaf.material,
                      .center = joint.at * flip,
                      .half = {0, size, 0},
                      .radius = size,
                      .grain = std::min(size / 3, max_grain),
                      .blend = rules.leaf.blend});
  }
  ops.append_range(leaves);
  return ops;
}

}  // namespace talus::gen
