#include "support.hpp"

namespace talus {
namespace {

// Ground at y = 0, with bowls 3 m deep at x = 0 and x = 20 and a block standing in the first.
std::string bowls_with(std::string_view nodes, std::string_view members = {}) {
  return level_with(format_text(R"({} "nodes": [
      {{"kind": "height_zero", "name": "zero"}}, {{"kind": "warp_none", "name": "warp"}},
      {{"kind": "sdf_void", "name": "void"}},
      {{"kind": "mask_lines", "name": "bowls", "in": {{"warp": "warp"}}, "lines": [[[0, 0]], [[20, 0]]], "radius": [4, 6]}},
      {{"kind": "mask_lines", "name": "east", "in": {{"warp": "warp"}}, "lines": [[[20, 0]]], "radius": [8, 9]}},
      {{"kind": "height_mix", "name": "land", "in": {{"height": "zero", "where": "bowls"}}, "value": -3}},
      {{"kind": "height_surface", "in": {{"height": "land", "sdf": "void"}}}} {}],
      "placements": [{{"position": [0, 0, 0], "ops": [
        {{"shape": "box", "min": [2, -4, 0], "max": [3, 1, 1]}},
        {{"shape": "box", "op": "cut", "min": [9, -3, 0], "max": [11, 0, 2]}}]}}])",
                                members, nodes));
}

TEST(Waters, TheSeaFillsLowGroundAroundWhatIsBuiltAndLeavesInlandPitsDry) {
  for (const double size : {0.1, 1.0}) {
    OpenLevel level = open_text(bowls_with("", R"("sea": {"level": -1},)"), size);
    EXPECT_TRUE(level.warnings.empty());
    for (const double x : {0.5, 20.5}) {
      EXPECT_EQ(level.material_at({x, -0.95, 0.5}), "air");
      EXPECT_EQ(level.material_at({x, -1.05, 0.5}), "water");
      EXPECT_EQ(level.material_at({x, -2.95, 0.5}), "water");
      EXPECT_EQ(level.material_at({x, -3.05, 0.5}), "stone");
    }
    EXPECT_EQ(level.material_at({2.5, -2, 0.5}), "stone");
    EXPECT_EQ(level.material_at({10, -2, 1}), "air");
  }
}

TEST(Waters, ALakeTakesItsColumnsFromTheSea) {
  const auto east_at = [](std::string_view fields, double y) {
    const std::string lake = format_text(R"(, {{"kind": "lake", "in": {{"where": "east"}}, {}}})", fields);
    OpenLevel level = open_text(bowls_with(lake, R"("sea": {"level": -2},)"));
    EXPECT_EQ(level.material_at({0, -2.5, 0}), "water");
    EXPECT_EQ(level.material_at({0, -1.5, 0}), "air");
    return level.material_at({20, y, 0});
  };
  EXPECT_EQ(east_at(R"("level": -0.5, "fluid": "muddy_water")", -0.55), "muddy_water");
  EXPECT_EQ(east_at(R"("level": -0.5, "fluid": "muddy_water")", -2.5), "muddy_water");
  EXPECT_EQ(east_at(R"("level": -9)", -2.5), "air");
}

TEST(Waters, ASeaAboveAllTheGroundHasOneHeightAtEveryDetailLevel) {
  const ScratchFolder folder;
  const std::string file = folder.write("deep.json", bowls_with("", R"("sea": {"level": 25.3},)"));
  for (int lod = 0; lod < 9; lod += 2) {
    OpenLevel level(file, 0.1, 0, lod);
    const int top = level.top(-9000, 9000);
    const int lack = level.palette[level.voxel({-9000, top - 1, 9000})].condition.lack;
    EXPECT_NEAR((top - lack / 32.0) * level.voxel_size, 25.3, level.voxel_size / 32);
    EXPECT_EQ(level.generator->sea_level(), 253);
    EXPECT_EQ(level.generator->column({-9, 9}, lod).solid_below, 0);
    EXPECT_EQ(level.generator->everywhere().air_from, 253);
  }
}

TEST(Waters, AFluidThatIsUnknownOrSolidIsRefusedByName) {
  const auto error_of = [](const std::string& text) {
    Palette palette{MaterialTable::built_in()};
    return open_level(ScratchFolder().write("level.json", text), palette, 0.1, 0).error().message;
  };
  EXPECT_TRUE(error_of(bowls_with("", R"("sea": {"fluid": "stone"},)")).ends_with(R"(sea: "stone" is not a fluid)"));
  const std::string misspelt = error_of(bowls_with(R"(, {"kind": "lake", "level": 0, "fluid": "watr"})"));
  EXPECT_TRUE(misspelt.contains("node 8 (lake)") && misspelt.contains(R"(did you mean "water")")) << misspelt;
  EXPECT_TRUE(error_of(bowls_with("", R"("sea": 3,)")).contains("sea"));
}

// The volume of the fluid in `area`. Fails for each cell of it that could flow.
double still_volume(OpenLevel& level, const DBox& area) {
  int cells = 0;
  int leaks = 0;
  for_each_cell(chunks_of(voxels_touching(area, level.voxel_size)), [&](const IVec3& position) {
    const Chunk& chunk = level.chunk(position);
    Mask(chunk.filled()).remove(chunk.solid()).for_each([&](const IVec3& local) {
      const IVec3 cell = chunk_origin(position) + local;
      const DVec3 at = (DVec3(cell) + 0.5) * level.voxel_size;
      if (!area.contains(at)) return;
      ++cells;
      for (const IVec3 way : {IVec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}}) {
        if (level.voxel(cell + way) != air || ++leaks > 2) continue;
        ADD_FAILURE() << "a leak at " << at.x << ' ' << at.y << ' ' << at.z << " at " << level.voxel_size << " m";
      }
    });
  });
  return cells * level.voxel_size * level.voxel_size * level.voxel_size;
}

TEST(Waters, TheValleysPondAndReservoirAreAtRestForAnySeedAndVoxelSize) {
  int seed = 0;
  for (const double size : {0.1, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 0.75, 1.0, 1.0, 1.5, 2.0}) {
    OpenLevel level("valley", size, seed++);
    EXPECT_GT(still_volume(level, {{-26, -4, -36}, {-2, 2, 14}}), 50) << size;
    EXPECT_NEAR(still_volume(level, {{-27, -2, -82}, {-1, 6, -55}}), 450, 200) << size;
  }
}

}  // namespace
}  // namespace talus
