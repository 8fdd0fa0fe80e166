#include <algorithm>

#include "sample_files.hpp"

namespace talus::test {
namespace {

const std::string one_cell = vox::model({1, 1, 1}, {{0, 0, 0, 1}});
const std::string three_cells = vox::model({3, 4, 5}, {{0, 0, 0, 1}, {2, 0, 0, 2}, {0, 3, 4, 255}});
const Drawing three_cells_upright{{{0, 0, 3}, "000001"}, {{2, 0, 3}, "000002"}, {{0, 4, 0}, "0000ff"}};

const Swatch& swatch_of_cell(const ModelFile& file, std::size_t cell) {
  return file.model.swatches[file.model.parts[0].cells[cell].swatch()];
}

TEST(Vox, ZIsUpAndColoursKeepTheirSlots) {
  EXPECT_EQ(drawing_of(vox::file(three_cells + vox::blues())), three_cells_upright);
  EXPECT_EQ(drawing_of(vox::file(three_cells + vox::blues(255))), three_cells_upright);
  EXPECT_EQ(read_bytes(vox::file(three_cells))->size, IVec3(3, 4, 5));
}

TEST(Vox, AllFortyEightOrientationsLandOnTheirCells) {
  const std::string models = one_cell + three_cells + vox::blues();
  int orientations = 0;
  for (int code = 0; code < 128; ++code) {
    const std::array columns{code & 3, code >> 2 & 3, 3 - (code & 3) - (code >> 2 & 3)};
    if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1]) continue;
    ++orientations;
    // A marker far to one side fixes the origin. The parent turns a quarter about z: (x, y) to (-y, x).
    const std::string scene = vox::transform(0, 1) + vox::group(1, {2, 4}) +
                              vox::transform(2, 3, {{"_t", "-50 50 -50"}}) + vox::shape(3, 0) +
                              vox::transform(4, 5, {{"_r", "17"}, {"_t", "1 2 3"}}) + vox::group(5, {6}) +
                              vox::transform(6, 7, {{"_r", std::to_string(code)}, {"_t", "4 -5 6"}}) + vox::shape(7, 1);
    Drawing expected{{{0, 0, 0}, "000001"}};
    for (const auto& [cell, color] :
         {std::pair(DVec3(0, 0, 0), "000001"), {{2, 0, 0}, "000002"}, {{0, 3, 4}, "0000ff"}}) {
      const DVec3 centred = cell + 0.5 - DVec3(1, 2, 2);
      DVec3 inner(4, -5, 6);
      for (int row = 0; row < 3; ++row) inner[row] += centred[columns[row]] * ((code >> (4 + row) & 1) != 0 ? -1 : 1);
      const IVec3 at(glm::floor(DVec3(1 - inner.y, 2 + inner.x, 3 + inner.z)));
      expected[{at.x + 50, at.z + 50, 50 - at.y}] = color;
    }
    EXPECT_EQ(drawing_of(vox::file(models + scene)), expected) << code;
  }
  EXPECT_EQ(orientations, 48);
}

TEST(Vox, InstancesRepeatAModelAndTheLaterWins) {
  const std::string scene = vox::transform(0, 1) + vox::group(1, {2, 3, 4}) + vox::transform(2, 5) +
                            vox::transform(3, 5, {{"_t", "2 0 0"}}) + vox::transform(4, 6) + vox::shape(5, 0) +
                            vox::shape(6, 1);
  const ModelFile file =
      read_bytes(vox::file(one_cell + vox::model({1, 1, 1}, {{0, 0, 0, 9}}) + scene + vox::blues())).value();
  EXPECT_EQ(drawing_of(file.model), (Drawing{{{0, 0, 0}, "000009"}, {{2, 0, 0}, "000001"}}));
  EXPECT_EQ(std::tuple(*file.models, *file.instances, *file.colors), std::tuple(2U, 3U, 2U));
}

TEST(Vox, OnlyTheFirstFrameShows) {
  std::string frames = little(1) + vox::dictionary() + little(3);
  for (const auto& [model, frame] : {std::pair(0, "7"), {1, "2"}, {2, "12"}})
    frames += little(model) + vox::dictionary({{"_f", frame}});
  EXPECT_EQ(drawing_of(vox::file(one_cell + three_cells + one_cell + vox::transform(0, 1) + vox::chunk("nSHP", frames) +
                                 vox::blues())),
            three_cells_upright);
  EXPECT_EQ(drawing_of(vox::file(vox::chunk("PACK", little(3)) + three_cells + one_cell + one_cell + vox::blues())),
            three_cells_upright);
}

TEST(Vox, HiddenNodesGroupsAndLayersAddNothing) {
  const vox::Dictionary hidden{{"_hidden", "1"}};
  const std::string scene = vox::transform(0, 1) + vox::group(1, {2, 3, 4, 7}) +
                            vox::transform(2, 9, {{"_t", "1 0 0"}}, hidden) +
                            vox::transform(3, 9, {{"_t", "2 0 0"}}, {}, 5) + vox::transform(4, 5, {}, hidden) +
                            vox::group(5, {6}) + vox::transform(6, 9, {{"_t", "3 0 0"}}) + vox::transform(7, 9) +
                            vox::shape(9, 0) + vox::chunk("LAYR", little(5) + vox::dictionary(hidden) + little(-1));
  const ModelFile file = read_bytes(vox::file(one_cell + scene)).value();
  EXPECT_EQ(file.model.voxel_count(), 1U);
  EXPECT_EQ(file.instances, 1U);
}

TEST(Vox, AReorderedPaletteChangesOnlyThePlaceThatIsShown) {
  std::string order;
  for (int shown = 1; shown <= 256; ++shown) order += static_cast<char>(shown == 1 ? 60 : shown == 60 ? 1 : shown);
  const std::string bytes =
      vox::file(one_cell + vox::blues() + vox::chunk("IMAP", order) + vox::material(1, {{"_type", "_glass"}}));
  const ModelFile file = read_bytes(bytes).value();
  EXPECT_EQ(drawing_of(file.model).begin()->second, "000001");
  EXPECT_EQ(std::pair(swatch_of_cell(file, 0).index, swatch_of_cell(file, 0).material),
            std::pair(60, std::string("glass")));
  EXPECT_EQ(swatch_of_cell(read_bytes(bytes, {.teardown = true}).value(), 0).material, "wood");
}

TEST(Vox, MaterialsComeFromTheRulesThenTheFileThenTheDefault) {
  const std::string bytes =
      vox::file(vox::model({5, 1, 1}, {{0, 0, 0, 1}, {1, 0, 0, 2}, {2, 0, 0, 3}, {3, 0, 0, 4}, {4, 0, 0, 5}}) +
                vox::material(1, {{"_type", "_metal"}, {"_metal", "0.8"}, {"_rough", "0.25"}}) +
                vox::chunk("MATT", little(2, 2, 0.5F, 2, 0.1F)) +
                vox::material(3, {{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "1"}}) + vox::blues());
  const auto materials = [&](const std::string& rules) {
    const ModelFile file = read_bytes(bytes, {}, rules).value();
    std::string names;
    for (int cell = 0; cell < 5; ++cell) names += swatch_of_cell(file, cell).material + " ";
    return names;
  };
  EXPECT_EQ(materials(""), "metal glass brick brick brick ");
  EXPECT_EQ(materials("default = 'wood'\n[palette]\n2-4 = 'tile'\n3 = 'rope'\n[colors]\n'#000004' = 'tnt'"),
            "metal tile rope tnt wood ");
  const ModelFile file = read_bytes(bytes).value();
  EXPECT_EQ(swatch_of_cell(file, 0).look.roughness, 0.25F);
  EXPECT_EQ(swatch_of_cell(file, 2).look.emission, swatch_of_cell(file, 2).look.color * 2.0F);
  EXPECT_EQ(refusal(bytes, "\ndefualt = 'wood'"), R"(model.toml:2: unknown key "defualt" (did you mean "default"?))");
  EXPECT_TRUE(refusal(bytes, "[palette]\n0-9 = 'wood'").contains("from 1 to 255"));
  EXPECT_TRUE(refusal(bytes, "[colors]\nred = 'wood'").contains("#rrggbb"));
}

TEST(Vox, NewVersionsAndUnknownChunksChangeNothing) {
  const std::string odd = vox::chunk("rCAM", "12345");
  EXPECT_EQ(drawing_of(vox::file(
                odd + three_cells.substr(0, 24) + odd + three_cells.substr(24) + odd + vox::blues() + odd, 200)),
            three_cells_upright);
}

TEST(Vox, WithNoPaletteTheDefaultApplies) {
  EXPECT_EQ(drawing_of(vox::file(
                vox::model({5, 1, 1}, {{0, 0, 0, 1}, {1, 0, 0, 2}, {2, 0, 0, 215}, {3, 0, 0, 216}, {4, 0, 0, 255}}))),
            (Drawing{{{0, 0, 0}, "ffffff"},
                     {{1, 0, 0}, "ffffcc"},
                     {{2, 0, 0}, "000033"},
                     {{3, 0, 0}, "ee0000"},
                     {{4, 0, 0}, "111111"}}));
}

TEST(Vox, TeardownsCompressedModelsLoad) {
  std::string grid(60, '\0');
  grid[0] = 1;
  grid[2] = 2;
  grid[3 * (3 + 4 * 4)] = '\xFF';
  const auto with = [](const std::string& cells) {
    return vox::file(vox::chunk("SIZE", little(3, 4, 5)) +
                     vox::chunk("TDCZ", little(3, 4, 5) + compress_as(Wrapper::zlib, cells)) + vox::blues(255));
  };
  EXPECT_EQ(drawing_of(with(grid)), three_cells_upright);
  EXPECT_REFUSED(with(grid + grid), "TDCZ chunk at byte 44: its compressed data inflates to more");
  EXPECT_REFUSED(vox::file(vox::chunk("SIZE", little(3, 4, 5))), "no XYZI or TDCZ");
}

TEST(Vox, NamedObjectsCanBeReadApart) {
  const std::string scene = vox::transform(0, 1) + vox::group(1, {2, 3}) + vox::transform(2, 9) +
                            vox::transform(3, 4, {{"_t", "5 0 0"}}, {{"_name", "cart"}}) + vox::group(4, {5, 6, 7}) +
                            vox::transform(5, 9) + vox::transform(6, 9, {{"_t", "1 0 0"}}, {{"_name", "wheel"}}) +
                            vox::transform(7, 9, {{"_t", "2 0 0"}}) + vox::shape(9, 0);
  const ModelFile file = read_bytes(vox::file(one_cell + scene), {.objects = true}).value();
  std::string parts;
  for (const VoxelModel::Part& part : file.model.parts) parts += format_text("{}:{} ", part.name, part.cells.size());
  EXPECT_EQ(parts, ":1 cart:2 wheel:1 ");
}

TEST(Vox, ASparseSceneTakesMemoryOnlyForItsVoxels) {
  const std::string scene = vox::transform(0, 1) + vox::group(1, {2, 3}) +
                            vox::transform(2, 4, {{"_t", "-1000 -1000 -1000"}}) +
                            vox::transform(3, 4, {{"_t", "999 999 999"}}) + vox::shape(4, 0);
  const ModelFile file = read_bytes(vox::file(one_cell + scene)).value();
  EXPECT_EQ(file.size, IVec3(2000));
  EXPECT_LE(file.model.parts[0].cells.capacity(), 4U);
}

TEST(Vox, ABadSceneIsRefusedByItsCause) {
  EXPECT_REFUSED(vox::file(one_cell + vox::transform(0, 1) + vox::group(1, {0})), "cycle, through node 0");
  EXPECT_REFUSED(vox::file(one_cell + vox::transform(0, 8)), "node 8, which it does not have");
  EXPECT_REFUSED(vox::file(one_cell + vox::transform(0, 1) + vox::shape(1, 3)), "model 3, but it has 1");
  EXPECT_REFUSED(vox::file(one_cell + vox::transform(0, 1, {{"_r", "3"}}) + vox::shape(1, 0)), "3 is not a rotation");
  EXPECT_REFUSED(vox::file(vox::chunk("SIZE", little(1, 1, 1)) + vox::chunk("XYZI", little(0x7FFFFFFF))),
                 "counts 2147483647 voxels");
  EXPECT_REFUSED(vox::file(vox::model({1, 1 << 30, 1}, {})), "limit of 65536");
  EXPECT_REFUSED(vox::file(one_cell + vox::transform(0, 1) + vox::group(1, {2, 3}) +
                           vox::transform(2, 3, {{"_t", "2147483647 0 0"}}) + vox::shape(3, 0)),
                 "limit of 65536");
  std::string doubling = vox::shape(60, 0);
  std::string deep = vox::shape(5000, 0);
  for (int id = 0; id < 60; ++id) doubling += vox::group(id, {id + 1, id + 1});
  for (int id = 0; id < 5000; ++id) deep += vox::group(id, {id + 1});
  EXPECT_REFUSED(vox::file(one_cell + doubling), "nodes and instances");
  EXPECT_REFUSED(vox::file(one_cell + deep), "nested deeper");
}

TEST(Vox, EveryShorterFileIsRefused) {
  const std::string bytes = vox::file(three_cells + vox::transform(0, 1) + vox::shape(1, 0) + vox::blues());
  for (std::size_t size = 1; size < bytes.size(); ++size)
    ASSERT_TRUE(refusal(bytes.substr(0, size)).contains("cut short")) << size;
}

}  // namespace
}  // namespace talus::test
