#include "physics/destruction/piece_finder.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace talus::test {
namespace {

constexpr Voxel stone = 1;

// A body's voxels, and a finder that knows of what was cut from them.
class CutBody {
 public:
  void paint(const IBox& box, Voxel voxel) {
    for_each_cell(chunks_of(box), [&](const IVec3& position) {
      const ChunkRef before = chunks.find(position) != nullptr ? *chunks.find(position) : Chunk::uniform(air);
      Mask where = Mask::of_box(box.moved(-chunk_origin(position)));
      chunks.set(position, before->painted(where, voxel));
      where &= before->solid();
      if (voxel == air && where.any()) cuts_.emplace_back(position, where);
    });
  }

  PieceFinder split(std::int64_t least_remainder = 0) const {
    PieceFinder finder(chunks);
    for (const auto& [position, removed] : cuts_) finder.add_cut(position, removed);
    finder.search_all_but_largest([&](std::int64_t voxels) { return voxels >= least_remainder; });
    return finder;
  }

  ChunkMap chunks;

 private:
  std::vector<std::pair<IVec3, Mask>> cuts_;
};

std::vector<std::int64_t> sorted_sizes(const PieceFinder& finder) {
  std::vector<std::int64_t> sizes(finder.piece_count());
  for (std::size_t piece = 0; piece < sizes.size(); ++piece) {
    finder.extract(piece).chunks.for_each([&](const IVec3&, const ChunkRef& chunk) { sizes[piece] += chunk->count(); });
    EXPECT_EQ(sizes[piece], finder.voxels_in(piece));
  }
  std::ranges::sort(sizes);
  return sizes;
}

TEST(PieceFinder, FindsAllOfABodysPiecesButTheLargest) {
  std::size_t pieces = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    CutBody body;
    // Each beam starts on an earlier one, so the body is in one piece, with branches and loops.
    std::vector<IVec3> joints{IVec3(0)};
    for (int beam = 0; beam < 40; ++beam) {
      const IVec3 from = joints[random.below(static_cast<int>(joints.size()))];
      IVec3 to = from;
      to[random.below(3)] += 12 * (random.below(9) - 4);
      body.paint({glm::min(from, to), glm::max(from, to) + 1 + random.below(4)}, stone);
      joints.push_back(to);
    }
    for (int cut = 0; cut <= seed % 6; ++cut) {
      const IVec3 at = joints[random.below(static_cast<int>(joints.size()))];
      body.paint(IBox{at, at + 1}.grown(random.below(7)), air);
    }
    PieceFinder everything(body.chunks);
    body.chunks.for_each([&](const IVec3& position, const ChunkRef&) { everything.search_chunk(position); });
    std::vector<std::int64_t> expected = sorted_sizes(everything);
    ASSERT_EQ(sorted_sizes(body.split(expected.back() + 1)), expected) << seed;
    expected.pop_back();
    ASSERT_EQ(sorted_sizes(body.split()), expected) << seed;
    pieces += expected.size();
  }
  EXPECT_GT(pieces, 200U);
}

TEST(PieceFinder, ASmallCutVisitsNoMoreOfALargeBodyThanOfASmallOne) {
  const auto visited = [](int edge, const IBox& cut, std::size_t pieces) {
    CutBody body;
    body.paint({IVec3(0), IVec3(edge)}, stone);
    body.paint({{-10, 40, 40}, {0, 42, 42}}, stone);
    body.paint(cut, air);
    const PieceFinder finder = body.split();
    EXPECT_EQ(finder.piece_count(), pieces);
    return finder.chunks_visited();
  };
  const IBox at_a_chunks_corner{{0, 31, 31}, {1, 32, 32}};
  const IBox through_the_peg{{-3, 40, 40}, {-2, 42, 42}};
  EXPECT_EQ(visited(400, at_a_chunks_corner, 0), visited(100, at_a_chunks_corner, 0));
  EXPECT_EQ(visited(400, through_the_peg, 1), visited(100, through_the_peg, 1));
  EXPECT_LT(visited(400, at_a_chunks_corner, 0), 20U);
}

}  // namespace
}  // namespace talus::test
