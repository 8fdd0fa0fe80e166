#include "physics/destruction/spans.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <limits>
#include <utility>

#include "physics/destruction/neighbours.hpp"
#include "support/levels.hpp"
#include "support/scratch_folder.hpp"

namespace talus::test {
namespace {

void build(World& world, const IBox& voxels, std::string_view material) {
  world.fill(in_metres(voxels, world.voxel_size()), material == "air" ? air : world.palette().plain(material).value());
}

ChunkMap overspan_near(const World& world, const IBox& change) { return find_overspan(world, {&change, 1}); }

std::int64_t voxels_in(const ChunkMap& chunks) {
  std::int64_t total = 0;
  chunks.for_each([&](const IVec3&, const ChunkRef& chunk) { total += chunk->count(); });
  return total;
}

// The rule voxel by voxel, in a box that holds the whole structure.
class PlainSearch {
 public:
  PlainSearch(const World& world, const IBox& box) : box_(box) {
    for_each_cell(box, [&](const IVec3& cell) {
      const Voxel voxel = world.voxel(cell);
      places_.push_back({voxel, is_solid(voxel) ? world.palette().material(voxel).span / world.voxel_size() : -1});
    });
    std::deque<IVec3> queue;
    for_each_cell(box, [&](const IVec3& cell) {
      if (at(cell).span != 0) return;
      at(cell).cost = 0;
      queue.push_back(cell);
    });
    while (!queue.empty()) {
      const IVec3 cell = queue.front();
      queue.pop_front();
      for (int face = 0; face < 6; ++face) {
        const IVec3 next = cell + across(face);
        const int step = next.y > cell.y ? 0 : 1;
        if (!hangs(next) || at(next).cost <= at(cell).cost + step) continue;
        at(next).cost = at(cell).cost + step;
        step == 0 ? queue.push_front(next) : queue.push_back(next);
      }
    }
  }

  void join(const IBox& change) {
    std::vector<IVec3> stack;
    for_each_cell(change.grown(1), [&](const IVec3& cell) { stack.push_back(cell); });
    while (!stack.empty()) {
      const IVec3 cell = stack.back();
      stack.pop_back();
      if (!hangs(cell) || std::exchange(at(cell).joined, true)) continue;
      for (int face = 0; face < 6; ++face) stack.push_back(cell + across(face));
    }
  }

  Voxel failed(const IVec3& cell) {
    return at(cell).joined && at(cell).cost > at(cell).span + 1e-3 ? at(cell).voxel : air;
  }

 private:
  struct Place {
    Voxel voxel;
    double span;  // Voxels; negative where nothing is solid.
    int cost = std::numeric_limits<int>::max();
    bool joined = false;
  };

  Place& at(const IVec3& cell) {
    const IVec3 local = cell - box_.min;
    return places_[(local.y * box_.size().z + local.z) * box_.size().x + local.x];
  }
  bool hangs(const IVec3& cell) { return box_.contains(cell) && at(cell).span > 0; }

  IBox box_;
  std::vector<Place> places_;
};

TEST(Spans, AgreeWithAPlainSearch) {
  constexpr std::array materials{"brick", "wood", "air", "metal", "planks", "stone", "leaves", "water", "char", "air"};
  const IBox site{{-24, -1, -24}, {24, 44, 24}};
  int with_failures = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    World world(describe_level("flat", std::array{0.1, 0.25, 0.4, 1.0}[seed % 4]));
    const auto random_box = [&] {
      const IVec3 corner{random.below(56) - 32, random.below(52) - 10, random.below(56) - 32};
      IVec3 size{1 + random.below(30), 1 + random.below(30), 1 + random.below(30)};
      for (int thin = 0; thin < 2; ++thin) size[random.below(3)] = 1 + random.below(3);
      return IBox{corner, corner + size}.intersection(site);
    };
    for (int i = 0; i < 160; ++i) build(world, random_box(), materials[random.below(seed % 3 == 0 ? 5 : 10)]);
    std::vector<IBox> changes;
    PlainSearch plain(world, site.grown(1));
    while (changes.size() < 3) {
      if (const IBox change = random_box(); !change.empty()) plain.join(changes.emplace_back(change));
    }
    const ChunkMap found = find_overspan(world, changes);
    int wrong = 0;
    for_each_cell(site.grown(1), [&](const IVec3& cell) { wrong += found.voxel(cell) != plain.failed(cell) ? 1 : 0; });
    ASSERT_EQ(wrong, 0) << seed;
    with_failures += found.empty() ? 0 : 1;
  }
  EXPECT_GT(with_failures, 25);
}

TEST(Spans, AnArmThatLosesItsPropKeepsItsSpan) {
  for (const int per_metre : {1, 10}) {
    for (const auto& [material, span] : {std::pair("brick", 3), {"planks", 3}, {"wood", 4}, {"metal", 6}}) {
      World world(describe_level("flat", 1.0 / per_metre));
      const int length = (2 * span + 1) * per_metre;
      const IBox prop{{length, 0, 0}, {length + 1, 70, 1}};
      build(world, {{0, 0, 0}, {1, 70, 1}}, material);
      build(world, prop, material);
      build(world, {{0, 70, 0}, {length + 1, 71, 1}}, material);
      EXPECT_EQ(voxels_in(overspan_near(world, prop)), per_metre - 1) << material;
      build(world, prop, "air");
      const ChunkMap found = overspan_near(world, prop);
      EXPECT_EQ(voxels_in(found), length - span * per_metre) << material;
      EXPECT_EQ(found.voxel({span * per_metre, 70, 0}), air);
      EXPECT_NE(found.voxel({span * per_metre + 1, 70, 0}), air);
    }
  }
}

TEST(Spans, ALostFootingIsFeltAtAnyHeight) {
  World world(describe_level("flat"));
  build(world, {{0, 0, 0}, {1, 2000, 1}}, "brick");
  build(world, {{20, 0, 0}, {21, 2000, 1}}, "brick");
  build(world, {{0, 2000, 0}, {41, 2001, 1}}, "brick");
  const IBox footing{{20, 0, 0}, {21, 1, 1}};
  EXPECT_TRUE(overspan_near(world, footing).empty());
  build(world, footing, "air");
  // The column now hangs from the beam, 20 voxels out: it keeps 10, as does the beam beyond it.
  EXPECT_EQ(voxels_in(overspan_near(world, footing)), 1999 - 10 + 10);
}

TEST(Spans, ALongViaductIsSearchedOnlyNearTheChange) {
  World world(describe_level("flat"));
  build(world, {{-3000, 20, 0}, {3001, 21, 4}}, "brick");
  for (int x = -3000; x <= 3000; x += 60) build(world, {{x, 0, 0}, {x + 1, 20, 4}}, "brick");
  build(world, {{600, 0, 0}, {601, 20, 4}}, "air");
  for (int x = -300; x <= 300; x += 60) {
    const IBox pier{{x, 0, 0}, {x + 1, 20, 4}};
    EXPECT_TRUE(overspan_near(world, pier).empty()) << x;
    build(world, pier, "air");
    EXPECT_EQ(voxels_in(overspan_near(world, pier)), 59 * 4) << x;
    build(world, pier, "brick");
  }
}

TEST(Spans, ABoundedWorldsFloorIsAnAnchor) {
  WorldDescription description = describe_level("void", 1);
  description.extent = DVec3(40);
  World world(description);
  const IBox post{{0, 0, 0}, {1, 5, 1}};
  build(world, post, "brick");
  build(world, {{0, 5, 0}, {6, 6, 1}}, "brick");
  EXPECT_EQ(voxels_in(overspan_near(world, post)), 2);
}

TEST(Spans, WhatIsBeyondTheChunkLimitCountsAsAnchored) {
  World world(describe_level("flat"));
  const int height = (max_span_chunks / 16 + 20) * chunk_edge;
  build(world, {{0, 0, 0}, {4 * chunk_edge, height, 4 * chunk_edge}}, "metal");
  const IBox ledge{{-70, height - 1, 0}, {0, height, 1}};
  build(world, ledge, "metal");
  EXPECT_EQ(voxels_in(overspan_near(world, ledge)), 10);
}

// Where the voxels are that would drop at the first hit nearby.
std::string overhangs_in_valley(double voxel_size, const DBox& area) {
  const World world(describe_level("valley", voxel_size));
  std::string places;
  overspan_near(world, voxels_touching(area, voxel_size)).for_each([&](const IVec3& position, const ChunkRef& chunk) {
    for (const Voxel voxel : chunk->entries()) {
      const Mask voxels = chunk->mask_of(voxel);
      const auto [low, high] = in_metres(voxels.bounds().moved(chunk_origin(position)), voxel_size);
      if (!voxels.any()) continue;
      places += format_text("{} {} from {:.1f} {:.1f} {:.1f} to {:.1f} {:.1f} {:.1f}\n", voxels.count(),
                            world.palette().material(voxel).name, low.x, low.y, low.z, high.x, high.y, high.z);
    }
  });
  return places;
}

TEST(Spans, NothingInTheHamletOverhangsTooFar) {
  for (const double size : {0.1, 1.0}) {
    const std::string places = overhangs_in_valley(size, {{-34, -1, -84}, {28, 18, 4}});
    EXPECT_TRUE(places.empty()) << "at " << size << " m:\n" << places;
  }
}

TEST(Spans, ComeFromMaterialFilesAsDoesBeingExplosive) {
  const ScratchFolder folder;
  const std::string head = "[[material]]\nname = \"cord\"\ncolor = [1, 0, 0]\ndensity = 900\nstrength = 1\n";
  folder.write("cord.toml", head + "span = 0.7\nexplosive = true\n");
  WorldDescription description = describe_level("flat");
  description.palette = std::make_shared<Palette>(MaterialTable::from_folder(folder.path()).value());
  for (const Material& material : description.palette->materials().all()) {
    EXPECT_EQ(material.explosive, material.name == "cord" || material.name == "tnt" || material.name == "barrel")
        << material.name;
  }
  World world(description);
  const IBox post{{0, 0, 0}, {1, 5, 1}};
  build(world, post, "cord");
  build(world, {{1, 4, 0}, {11, 5, 1}}, "cord");
  EXPECT_EQ(voxels_in(overspan_near(world, post)), 3);

  folder.write("cord.toml", head + "span = -1\n");
  EXPECT_TRUE(MaterialTable::from_folder(folder.path())
                  .error()
                  .message.ends_with("cord.toml:6: material \"cord\": \"span\" must be a number from 0 to 1000"));
}

}  // namespace
}  // namespace talus::test
