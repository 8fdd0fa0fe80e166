#include "talus/mesh/mesher.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "talus/core/simd.hpp"

namespace talus {
namespace {

using Field = std::function<Voxel(const IVec3&)>;

constexpr IBox middle_chunk{IVec3(0), IVec3(chunk_edge)};
constexpr Voxel stone = 1;
constexpr Voxel water = 9 | non_solid_bit;

// A chunk and the voxels that touch it, both as a plain array and as the 27 chunks that hold them.
class Scene {
 public:
  explicit Scene(const Field& field) {
    for_each_cell(known, [&](const IVec3& cell) { voxels_.push_back(field(cell)); });
    for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& offset) {
      std::vector<Voxel> voxels(chunk_volume, air);
      for_each_cell(voxels_of(offset).intersection(known),
                    [&](const IVec3& cell) { voxels[voxel_index(within_chunk(cell))] = at(cell); });
      chunks_.push_back(Chunk::from_voxels(std::span<const Voxel, chunk_volume>(voxels)));
      if (!chunks_.back()->empty()) around_[offset] = chunks_.back().get();
    });
  }

  Voxel at(const IVec3& cell) const {
    const IVec3 place = cell - known.min;
    return voxels_[(place.y * known.size().z + place.z) * known.size().x + place.x];
  }

  ChunkMesh mesh() const {
    ChunkMesh mesh;
    mesh_chunk(around_, mesh);
    return mesh;
  }

 private:
  static constexpr IBox known{IVec3(-2), IVec3(chunk_edge + 2)};

  std::vector<Voxel> voxels_;
  std::vector<ChunkRef> chunks_;
  Neighbourhood around_;
};

struct UnitFace {
  Voxel voxel = air;  // Air where there is no face.
  std::array<double, 4> light{};

  bool operator==(const UnitFace&) const = default;
};

IVec3 unit(int axis, int length = 1) {
  IVec3 step(0);
  step[axis] = length;
  return step;
}

std::size_t slot(const IVec3& cell, int face) { return face * chunk_volume + voxel_index(cell); }

std::vector<UnitFace> reference_faces(const Scene& scene) {
  std::vector<UnitFace> faces(face_count * chunk_volume);
  for_each_cell(middle_chunk, [&](const IVec3& cell) {
    const Voxel voxel = scene.at(cell);
    for (int face = 0; face < face_count && voxel != air; ++face) {
      const IVec3 front = cell + unit(normal_axis(face), normal_sign(face));
      if (is_solid(voxel) ? is_solid(scene.at(front)) : scene.at(front) != air) continue;
      UnitFace& found = faces[slot(cell, face)];
      found.voxel = voxel;
      for (int corner = 0; corner < 4; ++corner) {
        const IVec3 u = unit(u_axis(face), (corner & 1) * 2 - 1);
        const IVec3 v = unit(v_axis(face), (corner >> 1) * 2 - 1);
        const int sides = int{is_solid(scene.at(front + u))} + int{is_solid(scene.at(front + v))};
        found.light[corner] = sides == 2 ? 0 : 3 - sides - int{is_solid(scene.at(front + u + v))};
      }
    }
  });
  return faces;
}

// The light that a rasteriser gives a point of the quad, in voxels from corner 0.
double interpolated_light(const Quad& quad, int u, int v) {
  const int mirror = quad.flipped() ? 1 : 0;
  const double s = static_cast<double>(quad.flipped() ? quad.width() - u : u) / quad.width();
  const double t = static_cast<double>(v) / quad.height();
  const int first = quad.light(0 ^ mirror);
  const int between = quad.light((s > t ? 1 : 2) ^ mirror);
  return first + std::max(s, t) * (between - first) + std::min(s, t) * (quad.light(3 ^ mirror) - between);
}

testing::AssertionResult covers_exactly(const ChunkMesh& mesh, const std::vector<UnitFace>& expected) {
  std::vector<UnitFace> faces(expected.size());
  if (mesh.face_begin.back() != mesh.quads.size()) return testing::AssertionFailure() << "quads outside every group";
  for (int face = 0; face < face_count; ++face) {
    for (const Quad& quad : mesh.facing(face)) {
      if (quad.face() != face) return testing::AssertionFailure() << "a quad is in the wrong group";
      if (quad.shape >> 29 != 0 || quad.look >> 24 != 0) return testing::AssertionFailure() << "spare bits are set";
      if (quad.flipped() != (quad.light(1) + quad.light(2) > quad.light(0) + quad.light(3))) {
        return testing::AssertionFailure() << "the diagonal joins the darker corners";
      }
      for (int i = 0; i < quad.width() * quad.height(); ++i) {
        const int u = i % quad.width();
        const int v = i / quad.width();
        const IVec3 cell = quad.position() + unit(u_axis(face), u) + unit(v_axis(face), v);
        if (!middle_chunk.contains(cell)) return testing::AssertionFailure() << "a quad leaves the chunk";
        UnitFace& covered = faces[slot(cell, face)];
        if (covered.voxel != air) return testing::AssertionFailure() << "quads overlap";
        covered.voxel = quad.voxel();
        for (int c = 0; c < 4; ++c) covered.light[c] = interpolated_light(quad, u + (c & 1), v + (c >> 1));
      }
    }
  }
  const std::size_t wrong = std::ranges::mismatch(faces, expected).in1 - faces.begin();
  if (wrong == faces.size()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "face " << wrong / chunk_volume << " of voxel " << wrong % chunk_volume
                                     << " is " << faces[wrong].voxel << testing::PrintToString(faces[wrong].light)
                                     << ", not " << expected[wrong].voxel
                                     << testing::PrintToString(expected[wrong].light);
}

void expect_reference_on_every_target(const Field& field) {
  const Scene scene(field);
  const std::vector<UnitFace> expected = reference_faces(scene);
  const std::size_t quads = scene.mesh().quads.size();
  for (const std::string& target : simd_targets()) {
    ASSERT_TRUE(use_simd_target(target));
    const ChunkMesh mesh = scene.mesh();
    EXPECT_TRUE(covers_exactly(mesh, expected)) << "on " << target;
    EXPECT_EQ(mesh.quads.size(), quads) << "on " << target;
  }
  ASSERT_TRUE(use_simd_target(""));
}

// Blocks of a random size, which give long runs, with single voxels sprinkled in to break them.
Field random_field(std::uint64_t seed) {
  Random random(seed);
  const auto one_of = [&](const auto& options) { return options.begin()[random.below(options.size())]; };
  const int entries = one_of(std::array{1, 2, 3, 4, 5, 8, 9, 16, 17, 255, 700});
  const float density = one_of(std::array{0.03F, 0.3F, 0.5F, 0.7F, 0.97F});
  const float sprinkles = one_of(std::array{0.0F, 0.002F, 0.05F, 1.0F});
  const int non_solid_every = one_of(std::array{1000, 1000, 2, 3});
  const std::array sizes{1, 2, 3, 7, 20, 40};
  const IVec3 block{one_of(sizes), one_of(sizes), one_of(sizes)};
  return [=](const IVec3& cell) {
    const bool sprinkled = unit_float(hash_cell(seed, cell)) < sprinkles;
    const std::uint64_t hash = hash_cell(~seed, sprinkled ? cell : (cell + 100) / block);
    const int entry = 1 + static_cast<int>(hash % entries);
    if (unit_float(hash) >= density) return air;
    return static_cast<Voxel>(entry * 41 | (entry % non_solid_every == 0 ? non_solid_bit : 0));
  };
}

void check_random_volumes(int first_seed, int count) {
  for (int seed = first_seed; seed < first_seed + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_reference_on_every_target(random_field(seed));
  }
}

TEST(Mesher, CoversTheReferenceFacesWithEqualLightOnRandomVolumes) { check_random_volumes(0, 60); }

TEST(SlowMesher, CoversTheReferenceFacesOnManyMoreVolumes) { check_random_volumes(1000, 150); }

TEST(Mesher, EachOfTheNeighboursHidesOrShadesAFullChunk) {
  const ChunkMesh alone = Scene([](const IVec3& cell) { return middle_chunk.contains(cell) ? stone : air; }).mesh();
  EXPECT_EQ(alone.quads.size(), 6U);
  for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& offset) {
    if (offset == IVec3(0)) return;
    const Scene scene([&](const IVec3& cell) { return middle_chunk.contains(cell) || chunk_of(cell) == offset; });
    EXPECT_TRUE(covers_exactly(scene.mesh(), reference_faces(scene)));
    EXPECT_NE(scene.mesh().quads, alone.quads);
  });
}

TEST(Mesher, TheDensestVolumesFit) {
  expect_reference_on_every_target([](const IVec3& cell) { return (cell.x + cell.y + cell.z) & 1; });
  expect_reference_on_every_target(
      [](const IVec3& cell) { return (cell.y & 1) == 0 ? air : 1 + voxel_index(within_chunk(cell)) % 32767; });
}

TEST(Mesher, ABoxIsSixQuadsWhereverItIs) {
  Random random(7);
  for (int i = 0; i < 20; ++i) {
    const IVec3 a{random.below(32), random.below(32), random.below(32)};
    const IVec3 b{random.below(32), random.below(32), random.below(32)};
    const IBox box{glm::min(a, b), glm::max(a, b) + 1};
    const Scene scene([&](const IVec3& cell) { return box.contains(cell) ? stone : air; });
    EXPECT_EQ(scene.mesh().quads.size(), 6U);
    EXPECT_TRUE(covers_exactly(scene.mesh(), reference_faces(scene)));
  }
}

TEST(Mesher, ShadeAlongAWallMergesIntoOneStrip) {
  const Scene scene([](const IVec3& cell) { return cell.y < 8 || cell.x < 8 ? stone : air; });
  EXPECT_EQ(scene.mesh().quads.size(), 4U);  // The floor and the wall, each as a shaded strip and the rest.
}

TEST(Mesher, ALakeShowsItsSurfaceAndItsBed) {
  const ChunkMesh mesh = Scene([](const IVec3& cell) { return cell.y < 4 ? stone : cell.y < 9 ? water : air; }).mesh();
  ASSERT_EQ(mesh.quads.size(), 2U);
  for (const Quad& quad : mesh.quads) EXPECT_EQ(quad.position().y, quad.voxel() == water ? 8 : 3);
}

TEST(Mesher, AirAndBuriedChunksLeaveNothingOfAnEarlierMesh) {
  const ChunkRef rock = Chunk::uniform(stone);
  for (const Chunk* everywhere : {rock.get(), Chunk::uniform(air).get(), static_cast<const Chunk*>(nullptr)}) {
    ChunkMesh mesh = Scene(random_field(1)).mesh();
    ASSERT_FALSE(mesh.quads.empty());
    Neighbourhood around;
    around.chunks.fill(everywhere);
    mesh_chunk(around, mesh);
    EXPECT_TRUE(mesh.quads.empty());
    EXPECT_EQ(mesh.face_begin.back(), 0U);
  }
}

}  // namespace
}  // namespace talus
