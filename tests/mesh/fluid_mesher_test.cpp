#include "talus/mesh/fluid_mesher.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>

namespace talus {
namespace {

class FluidMeshes : public testing::Test {
 protected:
  static constexpr int stone = -1;

  FluidMeshes() {
    const Voxel water = palette.plain("water").value();
    by_fill[Condition::full_fill] = water;
    for (std::uint8_t lack = 1; lack < Condition::full_fill; ++lack) {
      by_fill[Condition::full_fill - lack] = palette.add_in_condition(water, {.lack = lack}).value();
    }
  }

  struct Face {
    int face;
    std::array<Vec3, 4> corners;  // In order around it.
  };

  // The faces in the eight chunks around the origin, given each voxel's fill.
  std::vector<Face> mesh(const std::function<int(const IVec3&)>& fill_at) {
    const Voxel rock = palette.plain("stone").value();
    std::unordered_map<IVec3, ChunkRef, CellHash> chunks;
    for_each_cell({IVec3(-2), IVec3(2)}, [&](const IVec3& position) {
      std::vector<Voxel> voxels;
      for_each_cell(voxels_of(position), [&](const IVec3& cell) {
        const int fill = fill_at(cell);
        voxels.push_back(fill == stone ? rock : by_fill[fill]);
      });
      chunks[position] = Chunk::from_voxels(std::span<const Voxel, chunk_volume>(voxels));
    });
    std::vector<Face> faces;
    for_each_cell({IVec3(-1), IVec3(1)}, [&](const IVec3& position) {
      Neighbourhood around;
      for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& step) { around[step] = chunks[position + step].get(); });
      const Vec3 origin = chunk_origin(position);
      for (const FluidQuad& quad : mesh_fluids(around, palette)) {
        faces.push_back(
            {quad.face().face(),
             {origin + quad.corner(0), origin + quad.corner(1), origin + quad.corner(3), origin + quad.corner(2)}});
      }
    });
    return faces;
  }

  Palette palette{MaterialTable::built_in()};
  std::array<Voxel, Condition::full_fill + 1> by_fill{};
};

TEST_F(FluidMeshes, ALevelLakeIsOneQuadAChunkAtTheHeightOfItsFill) {
  const auto faces = mesh([](const IVec3& cell) {
    return cell.y < -5 ? stone : cell.y < 0 ? 32 : cell.y == 0 ? 8 : 0;
  });
  ASSERT_EQ(faces.size(), 4U);
  for (const Face& face : faces) {
    for (const Vec3& corner : face.corners) EXPECT_EQ(corner.y, 0.25F);
    EXPECT_EQ(glm::abs(face.corners[2] - face.corners[0]), Vec3(32, 0, 32));
  }
}

TEST_F(FluidMeshes, TheSurfaceFollowsASlopeThroughLayersAndChunks) {
  const auto height = [](float x, float z) { return x * 5 / 32 + z * 2 / 32; };
  const auto faces = mesh([&](const IVec3& cell) {
    const float above_floor =
        height(static_cast<float>(cell.x), static_cast<float>(cell.z)) - static_cast<float>(cell.y);
    return std::clamp(static_cast<int>(above_floor * 32), 0, 32);
  });
  ASSERT_GE(faces.size(), 64U * 64);
  for (const Face& face : faces) {
    for (const Vec3& corner : face.corners) ASSERT_NEAR(corner.y, height(corner.x - 0.5F, corner.z - 0.5F), 0.08);
  }
}

TEST_F(FluidMeshes, ARaggedMassInMidAirIsClosedAcrossChunks) {
  for (int seed = 0; seed < 3; ++seed) {
    const auto faces = mesh([&](const IVec3& cell) {
      const int fill = static_cast<int>(hash_cell(seed, cell) % (40 + 30 * seed));
      return IBox{IVec3(-6), IVec3(6)}.contains(cell) && fill <= 32 ? fill : 0;
    });
    std::map<std::array<float, 6>, int> crossings;  // Along an edge, less those the other way.
    for (const auto& [face, corners] : faces) {
      const int way = face == 1 || face == 2 || face == 5 ? 1 : -1;
      for (int i = 0; i < 4; ++i) {
        const Vec3& a = corners[i];
        const Vec3& b = corners[(i + 1) % 4];
        crossings[{a.x, a.y, a.z, b.x, b.y, b.z}] += way;
        crossings[{b.x, b.y, b.z, a.x, a.y, a.z}] -= way;
      }
    }
    EXPECT_GT(faces.size(), 1000U);
    EXPECT_TRUE(std::ranges::all_of(crossings, [](const auto& edge) { return edge.second == 0; })) << seed;
  }
}

TEST_F(FluidMeshes, APuddlesEdgeLiesOnTheGroundAndAFullPipeShowsNothing) {
  const auto puddle = mesh([](const IVec3& cell) {
    return cell.y < 0 ? stone : IBox{{-3, 0, -3}, {3, 1, 3}}.contains(cell) ? 6 : 0;
  });
  int sides = 0;
  for (const auto& [face, corners] : puddle) {
    if (normal_axis(face) == 1) continue;
    ++sides;
    EXPECT_EQ(std::ranges::count(corners, 0.0F, [](const Vec3& corner) { return corner.y; }), 2);
  }
  EXPECT_EQ(sides, 24);
  EXPECT_TRUE(mesh([](const IVec3& cell) { return cell.y == -1 && cell.z == 0 ? 32 : stone; }).empty());
  EXPECT_FALSE(mesh([](const IVec3& cell) { return cell.y == -1 && cell.z == 0 ? 16 : stone; }).empty());
}

}  // namespace
}  // namespace talus
