// Feeds meshes and poses to a renderer of one's own. This one only keeps triangles, and writes the last frame as a
// Wavefront OBJ file; a real one would upload a buffer in `set_mesh` and a matrix in `set_pose`.

#include <algorithm>
#include <map>
#include <tuple>

#include "talus/core/files.hpp"
#include "talus/host/host.hpp"
#include "talus/mesh/mesher.hpp"

namespace {

using namespace talus;

struct Vertex {
  Vec3 position;  // Metres, from the least corner of its chunk.
  Vec3 color;     // Linear RGB.
};

class OwnRenderer {
 public:
  /// Three vertices to a triangle, anticlockwise from outside. `origin` is the chunk's, in its volume's frame.
  void set_mesh(VolumeId volume, const DVec3& origin, std::vector<Vertex> triangles) {
    objects_[volume].meshes[{origin.x, origin.y, origin.z}] = std::move(triangles);
    ++uploads;
  }
  void set_pose(VolumeId volume, const Pose& pose) { objects_[volume].pose = pose; }
  void remove(VolumeId volume) { objects_.erase(volume); }

  std::string as_obj() const {
    std::string text;
    for (const auto& [volume, object] : objects_) {
      text += format_text("o volume{}\n", volume);
      for (const auto& [origin, triangles] : object.meshes) {
        for (std::size_t count = 0; const auto& [position, color] : triangles) {
          const DVec3 at = object.pose.to_world(std::make_from_tuple<DVec3>(origin) + DVec3(position));
          text +=
              format_text("v {:.3f} {:.3f} {:.3f} {:.3f} {:.3f} {:.3f}\n", at.x, at.y, at.z, color.r, color.g, color.b);
          if (++count % 3 == 0) text += "f -3 -2 -1\n";
        }
      }
    }
    return text;
  }

  int uploads = 0;

 private:
  struct Object {
    Pose pose;
    std::map<std::tuple<double, double, double>, std::vector<Vertex>> meshes;
  };
  std::map<VolumeId, Object> objects_;
};

std::vector<Vertex> triangles_of(const ChunkMesh& mesh, const Snapshot& world) {
  std::vector<Vertex> triangles;
  for (const Quad& quad : mesh.quads) {
    const int face = quad.face();
    auto corners = quad.flipped() ? std::array{1, 3, 2, 1, 2, 0} : std::array{0, 1, 3, 0, 3, 2};
    if (face != 1 && face != 2 && face != 5) std::ranges::reverse(corners);
    for (const int corner : corners) {
      IVec3 at = quad.position();
      at[normal_axis(face)] += normal_sign(face) > 0 ? 1 : 0;
      at[u_axis(face)] += (corner & 1) * quad.width();
      at[v_axis(face)] += (corner >> 1) * quad.height();
      const float light = 0.4F + 0.2F * static_cast<float>(quad.light(corner));
      triangles.push_back({DVec3(at) * world.voxel_size, (*world.palette)[quad.voxel()].look.color * light});
    }
  }
  return triangles;
}

// Keeps a renderer in step with snapshots. Chunks never change, so a mesh is stale exactly when a pointer to its chunk,
// or to one around it, is another.
class Feed {
 public:
  /// `view` is the chunks of terrain to show.
  Feed(OwnRenderer& renderer, const IBox& view) : renderer_(renderer), view_(view) {}

  void show(const Snapshot& world) {
    update(world, terrain_id, view_, [&](const IVec3& position) {
      const EditedChunkRef* edited = world.edited->find(position);
      return edited != nullptr ? (*edited)->chunk() : world.generated->chunk(position);
    });
    for (const BodySnapshot& body : world.bodies) {
      const Volume& volume = body.volume;
      const IBox chunks{chunk_of(volume.bounds.min), chunk_of(volume.bounds.max - 1) + 1};
      update(world, volume.id, chunks, [&](const IVec3& position) {
        const ChunkRef* found = volume.chunks->find(position);
        return found != nullptr ? *found : nullptr;
      });
      renderer_.set_pose(volume.id, volume.pose);
    }
    std::erase_if(shown_, [&](const auto& entry) {
      const bool gone = entry.second.tick != world.tick;
      if (gone) renderer_.remove(entry.first);
      return gone;
    });
  }

 private:
  using Sources = std::array<ChunkRef, 27>;
  struct Shown {
    std::uint64_t tick = 0;  // When it was last in a snapshot.
    std::map<std::tuple<int, int, int>, Sources> chunks;
  };

  template <class ChunkAt>
  void update(const Snapshot& world, VolumeId volume, const IBox& chunks, const ChunkAt& chunk_at) {
    Shown& shown = shown_[volume];
    shown.tick = world.tick;
    for_each_cell(chunks, [&](const IVec3& position) {
      Sources sources;
      Neighbourhood around;
      for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& offset) {
        around[offset] = (sources[Neighbourhood::index(offset)] = chunk_at(position + offset)).get();
      });
      if (std::exchange(shown.chunks[{position.x, position.y, position.z}], sources) == sources) return;
      mesh_chunk(around, mesh_);
      renderer_.set_mesh(volume, DVec3(position * chunk_edge) * world.voxel_size, triangles_of(mesh_, world));
    });
  }

  OwnRenderer& renderer_;
  IBox view_;
  std::map<VolumeId, Shown> shown_;
  ChunkMesh mesh_;
};

Result<> run(const std::string& path) {
  Host host;
  TALUS_TRY(host.open_world({.level = "flat"}));
  for (const char* line : {R"({"do": "fill", "box": [[0, 0, 0], [1, 6, 1]], "material": "brick"})",
                           R"({"do": "blast", "at": [1, 1, 0.5], "radius": 1.5})"})
    TALUS_TRY(host.execute(line).result());
  OwnRenderer renderer;
  Feed feed(renderer, {{-3, -1, -3}, {3, 2, 3}});
  int frames_with_uploads = 0;
  for (int frame = 0; frame < 300; ++frame) {
    host.step();
    feed.show(*host.snapshot());
    frames_with_uploads += std::exchange(renderer.uploads, 0) > 0 ? 1 : 0;
  }
  fmt::print("{} of 300 frames needed new meshes; the last has {} bodies\n", frames_with_uploads,
             host.snapshot()->bodies.size());
  return write_file(path, renderer.as_obj());
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> outcome = run(argc > 1 ? argv[1] : "wreck.obj");
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
