// The members of Physics that undo needs.
#include "physics/dynamics/dynamics.hpp"
#include "talus/physics/detail/records.hpp"
#include "talus/physics/physics.hpp"

namespace talus {

std::vector<BodyRecord> Physics::body_records() const {
  std::vector<BodyRecord> records;
  records.reserve(body_count());
  for (const auto& [id, body] : dynamics_->bodies.all())
    records.push_back({*body.volume, body.frame.velocity, body.frame.spin, body.traits});
  return records;
}

std::vector<JointRecord> Physics::joint_records() const {
  const auto end_of = [](const Joint::End& end) { return JointRecord::End{end, end.volume()}; };
  std::vector<JointRecord> records;
  for (const auto& [id, joint] : dynamics_->joints.all())
    records.push_back({joint, {end_of(joint.ends[0]), end_of(joint.ends[1])}});
  return records;
}

VolumeId Physics::put_back(const BodyRecord& record) {
  BodySet& bodies = dynamics_->bodies;
  Body* body = bodies.find(record.volume.id);
  if (body == nullptr) {
    Body& added = bodies.add(record.volume, record.velocity, record.spin);
    added.traits = record.traits;
    return added.id;
  }
  World& world = dynamics_->world;
  const std::shared_ptr<const ChunkMap> now = body->volume->chunks;
  record.volume.chunks->for_each_difference(*now, [&](const IVec3& position) {
    const ChunkRef* found = record.volume.chunks->find(position);
    const ChunkRef wanted = found != nullptr ? *found : Chunk::uniform(air);
    const ChunkRef actual = world.chunk(body->id, position);
    std::vector<Placement> placements;
    (Mask(wanted->filled()) |= actual->filled()).for_each([&](const IVec3& local) {
      if (const Voxel voxel = wanted->at(local); voxel != actual->at(local))
        placements.push_back({static_cast<std::uint16_t>(voxel_index(local)), voxel});
    });
    world.write(body->id, position, placements);
  });
  body->previous = body->volume->pose = record.volume.pose;
  body->set_motion(Vec3(0), Vec3(0));
  bodies.reshape(*body);
  bodies.set_motion(*body, record.velocity, record.spin);
  dynamics_->joints.follow_voxels(body->id, {});
  return body->id;
}

void Physics::put_back(const JointRecord& record) {
  Joint joint{record};
  for (int side = 0; side < 2; ++side) {
    const JointRecord::End& end = record.ends[side];
    Body* body = dynamics_->bodies.find(end.volume);
    if (body == nullptr && end.volume != terrain_id) return;
    joint.ends[side] = {end, body};
  }
  dynamics_->joints.put_back(joint);
}

}  // namespace talus
