#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <set>

#include "talus/core/simd.hpp"
#include "talus/world/chunk_map.hpp"

namespace talus::test {
namespace {

using Dense = std::array<Voxel, chunk_volume>;

bool holds(const Chunk& chunk, const Dense& voxels) {
  bool same = chunk.count() == chunk_volume - std::ranges::count(voxels, air);
  for_each_cell(voxels_of(IVec3(0)), [&](const IVec3& local) {
    const Voxel voxel = voxels[voxel_index(local)];
    same = same && chunk.at(local) == voxel && chunk.solid().test(local) == is_solid(voxel);
  });
  return same;
}

Voxel random_voxel(Random& random, int kinds) {
  const auto index = static_cast<Voxel>(random.below(kinds));
  return index % 5 == 4 ? index | non_solid_bit : index;
}

TEST(Chunk, HoldsWhatItWasMadeOfOnEverySimdTarget) {
  for (const std::string& target : simd_targets()) {
    ASSERT_TRUE(use_simd_target(target));
    for (const int kinds : {1, 2, 3, 8, 9, 16, 17, 200, 256}) {
      Random random(kinds);
      std::vector<Voxel> table(kinds);
      for (Voxel& voxel : table) voxel = random_voxel(random, 2 * kinds);
      std::array<std::uint8_t, chunk_volume> indices{};
      Dense voxels{};
      for (int i = 0; i < chunk_volume; ++i) {
        indices[i] = static_cast<std::uint8_t>(random.below(kinds));
        voxels[i] = table[indices[i]];
      }
      EXPECT_TRUE(holds(*Chunk::from_indices(indices, table), voxels)) << target << " " << kinds;
      EXPECT_TRUE(holds(*Chunk::from_voxels(voxels), voxels)) << target << " " << kinds;
    }
  }
  ASSERT_TRUE(use_simd_target(""));
}

TEST(Chunk, PaintingMatchesAnArray) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    const int kinds = 2 + random.below(40);
    ChunkRef chunk = Chunk::uniform(air);
    Dense voxels{};
    for (int edit = 0; edit < 30; ++edit) {
      const IVec3 corner{random.below(40) - 12, random.below(40) - 12, random.below(40) - 12};
      const IBox box = IBox{corner, corner + 1 + random.below(44)}.intersection(voxels_of(IVec3(0)));
      const Voxel voxel = random_voxel(random, kinds);
      chunk = chunk->painted(Mask::of_box(box), voxel);
      for_each_cell(box, [&](const IVec3& local) { voxels[voxel_index(local)] = voxel; });
    }
    RC_ASSERT(holds(*chunk, voxels));
  }));
}

TEST(Chunk, StaysSmall) {
  const Mask half = Mask::of_box({IVec3(0), {32, 16, 32}});
  ChunkRef chunk = Chunk::uniform(1);
  for (Voxel voxel = 2; voxel < 500; ++voxel) chunk = chunk->painted(half, voxel);
  EXPECT_EQ(chunk->planes().size(), 1U);
  EXPECT_TRUE(chunk->painted(half, 1)->is_uniform());
  EXPECT_TRUE(chunk->cropped(half)->painted(half, air)->is_uniform());
}

TEST(ChunkMap, ACopyIsUnaffectedAndKnowsWhatChanged) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    ChunkMap map;
    std::map<IVec3, ChunkRef, CellOrder> model;
    const auto edit = [&](int times) {
      for (int i = 0; i < times; ++i) {
        const IVec3 position{random.below(10) - 5, random.below(3) - 1, random.below(10) - 5};
        if (random.below(3) == 0) {
          map.erase(position);
          model.erase(position);
        } else {
          map.set(position, model[position] = Chunk::uniform(1));
        }
      }
    };
    edit(200);
    const ChunkMap earlier = map;
    auto earlier_model = model;
    edit(random.below(100));
    RC_ASSERT(map.size() == model.size());

    std::set<IVec3, CellOrder> differences;
    map.for_each_difference(earlier, [&](const IVec3& position) { differences.insert(position); });
    for_each_cell(IBox().grown(5), [&](const IVec3& position) {
      const auto in = [&](const ChunkMap& from) {
        return from.find(position) != nullptr ? *from.find(position) : nullptr;
      };
      RC_ASSERT(in(map) == model[position] && in(earlier) == earlier_model[position]);
      RC_ASSERT(differences.contains(position) == (in(map) != in(earlier)));
    });
  }));
}

}  // namespace
}  // namespace talus::test
