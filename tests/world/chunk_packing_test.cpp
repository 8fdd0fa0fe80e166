#include <gtest/gtest.h>

#include "talus/core/simd.hpp"
#include "talus/world/chunk.hpp"

namespace talus {
namespace {

TEST(ChunkPacking, KeepsEveryVoxelForEachTableSizeOnEachTarget) {
  Random random(1);
  for (const int table_size : {2, 3, 8, 9, 16, 17, 129, 256}) {
    std::vector<Voxel> table(table_size);
    for (int i = 0; i < table_size; ++i) table[i] = static_cast<Voxel>(3 * i + table_size % 2);  // Some have no air.
    std::array<std::uint8_t, chunk_volume> indices{};
    for (std::uint8_t& index : indices) index = random.below(table_size);
    for (const std::string& target : simd_targets()) {
      ASSERT_TRUE(use_simd_target(target));
      const ChunkRef chunk = Chunk::from_indices(indices, table);
      int wrong = 0;
      for_each_cell(voxels_of(IVec3(0)),
                    [&](const IVec3& cell) { wrong += chunk->at(cell) != table[indices[voxel_index(cell)]] ? 1 : 0; });
      EXPECT_EQ(wrong, 0) << table_size << " codes on " << target;
    }
  }
  ASSERT_TRUE(use_simd_target(""));
}

}  // namespace
}  // namespace talus
