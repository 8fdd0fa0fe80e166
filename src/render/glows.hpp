#pragma once

#include <map>
#include <vector>

#include "render/lens.hpp"
#include "render/looks.hpp"

namespace talus {

class Scene;

/// The glowing faces of meshes, in small groups, from which a frame's lamps are made.
class Glows {
 public:
  void add(MeshStore::MeshId mesh, const ChunkMesh& quads, const Looks& looks, double voxel_size);
  void remove(MeshStore::MeshId mesh) { by_mesh_.erase(mesh); }

  /// Up to `count` lamps that light what is in view, the most telling first. Groups merge with distance.
  std::vector<Lamp> lamps(const Scene& scene, const DVec3& eye, const Lens& lens, std::size_t count) const;

 private:
  struct Glow {
    DVec3 at{0};    // Metres from the chunk's corner, or from the eye.
    Vec3 power{0};  // Emission times area.
    float area = 0;
    float radius = 0;

    void absorb(const Glow& other);
    Lamp lamp(const DVec3& eye) const;
  };

  static std::vector<Glow> merged(const std::vector<Glow>& glows);

  std::map<MeshStore::MeshId, std::vector<Glow>> by_mesh_;
};

}  // namespace talus
