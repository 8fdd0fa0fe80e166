#pragma once

#include <map>
#include <span>
#include <vector>

#include "physics/dynamics/body_set.hpp"
#include "physics/joints/joint.hpp"

namespace talus {

/// Owns the joints, and keeps each on the voxels that hold it.
class JointSet {
 public:
  /// The ids of joints that break are added to `broken`.
  JointSet(const World& world, BodySet& bodies, std::vector<JointId>& broken)
      : world_(world), bodies_(bodies), broken_(broken) {}

  Result<JointId> add(const JointOptions& options);
  /// Also wakes its bodies.
  Result<Joint*> disturb(JointId id);
  void remove(JointId id);
  /// In place of the joint with its id, if that still exists.
  void put_back(const Joint& joint);

  const std::map<JointId, Joint>& all() const { return joints_; }
  /// Those whose bodies are awake, by ascending id.
  std::span<Joint* const> awake();

  /// After `volume` lost voxels, some of them to the new bodies `pieces`: each of its joints stays, moves or breaks.
  void follow_voxels(VolumeId volume, std::span<Body* const> pieces);
  void break_all_of(const Body& body);

  /// Loading needs the bodies to be restored first.
  void visit(StateVisitor& visitor);

 private:
  Result<Joint::End> make_end(VolumeId volume, const DVec3& anchor, const Vec3& axis);
  bool follow_voxel(Joint::End& end, std::span<Body* const> pieces) const;
  void attach(const Joint& joint);
  void release(const Joint& joint);
  template <class Breaks>
  void break_if(const Breaks& breaks);

  const World& world_;
  BodySet& bodies_;
  std::vector<JointId>& broken_;
  std::map<JointId, Joint> joints_;
  JointId last_id_ = 0;
  std::vector<Joint*> awake_;
};

Result<> check_motor(const Motor& motor);

}  // namespace talus
