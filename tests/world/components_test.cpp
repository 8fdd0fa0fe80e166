#include "talus/world/detail/components.hpp"

#include <gtest/gtest.h>

#include <set>

#include "talus/core/simd.hpp"

namespace talus::test {
namespace {

using Label = ChunkComponents::Label;
const IBox whole = voxels_of(IVec3(0));

// Boxes added and cut, so that many rows and layers repeat, and for some seeds noise on top.
Mask random_mask(int seed) {
  Random random(seed);
  Mask mask;
  for (int box = 0; box < 3 + seed % 40; ++box) {
    const IVec3 corner{random.below(40) - 8, random.below(40) - 8, random.below(40) - 8};
    IVec3 size{1 + random.below(32), 1 + random.below(32), 1 + random.below(32)};
    size[random.below(3)] = 1 + random.below(4);
    const Mask where = Mask::of_box({corner, corner + size});
    box % 3 == 2 ? mask.remove(where) : mask |= where;
  }
  for (int flips = seed % 5 == 0 ? random.below(20000) : 0; flips > 0; --flips) {
    mask.rows[random.below(chunk_rows)] ^= 1U << random.below(chunk_edge);
  }
  return mask;
}

std::vector<Mask> flood_pieces(Mask rest) {
  std::vector<Mask> pieces;
  Mask(rest).for_each([&](const IVec3& seed) {
    if (!rest.test(seed)) return;
    Mask& piece = pieces.emplace_back();
    for (std::vector stack{seed}; !stack.empty();) {
      const IVec3 voxel = stack.back();
      stack.pop_back();
      if (!whole.contains(voxel) || !rest.test(voxel)) continue;
      rest.rows[row_index(voxel.y, voxel.z)] ^= 1U << voxel.x;
      piece.set(voxel);
      for (int face = 0; face < 6; ++face) stack.emplace_back(voxel)[face / 2] += face % 2 * 2 - 1;
    }
  });
  return pieces;
}

Label label_of(const ChunkComponents& pieces, const IVec3& voxel) {
  return pieces.label_at(row_index(voxel.y, voxel.z), voxel.x);
}

void expect_pieces(const Mask& mask, const std::vector<Mask>& expected) {
  const ChunkComponents pieces(mask);
  ASSERT_EQ(pieces.count(), expected.size());
  int mislabelled = 0;
  std::vector<bool> odd(expected.size());
  Mask odd_voxels;
  for (int label = 0; label < pieces.count(); ++label) {
    ASSERT_EQ(pieces.size(label), expected[label].count());
    expected[label].for_each([&](const IVec3& voxel) { mislabelled += label_of(pieces, voxel) != label ? 1 : 0; });
    odd[label] = label % 2 == 1;
    if (odd[label]) odd_voxels |= expected[label];
  }
  EXPECT_EQ(mislabelled, 0);
  EXPECT_TRUE(pieces.mask_of(odd) == odd_voxels);
}

TEST(ChunkComponents, AgreeWithAFloodFillOnEverySimdTarget) {
  for (int seed = 0; seed < 120; ++seed) {
    const Mask mask = random_mask(seed);
    const std::vector<Mask> expected = flood_pieces(mask);
    for (const std::string& target : simd_targets()) {
      SCOPED_TRACE(target + ", seed " + std::to_string(seed));
      ASSERT_TRUE(use_simd_target(target));
      expect_pieces(mask, expected);
    }
  }
  ASSERT_TRUE(use_simd_target(""));
}

TEST(ChunkComponents, HoldTheExtremes) {
  expect_pieces(Mask(), {});
  expect_pieces(Mask::of_box(whole), {Mask::all()});
  Mask chequered;
  for_each_cell(whole, [&](const IVec3& voxel) {
    if ((voxel.x + voxel.y + voxel.z) % 2 == 1) chequered.set(voxel);
  });
  const ChunkComponents pieces(chequered);
  EXPECT_EQ(pieces.count(), chunk_volume / 2);
  EXPECT_EQ(label_of(pieces, IVec3(31)), chunk_volume / 2 - 1);
}

TEST(ChunkComponents, LinkExactlyThePiecesThatTouchAcrossAFace) {
  for (int seed = 0; seed < 300; ++seed) {
    const Mask first = random_mask(seed);
    const Mask second = random_mask(seed + 1001);
    const Mask& next = seed % 10 == 0 ? Mask::all() : second;
    const ChunkComponents here(first);
    const ChunkComponents there(next);
    for (int axis = 0; axis < 3; ++axis) {
      IBox face = whole;
      face.max[axis] = 1;
      std::set<std::pair<Label, Label>> expected;
      for_each_cell(face, [&](const IVec3& beyond) {
        IVec3 voxel = beyond;
        voxel[axis] = chunk_edge - 1;
        if (first.test(voxel) && next.test(beyond)) expected.emplace(label_of(here, voxel), label_of(there, beyond));
      });
      ASSERT_EQ(here.links_to(there, axis), std::vector(expected.begin(), expected.end())) << seed << ", " << axis;
    }
  }
}

}  // namespace
}  // namespace talus::test
