#pragma once

#include <map>

#include "sm64_interface.hpp"
#include "talus/host/snapshot.hpp"

namespace talus {

/// Between metres and libsm64's units, which count from a point near Mario.
struct MarioSpace {
  DVec3 origin{0};
  double scale = 125;  ///< Units a metre.

  DVec3 to_units(const DVec3& metres) const { return (metres - origin) * scale; }
  DVec3 to_metres(const DVec3& units) const { return origin + units / scale; }
};

/// Keeps libsm64 supplied with the voxel faces and the bodies around Mario. It tries every triangle in every test, so
/// they are few: near ones only, and merged.
class MarioSurfaces {
 public:
  /// `call` must outlive it.
  explicit MarioSurfaces(const sm64::Functions& call) : call_(call) {}

  /// Before each tick.
  void follow(const Snapshot& world, const MarioSpace& space, const DVec3& feet);
  /// Once there is no Mario.
  void clear();

 private:
  struct Object {
    std::uint32_t id = 0;
    std::shared_ptr<const ChunkMap> voxels;
  };

  void load_terrain(const Snapshot& world, const MarioSpace& space, const DVec3& feet);
  void follow_bodies(const Snapshot& world, const MarioSpace& space, const DVec3& feet);

  const sm64::Functions& call_;
  std::optional<DVec3> loaded_at_;
  DVec3 loaded_origin_{0};
  std::shared_ptr<const EditedChunks> loaded_edits_;
  std::map<VolumeId, Object> objects_;
  std::vector<std::uint32_t> retired_;
};

}  // namespace talus
